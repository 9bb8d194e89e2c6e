"""TrueSkill for two players."""

import warnings
from math import sqrt

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # One of the package's docstrings has an invalid escape.
    import trueskill

# A version never changes, so its skill does not drift: tau is 0. A draw needs some probability, or it corrupts sigma.
ENVIRONMENT = trueskill.TrueSkill(tau=0, draw_probability=0.001)
Skill = tuple[float, float]
"""Mu and sigma."""
NEW: Skill = ENVIRONMENT.mu, ENVIRONMENT.sigma
_DRAW_MARGIN: float = trueskill.calc_draw_margin(ENVIRONMENT.draw_probability, 2, ENVIRONMENT)
_NOISE: float = 2 * ENVIRONMENT.beta**2


def rating_of(mu: float, sigma: float) -> float:
    """The figure called Rating: a skill that the bot very probably exceeds."""
    return mu - 3 * sigma


def rate(winner: Skill, loser: Skill, *, drawn: bool = False) -> tuple[Skill, Skill]:
    """What `trueskill.rate_1vs1` gives, without building its factor graph, which takes fifty times as long.

    With two players the graph has a closed form in the package's own v and w functions (Herbrich, Minka and
    Graepel, "TrueSkill: A Bayesian Skill Rating System", 2007). A test holds the two together.
    """
    first, second = winner[1] ** 2, loser[1] ** 2
    variance = _NOISE + first + second
    spread = sqrt(variance)
    lead, margin = (winner[0] - loser[0]) / spread, _DRAW_MARGIN / spread
    if drawn:
        v, w = ENVIRONMENT.v_draw(lead, margin), ENVIRONMENT.w_draw(lead, margin)
    else:
        v = ENVIRONMENT.v_win(lead, margin)
        w = v * (v + lead - margin)
    return (
        (winner[0] + first / spread * v, sqrt(first * (1 - first / variance * w))),
        (loser[0] - second / spread * v, sqrt(second * (1 - second / variance * w))),
    )
