"""A stored game as plain data to show in the terminal or on a page.

Pairs are by seat. Hands and moves are numbered from 1, moves as in an export's `moves`, where the forced draw counts.
A replay holds every card: to show it as one seat saw it, use `Arrangement.known` and `ReplayedMove.card_seen_by`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from arena.referee.records import FAULTS, GameRecord
from arena.rules.cards import BIT, CARDS, Card, cards_in
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.melds import arrange
from arena.rules.moves import DRAW, PASS, TAKE, WORDS, IllegalMoveError
from arena.rules.presets import Rules
from arena.rules.record import HandRecord, replay_moves
from arena.rules.scoring import HandResult, Pair, finished_game
from arena.rules.solver import value_of

CardTuple = tuple[Card, ...]
_DEALT = 21  # Both hands and the upcard. The rest of a recorded deck is in the order it was drawn.


@dataclass(frozen=True)
class Arrangement:
    """One seat's cards, grouped into melds."""

    melds: tuple[CardTuple, ...]
    loose: CardTuple
    """The cards in no meld, by rank."""
    deadwood: int
    known: CardTuple = ()
    """The cards that the opponent knows are here: those taken from the pile, and at the showdown all."""

    @property
    def cards(self) -> CardTuple:
        """The melds and then the loose cards."""
        return (*(card for meld in self.melds for card in meld), *self.loose)


@dataclass(frozen=True)
class Position:
    holdings: tuple[Arrangement, Arrangement]
    """Each arranged for the least deadwood. After a draw, that is of all eleven cards."""
    pile: CardTuple
    """Bottom first."""
    stock_count: int


@dataclass(frozen=True)
class ReplayedMove:
    number: int
    seat: int
    action: str
    """`pass`, `take`, `draw`, `discard`, `knock` or `big_gin`."""
    card: Card | None
    """The card taken, drawn or discarded."""
    forced: bool
    """Whether this is the draw after two passes, which nobody is asked for."""
    after: Position

    def card_seen_by(self, seat: int | None) -> Card | None:
        """The card, unless it is the other seat's draw. None sees everything."""
        return None if self.action == "draw" and seat not in (None, self.seat) else self.card


@dataclass(frozen=True)
class Showdown:
    outcome: str
    """`knock`, `undercut`, `gin`, `big_gin` or `dead`."""
    knocker: int | None
    winner: int | None
    holdings: tuple[Arrangement, Arrangement]
    """As scored: the knocker's melds are those it declared, and the defender's holding leaves out `layoffs`."""
    layoffs: CardTuple
    points: Pair
    why: tuple[str, ...] = ()
    """A sentence for each rule that decided the hand or its points."""


@dataclass(frozen=True)
class HandReplay:
    number: int
    dealer: int
    first_upcard: Card
    knock_limit: int
    deal: Position
    moves: tuple[ReplayedMove, ...]
    showdown: Showdown | None
    """None for a hand that a forfeit cut short."""
    scores_before: Pair
    scores_after: Pair

    def position(self, moves_made: int) -> Position:
        """The position after this many moves: 0 is the deal."""
        return self.moves[moves_made - 1].after if moves_made else self.deal


@dataclass(frozen=True)
class Bonus:
    """A line of the score sheet between the hand points and the totals."""

    name: str
    """`Shutout`, `Line bonus` or `Game bonus`."""
    points: Pair


@dataclass(frozen=True)
class Forfeit:
    seat: int
    ending: str
    reason: str
    """Words that follow the bot's name. They are partly the bot's own, and may name its hidden cards."""
    hand: int
    move: int
    """The number that the next move would have had."""
    on_turn: bool
    """Whether that move was this seat's. A bot that cannot start, or keeps dying, also forfeits out of turn."""


@dataclass(frozen=True)
class Replay:
    rules: Rules
    hands: tuple[HandReplay, ...]
    scores: Pair
    bonuses: tuple[Bonus, ...]
    """Only those that someone earned. With `scores` they add up to `totals`."""
    totals: Pair
    winner: int | None
    ending: str
    payout: int
    forfeit: Forfeit | None


def replay_game(record: GameRecord, rules: Rules) -> Replay:
    """Replay a game that was read with its hands. Raises IllegalMoveError if they are not those of a real game."""
    game, hands, forfeit = Game(rules), [], None
    for played in record.hands:
        hand = Hand(rules, played.deck, played.dealer)
        hands.append(_replay_hand(game, hand, played))
    if not hands or (record.ending not in FAULTS and game.result is None):
        raise IllegalMoveError("its moves stop before its end")
    if record.ending in FAULTS:
        seat, last = int(not record.winner), hands[-1]
        forfeit = Forfeit(seat, record.ending, record.reason, last.number, len(last.moves) + 1, hand.turn == seat)
    bonuses = tuple(_bonuses(game, hands[-1].showdown)) if record.ending == "played" else ()
    return Replay(
        rules, tuple(hands), record.scores, bonuses, record.totals, record.winner, record.ending, record.payout, forfeit
    )


