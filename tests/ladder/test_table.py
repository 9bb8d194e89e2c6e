"""Who plays whom, and how the table is worked out, in simulated seasons."""

import re
from collections import Counter
from dataclasses import replace
from math import comb
from statistics import NormalDist, correlation, mean

import pytest

from arena.ladder import playing, team
from arena.ladder.final import play_final, publish
from arena.ladder.season import set_deadline
from arena.results import corrections
from arena.results.ratings.fit import fit
from arena.results.ratings.skill import ENVIRONMENT
from arena.results.standings import standings
from arena.settings import Settings
from arena.store import audit, builds, tournaments
from arena.store.builds import BuildRun
from arena.web.app import create_app
from tests.ladder.simulated import InBulk, Simulation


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


def test_quick_bots_play_a_whole_pairing_at_once_and_slower_ones_the_least_played_first(tmp_path):
    ladder = Simulation(tmp_path)
    for name in "abc":
        ladder.enter(name)
    assert {plan.games for plan in ladder.rounds()} == {2, 198, 200}
    slower, played = ladder.enter("d", think=0.2), Counter()
    for plan in ladder.rounds():
        assert plan.bot.version == slower.id and played[plan.opponents[0].version] <= min(
            played[one] for one in (1, 2, 3)
        )
        played.update({one.version: plan.games for one in plan.opponents})
    assert set(played.values()) == {200}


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


def test_no_request_fits_ratings(ladder, monkeypatch):
    replaced = ladder.table()["a"]
    ladder.enter("a", 1), ladder.rounds()
    corrections.void(ladder.context, 1, "a bad disk")
    client = create_app(ladder.context.home, ladder=ladder.ladder).test_client()
    with ladder.context.store() as store:
        audit.add(store, audit.AuditEntry(audit.AuditAction.RETIRE, bot="nobody"))  # It outdates the table.
    monkeypatch.setattr("arena.results.ratings.season.fit", None)
    for path in ("/", "/api/v1/leaderboard", "/teams/1", "/bots/1", "/bots/4", "/tournaments"):
        assert client.get(path).status_code == 200, path
    assert f"@{replaced.version}" in client.get("/bots/4").text


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    ladder = InBulk(tmp_path_factory.mktemp("large"))
    ladder.enter_all({f"team {number:02}": ladder.rng.gauss(0, 0.5) for number in range(60)})
    ladder.rounds()
    return ladder


def test_a_large_field_plays_a_budget_of_games_and_makes_up_those_against_a_replaced_version(large):
    rows = large.table()
    true = {row.bot: large.strength[int(row.bot[-2:]) + 1] for row in rows.values()}
    assert all(1600 <= row.games <= 2000 for row in rows.values())
    assert correlation(ranks([row.rating for row in rows.values()]), ranks(list(true.values()))) > 0.98
    true_rank = {team: rank for rank, team in enumerate(sorted(true, key=true.get, reverse=True), 1)}
    assert mean(row.best_rank <= true_rank[row.bot] <= row.worst_rank for row in rows.values()) >= 0.95
    assert mean(row.worst_rank - row.best_rank for row in rows.values()) < 15

    large.enter_all({"team 00": 3})
    large.rounds(most=1)
    assert large.table()["team 00"].version == 1
    large.rounds(most=1)
    assert (large.table()["team 00"].version, large.table()["team 00"].rank) == (2, 1)
    assert 400 <= large.table()["team 00"].games < 900
    large.rounds()
    assert min(row.games for row in large.table().values()) >= 1600


def test_the_leaderboard_pages_searches_and_jumps_to_my_team(large):
    client, last = create_app(large.context.home, ladder=large.ladder).test_client(), list(large.table())[-1]

    def teams_on(path):
        return re.findall(r"<bdi>(team \d\d)</bdi>", client.get(path).text)

    assert teams_on("/") + teams_on("/?page=2") == list(large.table()) and len(teams_on("/")) == 50
    assert sorted(teams_on("/?team=+TEAM++1")) == [f"team 1{digit}" for digit in range(10)]
    assert "&lt;b&gt;" in client.get("/?team=<b>").text and client.get("/?page=3").status_code == 404
    client.set_cookie("arena_token", large.join(last))
    assert 'href="?page=2#mine"' in client.get("/").text and 'id="mine"' in client.get("/?page=2").text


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


@pytest.mark.slow
def test_a_large_final_is_staged_and_an_appeal_replays_only_what_it_changes(tmp_path, monkeypatch):
    ladder = InBulk(tmp_path)
    context, strengths = ladder.context, {f"team {number:02}": number / 50 for number in range(90)} | {"best": 2.2}
    ladder.enter_all(strengths)
    monkeypatch.setattr(playing, "play", ladder.play)

    def runs():
        with context.store() as store:
            return tournaments.every(store)

    rows = play_final(context, Settings()).ratings
    assert [(run.options["stage"], 2 * run.pairs) for run in runs()] == [(1, 100)] * 6 + [(2, 200)] * 2 + [(3, 600)]
    assert all(run.in_halves for run in runs()) and sum(run.games for run in runs()) < comb(91, 2) * 200 / 6
    assert (rows[0].bot, len(rows)) == ("best", 91) and [row.rank for row in rows] == sorted(row.rank for row in rows)
    assert all(row.best_rank <= row.rank <= row.worst_rank for row in rows)
    assert correlation([row.rank for row in rows], [strengths[row.bot] for row in rows]) < -0.95
    publish(context)
    official = [(row.team, row.rank, row.games) for row in standings(context).rows]
    assert official == [(row.bot, row.rank, row.games) for row in ladder.table().values()]
    client = create_app(context.home, ladder=ladder.ladder).test_client()
    assert "stage of the final" in client.get("/").text and client.get("/tournaments/9").status_code == 200

    ladder.enter_all({"team 00": 4})
    assert play_final(context, Settings()).ratings[0].bot == "team 00"
    assert next(iter(ladder.table())) == "best" and runs()[9].pairing_count in (14, 15)
    assert sum(run.games for run in runs()[9:]) < sum(run.games for run in runs()[:9]) / 3
    publish(context)
    assert list(ladder.table())[:2] == ["team 00", "best"] and len(ladder.table()) == 91


def test_the_final_names_late_builds_that_reached_beyond_an_index(ladder, monkeypatch):
    monkeypatch.setattr(playing, "play", ladder.play)
    set_deadline(ladder.context, "2020-05-17 12:00Z")
    with ladder.context.store() as store:
        for team_id, hour, others in [(1, 11, ["early.example:443"]), (2, 13, []), (3, 13, ["late.example:443"])]:
            run = BuildRun("2020-05-17T10:00:00Z", f"2020-05-17T{hour}:00:00Z", ["index.example:443"], others)
            builds.add_run(store, team_id, "bot", None, run)
    notes = []
    play_final(replace(ladder.context, report=notes.append), Settings())
    (named,) = (note.text for note in notes)
    assert "team c" in named and "reached late.example:443." in named
