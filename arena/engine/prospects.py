# cython: binding=False, auto_pickle=False
"""What ten kept cards may become, beyond what the `choices-1` encoding says of the next draw."""

from arena.encodings.encoding import Sheet
from arena.encodings.evidence import ends_of, runs_through
from arena.rules.cards import bit_of, lowest_card
from arena.rules.melds import above, below, same_rank, size_of
from arena.rules.solver import highest_value, loose_cards, value_of

PLANES = _PLANES = 5
"""Each has a weight for every card: it would make a new meld; the outs after it; how low it would leave the deadwood;
how well it would pair with a loose card; it is an out that the discard makes look safe to throw."""
SLOTS = _SLOTS = 7
"""So many of the dearest loose cards are listed, each with its value, its outs and its melds with two unseen cards."""
SIZE = _PLANES * 52 + _SLOTS * 4
_KINGS = 1 << 13 | 1 << 26 | 1 << 39 | 1 << 52


def write_prospects(kept: int, gone: int, outs: int, unseen: int, sheet: Sheet) -> None:
    """`outs` are the unseen cards that would meld with those kept. All but `gone` are masks of many cards."""
    loose, data, before_first = loose_cards(kept), sheet.data, sheet.at - 1
    once = twice = thrice = 0  # The loose cards that so many outs would meld.
    baited, todo = partners(gone), outs
    while todo:
        card = lowest_card(todo)
        bit, at = bit_of(card), before_first + card
        todo ^= bit
        left = loose_cards(kept | bit)
        melded = loose & ~left
        once, twice, thrice = once | melded, twice | once & melded, thrice | twice & melded
        lowness = max(0, 36 - value_of(left) + highest_value(left))
        data[at] = 4 * (size_of(melded) >= 2)
        data[at + 52] = size_of((completing(left) | ends_of((kept | bit) ^ left)) & unseen & ~bit)
        data[at + 2 * 52] = lowness * lowness // 100
        data[at + 4 * 52] = 4 * (bit & baited != 0)
    same_ranks, beside, near = _other_suits(loose), above(loose) | below(loose), partners(loose)
    todo = near & unseen & ~outs
    while todo:
        card = lowest_card(todo)
        bit = bit_of(card)
        todo ^= bit
        data[before_first + 3 * 52 + card] = 1 + (bit & same_ranks != 0) + (bit & beside != 0)
    sheet.at += _PLANES * 52
    for _ in range(min(_SLOTS, size_of(loose))):
        bit = dearest(loose)
        loose ^= bit
        same = size_of(same_rank(bit) & unseen)
        sheet.put(lowest_card(bit))
        sheet.put(2 * value_of(bit))
        sheet.put(6 * ((bit & once != 0) + (bit & twice != 0) + (bit & thrice != 0)))
        sheet.put(3 * (same * (same - 1) // 2 + runs_through(bit, unseen)))


def dearest(cards: int) -> int:
    """One card of the highest rank among these, or 0."""
    rank = _KINGS
    while cards and not rank & cards:
        rank >>= 1
    return rank & cards & ~((rank & cards) - 1)


def completing(cards: int) -> int:
    """The cards that would make a meld with two of these."""
    up, down = above(cards), below(cards)
    return (up & down) | above(up & cards) | below(down & cards) | same_rank(cards & _other_suits(cards))


def partners(cards: int) -> int:
    """The cards that could share a meld of three with one of these."""
    up, down = above(cards), below(cards)
    return up | down | above(up) | below(down) | _other_suits(cards)


def _other_suits(cards: int) -> int:
    """Each of these cards in the other three suits."""
    return same_rank(cards) & (cards << 13 | cards << 26 | cards << 39 | cards >> 13 | cards >> 26 | cards >> 39)
