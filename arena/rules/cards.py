"""Cards. Inside the engine a card is its protocol number, 1 to 52, and a hand is a mask with those bits set."""

import re
from collections.abc import Iterable
from operator import index

RANKS = "A23456789TJQK"
SUITS = "cdhs"


class Card(int):
    """A playing card: `Card("7h")`. It prints as `7h` and sorts by suit, then rank."""

    rank: int
    """Ace 1 to king 13."""
    suit: str
    """One of `c`, `d`, `h`, `s`."""
    value: int
    """What it counts as deadwood."""

    def __new__(cls, card: "str | int") -> "Card":
        if type(card) is Card:
            return card
        found = None
        if isinstance(card, str):
            found = _BY_TEXT.get(card.strip().lower())
        elif hasattr(card, "__index__") and not isinstance(card, bool):
            found = CARDS.get(index(card))
        if found is None:
            raise ValueError(
                f"{card!r} is not a card: write a rank (A, 2-9, T, J, Q, K) and a suit (c, d, h, s),"
                " or give its number, from 1 to 52"
            )
        return found

    def __repr__(self) -> str:
        return RANKS[self.rank - 1] + self.suit


def _make(number: int) -> Card:
    card = int.__new__(Card, number)
    card.rank = (number - 1) % 13 + 1
    card.suit = SUITS[(number - 1) // 13]
    card.value = min(card.rank, 10)
    return card


CARDS = {number: _make(number) for number in range(1, 53)}
DECK = _DECK = tuple(CARDS.values())
WHOLE_DECK = (1 << 53) - 2
"""As a mask."""
_ONE = 1  # Compiled, this has 64 bits, where a plain 1 has 32.
BIT = tuple(1 << number for number in range(53))
_POWER = bytes(next((n for n in range(53) if (1 << n) % 67 == remainder), 0) for remainder in range(67))
_BY_TEXT = {
    rank + suit: card
    for card in DECK
    for rank in ({"t", "10"} if card.rank == 10 else {RANKS[card.rank - 1].lower()})
    for suit in (card.suit, "♣♦♥♠"[SUITS.index(card.suit)])
}


def parse_cards(text: str) -> list[Card]:
    """Read cards such as `"As 10h, td"`, in the order written. A card may appear only once."""
    cards = [Card(word) for word in re.split(r"[\s,]+", text) if word]
    mask_of(cards)
    return cards


def format_cards(cards: Iterable[int]) -> str:
    return " ".join([repr(CARDS[card]) for card in cards])


def bit_of(card: int) -> int:
    """A card's bit in a mask. Bit 0, which stands for no card, is in no hand."""
    if not 0 <= card <= 52:
        raise IndexError(f"{card} is not a card's number")
    return _ONE << card


def lowest_card(mask: int) -> int:
    """The mask must hold one. No two powers of two below 2 ** 66 leave the same remainder by 67."""
    return _POWER[(mask & ~(mask - 1)) % 67]


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        bit = bit_of(card if isinstance(card, int) else index(card))  # A shift by numpy's integers would overflow.
        if mask & bit:
            raise ValueError(f"{CARDS[card]} appears twice")
        mask |= bit
    return mask


def _suit_table(first: int) -> list[bytes]:
    table = [b""]
    for card in range(first, first + 13):
        one = bytes([card])
        table += [cards + one for cards in table]
    return table


_CLUBS, _DIAMONDS, _HEARTS, _SPADES = (_suit_table(first) for first in (1, 14, 27, 40))


def numbers_in(mask: int) -> bytes:
    """The cards of a mask as ascending numbers."""
    return _CLUBS[mask >> 1 & 8191] + _DIAMONDS[mask >> 14 & 8191] + _HEARTS[mask >> 27 & 8191] + _SPADES[mask >> 40]


def as_bytes(numbers: Iterable[int]) -> bytes:
    """Quicker than `bytes` when they already are."""
    return numbers if isinstance(numbers, bytes) else bytes(numbers)


def cards_of(numbers: Iterable[int]) -> tuple[Card, ...]:
    return tuple([_DECK[number - 1] for number in as_bytes(numbers)])


def cards_in(mask: int) -> tuple[Card, ...]:
    return cards_of(numbers_in(mask))
