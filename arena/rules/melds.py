"""Melds, arrangements and layoffs."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from arena.rules.cards import BIT, CARDS, Card, cards_in, mask_of, numbers_in
from arena.rules.solver import in_runs, least_deadwood, outside_runs, set_choices

_SAME_RANK = {card: mask_of(other for other in CARDS if (other - card) % 13 == 0) for card in CARDS}


def _partners(card: int) -> list[int]:
    """Every pair of other cards that makes a meld of three with `card`."""
    runs = [7 << start for start in range(max(1, card - 2), card + 1) if CARDS[start].rank <= 11]
    sets = [_SAME_RANK[card] ^ BIT[other] for other in numbers_in(_SAME_RANK[card]) if other != card]
    return [meld ^ BIT[card] for meld in runs + sets]


def _melding(card: int) -> frozenset[int]:
    subsets = [0]
    for other in numbers_in(NEAR[card]):
        subsets += [subset | BIT[other] for subset in subsets]
    return frozenset({subset | pair for pair in _partners(card) for subset in subsets})


NEAR = (0, *(reduce(or_, _partners(card)) for card in CARDS))
"""For each card, the cards that could share a meld of three with it."""
MELDING = (frozenset[int](), *map(_melding, CARDS))
"""A card melds with a hand when `hand & NEAR[card] in MELDING[card]`."""
_NEAR_CARDS = [frozenset(numbers_in(near)) for near in NEAR]


def deadwood(cards: Iterable[Card]) -> int:
    """The least deadwood of these cards, with none discarded."""
    return least_deadwood(mask_of(cards))


def best_melds(cards: Iterable[Card]) -> list[tuple[Card, ...]]:
    """The arrangement with the least deadwood that the referee would choose."""
    return [cards_in(meld) for meld in arrange(mask_of(cards))]


def makes_meld(card: Card, cards: Iterable[Card]) -> bool:
    """Whether `card` forms a set or run with two of `cards`, even two that are melded elsewhere."""
    near = _NEAR_CARDS[card].intersection(cards)
    return len(near) > 1 and mask_of(near) in MELDING[card]


def is_meld(mask: int) -> bool:
    size = mask.bit_count()
    if size < 3:
        return False
    low = (mask & -mask).bit_length() - 1
    is_run = mask == (1 << size) - 1 << low and CARDS[low].rank + size <= 14
    return is_run or not mask & ~_SAME_RANK[low]


def arrange(mask: int) -> tuple[int, ...]:
    """Melds that leave the least deadwood, ordered by their lowest card.

    Ties go to the fewest cards in sets, then to the sets whose highest card is lowest. Runs are never split.
    """
    choices = set_choices(mask)
    sets, melds = 0, []
    if len(choices) > 1:
        sets = min([(outside_runs(mask ^ choice), choice.bit_count(), choice) for choice in choices])[2]
        melds = list({sets & _SAME_RANK[card] for card in numbers_in(sets)})
    for shift in (1, 14, 27, 40):
        runs = in_runs((mask ^ sets) >> shift & 8191)
        while runs:
            run = runs & ~(runs + (runs & -runs))
            runs ^= run
            melds.append(run << shift)
    return tuple(sorted(melds, key=lambda meld: meld & -meld))


def best_layoffs(defender: int, melds: Sequence[int]) -> int:
    """The cards to lay off on `melds` so that the rest has the least deadwood; the fewest, on a tie."""
    choices = {0}
    for meld in melds:
        for chain in _chains(meld, defender):
            choices |= {choice | cards for choice in choices for cards in chain}
    if len(choices) == 1:
        return 0
    return min(choices, key=lambda cards: (least_deadwood(defender ^ cards), cards.bit_count(), cards))


def _chains(meld: int, defender: int) -> list[list[int]]:
    """For each open end of a meld, the growing masks of cards that the defender could add there."""
    low, high = (meld & -meld).bit_length() - 1, meld.bit_length() - 1
    if not meld & ~_SAME_RANK[low]:
        fourth = _SAME_RANK[low] & defender
        return [[fourth]] if fourth else []
    ace = low - CARDS[low].rank + 1
    chains = []
    for onward in (range(low - 1, ace - 1, -1), range(high + 1, ace + 13)):
        chain, cards = [], 0
        for card in onward:
            if not defender & BIT[card]:
                break
            cards |= BIT[card]
            chain.append(cards)
        if chain:
            chains.append(chain)
    return chains
