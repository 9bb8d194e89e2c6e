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


@dataclass(frozen=True)
class KnownSender:
    name: str
    platform_id: str
    """`canvas:4711` if it holds for every assignment, `moodle#4711` if it may not, or else empty."""
    team: int


def every(store: Store) -> list[Student]:
    """In the order of the class list."""
    rows = store.rows("SELECT name, ids, team FROM students ORDER BY id")
    return [Student(name, json.loads(ids), team) for name, ids, team in rows]


def replace(store: Store, students: Iterable[Student]) -> None:
    with store.writing():
        store.execute("DELETE FROM students")
        rows = [(student.name, json.dumps(student.ids), student.team) for student in students]
        store.execute_many("INSERT INTO students (name, ids, team) VALUES (?, ?, ?)", rows)


def senders(store: Store) -> list[KnownSender]:
    return [KnownSender(*row) for row in store.rows("SELECT name, platform_id, team FROM senders ORDER BY rowid")]


def remember(store: Store, sender: KnownSender) -> None:
    with store.writing():
        store.execute("INSERT OR REPLACE INTO senders VALUES (?, ?, ?)", (sender.name, sender.platform_id, sender.team))


def is_course(store: Store) -> bool:
    """Whether the home has a class list, or has taken a class's download."""
    return bool(store.row("SELECT EXISTS (SELECT 1 FROM students) OR EXISTS (SELECT 1 FROM senders)")[0])
