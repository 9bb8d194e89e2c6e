"""The season's one row, and the table that is kept with it."""

import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from arena.rules.presets import Rules
from arena.store.audit import CORRECTIONS
from arena.store.database import Store, now
from arena.store.tallies import Totals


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
    """The id of the final's first run."""
    disk_full: bool
    terms: str | None
    notice: str | None


@dataclass(frozen=True)
class Publication:
    """The final, as it was published at one time."""

    id: int
    time: str
    runs: tuple[int, ...]
    entrants: frozenset[int]
    """The ids of the versions whose games against each other count."""


class SeasonRow(NamedTuple):
    """A version's place in the season."""

    version: int
    """Its id."""
    rank: int | None
    """None for one that is not in the season's table."""
    mu: float
    sigma: float
    change: float | None
    """In its team's rating, since before this hour."""
    totals: Totals


@dataclass(frozen=True)
class RankPoint:
    time: str
    rank: int
    rating: float
    version: int


def get(store: Store) -> StoredSeason:
    state, *rest = store.row("SELECT state, deadline, final, disk_full, terms, notice FROM season")
    return StoredSeason(SeasonState(state), *rest)


def rules(store: Store) -> Rules | None:
    """Those that the ladder was last served under. None if this home has no season."""
    (text,) = store.row("SELECT json_extract(terms, '$.rules') FROM season")
    return Rules(**json.loads(text)) if text else None


def published(store: Store) -> Publication | None:
    """The latest publication, unless it has been withdrawn."""
    sql = """SELECT id, time, runs, entrants FROM publications WHERE (SELECT state FROM season) = ?
             ORDER BY id DESC LIMIT 1"""
    if (row := store.row(sql, (SeasonState.PUBLISHED,))) is None:
        return None
    return Publication(row[0], row[1], tuple(json.loads(row[2])), frozenset(json.loads(row[3])))


def publication_times(store: Store) -> list[str]:
    """Oldest first. Each after the first is that of an amendment."""
    return [time for (time,) in store.rows("SELECT time FROM publications ORDER BY id")]


def add_publication(store: Store, runs: Iterable[int], entrants: Iterable[int]) -> None:
    with store.writing():
        values = now(), json.dumps(list(runs)), json.dumps(sorted(entrants))
        store.execute("INSERT INTO publications (time, runs, entrants) VALUES (?, ?, ?)", values)


def final_runs(store: Store) -> list[int]:
    """The ids of the runs of the final that is in hand, oldest first, without void ones. None if its first is void."""
    sql = """SELECT tournament FROM rounds JOIN tournaments t ON t.id = tournament
             WHERE purpose = 'final' AND tournament >= (SELECT final FROM season) AND void IS NULL ORDER BY t.id"""
    runs = [number for (number,) in store.rows(sql)]
    return runs if get(store).final in runs else []


def extensions(store: Store) -> dict[int, str]:
    """By team, the time until which it may change its entry, past or not."""
    return dict(store.rows("SELECT id, extension FROM teams WHERE extension IS NOT NULL"))


def set_extension(store: Store, team: int, until: str | None) -> None:
    with store.writing():
        store.execute("UPDATE teams SET extension = ? WHERE id = ?", (until, team))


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
    """The audit log's id for the last decision that changed whose games count, or 0."""
    marks = ", ".join("?" * len(CORRECTIONS))
    row = store.row(f"SELECT id FROM audit WHERE action IN ({marks}) ORDER BY id DESC LIMIT 1", CORRECTIONS)
    return row[0] if row else 0


def keep_table(store: Store, rows: Iterable[SeasonRow], publication: int | None, after: int) -> None:
    """The rows are of this publication, or with None of the rounds. `after` is the last decision that they obey."""
    kept = [row._asdict() | {"totals": row.totals.results} for row in rows]
    change(store, standing=json.dumps({"publication": publication, "rows": kept}), standing_after=after)


def kept_table(store: Store) -> list[SeasonRow] | None:
    """None if it is out of date: there has been a decision since, or a final has been published or withdrawn."""
    text, after = store.row("SELECT standing, standing_after FROM season")
    if after != last_decision(store):
        return None
    kept = json.loads(text)
    standing = published(store)
    if kept["publication"] != (standing.id if standing else None):
        return None
    return [SeasonRow(**row | {"totals": Totals(*row["totals"])}) for row in kept["rows"]]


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
