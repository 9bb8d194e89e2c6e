"""Whether a bot does better in the later leg of its pairs than chance allows. See docs/reference/statistics.md."""

from collections.abc import Iterable
from math import erfc, sqrt
from typing import NamedTuple

FALSE_ALARMS = 0.01
"""The most that a whole table of honest bots may risk a warning."""


class LegOrder(NamedTuple):
    """How many of a bot's pairs went better for it in the leg that was played later, and in the earlier one."""

    later: int = 0
    earlier: int = 0

    def reversed(self) -> "LegOrder":
        """The same pairs from the opponent's side."""
        return LegOrder(self.earlier, self.later)

    def chance(self) -> float:
        """The chance of a lead this large for the later leg, if order does not matter: a one-sided sign test."""
        if self.later <= self.earlier:
            return 1.0
        return erfc((self.later - self.earlier - 1) / sqrt(2 * (self.later + self.earlier))) / 2

    def suspect(self, bots: int) -> bool:
        """Whether the lead is too large for chance, allowing for a table in which `bots` bots are each tested."""
        return self.chance() < FALSE_ALARMS / bots


def total(orders: Iterable[LegOrder]) -> LegOrder:
    return LegOrder(*map(sum, zip(*orders, strict=True)))
