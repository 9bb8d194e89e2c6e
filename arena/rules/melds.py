"""Melds, arrangements and layoffs."""

from collections.abc import Iterable, Sequence

from arena.rules.cards import CARDS, WHOLE_DECK, Card, bit_of, cards_in, parse_cards
from arena.rules.solver import all_runs, least_deadwood, outside_runs, set_choices

_ACES = 1 << 1 | 1 << 14 | 1 << 27 | 1 << 40
_NOT_ACES, _NOT_KINGS = WHOLE_DECK ^ _ACES, WHOLE_DECK ^ _ACES << 12
_BITS = {card: bit_of(card) for card in CARDS.values()}
_SIZE = bytes(map(int.bit_count, range(8192)))  # Of one suit.
_MOST_CARDS = 31  # Every four cards more can make the search six times as long.


def deadwood(cards: Iterable[Card | str]) -> int:
    """The least deadwood of these cards, with none discarded."""
    return least_deadwood(_hand_mask(cards))


def best_melds(cards: Iterable[Card | str]) -> list[tuple[Card, ...]]:
    """The arrangement with the least deadwood that the referee would choose."""
    return [cards_in(meld) for meld in arrange(_hand_mask(cards))]


def makes_meld(card: Card | str, cards: Iterable[Card | str]) -> bool:
    """Whether `card` forms a set or run with two of `cards`, even two that are melded elsewhere."""
    if isinstance(cards, str):
        cards = parse_cards(cards)
    mask = 0
    for other in cards:
        bit = _BITS[other] if type(other) is Card else _checked_bit(other)
        mask |= bit
    return melds_with(_checked_bit(card), mask)


def _checked_bit(card: Card | str | int) -> int:
    """The bit of a card that a user gave, as a Card, its number or its text."""
    if type(card) is Card or (type(card) is int and 1 <= card <= 52):
        return bit_of(card)
    return bit_of(Card(card))


def _hand_mask(cards: Iterable[Card | str]) -> int:
    """The mask of cards that a user gave to be arranged."""
    if isinstance(cards, str):
        cards = parse_cards(cards)
    mask = 0
    for card in cards:
        bit = bit_of(card) if type(card) is Card else _checked_bit(card)
        if mask & bit:
            raise ValueError(f"{Card(card)} appears twice")
        mask |= bit
    if size_of(mask) > _MOST_CARDS:
        raise ValueError(f"{size_of(mask)} cards are too many to arrange: give a hand, or at most {_MOST_CARDS} cards")
    return mask


def melds_with(card: int, mask: int) -> bool:
    """`makes_meld` on masks, the first of one card."""
    same = same_rank(card) & mask & ~card
    if same & same - 1:
        return True
    up, down = above(card) & mask, below(card) & mask
    return (up != 0 and down != 0) or (above(up) | below(down)) & mask != 0


def same_rank(mask: int) -> int:
    """All four suits of each rank in `mask`."""
    return ((mask >> 1 | mask >> 14 | mask >> 27 | mask >> 40) & 8191) * _ACES


def above(mask: int) -> int:
    """The next card up in its suit from each card."""
    return mask << 1 & _NOT_ACES


def below(mask: int) -> int:
    return mask >> 1 & _NOT_KINGS


def _run_from(card: int, mask: int) -> int:
    """A card, and those of `mask` that follow it in its suit without a gap."""
    run = 0
    while card:
        run |= card
        card = above(card) & mask
    return run


def _lowest(mask: int) -> int:
    return mask & ~(mask - 1)


def size_of(mask: int) -> int:
    return _SIZE[mask >> 1 & 8191] + _SIZE[mask >> 14 & 8191] + _SIZE[mask >> 27 & 8191] + _SIZE[mask >> 40]


def is_meld(mask: int) -> bool:
    low = _lowest(mask)
    return size_of(mask) >= 3 and (mask == _run_from(low, mask) or not mask & ~same_rank(low))


def arrange(mask: int) -> tuple[int, ...]:
    """Melds that leave the least deadwood, ordered by their lowest card.

    Ties go to the fewest cards in sets, then to the sets whose highest card is lowest. Runs are never split.
    """
    sets, best = 0, 1 << 30
    for choice in set_choices(mask):
        cost = outside_runs(mask ^ choice) * 64 + size_of(choice)
        if cost < best or (cost == best and choice < sets):
            sets, best = choice, cost
    runs = all_runs(mask ^ sets)
    melds, rest = [], sets | runs
    while rest:
        low = _lowest(rest)
        meld = sets & same_rank(low) if sets & low else _run_from(low, runs)
        melds.append(meld)
        rest ^= meld
    return tuple(melds)


def best_layoffs(defender: int, melds: Sequence[int]) -> int:
    """The cards to lay off on `melds` so that the rest has the least deadwood; the fewest, on a tie."""
    choices = [0]
    for meld in melds:
        low = _lowest(meld)
        if meld & ~same_rank(low):
            _extend(choices, low, defender, False)
            _extend(choices, meld & ~(meld >> 1), defender, True)
        elif fourth := same_rank(low) & defender:
            choices += [choice | fourth for choice in choices]
    if len(choices) == 1:
        return 0
    laid_off, best = 0, 1 << 30
    for choice in choices:
        cost = least_deadwood(defender ^ choice) * 64 + size_of(choice)
        if cost < best or (cost == best and choice < laid_off):
            laid_off, best = choice, cost
    return laid_off


def _extend(choices: list[int], end: int, defender: int, upwards: bool) -> None:
    """Add to `choices` each of them with each chain of cards that the defender could add to this end of a run."""
    before, chain = len(choices), 0
    while True:
        end = (above(end) if upwards else below(end)) & defender
        if not end:
            return
        chain |= end
        for at in range(before):
            choices.append(choices[at] | chain)
