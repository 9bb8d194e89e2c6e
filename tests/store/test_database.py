import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from arena.errors import ArenaError
from arena.home import Home
from arena.store import migrations, versions
from arena.store.database import Store

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def home(tmp_path):
    with Store(Home(tmp_path), create=True) as store:
        versions.submit(store, "alice", "a1")
    return Home(tmp_path)


def test_the_store_is_in_wal_mode(home):
    with Store(home) as store:
        assert store.row("PRAGMA journal_mode") == ("wal",)


def test_a_newer_store_is_refused_untouched(home):
    with closing(sqlite3.connect(home.database)) as db:
        db.execute(f"PRAGMA user_version = {len(migrations.MIGRATIONS) + 1}")
    before = home.database.read_bytes()
    with pytest.raises(ArenaError, match="newer release"):
        Store(home, create=True)
    assert home.database.read_bytes() == before


def test_a_file_that_is_not_a_store_is_refused_untouched(tmp_path):
    home = Home(tmp_path)
    with closing(sqlite3.connect(home.database)) as db:
        db.execute("CREATE TABLE recipes (name)")
    for content, message in ((home.database.read_bytes(), "another program"), (b"not a database" * 99, "damaged")):
        home.database.write_bytes(content)
        with pytest.raises(ArenaError, match=message):
            Store(home)
        assert home.database.read_bytes() == content


def test_a_migration_keeps_the_data_and_is_all_or_nothing(home, monkeypatch):
    released, step = migrations.MIGRATIONS, "ALTER TABLE versions ADD COLUMN author TEXT;\n"
    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, (step + "not SQL",)))
    with pytest.raises(sqlite3.Error):
        Store(home)
    monkeypatch.setattr(migrations, "MIGRATIONS", (*released, (step,)))
    with Store(home) as store:
        assert store.row("SELECT name, author FROM versions") == ("alice", None)
        assert store.row("PRAGMA user_version") == (len(released) + 1,)


def test_versions_count_up_only_when_the_content_changes(home):
    with Store(home) as store:
        labels = [versions.submit(store, "alice", digest).label for digest in ("a1", "a2", "a2", "a1")]
        assert labels == ["alice@1", "alice@2", "alice@2", "alice@3"]
        assert [versions.snapshot(store, "alice", digest).label for digest in ("a2", "b")] == ["alice@2", "alice@0"]
        assert versions.current(store, "alice").label == "alice@3"


@pytest.mark.parametrize("number", range(1, len(migrations.MIGRATIONS) + 1))
def test_a_store_of_every_released_format_opens_whole(arena, number):
    """Each format keeps a dump of a real store here, with what it exported. Never edit them."""
    arena.home.mkdir()
    with closing(sqlite3.connect(arena.home / "arena.db")) as db:
        db.executescript((RELEASED / f"format-{number}.sql").read_text())
    expected = json.loads((RELEASED / f"format-{number}.json").read_text())
    for found, kept in ((arena.games(), expected["games"]), (arena.json("ratings"), expected["ratings"])):
        assert [{key: row[key] for key in old} for row, old in zip(found, kept, strict=True)] == kept
    arena("verify")
