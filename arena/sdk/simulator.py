"""A whole position, with the hidden cards guessed, that a bot can copy and play on."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from math import inf, log
from operator import index
from random import Random

from arena.rules.cards import Card, bit_of, cards_in, cards_of, format_cards, mask_of, numbers_in, parse_cards
from arena.rules.legal import LegalMoves
from arena.rules.moves import DISCARD, DRAW, KNOCK, TAKE, IllegalMoveError
from arena.rules.quick_policy import play_out, quick_move
from arena.sdk.moves import Move, listed_move
from arena.sdk.position import position_of, view_of
from arena.sdk.view import View

Cards = str | Iterable[Card | str]
Policy = Callable[[View], Move]


class Simulator:
    """The rest of one hand, on the referee's own engine. Seat 0 is you and seat 1 the opponent.

    Its hidden cards are dealt from `view.unseen` by `rng`, which is `view.rng` unless you give another. Every deal that
    fits the view is equally likely. With `weights`, the opponent's are picked one after another, each with a chance in
    proportion to its weight. A card that is left out weighs 1. `opponent` gives cards that it holds, up to all ten, and
    `stock` the next cards to be drawn. `arena.engine.sample` deals hands like those that real opponents hold.
    """

    def __init__(
        self,
        view: View,
        *,
        weights: Mapping[Card, float] | None = None,
        rng: Random | None = None,
        opponent: Cards = (),
        stock: Cards = (),
    ) -> None:
        if not view.legal:
            raise ValueError("a simulator needs the view of the seat whose turn it is")
        rng = rng or view.rng
        known, on_top = _given_cards(view, opponent, stock)
        given = {*known, *on_top}
        unseen, count = [card for card in view.unseen if card not in given], 10 - len(known)
        if weights is not None:
            _put_likeliest_first(unseen, weights, count, rng)
            rest = unseen[count:]
            rng.shuffle(rest)
            unseen[count:] = rest
        else:
            rng.shuffle(unseen)
        self._game, self._hand = position_of(view)
        self._hand.other = mask_of([*known, *unseen[:count]])
        self._hand.stock = bytearray([*on_top, *unseen[count:]][: view.stock_count])
        self._seed, self._first_move = view.seed, self._hand.moves
        self._name_the_opponents_draws(rng)

    def _name_the_opponents_draws(self, rng: Random) -> None:
        """Going back through the hand, each draw was one of the cards then held that had not come from the pile."""
        hand = self._hand
        seats, actions, cards = hand.seats, hand.actions, bytearray(hand.cards_moved())
        theirs, shown, shown_at = [at for at, seat in enumerate(seats) if seat], 0, {}
        for at in theirs:
            shown_at[at] = shown
            shown = shown | bit_of(cards[at]) if actions[at] == TAKE else shown & ~bit_of(cards[at])
        held = hand.other
        for at in reversed(theirs):
            if actions[at] == DRAW:
                cards[at] = rng.choice(numbers_in(held & ~shown_at[at]) or b"\0")  # A typed history may skip turns.
            held = held | bit_of(cards[at]) if actions[at] == DISCARD else held & ~bit_of(cards[at])
        hand.set_history(seats, actions, bytes(cards))

    def copy(self) -> "Simulator":
        """The same position and the same hidden cards, to be played on without changing this one."""
        twin = copy(self)
        twin._hand = self._hand.copy()
        return twin

    @property
    def turn(self) -> int:
        """The seat to move."""
        return self._hand.turn

    @property
    def over(self) -> bool:
        return self._hand.result is not None

    @property
    def points(self) -> tuple[int, int]:
        """What each seat scored in this hand: nothing until it is over."""
        result = self._hand.result
        return (0, 0) if result is None else result.points

    @property
    def hands(self) -> tuple[tuple[Card, ...], tuple[Card, ...]]:
        mine, theirs = self._hand.hands
        return cards_in(mine), cards_in(theirs)

    @property
    def stock(self) -> tuple[Card, ...]:
        """The next card to be drawn is the first."""
        return cards_of(self._hand.stock)

    @property
    def legal(self) -> tuple[Move, ...]:
        """The moves of the seat whose turn it is, as in `View.legal`. None once the hand is over."""
        legal = LegalMoves()
        if not self.over:
            self._hand.list_moves(legal)
        return tuple(map(listed_move, *legal.columns()))

    def play(self, move: Move) -> None:
        """Make a move for the seat whose turn it is. An illegal one raises IllegalMoveError, and changes nothing."""
        if not isinstance(move, Move):
            raise TypeError(f"play takes a Move, such as one of `legal`, not {move!r}")
        if move.action in (DISCARD, KNOCK) and not move.card:
            raise IllegalMoveError(f"'{move}' needs a card")
        melds = move.melds and [bytes(map(index, meld)) for meld in move.melds]
        self._hand.play(move.action, index(move.card or 0), melds)

    def play_out(self, policy: Policy | None = None, opponent: Policy | None = None) -> tuple[int, int]:
        """Finish the hand, and return `points`. A policy is given a seat's view and returns its move.

        Both seats follow `policy`, unless `opponent` is given for seat 1. Without one a seat follows the quick policy:
        it takes what melds, sheds deadwood and knocks at once.
        """
        policies = policy, opponent or policy
        for given in policies:
            if given is not None and (not callable(given) or isinstance(given, type)):
                raise TypeError(f"a policy is a function from a view to a move, such as MyBot().decide, not {given!r}")
        if policies == (None, None):
            play_out(self._hand)
        while not self.over:
            if decide := policies[self.turn]:
                self.play(decide(self.view()))
            else:
                quick_move(self._hand, LegalMoves())
        return self.points

    def view(self, seat: int | None = None) -> View:
        """What a seat knows, by default the one to move. The other's view has no legal moves."""
        if seat not in (None, 0, 1):
            raise ValueError(f"the seats are 0, which is you, and 1, not {seat!r}")
        if self.over:
            raise IllegalMoveError("the hand is over, so there is no view of it: see `points` and `hands`")
        seed = (self._seed + 0x9E3779B9 * (self._hand.moves - self._first_move)) % 2**32
        return view_of(self._game, self._hand, self.turn if seat is None else seat, seed)


