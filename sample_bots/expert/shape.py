"""What eleven cards are now, and what one more draw could make of them."""

from functools import cached_property
from typing import NamedTuple

from masks import ENDS, TOP, VALUE, value_of


class Layout(NamedTuple):
    """One way to meld a hand."""

    deadwood: int
    loose: int
    """The cards in no meld."""
    ends: int
    """The cards that would extend a meld."""


class Shape:
    """The melds are worked out once, for all eleven cards, and shared by every discard that is considered."""

    def __init__(self, hand: int, unseen: int) -> None:
        self.hand = hand
        self._unseen = unseen
        absent = ~hand
        self._within_a_card = [meld for meld in ENDS if (meld & absent).bit_count() <= 1]
        layouts = [(value_of(hand), hand, 0)]
        for meld in self._within_a_card:
            if not meld & absent:
                layouts += _with_meld(layouts, meld, ENDS[meld])
        self._layouts = layouts
        self._best_first = sorted(layouts, key=lambda layout: (layout[0], layout[1].bit_count()))

    def without(self, discard: int) -> Layout:
        """The best layout of the other ten cards."""
        bit = 1 << discard
        deadwood, loose, ends = next(layout for layout in self._best_first if layout[1] & bit)
        return Layout(deadwood - VALUE[discard], loose ^ bit, ends)

    def outs(self, discard: int, kept: Layout) -> dict[int, tuple[int, int, int]]:
        """The unseen cards that would help `kept` by melding, each with the best layout that it leads to.

        That layout's deadwood allows for the next discard, which is still among its loose cards.
        """
        bit, shed, top = 1 << discard, VALUE[discard], TOP[kept.loose.bit_length()]
        outs: dict[int, tuple[int, int, int]] = {}
        for draw, deadwood, loose, ends in self._prospects:
            if loose & bit:
                loose ^= bit
                deadwood -= shed + TOP[loose.bit_length()]
                # Even without melding, a low card replaces the costliest loose one.
                to_beat = outs[draw][0] if draw in outs else kept.deadwood - max(0, top - VALUE[draw])
                if deadwood < to_beat:
                    outs[draw] = deadwood, loose, ends
        return outs

    @cached_property
    def _prospects(self) -> list[tuple[int, int, int, int]]:
        """Each draw that completes a meld, with each layout using that meld that is not far worse than today's."""
        worst = self._best_first[0][0] + 10
        return [
            (missing.bit_length() - 1, *layout)
            for meld in self._within_a_card
            if (missing := meld & self._unseen)
            for layout in _with_meld(self._layouts, meld ^ missing, ENDS[meld])
            if layout[0] <= worst
        ]


def _with_meld(layouts: list[tuple[int, int, int]], cards: int, new_ends: int) -> list[tuple[int, int, int]]:
    """Meld `cards` in each layout that has them all loose."""
    saved = value_of(cards)
    return [(total - saved, loose ^ cards, ends | new_ends) for total, loose, ends in layouts if loose & cards == cards]
