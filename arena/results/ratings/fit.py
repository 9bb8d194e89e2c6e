"""Skills fitted to a set of results all at once, so that the order in which games were played counts for nothing."""

from collections import defaultdict
from collections.abc import Mapping
from math import erfc, exp, pi, sqrt

from arena.results.ratings.skill import ENVIRONMENT, NEW, Skill

_SPREAD: float = sqrt(2) * ENVIRONMENT.beta
_CLOSE_ENOUGH = 1e-4
_MOST_PASSES = 200


def fit(scores: Mapping[tuple[int, int], float], known: Mapping[int, float] | None = None) -> dict[int, Skill]:
    """`scores[a, b]` is how many games a won against b, with a draw as a half. `known` has any mu to hold as it is.

    The model and the prior are TrueSkill's: a beats b with the chance Phi((a - b) / (sqrt(2) beta)). Mu is the most
    probable skill, found by Newton's method one bot at a time, and sigma comes from the curvature there.
    """
    known = known or {}
    results: dict[int, list[tuple[int, int, float]]] = defaultdict(list)
    for (winner, loser), count in sorted(scores.items()):
        if winner not in known:
            results[winner].append((loser, 1, count))
        if loser not in known:
            results[loser].append((winner, -1, count))
    if not results:
        return {}
    mean, prior = NEW[0], NEW[1] ** -2
    mu = {**dict.fromkeys(results, mean), **known}
    precision = dict.fromkeys(results, prior)
    for _ in range(_MOST_PASSES):
        before = dict(mu)
        for bot, met in results.items():
            slope, curve = (mean - mu[bot]) * prior, prior
            for other, sign, count in met:
                lead = sign * (mu[bot] - mu[other]) / _SPREAD
                v = sqrt(2 / pi) * exp(-lead * lead / 2) / erfc(-lead / sqrt(2))
                slope += sign * count * v / _SPREAD
                curve += count * v * (v + lead) / _SPREAD**2
            mu[bot] += slope / curve
            precision[bot] = curve
        if not known:
            # Games say nothing of the common level, so the prior sets it. The steps would be slow to find that.
            shift = mean - sum(mu.values()) / len(mu)
            mu = {bot: value + shift for bot, value in mu.items()}
        if max(abs(mu[bot] - before[bot]) for bot in mu) < _CLOSE_ENOUGH:
            break
    return {bot: (mu[bot], precision[bot] ** -0.5) for bot in results}
