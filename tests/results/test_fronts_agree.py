"""Commands, the library, the pages and the API give one rating, one record and one list of lost games."""

import re

import pytest

from arena.api import Arena as Library
from arena.ladder import playing, season
from arena.ladder.final import play_final
from arena.results import corrections
from arena.rules.presets import PRESETS
from arena.runs.scheduling.pairings import round_robin
from arena.settings import Settings
from arena.store import versions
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
    season.publish(ladder.context)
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
