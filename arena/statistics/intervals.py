"""A win rate's 95% interval, when games come in pairs that share their luck. See docs/reference/statistics.md."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)
DOUBT = 2.0
"""Variance added to every record, as if it held one more pair won twice and one more lost twice.

Without it, a few pairs that all ended alike would claim certainty.
"""


@dataclass(frozen=True)
class Sample:
    """Points won, at 1 a win and a half a draw, and the estimated variance of that sum."""

    games: int = 0
    points: float = 0
    variance: float = 0
    cluster: int = 2
    """The most games that were played on one set of deals."""

    @property
    def rate(self) -> float:
        return self.points / self.games if self.games else 0.5

    @property
    def design_effect(self) -> float:
        """The variance as a share of what independent games would have. Mirroring brings it below 1."""
        rate = min(1.0, max(0.0, self.rate))
        return min(self.cluster, (self.variance + DOUBT) / (self.games * rate * (1 - rate) + DOUBT / 2))

    def interval(self) -> tuple[float, float]:
        """Wilson's score interval, on the number of independent games that the sample is worth."""
        if not self.games:
            return 0.0, 1.0
        rate, pull = min(1.0, max(0.0, self.rate)), Z_95**2 * self.design_effect / self.games
        centre = (rate + pull / 2) / (1 + pull)
        reach = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
        return max(0.0, min(rate, centre - reach)), min(1.0, max(rate, centre + reach))

    def reversed(self) -> "Sample":
        """The same games from the opponent's side."""
        return replace(self, points=self.games - self.points)


def of_pairs(counts: Iterable[tuple[float, int]], lone_games: int = 0, lone_points: float = 0) -> Sample:
    """One pairing's sample, from each number of points that a pair scored and how many pairs scored it.

    Lone games are those whose other leg is still to be played.
    """
    counts = list(counts)
    pairs, points = sum(count for _, count in counts), sum(score * count for score, count in counts)
    if pairs > 1:
        variance = sum(count * (score - points / pairs) ** 2 for score, count in counts) * pairs / (pairs - 1)
    else:
        variance = (points - 1) ** 2 if pairs else 0.0  # One pair shows no spread, so measure it from an even split.
    if lone_games:
        variance += lone_points * (lone_games - lone_points) / (lone_games - 1) if lone_games > 1 else 0.25
    return Sample(2 * pairs + lone_games, points + lone_points, variance)


def combined(samples: Sequence[Sample], *, same_deals: bool = False) -> Sample:
    """The sum of independent samples. On the same deals, luck is taken to add up as badly as it can."""
    clusters = [sample.cluster for sample in samples] or [2]
    variance: float
    if same_deals:
        variance = sum(sqrt(sample.variance) for sample in samples) ** 2
        cluster = sum(clusters)
    else:
        variance = sum(sample.variance for sample in samples)
        cluster = max(clusters)
    games = sum(sample.games for sample in samples)
    points = sum(sample.points for sample in samples)
    return Sample(games, points, variance, cluster)


def student_95(freedom: int) -> float:
    """Student's t for a 95% interval, which replaces Z_95 when a spread is estimated from few figures.

    Past 4 degrees of freedom it is worked out by Fisher's expansion.
    """
    if freedom <= 4:
        return (12.706, 4.303, 3.182, 2.776)[freedom - 1]
    return Z_95 + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3
