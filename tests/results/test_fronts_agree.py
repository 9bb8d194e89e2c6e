"""Commands, the library, the pages and the API give one rating, one record and one list of lost games."""

import csv
import re
from contextlib import suppress
from random import Random

import pytest

from arena.api import Arena as Library
from arena.course.report import report
from arena.errors import InputError
from arena.ladder import playing, season
from arena.ladder.final import play_final, publish
from arena.results import corrections
from arena.rules.presets import PRESETS
from arena.runs.scheduling.pairings import round_robin
from arena.settings import Settings
from arena.store import season as stored_season
from arena.store import tournaments, versions
from arena.web.app import create_app
from arena.web.visit import COOKIE
from tests.ladder.simulated import Simulation
from tests.web.contest import Html, hold, listed, words

FIGURES = ("rank", "version", "rating", "games", "wins", "losses", "forfeits")


class WithForfeits(Simulation):
    def record(self, seats, leg):
        game = super().record(seats, leg)
        return game._replace(ending="crash", reason="crashed") if self.rng.random() < 0.3 else game


@pytest.fixture
def ladder(arena, monkeypatch):
    """Team a's first version has been replaced, and the organiser has played a tournament under the same rules."""
    made = WithForfeits(arena.home, ladder_games=10)
    monkeypatch.setattr(playing, "play", made.play)
    first = [made.enter(name, strength) for name, strength in {"a": -1, "b": 0, "c": 0.5, "d": 0.2}.items()]
    made.rounds()
    made.enter("a", 1)
    made.rounds()
    with made.context.store() as store:
        hold(store, round_robin(first))
    return made


def member_of(ladder, team):
    client, token = create_app(ladder.context.home, ladder=ladder.ladder).test_client(), ladder.join(team)
    client.set_cookie(COOKIE, token)
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    return client


def rating_on(page):
    return re.search(r"<dt>Rating</dt><dd><strong>(.*?)<", page.text)[1]


def figures(rows):
    return [(row["team"], *(row[figure] for figure in FIGURES)) for row in rows]


def agreed_table(ladder):
    """The API's table, once every other front has been held to it."""
    client, library = member_of(ladder, "a"), Library(ladder.context.home.root)
    site = create_app(ladder.context.home).test_client()
    table = client.get("/api/v1/leaderboard").json
    assert figures(map(vars, library.ratings())) == figures(table)
    shown = Html(site.get("/").text).tables["leaderboard"]
    assert [(row[0], row[2]) for row in shown] == [(str(row["rank"]), f"{row['rating']:.2f}") for row in table]
    (own,) = (row for row in table if row["team"] == "a")
    assert client.get("/api/v1/team").json["standing"] == own
    assert rating_on(client.get("/team")) == f"{own['rating']:.2f}"

    with ladder.context.store() as store:
        ids = {version.label: number for number, version in versions.by_id(store).items()}
    every = library.ratings(all=True)
    assert figures(map(vars, every))[: len(table)] == figures(table)
    for row in every:
        for front in (client, site):
            assert rating_on(front.get(f"/bots/{ids[f'{row.bot}@{row.version}']}")) == f"{row.rating:.2f}"
    return table


def test_a_version_has_one_rating_all_through_a_season(arena, ladder):
    live = agreed_table(ladder)
    assert {row["games"] for row in live} == {30}
    assert figures(arena.json("ratings", "--rebuild")) == figures(live)
    assert re.findall(r"@\d+ +(\S+)", arena("season").stdout) == [f"{row['rating']:.2f}" for row in live]
    replaced = Library(arena.home).ratings(all=True)[-1]
    assert (replaced.bot, replaced.version, replaced.rank, replaced.games) == ("a", 1, None, 30)
    assert replaced.mu < live[-1]["mu"]

    corrections.disqualify(ladder.context, "d", "copied")
    live = agreed_table(ladder)
    assert {row["games"] for row in live} == {20}

    final = play_final(ladder.context, Settings())
    assert agreed_table(ladder) == live
    publish(ladder.context)
    published = agreed_table(ladder)
    assert figures(published) == figures(map(vars, final.ratings)) != figures(live)
    assert [(row.team, row.rank, row.wins, row.forfeits) for row in Library(arena.home).standings()] == [
        (row["team"], row["rank"], row["wins"], row["forfeits"]) for row in published
    ]

    corrections.void(ladder.context, final.id, "a bad disk")
    assert figures(agreed_table(ladder)) == figures(live)


