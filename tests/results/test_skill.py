from random import Random

import pytest
import trueskill

from arena.results.ratings.skill import NEW, rate


def test_the_closed_form_equals_the_trueskill_package_through_wins_draws_and_upsets():
    env, rng = trueskill.TrueSkill(tau=0, draw_probability=0.001), Random(1)
    ours, theirs = [NEW] * 4, [env.create_rating()] * 4
    for _ in range(600):
        (a, b), drawn = sorted(rng.sample(range(4), 2), reverse=rng.random() < 0.1), rng.random() < 0.05
        ours[a], ours[b] = rate(ours[a], ours[b], drawn=drawn)
        theirs[a], theirs[b] = trueskill.rate_1vs1(theirs[a], theirs[b], drawn=drawn, env=env)
    assert ours == [pytest.approx((rating.mu, rating.sigma), abs=1e-8) for rating in theirs]
