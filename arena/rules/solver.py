"""Exact deadwood on masks: the hot path. tests/rules/slow.py holds its obvious twin.

With no sets, each suit stands alone and its deadwood is one look-up in a table of 8,192. So the search
branches only on which sets to make, and only when a run wants a card of one.
"""

_ACES = 1 << 1 | 1 << 14 | 1 << 27 | 1 << 40  # Shift left for other ranks.
_RUN_STARTS = _ACES * 2047  # Aces to jacks.


def all_runs(mask: int) -> int:
    """The cards of a mask that lie in runs."""
    starts = mask & mask >> 1 & mask >> 2 & _RUN_STARTS
    return starts | starts << 1 | starts << 2


def _values() -> bytes:
    values = [0]
    for rank in range(1, 14):
        worth = min(rank, 10)
        values += [total + worth for total in values]
    return bytes(values)


_VALUE = _values()
_LOOSE = bytes([_VALUE[suit ^ all_runs(suit << 1) >> 1] for suit in range(8192)])
_HIGHEST = bytes([min(suit.bit_length(), 10) for suit in range(8192)])
_LOWEST = bytes([(suit ^ suit - 1).bit_length() - 1 for suit in range(8192)])  # The place of the lowest bit.


def value_of(mask: int) -> int:
    return _VALUE[mask >> 1 & 8191] + _VALUE[mask >> 14 & 8191] + _VALUE[mask >> 27 & 8191] + _VALUE[mask >> 40]


def outside_runs(mask: int) -> int:
    """Deadwood when only runs are made."""
    return _LOOSE[mask >> 1 & 8191] + _LOOSE[mask >> 14 & 8191] + _LOOSE[mask >> 27 & 8191] + _LOOSE[mask >> 40]


def _set_ranks(mask: int) -> int:
    """The ranks that are held three or four times, as 13 bits."""
    c, d, h, s = mask >> 1, mask >> 14, mask >> 27, mask >> 40
    return (c & d & (h | s) | h & s & (c | d)) & 8191


def highest_value(mask: int) -> int:
    """What the highest card counts as deadwood, or 0 if there is none."""
    return _HIGHEST[(mask >> 1 | mask >> 14 | mask >> 27 | mask >> 40) & 8191]


def set_choices(mask: int) -> list[int]:
    """Every mask of cards that could be put in sets together, beginning with none."""
    ranks = _set_ranks(mask)
    choices = [0]
    while ranks:
        rank = ranks & ~(ranks - 1)
        ranks ^= rank
        held = mask & _ACES * rank
        for at in range(len(choices)):
            choice = choices[at]
            choices.append(choice | held)
            if held == _ACES * rank:
                for shift in range(1, 53, 13):
                    choices.append(choice | held ^ rank << shift)
    return choices


def least_deadwood(mask: int) -> int:
    return _search(mask, _set_ranks(mask))


def _search(mask: int, ranks: int) -> int:
    """The least deadwood, with sets made only of these ranks."""
    if not ranks or not all_runs(mask) & ranks * _ACES:
        return outside_runs(mask & ~(ranks * _ACES))
    rank = ranks & ~(ranks - 1)
    held = mask & _ACES * rank
    best = min(_search(mask, ranks ^ rank), _search(mask ^ held, ranks ^ rank))
    if held == _ACES * rank:
        for shift in range(1, 53, 13):
            best = min(best, _search(mask ^ held | rank << shift, ranks ^ rank))
    return best


def loose_cards(mask: int) -> int:
    """The cards that a best arrangement leaves out."""
    sets, runs = mask & _set_ranks(mask) * _ACES, all_runs(mask)
    if not sets & runs:
        return mask ^ sets ^ runs
    best = mask
    for sets in set_choices(mask):
        left = mask ^ sets ^ all_runs(mask ^ sets)
        if value_of(left) < value_of(best):
            best = left
    return best


def after_best_discard(mask: int, kept: int) -> int:
    """The least deadwood without one card that is not in `kept`."""
    sets, runs = mask & _set_ranks(mask) * _ACES, all_runs(mask)
    loose = mask & ~(sets | runs)
    if loose & ~kept and not sets & runs:
        return value_of(loose) - highest_value(loose & ~kept)
    total, todo = least_deadwood(mask), (sets | runs) & ~kept
    best = total - highest_value(loose & ~kept) if loose & ~kept else 255
    while todo and total - highest_value(todo) < best:  # No card sheds more than its value.
        bit = todo & ~(todo - 1)
        todo ^= bit
        if total - highest_value(bit) < best:
            best = min(best, least_deadwood(mask ^ bit))
    return best


def without_each(mask: int, kept: int, cards: bytearray, left: bytearray) -> int:
    """Write out, in order, the cards of `mask` that are not in `kept`, and the least deadwood without each.

    Returns how many there are.
    """
    ranks = _set_ranks(mask)
    melding = all_runs(mask) | ranks * _ACES if ranks and all_runs(mask) & ranks * _ACES else 0  # If they overlap.
    fours = mask >> 1 & mask >> 14 & mask >> 27 & mask >> 40
    rest = mask & ~(ranks * _ACES)
    total, count, listed = _search(mask, ranks) if melding else outside_runs(rest), 0, mask & ~kept
    for first in range(1, 53, 13):
        suit, todo = rest >> first & 8191, listed >> first & 8191
        others = total - _LOOSE[suit]
        while todo:
            rank = _LOWEST[todo]
            cards[count], bit = first + rank, 1 << rank
            todo ^= bit
            if melding:
                left[count] = least_deadwood(mask ^ bit << first) if melding >> first & bit else total - _VALUE[bit]
            elif not bit & ranks:
                left[count] = others + _LOOSE[suit ^ bit]
            else:  # A set of four can spare a card. One of three leaves two loose.
                left[count] = total if bit & fours else total + 2 * _VALUE[bit]
            count += 1
    return count
