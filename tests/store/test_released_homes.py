"""A whole home that each release made: a class, a built bot, finished runs and an interrupted one. Never edit them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from arena.api import Arena
from arena.context import Context
from arena.home import Home
from arena.ladder import season, table
from arena.ladder.terms import LadderTerms
from arena.store import rounds
from tests.compatibility.kept import lost

RELEASED = Path(__file__).parent / "released"


@pytest.fixture(params=[1, 2], ids="format {}".format)
def said(request, arena):
    """What the release's commands said of the home, which is now the arena's."""
    stored = RELEASED / f"home-{request.param}"
    shutil.copytree(stored, arena.home)
    with closing(sqlite3.connect(arena.home / "arena.db")) as db:
        db.executescript((stored / "arena.sql").read_text())
    return json.loads((stored / "said.json").read_text())


def test_it_opens_whole_and_its_interrupted_tournament_can_be_finished(arena, said):
    assert lost(said.pop("export"), arena.games()) == []
    for command, rows in said.items():
        assert lost(rows, arena.json(*command.split())) == [], command
    arena("resume", "--jobs", 1, "--sandbox", "off")
    assert [game["ending"] for game in arena.games("--tournament", 3)] == ["played"] * 24
    arena("verify")


def test_the_bots_of_its_class_count_as_sent(arena, said):
    arena("tournaments")
    with closing(sqlite3.connect(arena.home / "arena.db")) as db:
        assert db.execute("SELECT sent FROM versions").fetchall() == [(1,)] * 3


@pytest.mark.parametrize("void", [None, "a bad disk"])
def test_a_season_that_was_published_stays_so_unless_its_final_is_void(tmp_path, void):
    context = Context(Home(shutil.copytree(RELEASED / "home-2", tmp_path / "home")))
    with closing(sqlite3.connect(context.home.database)) as db, db:
        db.executescript((RELEASED / "home-2/arena.sql").read_text())
        terms = msgspec.json.encode(LadderTerms()).decode()
        db.execute("UPDATE season SET state = 'published', final = 1, terms = ?", (terms,))
        db.execute("INSERT INTO rounds VALUES (1, 'final', NULL, 0)")
        db.execute("INSERT INTO audit (time, action, text) VALUES ('2026-12-30T07:00:00Z', 'season', 'published')")
        db.execute("UPDATE tournaments SET void = ? WHERE id = 1", (void,))
    now = season.current_season(context)
    with context.store() as store:
        assert rounds.organisers_own(store) == {2, 3}
    if void:
        assert (now.state, now.final, now.published) == ("frozen", None, None)
        return
    assert (now.state, now.final, now.published, now.amended) == ("published", 1, "2026-12-30T07:00:00Z", None)
    table.catch_up(context)
    places = {(row.team, row.rank, row.games) for row in table.leaderboard(context)}
    assert places == {("Red", 1, 4), ("Blue", 1, 4)}  # Green was disqualified.
    assert {(row.team, row.rank, row.games) for row in Arena(context.home.root).standings()} == places
    assert season.reminders(context) == []
