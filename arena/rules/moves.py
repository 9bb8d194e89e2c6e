"""The kinds of decision and move, numbered as in the protocol, and moves as text."""

from arena.rules.cards import CARDS, Card

OFFER, DRAWING, DISCARDING, OVER = 1, 2, 3, 4
PASS, TAKE, DRAW, DISCARD, KNOCK, BIG_GIN, RESIGN = 1, 2, 3, 4, 5, 6, 7

WORDS = {PASS: "pass", TAKE: "take", DRAW: "draw", DISCARD: "discard", KNOCK: "knock", BIG_GIN: "big_gin"}
_ACTIONS = {word: action for action, word in WORDS.items()}


class IllegalMoveError(ValueError):
    """A well-formed move that the rules do not allow here. The message says why."""


def format_move(action: int, card: int) -> str:
    return f"{WORDS[action]} {CARDS[card]}" if action in (DISCARD, KNOCK) else WORDS[action]


def parse_move(text: str) -> tuple[int, int]:
    """Read a move of a record, such as `draw` or `knock 4c`, as an action and a card (0 for none)."""
    word, _, card = text.partition(" ")
    action = _ACTIONS.get(word)
    if action is None or (action in (DISCARD, KNOCK)) != bool(card):
        raise ValueError(f"{text!r} is not a move: write pass, take, draw, discard CARD, knock CARD or big_gin")
    return action, Card(card) if card else 0
