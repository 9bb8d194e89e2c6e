"""The season's one row, and the table that is kept with it."""

import json
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import msgspec

from arena.rules.presets import Rules
from arena.store.audit import CORRECTIONS, AuditAction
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
    """How far its team's rating has moved since before this hour."""
    totals: Totals
    best_rank: int | None = None
    """This and the next: the range of ranks that it could plausibly hold."""
    worst_rank: int | None = None


class Changes(NamedTuple):
    """Numbers that grow with each line of the audit, each new version and each fit of the table."""

    audit: int
    version: int
    table: int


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
    """The rules that the ladder was last served under. None if this home has no season."""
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
    """When the final was published, oldest first. Each time after the first is that of an amendment."""
    return [time for (time,) in store.rows("SELECT time FROM publications ORDER BY id")]


def add_publication(store: Store, runs: Iterable[int], entrants: Iterable[int]) -> None:
    with store.writing():
        values = now(), json.dumps(list(runs)), json.dumps(sorted(entrants))
        store.execute("INSERT INTO publications (time, runs, entrants) VALUES (?, ?, ?)", values)


def final_runs(store: Store) -> list[int]:
    """The ids of the current final's runs, oldest first, without void ones. Empty if its first run is void."""
    sql = """SELECT tournament FROM rounds r JOIN tournaments t ON t.id = tournament
             WHERE r.purpose = 'final' AND tournament >= (SELECT final FROM season) AND void IS NULL ORDER BY t.id"""
    runs = [number for (number,) in store.rows(sql)]
    return runs if get(store).final in runs else []


def extensions(store: Store) -> dict[int, str]:
    """By team, the time until which it may change its entry, past or not."""
    return dict(store.rows("SELECT id, extension FROM teams WHERE extension IS NOT NULL"))


def set_extension(store: Store, team: int, until: str | None) -> None:
    with store.writing():
        store.execute("UPDATE teams SET extension = ? WHERE id = ?", (until, team))


def change(store: Store, **values: object) -> None:
    """Set the season's columns that the keywords name."""
    with store.writing():
        store.execute(f"UPDATE season SET {', '.join(f'{name} = ?' for name in values)}", list(values.values()))


def form_key(store: Store) -> bytes:
    """The key that signs the site's forms. It is stored, so that an open page still works after a restart."""
    with store.writing():
        store.execute("UPDATE season SET form_key = ? WHERE form_key IS NULL", (secrets.token_bytes(32),))
        return bytes(store.row("SELECT form_key FROM season")[0])


def changes_by_others(store: Store) -> int:
    """A number that changes whenever another connection has written. It costs next to nothing."""
    return int(store.row("PRAGMA data_version")[0])


def last_decision(store: Store) -> int:
    """The audit log's id for the last decision that changed whose games count, or 0."""
    marks = ", ".join("?" * len(CORRECTIONS))
    return int(store.row(f"SELECT coalesce(max(id), 0) FROM audit WHERE action IN ({marks})", CORRECTIONS)[0])


def changes(store: Store) -> Changes:
    sql = "SELECT (SELECT max(id) FROM audit), (SELECT max(id) FROM versions), standing_number FROM season"
    return Changes(*(number or 0 for number in store.row(sql)))


def frozen_at(store: Store) -> str | None:
    """When the organiser closed the season to uploads, if it has not been opened since."""
    sql = """SELECT min(time) FROM audit WHERE action = ?1
             AND id > (SELECT coalesce(max(id), 0) FROM audit WHERE action = ?1 AND text = ?2)"""
    time: str | None = store.row(sql, (AuditAction.SEASON, SeasonState.OPEN))[0]
    return time


def ladder_games(store: Store) -> int | None:
    """The quota `ladder_games` that the ladder was last served under."""
    games: int | None = store.row("SELECT json_extract(terms, '$.quotas.ladder_games') FROM season")[0]
    return games


def keep_table(store: Store, rows: Iterable[SeasonRow], publication: int | None, after: int) -> None:
    """Store the season's table.

    The rows were fitted to this publication, or with None to the rounds. `after` is the audit's id of the last decision
    that they take into account.
    """
    kept = msgspec.json.encode(_KeptTable(publication, list(rows))).decode()
    with store.writing():
        sql = "UPDATE season SET standing = ?, standing_after = ?, standing_number = standing_number + 1"
        store.execute(sql, (kept, after))


