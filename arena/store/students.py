"""The class list, and who has sent each team's work."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from arena.store.database import Store


@dataclass(frozen=True)
class Student:
    name: str
    ids: dict[str, str]
    """By the heading of their column."""
    team: int
    id: int | None = None
    """It lasts from list to list. None until they are stored."""


@dataclass(frozen=True)
class KnownSender:
    name: str
    platform_id: str
    """`canvas:4711` if it holds for every assignment, `moodle#4711` if it may not, or else empty."""
    team: int


def every(store: Store) -> list[Student]:
    """In the order of the class list."""
    return _select(store, "WHERE position IS NOT NULL ORDER BY position")


def former(store: Store) -> list[Student]:
    """Those who were on an earlier list, and are not on this one."""
    return _select(store, "WHERE position IS NULL ORDER BY id")


def _select(store: Store, clause: str) -> list[Student]:
    rows = store.rows(f"SELECT name, ids, team, id FROM students {clause}")
    return [Student(name, json.loads(ids), team, number) for name, ids, team, number in rows]


def replace(store: Store, students: Iterable[Student]) -> None:
    """Make these students the class list. One with an id takes over the stored row that has that id."""
    sql = """INSERT INTO students (id, name, ids, team, position) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (id) DO UPDATE SET name = ?2, ids = ?3, team = ?4, position = ?5"""
    rows = [
        (student.id, student.name, json.dumps(student.ids), student.team, at) for at, student in enumerate(students)
    ]
    with store.writing():
        store.execute("UPDATE students SET position = NULL")
        store.execute_many(sql, rows)


def senders(store: Store) -> list[KnownSender]:
    return [KnownSender(*row) for row in store.rows("SELECT name, platform_id, team FROM senders ORDER BY rowid")]


def remember(store: Store, sender: KnownSender) -> None:
    with store.writing():
        store.execute("INSERT OR REPLACE INTO senders VALUES (?, ?, ?)", (sender.name, sender.platform_id, sender.team))


def is_course(store: Store) -> bool:
    """Whether the home has a class list, or has taken a class's download."""
    return bool(
        store.row("SELECT EXISTS (SELECT 1 FROM students WHERE position NOT NULL) OR EXISTS (SELECT 1 FROM senders)")[0]
    )
