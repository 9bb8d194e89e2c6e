"""The drawing of a team's rank over the season. Places are percentages of the width and the height."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from arena.ladder.public import RankPoint

_MOST_POINTS = 200


@dataclass(frozen=True)
class RankChart:
    points: list[tuple[float, float, RankPoint]]
    ticks: list[tuple[float, int]]


def rank_chart(ranks: Sequence[RankPoint], field: int) -> RankChart | None:
    if not ranks:
        return None
    ranks = ranks[:: -(len(ranks) // _MOST_POINTS + 1)][::-1]  # The newest is always among them.
    times = [datetime.fromisoformat(one.time).timestamp() for one in ranks]
    last = max(2, field, *(one.rank for one in ranks))

    def across(time: float) -> float:
        return round(9 + 88 * (time - times[0]) / (times[-1] - times[0]), 2) if times[1:] else 53

    def down(rank: int) -> float:
        return round(6 + 88 * (rank - 1) / (last - 1), 2)

    ticks = sorted({1 + round(step * (last - 1) / 4) for step in range(5)})
    points = [(across(time), down(one.rank), one) for time, one in zip(times, ranks, strict=True)]
    return RankChart(points, [(down(rank), rank) for rank in ticks])
