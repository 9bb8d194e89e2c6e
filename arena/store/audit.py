"""The dated record of every submission and decision. Rows are only ever added."""

from dataclasses import astuple, dataclass, field, fields
from enum import StrEnum

from arena.store.database import Store, now


class AuditAction(StrEnum):
    RECEIVED = "received"
    """An upload joined the queue."""
    ACCEPTED = "accepted"
    UNCHANGED = "unchanged"
    FAILED = "failed"
    SKIPPED = "skipped"
    """Another submission of the same team counted."""
    BUILT = "built"
    """A sent bot's build ran in the sandbox."""
    SET_ASIDE = "set aside"
    """A ladder could not build or start a version."""
    CHOOSE_ENTRY = "choose entry"
    VOID = "void"
    UNDO_VOID = "undo void"
    DISQUALIFY = "disqualify"
    UNDO_DISQUALIFY = "undo disqualify"
    RETIRE = "retire"
    UNDO_RETIRE = "undo retire"
    ROSTER = "roster"
    UNDO_ROSTER = "undo roster"
    MERGE = "merge"
    INVITE = "invite"
    REVOKE = "revoke"
    DEADLINE = "deadline"
    SEASON = "season"
    EXTEND = "extend"
    NOTICE = "notice"


SUBMISSIONS = (AuditAction.ACCEPTED, AuditAction.UNCHANGED, AuditAction.FAILED)
CORRECTIONS = (
    AuditAction.VOID,
    AuditAction.UNDO_VOID,
    AuditAction.DISQUALIFY,
    AuditAction.UNDO_DISQUALIFY,
    AuditAction.RETIRE,
    AuditAction.UNDO_RETIRE,
    AuditAction.MERGE,
    AuditAction.UNDO_ROSTER,
)
"""The decisions that change whose games count."""


@dataclass(frozen=True)
class AuditEntry:
    action: AuditAction
    team: int | None = None
    bot: str | None = None
    version: int | None = None
    """The version's id."""
    tournament: int | None = None
    text: str = ""
    """A decision's reason, or a submission's summary."""
    source: str = ""
    late: bool = False
    details: str = ""
    """What a submission's build or check printed. It is private to the team."""
    time: str = field(default_factory=now)


_COLUMNS = [column.name for column in fields(AuditEntry)]
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM audit"


def add(store: Store, entry: AuditEntry) -> None:
    values = [text.encode(errors="replace").decode() if isinstance(text, str) else text for text in astuple(entry)]
    with store.writing():
        store.execute(f"INSERT INTO audit ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(values))})", values)


def every(store: Store) -> list[AuditEntry]:
    """Oldest first."""
    return [AuditEntry(AuditAction(action), *rest) for action, *rest in store.rows(f"{_SELECT} ORDER BY id")]


def submissions(store: Store, team: int) -> list[AuditEntry]:
    """Oldest first."""
    theirs = "(team = ?1 OR version IN (SELECT id FROM versions WHERE team = ?1))"  # Teams can be merged.
    sql = f"{_SELECT} WHERE {theirs} AND action IN (?2, ?3, ?4) ORDER BY id"
    return [AuditEntry(AuditAction(action), *rest) for action, *rest in store.rows(sql, (team, *SUBMISSIONS))]