def test_other_rules_keep_trueskills_updates(arena, ladder):
    with ladder.context.store() as store:
        hold(store, round_robin([versions.get(store, 2), versions.get(store, 3)]), rules=PRESETS["moneyplay"])
    library = Library(arena.home)
    assert {(row.bot, row.games) for row in library.ratings(rules="moneyplay")} == {("b", 2), ("c", 2)}
    assert {row.games for row in library.ratings()} == {30}


def test_lost_games_include_forfeits_wherever_they_are_counted_or_listed(ladder):
    client = member_of(ladder, "b")
    lost = client.get("/api/v1/games?result=lost").json
    forfeited = client.get("/api/v1/games?result=forfeited").json
    assert forfeited == [game for game in lost if game["result"] == "forfeited"]
    assert 0 < len(forfeited) < len(lost)
    assert sorted(listed(client, "/bots/2?result=lost")) == sorted(game["id"] for game in lost)
    assert f", {len(lost)} lost" in words(client.get("/bots/2").text)


def graded(ladder, folder):
    """Each team's rank and games in the gradebook. The simulated games have no hands to replay."""
    written = report(ladder.context, folder, None, lambda home, pages, games, viewer: dict.fromkeys(games, pages))
    with written.gradebook.open(encoding="utf-8-sig") as file:
        return {row["team"]: (int(row["rank"]), int(row["games"])) for row in csv.DictReader(file) if row["rank"]}


class Term:
    """A season with a command for each step, and a check of every front."""

    def __init__(self, folder, monkeypatch, seed=1):
        self.ladder = ladder = Simulation(folder / "home", seed, ladder_games=4)
        self.folder, self.reports, context = folder, 0, ladder.context
        monkeypatch.setattr(playing, "play", ladder.play)
        for name in "abcd":
            ladder.enter(name, ladder.rng.gauss(0, 1))
        ladder.rounds()
        self.client = create_app(context.home, ladder=ladder.ladder).test_client()
        self.site = create_app(context.home).test_client()
        self.steps = {
            "deadline": lambda: season.set_deadline(context, "2099-01-01"),
            "freeze": lambda: season.freeze(context),
            "open": lambda: season.reopen(context),
            "final": lambda: play_final(context, Settings()),
            "publish": lambda: publish(context),
            "void": lambda: corrections.void(context, self.any_final(), "a bad disk"),
            "undo void": lambda: corrections.void(context, self.any_final(), undo=True),
            "disqualify": lambda: corrections.disqualify(context, "d", "copied"),
            "undo disqualify": lambda: corrections.disqualify(context, "d", undo=True),
            "appeal": lambda: ladder.enter(ladder.rng.choice("abe"), ladder.rng.gauss(0, 1)),
        }

    def any_final(self):
        with self.ladder.context.store() as store:
            named = [run.id for run in tournaments.every(store) if run.name]
        return self.ladder.rng.choice(named[-2:] or [9999])

    def season(self):
        return self.client.get("/api/v1/season").json

    def agreed(self):
        """The published result, or None, once every front has been held to it."""
        table, page = self.client.get("/api/v1/leaderboard").json, self.client.get("/").text
        library, now = Library(self.ladder.context.home.root), self.season()
        self.reports += 1
        folder = self.folder / str(self.reports)
        assert figures(map(vars, library.ratings())) == figures(table)
        for front in (page, self.site.get("/").text):
            assert [row[0] for row in Html(front).tables["leaderboard"]] == [str(row["rank"]) for row in table]
        assert ("Final result" in page, "amended" in page) == (now["state"] == "published", bool(now["amended"]))
        if now["state"] != "published":
            for front in (library.standings, lambda: graded(self.ladder, folder)):
                with pytest.raises(InputError, match="no official result"):
                    front()
            return None
        places = {row["team"]: (row["rank"], row["games"]) for row in table}
        assert {games for _, games in places.values()} == {4 * (len(places) - 1)}
        assert graded(self.ladder, folder) == places
        for named in (None, now["final"]):
            assert {row.team: (row.rank, row.games) for row in library.standings(named)} == places
        shown = Html(self.client.get(f"/tournaments/{now['final']}").text).tables["standings"]
        assert [row[0] for row in shown] == [str(row["rank"]) for row in table]
        return figures(table)


