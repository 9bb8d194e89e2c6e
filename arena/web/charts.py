"""Where things go in a chart. Places are percentages of its width and its height."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import ceil, floor
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.ladder.public import RankPoint

_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)
_MOST_POINTS = 200
_LEFT, _TOP, _SPAN = 9, 6, 88  # The part of a rank chart that holds points. Labels go to its left.


@dataclass(frozen=True)
class Scale:
    """An axis with round numbers at its ticks."""

    ticks: tuple[float, ...]

    @classmethod
    def covering(cls, values: Collection[float]) -> "Scale":
        low, high = min(values), max(values)
        step = next((step for step in _STEPS if (high - low) / step <= 6), 100)
        first = floor(low / step)
        return cls(tuple(step * number for number in range(first, max(first + 1, ceil(high / step)) + 1)))

    def __call__(self, value: float) -> float:
        """How far along the axis a value lies, in percent."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


@dataclass(frozen=True)
class RankChart:
    """A team's rank over the season."""

    points: list[tuple[float, float, "RankPoint"]]
    """How far across and how far down each one is."""
    ticks: list[tuple[float, int]]
    """How far down each labelled rank is."""


def rank_chart(ranks: Sequence["RankPoint"], teams: int) -> RankChart | None:
    if not ranks:
        return None
    stride = len(ranks) // _MOST_POINTS + 1
    first = (len(ranks) - 1) % stride  # So that the newest is among those drawn.
    drawn = ranks[first::stride]
    times = [datetime.fromisoformat(point.time).timestamp() for point in drawn]
    lowest_rank = max(2, teams, *(point.rank for point in drawn))

    def across(time: float) -> float:
        if times[0] == times[-1]:
            return _LEFT + _SPAN // 2
        return round(_LEFT + _SPAN * (time - times[0]) / (times[-1] - times[0]), 2)

    def down(rank: int) -> float:
        return round(_TOP + _SPAN * (rank - 1) / (lowest_rank - 1), 2)

    labelled = sorted({1 + round(quarter * (lowest_rank - 1) / 4) for quarter in range(5)})
    points = [(across(time), down(point.rank), point) for time, point in zip(times, drawn, strict=True)]
    return RankChart(points, [(down(rank), rank) for rank in labelled])
