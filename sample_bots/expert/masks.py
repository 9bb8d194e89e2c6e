"""Sets of cards as 52-bit masks. Bits go rank by rank, so a mask's highest bit is its costliest card."""

from collections.abc import Iterable
from functools import lru_cache

from arena.sdk import DECK, Card

INDEX = {card: index for index, card in enumerate(sorted(DECK, key=lambda card: (card.rank, card.suit)))}
"""Each card's bit. Outside bot.py a card is this index, and several cards are a mask."""
VALUE = [card.value for card in INDEX]
EVERY_CARD = (1 << 52) - 1


def mask_of(cards: Iterable[Card]) -> int:
    return sum([1 << INDEX[card] for card in cards])


@lru_cache(maxsize=4096)
def each(cards: int) -> tuple[int, ...]:
    """The cards of a mask, lowest first."""
    highest = cards.bit_length() - 1
    return (*each(cards ^ 1 << highest), highest) if cards else ()


def _totals(values: list[int]) -> list[int]:
    totals = [0]
    for value in values:
        totals += [total + value for total in totals]
    return totals


_A, _B, _C, _D = (_totals(VALUE[first : first + 13]) for first in (0, 13, 26, 39))
TOP = [0, *VALUE]
"""`TOP[cards.bit_length()]` is the value of the costliest card, or 0 for no cards."""


def value_of(cards: int) -> int:
    return _A[cards & 8191] + _B[cards >> 13 & 8191] + _C[cards >> 26 & 8191] + _D[cards >> 39]


def up_to(value: int) -> int:
    """Every card worth `value` or less."""
    return EVERY_CARD if value >= 10 else (1 << 4 * max(value, 0)) - 1


def _in_suit(distance: int) -> list[int]:
    return [(1 << card << 4 * distance | 1 << card >> 4 * distance) & EVERY_CARD for card in range(52)]


SAME_RANK = [15 << card // 4 * 4 ^ 1 << card for card in range(52)]
ONE_AWAY, TWO_AWAY, THREE_AWAY = _in_suit(1), _in_suit(2), _in_suit(3)

RUNS = {
    run << low: (1 << low >> 4 | 1 << low + run.bit_length() + 3) & EVERY_CARD
    for run in (0x111, 0x1111, 0x11111)  # A longer run is two of these.
    for low in range(53 - run.bit_length())
}
SETS = {suits << 4 * rank: (15 ^ suits) << 4 * rank for rank in range(13) for suits in (7, 11, 13, 14, 15)}
ENDS = RUNS | SETS
"""Every meld, and the cards that would extend it."""
TRIPLES = [meld for meld in ENDS if meld.bit_count() == 3]
TRIPLES_WITH = [[meld for meld in TRIPLES if meld >> card & 1] for card in range(52)]
