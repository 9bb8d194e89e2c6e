"""Who plays whom, and how the table is worked out, in simulated seasons."""

from collections import Counter
from statistics import NormalDist, correlation, mean

import pytest

from arena.ladder import playing, team
from arena.ladder.final import play_final
from arena.results import corrections
from arena.results.ratings.fit import fit
from arena.results.ratings.skill import ENVIRONMENT
from arena.settings import Settings
from tests.ladder.simulated import Simulation


@pytest.fixture
def ladder(tmp_path):
    made = Simulation(tmp_path, ladder_games=20)
    for name, strength in {"a": 0, "b": 1, "c": 2}.items():
        made.enter(name, strength)
    made.rounds()
    return made


def test_a_fit_gives_back_the_win_rate_and_survives_a_clean_sweep():
    skills = fit({(1, 2): 7500, (2, 1): 2500, (2, 3): 100_000})
    chance = NormalDist().cdf((skills[1][0] - skills[2][0]) / (2**0.5 * ENVIRONMENT.beta))
    assert chance == pytest.approx(0.75, abs=0.001)
    assert mean(mu for mu, _ in skills.values()) == pytest.approx(25)
    assert 0 < skills[3][0] < skills[2][0] - 15


def test_every_pairing_is_played_to_the_cap_and_then_the_ladder_idles(ladder):
    assert [(name, row.rank, row.games) for name, row in ladder.table().items()] == [
        ("c", 1, 40),
        ("b", 2, 40),
        ("a", 3, 40),
    ]
    assert ladder.rounds() == []


def test_the_least_played_pairings_go_first(tmp_path):
    ladder = Simulation(tmp_path)
    for name in "abcd":
        ladder.enter(name)
    played, met_everyone_at = Counter(), None
    for at, plan in enumerate(ladder.rounds()):
        played.update({frozenset((plan.bot.version, one.version)): plan.games for one in plan.opponents})
        if len(played) == 6 and met_everyone_at is None:
            met_everyone_at = at
            assert max(played.values()) <= 10
    assert set(played.values()) == {200} and met_everyone_at is not None


def test_an_old_version_stays_listed_until_the_new_one_has_met_everyone(ladder):
    ladder.enter("a", 5)
    ladder.rounds(most=1)
    assert (ladder.table()["a"].version, ladder.table()["a"].replaced) == (1, True)
    ladder.rounds()
    assert [(row.bot, row.version, row.games) for row in ladder.table().values()] == [
        ("a", 2, 40),
        ("c", 1, 40),
        ("b", 1, 40),
    ]


def test_going_back_to_a_version_brings_back_its_games(ladder):
    before = ladder.table()
    ladder.enter("a", 5)
    ladder.rounds()
    team.activate(ladder.context, ladder.member("a"), 1)
    assert ladder.rounds() == []
    assert ladder.table() == before


def test_a_newcomer_is_listed_without_waiting_for_a_slow_bot(ladder):
    slow = ladder.enter("slow", think=30)
    ladder.rounds()
    new = ladder.enter("a", 1)
    plans = ladder.rounds()
    assert all(plan.bot.version == slow.id for plan in plans if slow.id in [one.version for one in plan.opponents])
    own = [plan for plan in plans if plan.bot.version == new.id]
    assert own and all(one.version != slow.id for plan in own for one in plan.opponents)
    assert all(plan.games == 2 and len(plan.opponents) == 1 for plan in plans if plan.bot.version == slow.id)


def test_a_void_round_and_a_disqualified_team_leave_the_table_at_once(ladder):
    corrections.void(ladder.context, 1, "a bad disk")
    assert sum(row.games for row in ladder.table().values()) == 2 * (60 - 2)
    ladder.rounds()
    assert {row.games for row in ladder.table().values()} == {40}
    corrections.disqualify(ladder.context, "c", "copied")
    assert [(row.bot, row.rank, row.games) for row in ladder.table().values()] == [("b", 1, 20), ("a", 2, 20)]


def ranks(values):
    return [sum(other < value for other in values) + values.count(value) / 2 for value in values]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_a_season_finds_the_true_order_and_its_final_rewards_only_strength(tmp_path, monkeypatch, seed):
    """Each strength is reached by three teams: one that feasts on a weak early field and improves, one that joins last,
    and one that sends the same bot again whenever it is behind its twin."""
    ladder = Simulation(tmp_path, seed)
    goals = [0.12 * level for level in range(8)]
    for level in range(8):
        ladder.enter(f"early {level}", goals[level] - 2 + 0.4 * (7 - level))
    ladder.rounds()
    for level, goal in enumerate(goals):
        ladder.enter(f"early {level}", goal)
        ladder.enter(f"again {level}", goal)
        ladder.rounds(most=3)
    for _ in range(3):
        ladder.rounds()
        for level, goal in enumerate(goals):
            if ladder.table()[f"again {level}"].rank > ladder.table()[f"early {level}"].rank:
                ladder.enter(f"again {level}", goal)
    for level, goal in enumerate(goals):
        ladder.enter(f"late {level}", goal)
    ladder.rounds()

    rows = list(ladder.table().values())
    found = correlation(ranks([row.rating for row in rows]), ranks([goals[int(row.bot[-1])] for row in rows]))
    monkeypatch.setattr(playing, "play", ladder.play)
    final = play_final(ladder.context, Settings()).ratings
    rate = {
        kind: mean(row.wins / row.games for row in final if row.bot.startswith(kind))
        for kind in ("early", "again", "late")
    }
    print(f"correlation {found:.3f}, final win rates {rate}")
    assert len(rows) == 24 and found >= 0.95
    assert {row.games for row in final} == {23 * 200}
    assert max(rate.values()) - min(rate.values()) < 0.012  # Three standard errors of a gap.
