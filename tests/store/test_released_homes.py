"""A whole home that each release made: a class, a built bot, finished runs and an interrupted one. Never edit them."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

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