def mirrored_hands(game: GameRecord, mirror: GameRecord) -> dict[int, int]:
    """The other leg's number for each hand that it was also dealt. A dead hand in one leg puts them out of step."""
    dealt = {hand.deck[:_DEALT]: number for number, hand in enumerate(mirror.hands, 1)}
    deals = (hand.deck[:_DEALT] for hand in game.hands)
    return {number: dealt[deal] for number, deal in enumerate(deals, 1) if deal in dealt}


def holding(cards: int, melds: tuple[int, ...] | None = None, known: int = 0) -> Arrangement:
    """Group a mask of cards into these melds, or else the best ones."""
    melds = arrange(cards) if melds is None else melds
    loose = cards - sum(melds)
    by_rank = tuple(sorted(cards_in(loose), key=lambda card: card.rank))
    return Arrangement(tuple(map(cards_in, melds)), by_rank, value_of(loose), cards_in(known & cards))


def _replay_hand(game: Game, hand: Hand, played: HandRecord) -> HandReplay:
    """Play `hand` out, and score it in `game`."""
    number, before, taken = game.hands_played + 1, (game.scores[0], game.scores[1]), [0, 0]
    deal = position = _position(hand, taken)
    moves = []
    for index in replay_moves(hand, played.moves, played.knocker_melds):
        seat, action, card = hand.seats[index], hand.actions[index], hand.cards_moved()[index]
        forced = index == 2 and hand.actions.startswith(bytes([PASS, PASS, DRAW]))
        if action != PASS:
            # A card that is drawn has never been on the pile, so only a take makes one known.
            taken[seat] |= BIT[card] if action == TAKE else 0
            position = _position(hand, taken)
        moves.append(ReplayedMove(index + 1, seat, WORDS[action], CARDS.get(card), forced, position))
    showdown = None
    if hand.result is not None:
        game.score(hand.result)
        showdown = _showdown(hand.result, tuple(_deciding_rules(game.rules, hand, hand.result)))
    after = game.scores[0], game.scores[1]
    upcard = CARDS[hand.first_upcard]
    return HandReplay(number, hand.dealer, upcard, hand.knock_limit, deal, tuple(moves), showdown, before, after)


def _position(hand: Hand, taken: list[int]) -> Position:
    first, second = (holding(hand.hands[seat], known=taken[seat]) for seat in (0, 1))
    return Position((first, second), tuple([CARDS[card] for card in hand.pile]), len(hand.stock))


def _showdown(result: HandResult, why: tuple[str, ...]) -> Showdown:
    kept = [cards & ~result.layoffs for cards in result.hands]
    first, second = (holding(kept[seat], result.melds[seat], kept[seat]) for seat in (0, 1))
    layoffs = cards_in(result.layoffs)
    return Showdown(result.outcome, result.knocker, result.winner, (first, second), layoffs, result.points, why)


def _deciding_rules(rules: Rules, hand: Hand, result: HandResult) -> Iterator[str]:
    if rules.oklahoma:
        limit = f"set the knock limit at {hand.knock_limit}" if hand.knock_limit else "was an ace, so only gin would do"
        yield f"Oklahoma: the first upcard {limit}."
    if result.outcome == "dead":
        stock_low = len(hand.stock) <= rules.dead_stock
        yield f"The stock was down to {len(hand.stock)}." if stock_low else f"{rules.max_takes} takes came in a row."
        return
    bonuses = {"undercut": rules.undercut_bonus, "gin": rules.gin_bonus, "big_gin": rules.big_gin_bonus}
    if bonus := bonuses.get(result.outcome):
        yield f"The {result.outcome.replace('big_gin', 'Big Gin')} bonus is {bonus}."
    if rules.spade_doubles and CARDS[hand.first_upcard].suit == "s":
        yield f"The first upcard was a spade, which doubles {max(result.points) // 2} to {max(result.points)}."
    if rules.first_knock_wins:
        yield f"The first to knock wins the game{', even when undercut' if result.outcome == 'undercut' else ''}."


def _bonuses(game: Game, last: Showdown | None) -> Iterator[Bonus]:
    """Works each bonus out as the change in the totals when its rule is switched on, so the sheet always adds up."""
    assert last is not None
    rules = game.rules
    finisher = last.knocker if rules.first_knock_wins else last.winner
    assert finisher is not None
    so_far = game.scores[0], game.scores[1]
    for name, counted in (
        ("Shutout", replace(rules, line_bonus=0, game_bonus=0)),
        ("Line bonus", replace(rules, game_bonus=0)),
        ("Game bonus", rules),
    ):
        totals = finished_game(counted, game.scores, game.hands_won, finisher).totals
        if totals != so_far:
            yield Bonus(name, (totals[0] - so_far[0], totals[1] - so_far[1]))
        so_far = totals
