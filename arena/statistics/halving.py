"""How a tuning shares out its games by successive halving, and the interval of the gain that it confirms."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, isqrt, sqrt

from arena.statistics.intervals import Z_95

_KEPT = 1 / 3
_CONFIRMING = 1 / 4
_USUAL_MOST_TRIALS = 48  # Starting a trial's processes costs as much as a few hundred quick games.


@dataclass(frozen=True)
class Budget:
    trials: list[int]
    """How many play in each heat."""
    pairs: list[int]
    """What each of them plays there, against each opponent."""
    confirming: int
    """The pairs that the winner and the untuned bot each play afterwards."""


def usual_trials(pairs: int) -> int:
    """The default number of trials. A larger budget goes equally to more trials and to longer ones."""
    return max(2, min(_USUAL_MOST_TRIALS, isqrt(pairs)))


def _heats(trials: int) -> list[int]:
    sizes = [trials]
    while sizes[-1] > 3:
        sizes.append(ceil(sizes[-1] * _KEPT))
    return sizes


def least_pairs(trials: int) -> int:
    return max(8, ceil(trials * len(_heats(trials)) / (1 - _CONFIRMING)))


def share_out(pairs: int, trials: int) -> Budget:
    """Divide a budget of pairs among the heats and the confirmation.

    Each heat costs the same, so the fewer trials are left, the longer each plays.
    """
    sizes, confirming = _heats(trials), int(pairs * _CONFIRMING / 2)
    return Budget(sizes, [(pairs - 2 * confirming) // (len(sizes) * size) for size in sizes], confirming)


def gain_interval(differences: Sequence[float]) -> tuple[float, float, float]:
    """The mean of independent differences in win rate, and its 95% interval.

    The variance is as if there were one more of +1 and one of -1, so that a few that are alike claim no certainty.
    """
    count = len(differences)
    mean = sum(differences) / count
    squares = sum((difference - mean) ** 2 for difference in differences)
    reach = Z_95 * sqrt((squares + 2) / (count * max(1, count - 1)))
    return mean, max(-1.0, mean - reach), min(1.0, mean + reach)
