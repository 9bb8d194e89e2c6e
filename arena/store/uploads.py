"""What teams have sent, which is also the queue of builds."""

from dataclasses import dataclass
from enum import StrEnum

from arena.store.access import Member
from arena.store.database import LARGEST_ID, Store

_PENDING = "status IN ('queued', 'building')"  # Spelt as in the index uploads_pending, so that it is used.
_SELECT = """SELECT u.id, u.team, filename, receipt, time, status, version, summary, exit_code, digest, token,
                    (SELECT name FROM tokens WHERE id = token)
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
    digest: str
    """The archive's hash."""
    token: int | None
    """The id of the token that sent it, and then its holder's name. None for one that an earlier release took."""
    sender: str | None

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


def of_team(store: Store, team: int, most: int) -> list[StoredUpload]:
    """Newest first."""
    return _select(store, "WHERE u.team = ? ORDER BY receipt DESC LIMIT ?", team, most)


def first_filenames(store: Store, team: int) -> dict[int, str]:
    """By version, the name of the first upload that gave it."""
    sql = "SELECT version, filename FROM uploads WHERE team = ? AND version IS NOT NULL ORDER BY id DESC"
    return dict(store.rows(sql, (team,)))


def pending(store: Store) -> list[StoredUpload]:
    """In the order of receipt."""
    return _select(store, f"WHERE {_PENDING} ORDER BY receipt")


def receipts_since(store: Store, team: int, time: str) -> list[str]:
    """The times of the team's uploads that were received after `time`, oldest first."""
    sql = "SELECT time FROM receipts WHERE team = ? AND time > ? ORDER BY time"
    return [received for (received,) in store.rows(sql, (team, time))]


def enqueue(store: Store, member: Member, digest: str, filename: str, time: str, summary: str = "") -> int:
    """Add an upload to the queue, with a receipt. Returns the upload's id."""
    with store.writing():
        values = member.team, time, member.token_id
        receipt = store.execute("INSERT INTO receipts (team, time, token) VALUES (?, ?, ?)", values)
        sql = "INSERT INTO uploads (team, digest, filename, receipt, summary, status) VALUES (?, ?, ?, ?, ?, 'queued')"
        return store.execute(sql, (member.team, digest, filename, receipt, summary))


def enqueue_again(store: Store, member: Member, upload: StoredUpload, time: str) -> int:
    """Put an upload back in the queue, with the id, time and name that it had. Returns that id.

    It also adds a receipt, which counts towards the team's quota.
    """
    with store.writing():
        store.execute("INSERT INTO receipts (team, time, token) VALUES (?, ?, ?)", (member.team, time, member.token_id))
        store.execute("UPDATE uploads SET status = 'queued', summary = '', exit_code = NULL WHERE id = ?", (upload.id,))
        return upload.id


def mark(
    store: Store,
    upload: StoredUpload,
    status: UploadStatus,
    version: int | None = None,
    summary: str = "",
    code: int | None = None,
) -> bool:
    """Set a pending upload's status and outcome. Returns False, and changes nothing, if it is no longer pending."""
    with store.writing():
        sql = f"UPDATE uploads SET status = ?, version = ?, summary = ?, exit_code = ? WHERE id = ? AND {_PENDING}"
        store.execute(sql, (status, version, summary, code, upload.id))
        return bool(store.row("SELECT changes()")[0])
