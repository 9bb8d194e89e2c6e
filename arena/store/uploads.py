"""What teams have sent, which is also the queue of builds."""

from dataclasses import dataclass
from enum import StrEnum

from arena.store.database import LARGEST_ID, Store

_PENDING = "status IN ('queued', 'building')"  # Spelt as in the index uploads_pending, so that it is used.
_SELECT = """SELECT u.id, u.team, filename, receipt, time, status, version, summary, exit_code
             FROM uploads u JOIN receipts r ON r.id = receipt"""


class UploadStatus(StrEnum):
    QUEUED = "queued"
    BUILDING = "building"
    ACCEPTED = "accepted"
    FAILED = "failed"


@dataclass(frozen=True)
class StoredUpload:
    id: int
    team: int
    filename: str
    receipt: int
    """Counts up through all uploads, so it says which came last."""
    received: str
    status: UploadStatus
    version: int | None
    """The version's id."""
    summary: str
    exit_code: int | None

    @property
    def pending(self) -> bool:
        return self.status in (UploadStatus.QUEUED, UploadStatus.BUILDING)


def _select(store: Store, clause: str, *values: object) -> list[StoredUpload]:
    return [
        StoredUpload(number, team, filename, receipt, received, UploadStatus(status), *outcome)
        for number, team, filename, receipt, received, status, *outcome in store.rows(f"{_SELECT} {clause}", values)
    ]


def get(store: Store, upload: int) -> StoredUpload | None:
    return next(iter(_select(store, "WHERE u.id = ?", upload)), None) if upload <= LARGEST_ID else None


def with_content(store: Store, team: int, digest: str) -> StoredUpload | None:
    return next(iter(_select(store, "WHERE u.team = ? AND digest = ?", team, digest)), None)


def of_team(store: Store, team: int, most: int) -> list[StoredUpload]:
    """Newest first."""
    return _select(store, "WHERE u.team = ? ORDER BY receipt DESC LIMIT ?", team, most)


def pending(store: Store) -> list[StoredUpload]:
    """In the order of receipt."""
    return _select(store, f"WHERE {_PENDING} ORDER BY receipt")


def receipts_since(store: Store, team: int, time: str) -> list[str]:
    """Their times, oldest first."""
    sql = "SELECT time FROM receipts WHERE team = ? AND time > ? ORDER BY time"
    return [received for (received,) in store.rows(sql, (team, time))]


def last_built(store: Store, team: int) -> int:
    """The receipt of the team's last upload that has left the queue, or 0."""
    sql = "SELECT coalesce(max(receipt), 0) FROM uploads WHERE team = ? AND status != 'queued'"
    return int(store.row(sql, (team,))[0])


def enqueue(store: Store, team: int, digest: str, filename: str, time: str) -> int:
    """Returns its id, which is the one that this content has had before, if any."""
    with store.writing():
        receipt = store.execute("INSERT INTO receipts (team, time) VALUES (?, ?)", (team, time))
        sql = """INSERT INTO uploads (team, digest, filename, receipt, status) VALUES (?1, ?2, ?3, ?4, 'queued')
                 ON CONFLICT (team, digest) DO UPDATE
                 SET filename = ?3, receipt = ?4, status = 'queued', version = NULL, summary = '', exit_code = NULL"""
        store.execute(sql, (team, digest, filename, receipt))
        return int(store.row("SELECT id FROM uploads WHERE team = ? AND digest = ?", (team, digest))[0])


def mark(
    store: Store,
    upload: StoredUpload,
    status: UploadStatus,
    version: int | None = None,
    summary: str = "",
    code: int | None = None,
) -> bool:
    """False, and no change, if it has been sent again in the meantime."""
    with store.writing():
        sql = "UPDATE uploads SET status = ?, version = ?, summary = ?, exit_code = ? WHERE id = ? AND receipt = ?"
        store.execute(sql, (status, version, summary, code, upload.id, upload.receipt))
        return bool(store.row("SELECT changes()")[0])
