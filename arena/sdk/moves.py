"""Moves to make, and moves that were made."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum

from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import CARDS, Card, as_bytes, bit_of, parse_cards
from arena.rules.moves import DISCARD, WORDS


class Decision(IntEnum):
    """What is being asked."""

    OFFER = 1
    """Take the first upcard, or pass."""
    DRAW = 2
    """Take the upcard, or draw from the stock."""
    DISCARD = 3
    """Discard, knock or declare Big Gin."""


class Action(IntEnum):
    """What a move does."""

    PASS = 1
    TAKE = 2
    DRAW = 3
    DISCARD = 4
    KNOCK = 5
    BIG_GIN = 6


@dataclass(frozen=True, slots=True, repr=False)
class Move:
    """A move. Pick one from `view.legal`, or make one with `Move.discard` or `Move.knock`.

    Moves are equal when their action and card are, so `move in view.legal` tests a move of your own.
    """

    action: Action
    card: Card | None = None
    deadwood: int = field(default=0, compare=False)
    """The least deadwood that the move leaves. Filled in only on the moves that a view lists."""
    melds: tuple[tuple[Card, ...], ...] = field(default=(), compare=False)

    @classmethod
    def discard(cls, card: Card | str) -> "Move":
        return cls(Action.DISCARD, Card(card))

    @classmethod
    def knock(cls, card: Card | str, melds: Iterable[Iterable[Card | str]] = ()) -> "Move":
        """Knock by discarding `card`. With no `melds`, the referee arranges the hand for the least deadwood."""
        declared = tuple(tuple(parse_cards(meld) if isinstance(meld, str) else map(Card, meld)) for meld in melds)
        return cls(Action.KNOCK, Card(card), melds=declared)

    def __repr__(self) -> str:
        return f"{WORDS[self.action]} {self.card}" if self.card else WORDS[self.action]


@dataclass(frozen=True, slots=True)
class Event:
    """A move made earlier in the hand. `card` is None for a pass, Big Gin and the opponent's draws."""

    mine: bool
    action: Action
    card: Card | None


# A move or an event never changes, so each is made when first needed, and kept at a place made from its numbers.
_MOVES: list[Move | None] = [None] * (7 << 13)
_EVENTS: list[Event | None] = [None] * (7 << 7)


def listed_move(action: int, card: int, deadwood: int) -> Move:
    at = action << 13 | card << 7 | deadwood
    move = _MOVES[at]
    if move is None:
        move = _MOVES[at] = Move(Action(action), CARDS.get(card), deadwood)
    return move


def moves_of(prompt: pb.Prompt, lowest: int, highest: int) -> list[Move]:
    """The legal moves whose actions are in this range."""
    actions, cards, left = as_bytes(prompt.legal_actions), as_bytes(prompt.legal_cards), as_bytes(prompt.legal_deadwood)
    moves = []
    for at in range(len(actions)):
        if lowest <= actions[at] <= highest:
            moves.append(listed_move(actions[at], cards[at], left[at]))
    return moves


def best_discards_of(prompt: pb.Prompt) -> list[Move]:
    """The prompt must ask for a discard. Ten or eleven are listed, and then the knocks, which repeat their cards."""
    cards, left = as_bytes(prompt.legal_cards), as_bytes(prompt.legal_deadwood)
    count, least, best = 11 if len(cards) > 10 and cards[10] > cards[9] else 10, left[0], []
    for at in range(count):
        if left[at] < least:
            least = left[at]
    for at in range(count):
        if left[at] == least:
            best.append(listed_move(DISCARD, cards[at], least))
    return best


def history_of(message: pb.Prompt | pb.HandEnd) -> tuple[Event, ...]:
    mine, actions, cards = (
        as_bytes(message.history_mine),
        as_bytes(message.history_actions),
        as_bytes(message.history_cards),
    )
    events = []
    for move in range(len(actions)):
        at = actions[move] << 7 | cards[move] << 1 | mine[move]
        event = _EVENTS[at]
        if event is None:
            event = _EVENTS[at] = Event(bool(mine[move]), Action(actions[move]), CARDS.get(cards[move]))
        events.append(event)
    return tuple(events)


def held_by_opponent(prompt: pb.Prompt) -> int:
    """The mask of what it took from the pile and has not discarded."""
    mine, actions, cards = (
        as_bytes(prompt.history_mine),
        as_bytes(prompt.history_actions),
        as_bytes(prompt.history_cards),
    )
    held = 0
    for move in range(len(actions)):
        if cards[move] and not mine[move]:
            held = held & ~bit_of(cards[move]) if actions[move] == DISCARD else held | bit_of(cards[move])
    return held
