"""Melds, arrangements and layoffs."""

from collections.abc import Iterable, Sequence

from arena.rules.cards import BIT, CARDS, Card, cards_in, mask_of, numbers_in
from arena.rules.solver import in_runs, least_deadwood, outside_runs, set_choices

_SAME_RANK = {card: mask_of(other for other in CARDS if (other - card) % 13 == 0) for card in CARDS}
_RUN_STARTS = [card for card in CARDS if CARDS[card].rank <= 11]
# For each card, every pair of other cards that makes a meld of three with it.
_PARTNERS = {
    card: (
        *(7 << start ^ BIT[card] for start in _RUN_STARTS if start <= card <= start + 2),
        *(_SAME_RANK[card] ^ BIT[card] ^ BIT[other] for other in numbers_in(_SAME_RANK[card]) if other != card),
    )
    for card in CARDS
}


def deadwood(cards: Iterable[Card]) -> int:
    """The least deadwood of these cards, with none discarded."""
    return least_deadwood(mask_of(cards))


def best_melds(cards: Iterable[Card]) -> list[tuple[Card, ...]]:
    """The arrangement with the least deadwood that the referee would choose."""
    return [cards_in(meld) for meld in arrange(mask_of(cards))]


def makes_meld(card: Card, cards: Iterable[Card]) -> bool:
    """Whether `card` forms a set or run with two of `cards`, even two that are melded elsewhere."""
    missing = ~mask_of(cards)
    return not all([pair & missing for pair in _PARTNERS[card]])  # noqa: C419 (a list is faster here)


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
    sets = min(set_choices(mask), key=lambda choice: (outside_runs(mask ^ choice), choice.bit_count(), choice))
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