class _KeptTable(NamedTuple):
    publication: int | None = None
    rows: Sequence[SeasonRow] = ()


def _kept_table(store: Store) -> _KeptTable:
    return msgspec.json.decode(store.row("SELECT standing FROM season")[0], type=_KeptTable)


def last_table(store: Store) -> list[SeasonRow]:
    """The season's table as it was last fitted, best first."""
    return list(_kept_table(store).rows)


def team_names(store: Store, rows: Iterable[SeasonRow]) -> dict[int, str]:
    """The name of each row's team, by the id of the row's version."""
    sql = "SELECT v.id, t.name FROM json_each(?) CROSS JOIN versions v ON v.id = value JOIN teams t ON t.id = v.team"
    return dict(store.rows(sql, (json.dumps([row.version for row in rows]),)))


def table_is_current(store: Store) -> bool:
    """Whether the stored table still holds: no decision since it was fitted, and no final published or withdrawn."""
    standing = published(store)
    same_result = _kept_table(store).publication == (standing.id if standing else None)
    return same_result and store.row("SELECT standing_after FROM season")[0] == last_decision(store)


def longest_unrated(store: Store, shown: Collection[int], most: int) -> list[int]:
    """The ids of teams' versions that are not `shown`, and whose ratings beside the table are the oldest."""
    sql = """SELECT id FROM versions LEFT JOIN beside_table ON version = id
             WHERE team IS NOT NULL AND base IS NULL AND id NOT IN (SELECT value FROM json_each(?))
             ORDER BY turn, id DESC LIMIT ?"""
    return [number for (number,) in store.rows(sql, (json.dumps(list(shown)), most))]


def keep_beside(store: Store, rows: Mapping[int, SeasonRow | None]) -> None:
    """Store, by version id, the ratings of versions that the table does not show. None stands for no rating."""
    values = [(version, row and msgspec.json.encode(row).decode()) for version, row in rows.items()]
    with store.writing():
        store.execute_many("REPLACE INTO beside_table VALUES (?, (SELECT standing_number FROM season), ?)", values)


def beside(store: Store, wanted: Collection[int]) -> list[SeasonRow]:
    sql = """SELECT row FROM beside_table JOIN versions v ON v.id = version JOIN teams t ON t.id = v.team
             WHERE version IN (SELECT value FROM json_each(?)) AND row IS NOT NULL AND disqualified IS NULL"""
    return [msgspec.json.decode(text, type=SeasonRow) for (text,) in store.rows(sql, (json.dumps(list(wanted)),))]


def active(store: Store) -> dict[int, tuple[int, bool]]:
    """By the id of each version that plays on the ladder now, its team and whether the table shows it."""
    sql = """SELECT entry, t.id, listed IS entry FROM teams t CROSS JOIN versions v ON v.id = entry
             WHERE disqualified IS NULL AND v.name NOT IN (SELECT name FROM retired)"""
    return {version: (team, bool(is_listed)) for version, team, is_listed in store.rows(sql)}


def listed(store: Store) -> dict[int, int]:
    """By team, the id of the version that stands for it in the table."""
    return dict(store.rows("SELECT id, listed FROM teams WHERE listed IS NOT NULL"))


def set_listed(store: Store, team: int, version: int) -> None:
    with store.writing():
        store.execute("UPDATE teams SET listed = ? WHERE id = ?", (version, team))


def _this_hour() -> str:
    return now()[:13] + ":00:00Z"


def note_ranks(store: Store, places: Iterable[tuple[int, int | None, float, int]]) -> None:
    """Record this hour's places, each as a team's id, its rank, its rating and its version's number."""
    hour = _this_hour()
    with store.writing():
        rows = [(team, hour, *rest) for team, *rest in places]
        store.execute_many("REPLACE INTO ranks VALUES (?, ?, ?, ?, ?)", rows)


def ranks(store: Store, team: int) -> list[RankPoint]:
    """Oldest first."""
    sql = "SELECT hour, rank, rating, version FROM ranks WHERE team = ? ORDER BY hour"
    return [RankPoint(*row) for row in store.rows(sql, (team,))]


def earlier_ratings(store: Store) -> dict[int, float | None]:
    """By team, its rating before this hour began."""
    sql = "SELECT id, (SELECT rating FROM ranks WHERE team = teams.id AND hour < ? ORDER BY hour DESC) FROM teams"
    return dict(store.rows(sql, (_this_hour(),)))
