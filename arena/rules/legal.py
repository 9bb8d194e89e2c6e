"""A seat's legal moves, with the deadwood each leaves: the hot path. tests/rules/slow.py holds its obvious twin."""

from arena.rules.cards import BIT, CARDS, numbers_in
from arena.rules.melds import MELDING, NEAR
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, DRAW, KNOCK, OFFER, PASS, TAKE
from arena.rules.solver import solve

Legal = tuple[bytes, bytes, bytes]
"""The moves' actions, cards and deadwood."""

BYTE = [bytes([number]) for number in range(256)]
_WORTH = [0, *(card.value for card in CARDS.values())]
_CYCLE = bytes(range(256)) * 2
_PLUS = [_CYCLE[worth : worth + 256] for worth in _WORTH]
_MINUS = [_CYCLE[256 - worth : 512 - worth] for worth in _WORTH]
_CARD_OR_NONE = [bytes([card, 0]) for card in range(53)]
_TAKE_OR_PASS, _TAKE_OR_DRAW = bytes([TAKE, PASS]), bytes([TAKE, DRAW])
_TEN_DISCARDS, _ELEVEN_DISCARDS = bytes([DISCARD] * 10), bytes([DISCARD] * 11)
_TOO_MUCH = [bytes(range(limit + 1, 128)) for limit in range(128)]


class Holding:
    """One seat's cards and their deadwood, followed from decision to decision.

    Most cards that come and go meld with nothing in the hand. They change every figure by their own value,
    so the hand need not be solved again.
    """

    __slots__ = ("_left", "_mask", "_offered", "_total", "cards")

    def __init__(self) -> None:
        self.cards = b""
        """The hand that `legal` was last given, ascending."""
        self._mask = self._total = 0
        self._left = b""  # The least deadwood without each of the cards.
        self._offered = 0, (0, b"")  # The hand with the upcard, solved in case it is taken.

    def legal(self, decision: int, hand: int, card: int, knock_limit: int, big_gin: bool) -> Legal:
        """`card` is the upcard before a draw. Before a discard it is the card just taken from the pile, or 0."""
        if hand != self._mask:
            self._follow(hand)
        cards, left = self.cards, self._left
        if decision != DISCARDING:
            if hand & NEAR[card] in MELDING[card]:
                self._offered = hand | BIT[card], solve(hand | BIT[card])
                left, at = self._offered[1][1], (hand & BIT[card] - 1).bit_count()
                after = min(left[:at] + left[at + 1 :])
            else:
                after = min(left) + _WORTH[card]
            actions = _TAKE_OR_PASS if decision == OFFER else _TAKE_OR_DRAW
            return actions, _CARD_OR_NONE[card], BYTE[after] + BYTE[self._total]
        actions = _ELEVEN_DISCARDS
        if card:
            at = cards.index(card)
            actions, cards, left = _TEN_DISCARDS, cards[:at] + cards[at + 1 :], left[:at] + left[at + 1 :]
        if low_enough := left.translate(None, _TOO_MUCH[knock_limit]):
            actions += BYTE[KNOCK] * len(low_enough)
            cards += bytes([cards[at] for at, total in enumerate(left) if total <= knock_limit])
            left += low_enough
        if big_gin and not self._total:
            return actions + BYTE[BIG_GIN], cards + BYTE[0], left + BYTE[0]
        return actions, cards, left

    def _follow(self, hand: int) -> None:
        change, self._mask = hand ^ self._mask, hand
        card = change.bit_length() - 1
        if change != BIT[card] or hand & NEAR[card] in MELDING[card]:
            self.cards = numbers_in(hand)
            self._total, self._left = self._offered[1] if hand == self._offered[0] else solve(hand)
        elif hand & change:
            at = (hand & change - 1).bit_count()
            cards, left = self.cards, self._left.translate(_PLUS[card])
            self.cards = cards[:at] + BYTE[card] + cards[at:]
            self._left = left[:at] + BYTE[self._total] + left[at:]
            self._total += _WORTH[card]
        else:
            at, left = self.cards.index(card), self._left
            self.cards = self.cards.replace(BYTE[card], b"")
            self._left = (left[:at] + left[at + 1 :]).translate(_MINUS[card])
            self._total = left[at]
