"""Bots and their immutable versions."""

from dataclasses import dataclass
from typing import Any

from arena.store.database import Store, now

_SELECT = "SELECT id, name, number, digest, house, created_at FROM versions"


@dataclass(frozen=True)
class Version:
    id: int
    name: str
    number: int
    """0 for a snapshot, which is not on the ladder."""
    digest: str
    """The content hash; empty for a bot attached by hand."""
    house: bool
    created_at: str

    @property
    def label(self) -> str:
        return f"{self.name}@{self.number}"


@dataclass(frozen=True)
class LadderBot:
    version: Version
    """Its newest."""
    retired: bool


def _version(row: Any) -> Version:
    return Version(row[0], row[1], row[2], row[3], bool(row[4]), row[5])


def by_id(store: Store) -> dict[int, Version]:
    return {row[0]: _version(row) for row in store.rows(_SELECT)}


def history(store: Store, name: str) -> list[Version]:
    """A name's snapshots and then its versions, oldest first."""
    if not name.isprintable():
        return []
    return [_version(row) for row in store.rows(f"{_SELECT} WHERE name = ? ORDER BY number, id", (name,))]


def current(store: Store, name: str) -> Version | None:
    """A name's newest version on the ladder."""
    return next((version for version in reversed(history(store, name)) if version.number), None)


def all_names(store: Store) -> list[str]:
    return [name for (name,) in store.rows("SELECT DISTINCT name FROM versions ORDER BY name")]


def ladder(store: Store) -> list[LadderBot]:
    retired = {name for (name,) in store.rows("SELECT name FROM retired")}
    newest = {row[1]: _version(row) for row in store.rows(f"{_SELECT} WHERE number > 0 ORDER BY name, number")}
    return [LadderBot(version, name in retired) for name, version in newest.items()]


def in_use(store: Store, digest: str) -> bool:
    return store.row("SELECT 1 FROM versions WHERE digest = ?", (digest,)) is not None


def submit(store: Store, name: str, digest: str, *, house: bool = False) -> Version:
    """Make this content the name's newest version, unless it is already. A user's bot leaves retirement."""
    with store.writing():
        newest = current(store, name)
        if not house:
            set_retired(store, name, False)
        if newest is not None and newest.digest == digest:
            return newest
        return _add(store, name, newest.number + 1 if newest else 1, digest, house)


def snapshot(store: Store, name: str, digest: str) -> Version:
    """The version of this name that has this content, or else a version 0."""
    with store.writing():
        same = [version for version in history(store, name) if version.digest == digest]
        return same[-1] if same else _add(store, name, 0, digest, False)


def set_retired(store: Store, name: str, retired: bool) -> None:
    with store.writing():
        sql = "INSERT OR IGNORE INTO retired VALUES (?)" if retired else "DELETE FROM retired WHERE name = ?"
        store.execute(sql, (name,))


def _add(store: Store, name: str, number: int, digest: str, house: bool) -> Version:
    values = name, number, digest, house, now()
    sql = "INSERT INTO versions (name, number, digest, house, created_at) VALUES (?, ?, ?, ?, ?)"
    return Version(store.execute(sql, values), *values)