TO_REACH = {"open": [], "frozen": ["freeze"], "final": ["final"], "published": ["final", "publish"]}
# From each of those states, the state after the step. None is a refusal.
AFTER = {
    "deadline": ["open", "frozen", None, None],
    "freeze": ["frozen", "frozen", "final", "published"],
    "open": ["open", "open", "open", None],
    "final": ["final", "final", "final", "published"],
    "publish": [None, None, "published", "published"],
    "void": [None, None, "frozen", "frozen"],
    "disqualify": ["open", "frozen", "final", "published"],
}


@pytest.mark.parametrize("step", AFTER)
def test_every_step_in_every_state(tmp_path, monkeypatch, step):
    for (state, way), expected in zip(TO_REACH.items(), AFTER[step], strict=True):
        term = Term(tmp_path / state, monkeypatch)
        for earlier in way:
            term.steps[earlier]()
        if expected:
            term.steps[step]()
        else:
            with pytest.raises(InputError):
                term.steps[step]()
        assert term.season()["state"] == (expected or state)


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 8))])
def test_the_fronts_agree_after_any_steps_and_only_publishing_changes_the_result(tmp_path, monkeypatch, seed):
    term, rng, before, results = Term(tmp_path, monkeypatch, seed), Random(seed), None, []
    steps = rng.choices([*term.steps, *["final", "publish"] * 2, "appeal"], k=40)
    for step in [*steps, "final", "publish"]:  # A result can be reached from wherever the steps lead.
        with suppress(InputError):
            term.steps[step]()
        after = term.agreed()
        assert after == before or step == "publish" or (step, after) == ("void", None), step
        if after and after != before:
            results.append(after)
            assert term.season()["amended"] or len(results) == 1
        before = after
    assert results and term.season()["state"] == "published"


def test_an_appeal_plays_only_its_teams_pairings_and_counts_once_published(tmp_path, monkeypatch):
    term = Term(tmp_path, monkeypatch)
    term.steps["final"](), term.steps["publish"]()
    first = term.agreed()
    term.ladder.enter(first[-1][0], strength=9)
    with pytest.raises(InputError, match="lacks 3 pairings"):
        term.steps["publish"]()
    term.steps["final"]()
    with term.ladder.context.store() as store:
        amendment = tournaments.get(store, stored_season.final_runs(store)[-1])
    assert amendment.kind == "gauntlet"  # As a round robin, it would not verify.
    assert (amendment.pairing_count, term.agreed(), term.season()["amended"]) == (3, first, None)
    assert term.client.get(f"/tournaments/{amendment.id}").status_code == 404
    assert term.steps["publish"]() and not term.steps["publish"]()
    assert term.agreed()[0][:3] == (first[-1][0], 1, 2) and term.season()["amended"]


def test_the_final_waits_for_an_extension_and_opening_again_leaves_the_pages_alive(tmp_path, monkeypatch):
    term = Term(tmp_path, monkeypatch)
    context = term.ladder.context
    season.extend(context, "a", "2099-01-01 12:00Z")
    with pytest.raises(InputError, match="waits for team a, whose extension ends 2099-01-01 12:00 UTC"):
        term.steps["final"]()
    season.extend(context, "a", None)
    term.steps["final"](), term.steps["open"]()
    newer = term.ladder.enter("a")
    term.ladder.rounds()
    assert len(listed(term.client, f"/bots/{newer.id}")) == 12
