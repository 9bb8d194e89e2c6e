"""The season's one row, and the table that is kept with it."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from arena.store.audit import CORRECTIONS
from arena.store.database import Store, now


class SeasonState(StrEnum):
    OPEN = "open"
    FROZEN = "frozen"
    """It takes no uploads."""
    FINAL = "final"
    """Its final has begun, and is not yet published."""
    PUBLISHED = "published"


@dataclass(frozen=True)
class StoredSeason:
    state: SeasonState
    """As the organiser last set it."""
    deadline: str | None
    final: int | None
    disk_full: bool
    terms: str | None


@dataclass(frozen=True)
class RankPoint:
    time: str
    rank: int
    rating: float
    version: int


def get(store: Store) -> StoredSeason:
    state, *rest = store.row("SELECT state, deadline, final, disk_full, terms FROM season")
    return StoredSeason(SeasonState(state), *rest)


def change(store: Store, **values: object) -> None:
    """The keywords are columns."""
    with store.writing():
        store.execute(f"UPDATE season SET {', '.join(f'{name} = ?' for name in values)}", list(values.values()))


def form_key(store: Store) -> bytes:
    """Signs the site's forms. It is kept, so that a page that is open still works after a restart."""
    with store.writing():
        store.execute("UPDATE season SET form_key = ? WHERE form_key IS NULL", (secrets.token_bytes(32),))
        return bytes(store.row("SELECT form_key FROM season")[0])


def changes_by_others(store: Store) -> int:
    """A number that changes whenever another connection has written. It costs next to nothing."""
    return int(store.row("PRAGMA data_version")[0])


def last_decision(store: Store) -> int:
    """Of those that change who counts, by its place in the audit log."""
    marks = ", ".join("?" * len(CORRECTIONS))
    row = store.row(f"SELECT id FROM audit WHERE action IN ({marks}) ORDER BY id DESC LIMIT 1", CORRECTIONS)
    return row[0] if row else 0


def kept_table(store: Store) -> list[dict[str, Any]] | None:
    """None if a decision has been made since it was worked out."""
    rows, after = store.row("SELECT standing, standing_after FROM season")
    return json.loads(rows) if after == last_decision(store) else None


def listed(store: Store) -> dict[int, int]:
    """By team, the id of the version that stands for it in the table."""
    return dict(store.rows("SELECT id, listed FROM teams WHERE listed IS NOT NULL"))


def set_listed(store: Store, team: int, version: int) -> None:
    with store.writing():
        store.execute("UPDATE teams SET listed = ? WHERE id = ?", (version, team))


def _this_hour() -> str:
    return now()[:13] + ":00:00Z"


def note_ranks(store: Store, places: Iterable[tuple[int, int | None, float, int]]) -> None:
    """Each is a team, its rank, its rating and its version's number."""
    hour = _this_hour()
    with store.writing():
        store.execute_many("REPLACE INTO ranks VALUES (?, ?, ?, ?, ?)", [(t, hour, *rest) for t, *rest in places])


def ranks(store: Store, team: int) -> list[RankPoint]:
    """Oldest first."""
    sql = "SELECT hour, rank, rating, version FROM ranks WHERE team = ? ORDER BY hour"
    return [RankPoint(*row) for row in store.rows(sql, (team,))]


def earlier_ratings(store: Store) -> dict[int, float | None]:
    """By team, its rating before this hour began."""
    sql = "SELECT id, (SELECT rating FROM ranks WHERE team = teams.id AND hour < ? ORDER BY hour DESC) FROM teams"
    return dict(store.rows(sql, (_this_hour(),)))


def keep_table(store: Store, rows: list[dict[str, Any]], after: int) -> None:
    change(store, standing=json.dumps(rows), standing_after=after)
