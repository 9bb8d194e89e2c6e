"""Skills fitted to a set of results all at once, so that the order in which games were played counts for nothing."""

from collections import defaultdict
from collections.abc import Mapping
from math import erfc, exp, pi, sqrt
from statistics import NormalDist

from arena.results.ratings.skill import ENVIRONMENT, NEW, Skill

_SPREAD: float = sqrt(2) * ENVIRONMENT.beta
_TWO_BY_ROOT_PI = 2 / sqrt(pi)
_CLOSE_ENOUGH = 1e-4
_MOST_PASSES = 200


def fit(scores: Mapping[tuple[int, int], float], known: Mapping[int, float] | None = None) -> dict[int, Skill]:
    """`scores[a, b]` is how many games a won against b, with a draw as a half. `known` has any mu to hold as it is.

    The model and the prior are TrueSkill's: a beats b with the chance Phi((a - b) / (sqrt(2) beta)). Mu is the most
    probable skill, found by Newton's method one bot at a time, and sigma comes from the curvature there.
    """
    known = known or {}
    results: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(lambda: [0.0, 0.0]))
    for (winner, loser), count in sorted(scores.items()):
        if winner not in known:
            results[winner][loser][0] += count
        if loser not in known:
            results[loser][winner][1] += count
    if not results:
        return {}
    # Skills are worked in units of sqrt(2) * _SPREAD, which is what `erfc` takes. This loop is hot in a large field.
    unit = sqrt(2) * _SPREAD
    mean, prior = NEW[0] / unit, (unit / NEW[1]) ** 2
    mu = dict.fromkeys(results, mean) | {bot: value / unit for bot, value in known.items()}
    precision = dict.fromkeys(results, prior)
    for _ in range(_MOST_PASSES):
        before = [mu[bot] for bot in results]
        for bot, met in results.items():
            own = mu[bot]
            slope, curve = (mean - own) * prior, prior
            for other, (won, lost) in met.items():
                lead = own - mu[other]
                density = _TWO_BY_ROOT_PI * exp(-lead * lead)
                for_a_win, for_a_loss = density / erfc(-lead), density / erfc(lead)
                slope += won * for_a_win - lost * for_a_loss
                curve += won * for_a_win * (for_a_win + 2 * lead) + lost * for_a_loss * (for_a_loss - 2 * lead)
            mu[bot] += slope / curve
            precision[bot] = curve
        if not known:
            # Games say nothing of the common level, so the prior sets it. The steps would be slow to find that.
            shift = mean - sum(mu.values()) / len(mu)
            mu = {bot: value + shift for bot, value in mu.items()}
        if unit * max(abs(mu[bot] - was) for bot, was in zip(results, before, strict=True)) < _CLOSE_ENOUGH:
            break
    return {bot: (unit * mu[bot], unit * precision[bot] ** -0.5) for bot in results}


def skill_from_score(score: float, games: int, opposition: float) -> float:
    """Roughly, the mu of a bot with this score against opponents whose mean mu is `opposition`."""
    return opposition + _SPREAD * NormalDist().inv_cdf((score + 0.5) / (games + 1))
