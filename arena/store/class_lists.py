"""What each class list did to the store, cell by cell, so that it can be taken back."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.store.database import Store

# For each table that a list may change: what tells its rows apart, and the columns. Entries come after their versions.
_TRACKED = {
    "versions": ("id", ("team",)),
    "teams": ("id", ("name", "entry", "listed", "disqualified", "extension")),
    "students": ("id", ("name", "ids", "team", "position")),
    "senders": ("json_array(name, platform_id)", ("team",)),
    "codes": ("hex(hash)", ("team",)),
    "tokens": ("id", ("team",)),
    "uploads": ("id", ("team",)),
}
Cells = dict[tuple[str, str, Any], Any]
"""Values by table, column and row."""


class Change(NamedTuple):
    table: str
    column: str
    row: Any
    old: Any
    """None also if the row is new."""
    new: Any


@dataclass(frozen=True)
class ReadList:
    id: int
    digest: str
    """A hash of its students and teams."""
    absorbed: list[str]
    """The names of the teams that it merged into others."""
    changes: list[Change]


def cells(store: Store) -> Cells:
    found: Cells = {}
    for table, (key, columns) in _TRACKED.items():
        for row, *values in store.rows(f"SELECT {key}, {', '.join(columns)} FROM {table}"):
            found |= {(table, column, row): value for column, value in zip(columns, values, strict=True)}
    return found


def add(store: Store, digest: str, absorbed: Iterable[str], before: Cells) -> bool:
    """Keep what has changed since `before`. False if nothing has."""
    changes = [(*cell, before.get(cell), value) for cell, value in cells(store).items() if before.get(cell) != value]
    if changes:
        values = digest, json.dumps(list(absorbed)), json.dumps(changes)
        store.execute("INSERT INTO class_lists (digest, absorbed, changes) VALUES (?, ?, ?)", values)
    return bool(changes)


def every(store: Store) -> list[ReadList]:
    """Oldest first."""
    return [
        ReadList(number, digest, json.loads(absorbed), [Change(*change) for change in json.loads(changes)])
        for number, digest, absorbed, changes in store.rows("SELECT * FROM class_lists ORDER BY id")
    ]


def forget(store: Store, read: ReadList) -> None:
    store.execute("DELETE FROM class_lists WHERE id = ?", (read.id,))


def revert(store: Store, changes: Sequence[Change]) -> None:
    """Put back the cells that a class list changed, and remove the versions that it made, if they are unused.

    A cell that something else has changed since is left as it is. So is a new row's cell that cannot be null.
    """
    copies = [change.row for change in changes if change.table == "versions" and change.old is None]
    for table, column, row, old, new in changes:
        is_gone = column in ("entry", "listed") and old and not store.row("SELECT 1 FROM versions WHERE id = ?", (old,))
        if not (is_gone or (table == "versions" and old is None)):
            sql = f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {_TRACKED[table][0]} = ? AND {column} IS ?"
            store.execute(sql, (old, row, new))
    for column, instead in ("entry", "max(id)"), ("listed", "NULL"):
        own = "FROM versions WHERE team = teams.id AND base IS NULL"
        sql = f"UPDATE teams SET {column} = (SELECT {instead} {own}) WHERE {column} NOT IN (SELECT id {own})"
        store.execute(f"{sql} AND {column} IS NOT NULL")
    for version in reversed(copies):
        _remove_if_unused(store, version)


def _remove_if_unused(store: Store, version: int) -> None:
    """Delete a renamed copy of an entry, unless something refers to it or its name has a later version."""
    sql = """SELECT 1 FROM teams WHERE ?1 IN (entry, listed)
             UNION SELECT 1 FROM pairings WHERE first = ?1 OR second = ?1
             UNION SELECT 1 FROM audit WHERE version = ?1 UNION SELECT 1 FROM uploads WHERE version = ?1
             UNION SELECT 1 FROM versions WHERE base = ?1
             OR (id > ?1 AND name = (SELECT name FROM versions WHERE id = ?1))"""
    if not store.row(sql, (version,)):
        for table in ("pins", "troubles", "beside_table"):
            store.execute(f"DELETE FROM {table} WHERE version = ?", (version,))
        store.execute("DELETE FROM versions WHERE id = ?", (version,))
