"""What is known of each version's build: where it is, what it installed, and where it has passed the checks."""

import json
from dataclasses import asdict, dataclass, field

from arena.store import audit
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store


@dataclass(frozen=True)
class Pins:
    """What a build installed, so that it can be made again with the same versions."""

    python: list[str] = field(default_factory=list)
    """Lines such as `six==1.15.0`."""
    lock_files: dict[str, str] = field(default_factory=dict)
    """By name, the text of the lock files that it wrote, such as Cargo.lock."""


def record(store: Store, version: int, folder: str, platform: str, pins: Pins) -> None:
    with store.writing():
        sql = "UPDATE versions SET build = ?, platform = ? WHERE id = ? OR base = ?"
        store.execute(sql, (folder, platform, version, version))
        store.execute("INSERT OR REPLACE INTO pins VALUES (?, ?)", (version, json.dumps(asdict(pins))))


def pins_of(store: Store, version: int) -> Pins | None:
    row = store.row("SELECT pins FROM pins WHERE version = ?", (version,))
    return Pins(**json.loads(row[0])) if row else None


def set_checked(store: Store, version: int, where: str) -> None:
    with store.writing():
        store.execute("UPDATE versions SET checked = ? WHERE id = ? OR base = ?", (where, version, version))


def spare(store: Store) -> list[tuple[str, int]]:
    """The content hash and team of each built version that no entry, final or unfinished run needs. Oldest first."""
    sql = """WITH needed (tournament) AS (
                 SELECT id FROM tournaments WHERE finished_at IS NULL AND void IS NULL
                 UNION SELECT tournament FROM rounds WHERE purpose = 'final'
             )
             SELECT digest, team FROM versions WHERE team IS NOT NULL AND build != '' AND digest NOT IN (
                 SELECT digest FROM versions WHERE id IN (
                     SELECT entry FROM teams
                     UNION SELECT first FROM pairings WHERE tournament IN needed
                     UNION SELECT second FROM pairings WHERE tournament IN needed
                 )
             ) ORDER BY id"""
    return list(store.rows(sql))


def is_an_entrys(store: Store, digest: str) -> bool:
    sql = "SELECT 1 FROM versions v JOIN teams t ON t.id = v.team AND t.entry = v.id WHERE digest = ?"
    return store.row(sql, (digest,)) is not None


@dataclass(frozen=True)
class BuildRun:
    """One time that a build ran, whatever came of it."""

    began: str
    ended: str
    indexes: list[str]
    """The package indexes that it reached, each as a host and port."""
    others: list[str]
    """Every other place that it reached."""


def add_run(store: Store, team: int, bot: str, version: int | None, run: BuildRun) -> None:
    """Record in the audit that a build ran, and which hosts it reached."""
    places = [*run.others, *(f"{index} (a package index)" for index in run.indexes)]
    text = f"Its build ran from {run.began} to {run.ended}, and reached {', '.join(places) or 'no host'}."
    audit.add(store, AuditEntry(AuditAction.BUILT, team, bot, version, text=text, details=json.dumps(asdict(run))))


def runs(store: Store) -> list[tuple[int, BuildRun]]:
    """Every time that a build ran, as the audit has it, each with its team's id. Oldest first."""
    sql = "SELECT team, details FROM audit WHERE action = ? ORDER BY id"
    return [(team, BuildRun(**json.loads(details))) for team, details in store.rows(sql, (AuditAction.BUILT,))]
