"""The position as a bot sees it."""

from collections.abc import Mapping
from random import Random
from typing import Any

from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import CARDS, WHOLE_DECK, Card, cards_in, cards_of, mask_of
from arena.rules.moves import BIG_GIN, DISCARD, KNOCK, PASS, TAKE
from arena.rules.presets import Rules, preset
from arena.sdk.from_row import read_row
from arena.sdk.from_text import read_position
from arena.sdk.moves import Decision, Event, Move, best_discards_of, held_by_opponent, history_of, moves_of

_DECISIONS: dict[int, Decision] = {decision.value: decision for decision in Decision}
_DISCARD = Decision.DISCARD


class View:
    """All that a bot may know at one decision. Parts are decoded when first read, so unread ones cost nothing."""

    __slots__ = ("_hand", "_history", "_legal", "_prompt", "_rng", "decision", "rules")

    def __init__(self, prompt: pb.Prompt, rules: Rules) -> None:
        self.decision = _DECISIONS[prompt.decision]
        self.rules = rules
        self._prompt = prompt
        self._hand: tuple[Card, ...] | None = None
        self._legal: tuple[Move, ...] | None = None
        self._history: tuple[Event, ...] | None = None
        self._rng: Random | None = None

    @classmethod
    def from_text(
        cls,
        hand: str,
        *,
        pile: str = "",
        taken: str | None = None,
        offer: bool = False,
        history: str = "",
        stock_count: int | None = None,
        scores: tuple[int, int] = (0, 0),
        knock_limit: int | None = None,
        rules: Rules | str = "standard",
        seed: int = 1,
    ) -> "View":
        """A typed-in position, for testing a strategy without a referee.

        Ten cards ask for a draw, or with `offer` for the opening offer; the last card of `pile` is the upcard.
        Eleven ask for a discard: the last one typed came from the stock, unless `taken` names one from the pile.
        `history` is earlier moves, as in `"opponent take 7h, opponent discard Ks, me draw 2c, me discard 9d"`.
        It may end with this turn's own draw or take.
        It may skip turns, but must leave each card that it names where `hand` and `pile` have it.
        The stock has 20 cards unless fewer are left. A position that cannot arise raises ValueError.
        """
        rules = preset(rules) if isinstance(rules, str) else rules
        return cls(
            read_position(hand, pile, taken, offer, history, stock_count, scores, knock_limit, rules, seed), rules
        )

    @classmethod
    def from_row(cls, row: Mapping[str, Any] | Any, *, rules: Rules | str | None = None, seed: int = 1) -> "View":
        """The position of a row of `arena export --rows decisions`, as its bot saw it.

        The row is a mapping, a pandas Series or a named tuple. `rules` is needed only if the row has none.
        """
        return cls(*read_row(row, rules, seed))

    @property
    def hand(self) -> tuple[Card, ...]:
        """Your cards, sorted: eleven before a discard, else ten."""
        if self._hand is None:
            self._hand = cards_of(self._prompt.hand)
        return self._hand

    @property
    def legal(self) -> tuple[Move, ...]:
        """The legal moves, each with the deadwood it leaves. Before a draw: the take, then the draw or pass."""
        if self._legal is None:
            self._legal = tuple(moves_of(self._prompt, PASS, BIG_GIN))
        return self._legal

    @property
    def discards(self) -> list[Move]:
        """The legal discards that do not end the hand with a knock."""
        return moves_of(self._prompt, DISCARD, DISCARD)

    @property
    def best_discards(self) -> list[Move]:
        """Those of `discards` that leave the least deadwood."""
        return best_discards_of(self._prompt) if self.decision is _DISCARD else []

    @property
    def knocks(self) -> list[Move]:
        """The legal knocks, best first: Big Gin, then by least deadwood. Empty when you cannot knock."""
        if self.decision is not _DISCARD or self._prompt.legal_actions[-1] <= DISCARD:
            return []
        return sorted(moves_of(self._prompt, KNOCK, BIG_GIN), key=lambda move: (move.deadwood, -move.action))

    @property
    def pile(self) -> tuple[Card, ...]:
        """The discard pile, bottom first."""
        return cards_of(self._prompt.pile)

    @property
    def upcard(self) -> Card:
        """The top of the pile. Before a discard the pile may be empty, and then this raises IndexError."""
        return CARDS[self._prompt.pile[-1]]

    @property
    def drawn(self) -> Card | None:
        """Before a discard, the card you have just drawn or taken."""
        return CARDS[self._prompt.history_cards[-1]] if self.decision is _DISCARD else None

    @property
    def taken(self) -> Card | None:
        """Before a discard, the card you have just taken from the pile, which you may not discard."""
        return self.drawn if self.decision is _DISCARD and self._prompt.history_actions[-1] == TAKE else None

    @property
    def history(self) -> tuple[Event, ...]:
        """This hand's moves so far, oldest first."""
        if self._history is None:
            self._history = history_of(self._prompt)
        return self._history

    @property
    def opponent_cards(self) -> tuple[Card, ...]:
        """The cards the opponent took from the pile and still holds."""
        return cards_in(held_by_opponent(self._prompt))

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards that are in the stock or hidden in the opponent's hand."""
        prompt = self._prompt
        return cards_in(WHOLE_DECK & ~(mask_of(prompt.hand) | mask_of(prompt.pile) | held_by_opponent(prompt)))

    @property
    def stock_count(self) -> int:
        return self._prompt.stock_count

    @property
    def knock_limit(self) -> int:
        """The most deadwood a knock may leave in this hand."""
        return self._prompt.knock_limit

    @property
    def first_upcard(self) -> Card:
        return CARDS[self._prompt.first_upcard]

    @property
    def dealer(self) -> bool:
        """Whether you dealt this hand."""
        return self._prompt.dealer

    @property
    def hand_number(self) -> int:
        """Counts this game's hands from 1, dead ones included."""
        return self._prompt.hand_number

    @property
    def scores(self) -> tuple[int, int]:
        """Hand points in this game: yours, then the opponent's."""
        return self._prompt.my_score, self._prompt.opponent_score

    @property
    def hands_won(self) -> tuple[int, int]:
        """Hands won in this game: yours, then the opponent's."""
        return self._prompt.my_hands_won, self._prompt.opponent_hands_won

    @property
    def time_left(self) -> float:
        """Seconds on your clock for this game; infinite when the clock is off."""
        return self._prompt.time_left_ms / 1000 or float("inf")

    @property
    def seed(self) -> int:
        """32 random bits for this decision."""
        return self._prompt.seed

    @property
    def rng(self) -> Random:
        """A generator made from `seed`. Use no other, and your games can be repeated."""
        if self._rng is None:
            self._rng = Random(self._prompt.seed)
        return self._rng

    def __repr__(self) -> str:
        return f"View({self.decision.name}, hand={list(self.hand)}, pile={list(self.pile)}, scores={self.scores})"
