"""What one seat may know. These hold only numbers and bytes, so nothing hidden can be reached through them."""

from typing import NamedTuple

from arena.rules.cards import BIT, numbers_in
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, DRAW, KNOCK, OFFER, PASS, TAKE
from arena.rules.solver import least_deadwood, without_each


class Standing(NamedTuple):
    """What stays the same for a seat throughout one hand."""

    hand_number: int
    dealer: bool
    first_upcard: int
    knock_limit: int
    my_score: int
    opponent_score: int
    my_hands_won: int
    opponent_hands_won: int


class SeatView(NamedTuple):
    """A decision as its seat sees it. The fields are those of the protocol's Prompt."""

    decision: int
    hand: bytes
    pile: bytes
    legal_actions: bytes
    legal_cards: bytes
    legal_deadwood: bytes
    history_mine: bytes
    history_actions: bytes
    history_cards: bytes
    stock_count: int
    standing: Standing


_TAKE_OR_PASS, _TAKE_OR_DRAW = bytes([TAKE, PASS]), bytes([TAKE, DRAW])
_DISCARD, _KNOCK, _BIG_GIN = bytes([DISCARD]), bytes([KNOCK]), bytes([BIG_GIN])


def legal_moves(decision: int, hand: int, card: int, knock_limit: int, big_gin: bool) -> tuple[bytes, bytes, bytes]:
    """The actions, cards and deadwood of the legal moves.

    `card` is the upcard before a draw. Before a discard it is the card just taken from the pile, or 0.
    """
    if decision != DISCARDING:
        left = without_each(hand | BIT[card])
        at = (hand & BIT[card] - 1).bit_count()
        deadwood = bytes((min(left[:at] + left[at + 1 :]), left[at]))
        return _TAKE_OR_PASS if decision == OFFER else _TAKE_OR_DRAW, bytes((card, 0)), deadwood
    cards, left = numbers_in(hand), without_each(hand)
    all_meld = big_gin and 0 in left and least_deadwood(hand) == 0
    if card:
        at = cards.index(card)
        cards, left = cards[:at] + cards[at + 1 :], left[:at] + left[at + 1 :]
    actions = _DISCARD * len(cards)
    if min(left) <= knock_limit:
        knocks = [at for at, total in enumerate(left) if total <= knock_limit]
        actions += _KNOCK * len(knocks)
        cards += bytes([cards[at] for at in knocks])
        left += bytes([left[at] for at in knocks])
    if all_meld:
        return actions + _BIG_GIN, cards + b"\0", left + b"\0"
    return actions, cards, left
