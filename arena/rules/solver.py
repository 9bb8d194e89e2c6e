"""Exact deadwood on masks: the hot path. tests/rules/slow.py holds its obvious twin.

With no sets, each suit stands alone and its deadwood is one look-up in a table of 8,192. So the search
branches only on which sets to make, and few hands hold a rank three times.
"""

_RANK = 1 << 1 | 1 << 14 | 1 << 27 | 1 << 40  # The four aces. Shift left for other ranks.
_IN_A_SET = 255


def in_runs(suit: int) -> int:
    """The cards of a 13-bit suit that lie in runs."""
    starts = suit & suit >> 1 & suit >> 2
    return starts | starts << 1 | starts << 2


_VALUE = [0]
for _rank in range(1, 14):
    _VALUE += [total + min(_rank, 10) for total in _VALUE]
_LOOSE = [_VALUE[suit & ~in_runs(suit)] for suit in range(8192)]


class _Changes(dict[int, bytes]):
    """For a suit, 128 plus the change in its deadwood when each card in turn is removed."""

    def __missing__(self, suit: int) -> bytes:
        self[suit] = bytes(128 + _LOOSE[suit ^ 1 << i] - _LOOSE[suit] for i in range(13) if suit >> i & 1)
        return self[suit]


_CHANGES = _Changes()
_BYTES_TWICE = bytes(range(256)) * 2
_ADD = [_BYTES_TWICE[128 + total : 384 + total] for total in range(128)]  # Turns 128 + change into total + change.


def value_of(mask: int) -> int:
    return _VALUE[mask >> 1 & 8191] + _VALUE[mask >> 14 & 8191] + _VALUE[mask >> 27 & 8191] + _VALUE[mask >> 40]


def outside_runs(mask: int) -> int:
    """Deadwood when only runs are made."""
    return _LOOSE[mask >> 1 & 8191] + _LOOSE[mask >> 14 & 8191] + _LOOSE[mask >> 27 & 8191] + _LOOSE[mask >> 40]


def set_choices(mask: int) -> list[int]:
    """Every mask of cards that could be put in sets together, beginning with none."""
    c, d, h, s = mask >> 1, mask >> 14, mask >> 27, mask >> 40
    ranks = (c & d & (h | s) | h & s & (c | d)) & 8191
    choices = [0]
    while ranks:
        rank = ranks & -ranks
        ranks ^= rank
        held = mask & _RANK * rank
        if held == _RANK * rank:
            sets = (held, held ^ rank << 1, held ^ rank << 14, held ^ rank << 27, held ^ rank << 40)
            choices += [choice | one for choice in choices for one in sets]
        else:
            choices += [choice | held for choice in choices]
    return choices


def least_deadwood(mask: int) -> int:
    best = 999
    for choice in set_choices(mask):
        total = outside_runs(mask ^ choice)
        if total < best:
            best = total
    return best


def _without_each_runs_only(mask: int) -> bytes:
    c, d, h, s = mask >> 1 & 8191, mask >> 14 & 8191, mask >> 27 & 8191, mask >> 40
    changes = _CHANGES[c] + _CHANGES[d] + _CHANGES[h] + _CHANGES[s]
    return changes.translate(_ADD[_LOOSE[c] + _LOOSE[d] + _LOOSE[h] + _LOOSE[s]])


def without_each(mask: int) -> bytes:
    """For each card of a hand of up to twelve, in ascending order, the least deadwood of the others."""
    best = _without_each_runs_only(mask)
    for choice in set_choices(mask)[1:]:
        totals = bytearray(_without_each_runs_only(mask ^ choice))
        while choice:
            card = choice & -choice
            choice ^= card
            totals.insert((mask & card - 1).bit_count(), _IN_A_SET)
        best = bytes([a if a < b else b for a, b in zip(best, totals, strict=True)])
    return best