def _given_cards(view: View, opponent: Cards, stock: Cards) -> tuple[list[Card], list[Card]]:
    """All that the opponent is known or said to hold, and the top of the stock."""
    said, on_top = (
        parse_cards(cards) if isinstance(cards, str) else list(map(Card, cards)) for cards in (opponent, stock)
    )
    mask_of(said + on_top)
    known = view.opponent_cards
    hidden = [card for card in said if card not in known]
    if elsewhere := set(hidden + on_top).difference(view.unseen):
        raise ValueError(f"the view has {format_cards(sorted(elsewhere))} elsewhere: give only cards of view.unseen")
    if len(known) + len(hidden) > 10:
        taken = f", with the {format_cards(known)} that it took" if known else ""
        raise ValueError(f"the opponent holds ten cards, and these make {len(known) + len(hidden)}{taken}")
    if len(on_top) > view.stock_count:
        raise ValueError(f"the stock has {view.stock_count} cards, not {len(on_top)}")
    return [*known, *hidden], on_top


def _put_likeliest_first(cards: list[Card], weights: Mapping[Card, float], count: int, rng: Random) -> None:
    """Sorting by exponential waiting times is picking by weight without replacement (Efraimidis and Spirakis, 2006)."""
    for card, weight in weights.items():
        if not isinstance(card, Card) or not 0 <= weight < inf:
            raise ValueError(f"weights give a Card a number from 0 up, not {card!r}: {weight!r}")
    times = {card: -log(1 - rng.random()) / weight if (weight := weights.get(card, 1)) else inf for card in cards}
    cards.sort(key=times.__getitem__)
    if count and times[cards[count - 1]] == inf:
        raise ValueError(
            f"the opponent has {count} hidden cards, so at least that many unseen ones need a weight over 0"
        )
