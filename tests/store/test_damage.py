"""A damaged store is named, with no traceback and no wrong result, and one on a read-only disk can be read."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import pytest

from arena.api import Arena as Library
from arena.context import Context
from arena.errors import ArenaError, InputError
from arena.home import Home
from arena.results.replays import finding
from arena.runs.scheduling.pairings import round_robin
from arena.store import migrations, versions
from arena.store.database import Store, StoreError
from arena.text import read_toml
from tests.duel import needs_sandbox
from tests.harness import Arena
from tests.results.contests import add, begin, bots, played


def fill(store):
    tournament = begin(store, round_robin(bots(store, "a", "b")), 2)
    add(store, tournament, played(store, tournament))


@pytest.fixture
def home(arena):
    with Store(Home(arena.home), create=True) as store:
        fill(store)
    return Home(arena.home)


def edit(home, sql, *values):
    with closing(sqlite3.connect(home.database)) as db, db:
        return db.execute(sql, values).fetchone()


@pytest.mark.parametrize("size", [0, 1, 100, 5000])
@pytest.mark.parametrize("options", [{}, {"create": True}, {"read_only": True}])
def test_an_emptied_store_does_not_pass_for_a_new_one(home, size, options):
    left, log = home.database.read_bytes()[:size], home.root / "arena.db-wal"
    home.database.write_bytes(left)
    with pytest.raises(StoreError, match=r"arena\.db is damaged: .*Restore it from a copy"):
        Store(home, **options)
    assert home.database.read_bytes() == left
    if not size:
        log.write_bytes(b"the newest games")
        with pytest.raises(StoreError):
            Store(home, **options)
        assert log.read_bytes() == b"the newest games"


def test_a_store_that_many_create_at_once_is_never_seen_half_made(tmp_path):
    def submit(number):
        with Store(Home(tmp_path / str(number // 8)), create=True) as store:
            return versions.submit(store, f"bot{number}", "a1").id

    with ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(submit, range(24))) == sorted([*range(1, 9)] * 3)


def test_the_log_of_a_deleted_store_is_not_applied_to_a_new_one(home):
    with Store(home) as store:
        versions.submit(store, "c", "c1")
        log = (home.root / "arena.db-wal").read_bytes()
    home.database.unlink()
    (home.root / "arena.db-wal").write_bytes(log)
    with Store(home, create=True) as store:
        assert store.row("SELECT count(*) FROM versions") == (0,)


def test_a_commit_waits_for_the_drive(home):
    with Store(home) as store:
        assert store.row("PRAGMA fullfsync") + store.row("PRAGMA synchronous") == (1, 2)


def test_commands_name_a_damaged_game(arena, home):
    edit(home, "UPDATE records SET hands = substr(hands, 1, 30) WHERE id = 3")
    for command in (["export"], ["replay", 3], ["standings", "--luck"]):
        assert "damaged: the hands of game 3, in tournament 1" in arena(*command, code=1).stderr
    assert finding.load(Context(home), 1).replay.hands


@pytest.mark.parametrize("checksum", [True, False], ids=["format 2", "format 1"])
def test_no_damage_to_a_record_gives_another_error(home, checksum):
    """Format 1 had no checksums, so a card that changed before its migration may still make a possible game."""
    random, (whole,) = Random(1), edit(home, "SELECT hands FROM records WHERE id = 1")

    def store_hands(hands):
        edit(home, "UPDATE records SET hands = ? WHERE id = 1", hands)
        if not checksum:
            with closing(sqlite3.connect(home.database)) as db, db:
                db.execute("UPDATE records SET checksum = NULL")
                migrations._add_checksums(db, home.root)

    store_hands(whole)
    assert len(list(Library(home.root).games())) == 4
    flipped = [
        whole[:at] + bytes([whole[at] ^ random.randint(1, 255)]) + whole[at + 1 :]
        for at in random.sample(range(len(whole)), 60)
    ]
    found = 0
    for hands in (damaged := [b"", "text", 7, whole[:-1], whole * 2, *flipped]):
        store_hands(hands)
        with suppress(StoreError):
            list(Library(home.root).games())
        try:
            finding.load(Context(home), 1)
        except StoreError as error:
            found += "game 1" in str(error)
    assert found >= len(damaged) * (1 if checksum else 0.8)


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        ("DELETE FROM records", "hands of game 1"),
        ("UPDATE tournaments SET rules = '{\"na'", "terms of tournament 1"),
        ("UPDATE tournaments SET conditions = '[]'", "terms of tournament 1"),
        ("UPDATE games SET ending = CAST(x'ff' AS TEXT)", "some of its text"),
    ],
)
def test_other_damage_is_named(home, sql, named):
    edit(home, sql)
    with pytest.raises(ArenaError, match=f"is damaged: .*{named}"):
        list(Library(home.root).games())


def on_a_read_only_disk(arena):
    mount = ("bwrap", "--dev-bind", "/", "/", "--ro-bind", str(arena.home), str(arena.home))
    return Arena(arena.folder, program=(*mount, *arena.program))


@needs_sandbox
def test_a_home_on_a_read_only_disk_can_be_read(arena, home):
    """Its ratings are stale, as a killed run leaves them."""
    frozen = on_a_read_only_disk(arena)
    assert [row["games"] for row in frozen.json("ratings")] == [4, 4]
    assert "Cannot write" in frozen.refuses("match", "simple", "random")
    with Store(home) as store:
        fill(store)  # These games are only in the log.
        assert len(frozen.games()) == 8


@needs_sandbox
def test_an_older_store_on_a_read_only_disk_can_be_read(arena):
    arena.home.mkdir()
    with closing(sqlite3.connect(arena.home / "arena.db")) as db:
        db.executescript((Path(__file__).parent / "released/format-1.sql").read_text() + "PRAGMA journal_mode = WAL;")
    assert on_a_read_only_disk(arena).games() == list(map(vars, Library(arena.home).games())) != []


@pytest.mark.parametrize(("redirect", "cause"), [(">&-", "output is closed"), (">/dev/full", "No space left")])
def test_output_that_cannot_be_written_is_one_line(arena, home, redirect, cause):
    shell = Arena(arena.folder, program=("sh", "-c", f'"$@" {redirect}', "sh", *arena.program))
    (line,) = shell("tournaments", code=1).stderr.splitlines()
    assert cause in line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = " + "[" * 5000 + "]" * 5000, "nests"),
        ("a = " + "{a = " * 5000, "nests"),
        ("a" + ".a" * 1500 + " = 1", "nests"),
        ("a = " + "9" * 5000, "digits"),
    ],
    ids=["lists", "tables", "dotted keys", "number"],
)
def test_an_absurd_toml_file_is_bad_input(tmp_path, text, cause):
    (tmp_path / "contest.toml").write_text(text)
    with pytest.raises(InputError, match=rf"contest\.toml .*{cause}"):
        read_toml(tmp_path / "contest.toml")
