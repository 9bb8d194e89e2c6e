"""Which gaps in a table of win rates are real, and so which ranks each bot could hold."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import erfc, sqrt

from arena.statistics.intervals import DOUBT, Sample

_ERROR_RATE = 0.05
_Z = 1.96


@dataclass(frozen=True)
class Place:
    best: int
    worst: int
    close_to_next: bool
    """Whether the gap to the next bot in the table could be luck."""


def chance_of_gap(first: Sample, second: Sample, shared: Sample) -> float:
    """The two-sided p-value of the gap between two win rates. `shared` is the games that they played together.

    Each of those is a win for one and a loss for the other, so their luck counts twice in the gap.
    """
    if not first.games or not second.games or first.rate == second.rate:
        return 1.0
    pooled = (first.points + second.points) / (first.games + second.games)
    first_error, second_error = (
        sqrt(max(0.0, pooled * (1 - pooled)) * sample.design_effect / sample.games) for sample in (first, second)
    )
    doubt = DOUBT * shared.games / sqrt(first.games * second.games)
    overlap = min(1.0, (shared.variance + doubt) / sqrt((first.variance + DOUBT) * (second.variance + DOUBT)))
    variance = first_error**2 + second_error**2 + 2 * overlap * first_error * second_error
    return erfc(abs(first.rate - second.rate) / sqrt(2 * variance)) if variance else 1.0


def places(totals: Sequence[Sample], shared: Mapping[tuple[int, int], Sample]) -> list[Place]:
    """The best and worst plausible rank of each bot, given their totals, best first.

    `shared` has the games between two of them, by their indexes in `totals`.
    """
    everyone = range(len(totals))
    chances: list[dict[int, float]] = [{} for _ in everyone]
    for higher, lower in combinations(everyone, 2):
        chance = chance_of_gap(totals[higher], totals[lower], shared.get((higher, lower), Sample()))
        chances[higher][lower] = chances[lower][higher] = chance
    claimed = [_beyond_doubt(row) for row in chances]
    apart = [{other for other in claimed[bot] if bot in claimed[other]} for bot in everyone]
    return [
        Place(
            best=1 + sum(other < bot for other in apart[bot]),
            worst=len(totals) - sum(other > bot for other in apart[bot]),
            close_to_next=bot + 1 in everyone and bot + 1 not in apart[bot],
        )
        for bot in everyone
    ]


def _beyond_doubt(chances: Mapping[int, float]) -> set[int]:
    """The bots whose gap to one bot is real, given each gap's p-value.

    It is Holm's step-down test: the bot is compared with many, so some gap would look real by luck alone.
    """
    found: set[int] = set()
    for other in sorted(chances, key=chances.__getitem__):
        if chances[other] > _ERROR_RATE / (len(chances) - len(found)):
            break
        found.add(other)
    return found


def rank_ranges(values: Sequence[float], errors: Sequence[float]) -> list[tuple[int, int]]:
    """For each estimate, the best and worst rank that it could plausibly hold, given its standard error.

    It could swap with any other whose gap to it is within the 95% interval of that gap. The interval is worked out as
    if the other had the same standard error.
    """
    ascending, count = sorted(values), len(values)
    reaches = [
        (value - _Z * sqrt(2) * error, value + _Z * sqrt(2) * error)
        for value, error in zip(values, errors, strict=True)
    ]
    return [(count - bisect_right(ascending, high) + 1, count - bisect_left(ascending, low)) for low, high in reaches]
