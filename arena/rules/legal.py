"""A seat's legal moves, with the deadwood each leaves: the hot path. tests/rules/slow.py holds its obvious twin."""

from itertools import compress

from arena.rules.cards import BIT, CARDS, numbers_in
from arena.rules.melds import MELDING, NEAR
from arena.rules.moves import BIG_GIN, DISCARD, DRAW, KNOCK, OFFER, PASS, TAKE
from arena.rules.solver import solve

Legal = tuple[bytes, bytes, bytes, bytes]
"""The hand in ascending order, then the moves' actions, cards and deadwood."""
_Solved = tuple[int, bytes, int, bytes]
"""A hand's mask, its cards, its least deadwood, and the least without each of the cards."""

BYTE = [bytes([number]) for number in range(256)]
_WORTH = [0, *(card.value for card in CARDS.values())]
_CYCLE = bytes(range(256)) * 2
_PLUS = [_CYCLE[worth : worth + 256] for worth in _WORTH]
_MINUS = [_CYCLE[256 - worth : 512 - worth] for worth in _WORTH]
_CARD_OR_NONE = [bytes([card, 0]) for card in range(53)]
_TAKE_OR_PASS, _TAKE_OR_DRAW = bytes([TAKE, PASS]), bytes([TAKE, DRAW])
_TEN_DISCARDS, _ELEVEN_DISCARDS = bytes([DISCARD] * 10), bytes([DISCARD] * 11)
_TOO_MUCH = [bytes(range(limit + 1, 128)) for limit in range(128)]
_AT_MOST = [(b"\1" * (limit + 1)).ljust(256, b"\0") for limit in range(128)]
_CARD_OF = {BIT[card]: int(card) for card in CARDS}.get
_NOTHING: _Solved = 0, b"", 0, b""


class Holding:
    """One seat's cards and their deadwood, followed from decision to decision.

    Most cards that come and go meld with nothing in the hand. They change every figure by their own value,
    so the hand need not be solved again. Any other change of hand is simply solved.
    """

    __slots__ = ("_eleven", "_ten")

    def __init__(self) -> None:
        self._ten: _Solved = _NOTHING
        self._eleven: _Solved = _NOTHING

    def before_draw(self, decision: int, hand: int, upcard: int) -> Legal:
        mask, cards, total, left = self._ten
        if hand != mask:  # Often it is the same: the card drawn was discarded.
            mask, cards, total, left = self._eleven
            card = _CARD_OF(mask ^ hand)
            if card and hand < mask and hand & NEAR[card] not in MELDING[card]:
                at = (hand & BIT[card] - 1).bit_count()
                cards, total = cards.replace(BYTE[card], b""), left[at]
                left = (left[:at] + left[at + 1 :]).translate(_MINUS[card])
            else:
                cards, (total, left) = numbers_in(hand), solve(hand)
            self._ten = hand, cards, total, left
        if hand & NEAR[upcard] in MELDING[upcard]:
            mask = hand | BIT[upcard]
            melded, left = solve(mask)
            self._eleven = mask, numbers_in(mask), melded, left  # It will probably be taken.
            at = (hand & BIT[upcard] - 1).bit_count()
            after = min(left[:at] + left[at + 1 :])
        else:
            after = min(left) + _WORTH[upcard]
        actions = _TAKE_OR_PASS if decision == OFFER else _TAKE_OR_DRAW
        return cards, actions, _CARD_OR_NONE[upcard], BYTE[after] + BYTE[total]

    def before_discard(self, hand: int, taken: int, knock_limit: int, big_gin: bool) -> Legal:
        """`taken` is the card just taken from the pile, or 0."""
        mask, cards, total, left = self._eleven
        if hand != mask:
            mask, cards, total, left = self._ten
            card = _CARD_OF(mask ^ hand)
            if card and hand > mask and mask & NEAR[card] not in MELDING[card]:
                at, left = (mask & BIT[card] - 1).bit_count(), left.translate(_PLUS[card])
                cards, left = cards[:at] + BYTE[card] + cards[at:], left[:at] + BYTE[total] + left[at:]
                total += _WORTH[card]
            else:
                cards, (total, left) = numbers_in(hand), solve(hand)
            self._eleven = hand, cards, total, left
        actions, moved = _ELEVEN_DISCARDS, cards
        if taken:
            at = cards.index(taken)
            actions, moved, left = _TEN_DISCARDS, cards[:at] + cards[at + 1 :], left[:at] + left[at + 1 :]
        if total <= knock_limit + 10:  # No discard sheds more than ten.
            low_enough = left.translate(None, _TOO_MUCH[knock_limit])
            actions += BYTE[KNOCK] * len(low_enough)
            moved += bytes(compress(moved, left.translate(_AT_MOST[knock_limit])))
            left += low_enough
            if big_gin and not total:
                return cards, actions + BYTE[BIG_GIN], moved + BYTE[0], left + BYTE[0]
        return cards, actions, moved, left
