"""Taking a team's upload, and telling the team how it is getting on."""

import hashlib
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from arena.bots.building.folders import sync
from arena.context import Context
from arena.ladder.refusals import DiskFullError, NotFoundError, RefusedError, TooLargeError
from arena.ladder.season import check_may_change
from arena.ladder.terms import DAY, HOUR, ago, check_quota, format_size, terms_of
from arena.store import audit, season, teams, troubles, uploads, versions
from arena.store.access import Member
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store, now
from arena.store.uploads import StoredUpload
from arena.store.uploads import UploadStatus as UploadStatus
from arena.text import one_line, printable

_CHUNK = 1 << 20


@dataclass(frozen=True)
class Upload:
    id: int
    status: UploadStatus
    filename: str
    received: str
    ahead: int | None
    """While it is queued, how many builds come before it."""
    version: int | None
    summary: str
    exit_code: int | None
    """Once it is over, what `arena submit` would have exited with."""
    sender: str | None = None


def too_large(limit: int) -> TooLargeError:
    return TooLargeError(
        f"An upload may be {format_size(limit)} at most. Leave out what a bot does not need to play, such as training"
        " data, virtual environments and build output."
    )


def receive(context: Context, member: Member, body: IO[bytes], filename: str = "") -> Upload:
    """When this returns, the archive is on the disk and in the queue, whatever then happens to the machine."""
    time, folder = now(), context.home.upload(0).parent
    with context.store() as store:
        check_may_change(store, member.team, time)
        if season.get(store).disk_full:
            raise DiskFullError("The ladder's disk is full, so it takes no uploads for now. Tell the organiser.")
        folder.mkdir(exist_ok=True)
        with NamedTemporaryFile(dir=folder, suffix=".partial") as file:
            digest = _save(body, file.file, terms_of(store).quotas.upload_size)
            with store.writing():
                check_may_change(store, member.team, time)  # Again, so that none slips in behind a final.
                latest = next(iter(uploads.of_team(store, member.team, 1)), None)
                if latest and latest.digest == digest and _still_stands(store, latest):
                    return shown(store, latest)
                own = [queued for queued in uploads.pending(store) if queued.team == member.team]
                waiting = [queued for queued in own if queued.status == UploadStatus.QUEUED]
                _check_quotas(store, member.team, [queued for queued in own if queued not in waiting])
                sent = digest, _plain(filename), member.token_id
                if latest and not waiting and (latest.digest, latest.filename, latest.token) == sent:
                    number = uploads.enqueue_again(store, member, latest, time)
                else:
                    number = _enqueue(store, member, digest, _plain(filename), time, waiting)
                source = f"submission {number}, sent by {member.name}"
                audit.add(store, AuditEntry(AuditAction.RECEIVED, member.team, source=source, time=time))
                context.home.upload(number).unlink(missing_ok=True)  # A crash may have left one that was never queued.
                os.link(file.name, context.home.upload(number))
                sync(folder)
                received = shown(store, _own(store, member, number))
        for replaced in waiting:
            context.home.upload(replaced.id).unlink(missing_ok=True)
        return received


def _enqueue(
    store: Store, member: Member, digest: str, filename: str, time: str, waiting: Sequence[StoredUpload]
) -> int:
    """It takes the place of whatever the team has `waiting`, so that no team can queue up hours of builds."""
    summary = " ".join(f"It takes the place of submission {old.id}, which was still waiting." for old in waiting)
    number = uploads.enqueue(store, member, digest, filename, time, summary)
    for old in waiting:
        why = f"Submission {number} took its place before it was built."
        uploads.mark(store, old, UploadStatus.FAILED, summary=why, code=1)
        audit.add(store, AuditEntry(AuditAction.SKIPPED, member.team, text=why, source=f"submission {old.id}"))
    return number


def cancel_from(store: Store, tokens: Collection[int]) -> int:
    """Take what these tokens sent out of the queue, unless it is being built. Returns how many that was."""
    queue = uploads.pending(store)
    waiting = [upload for upload in queue if upload.token in tokens and upload.status == UploadStatus.QUEUED]
    for upload in waiting:
        why = "It was cancelled, as its sender's token was revoked."
        uploads.mark(store, upload, UploadStatus.FAILED, summary=why, code=1)
        audit.add(store, AuditEntry(AuditAction.SKIPPED, upload.team, text=why, source=f"submission {upload.id}"))
        store.home.upload(upload.id).unlink(missing_ok=True)
    return len(waiting)


def _save(body: IO[bytes], file: IO[bytes], limit: int) -> str:
    digest = hashlib.sha256()
    while chunk := body.read(_CHUNK):
        digest.update(chunk)
        if file.tell() + len(chunk) > limit:
            raise too_large(limit)
        file.write(chunk)
    if not file.tell():
        raise RefusedError("The upload is empty. Send a zip or a tarball of the bot's folder.")
    file.flush()
    os.fsync(file.fileno())
    return digest.hexdigest()


def _plain(filename: str) -> str:
    """The sender's name for the file, made safe to be one here. Its ending says whether it is a Python file."""
    name = "".join(letter if letter.isalnum() or letter in " .-_()" else "_" for letter in filename)
    return name[-50:].strip(" .") or "upload"


def _still_stands(store: Store, latest: StoredUpload) -> bool:
    """If not, it is queued again: to bring its version back, or to try a failed build once more."""
    entry = teams.get(store, latest.team).entry
    plays = latest.status == UploadStatus.ACCEPTED and latest.version == entry and entry not in troubles.reasons(store)
    return latest.pending or plays


def _check_quotas(store: Store, team: int, building: Sequence[StoredUpload]) -> None:
    quotas = terms_of(store).quotas
    check_quota(uploads.receipts_since(store, team, ago(HOUR)), quotas.builds_an_hour, HOUR, "build")
    made = [version.created_at for version in versions.of_team(store, team)]
    check_quota(made + [upload.received for upload in building], quotas.versions_a_day, DAY, "version")


def in_turn(store: Store) -> list[StoredUpload]:
    """The queue: those being built, then those of the other teams, then the rest. Each part is in order of receipt."""
    queue = uploads.pending(store)
    busy = {upload.team for upload in queue if upload.status == UploadStatus.BUILDING}
    return sorted(queue, key=lambda upload: (upload.status != UploadStatus.BUILDING, upload.team in busy))


def shown(store: Store, stored: StoredUpload, queue: Sequence[StoredUpload] | None = None) -> Upload:
    ahead = (
        [other.id for other in queue or in_turn(store)].index(stored.id)
        if stored.status == UploadStatus.QUEUED
        else None
    )
    number = versions.get(store, stored.version).number if stored.version else None
    summary = one_line(stored.summary, 2000)
    return Upload(
        stored.id,
        stored.status,
        stored.filename,
        stored.received,
        ahead,
        number,
        summary,
        stored.exit_code,
        stored.sender,
    )


def _own(store: Store, member: Member, number: int) -> StoredUpload:
    found = uploads.get(store, number)
    if found is None or found.team != member.team:
        raise NotFoundError(f"Your team has no submission {number}.")
    return found


def upload(context: Context, member: Member, number: int) -> Upload:
    with context.store() as store, store.reading():
        return shown(store, _own(store, member, number))


def upload_log(context: Context, member: Member, number: int) -> str:
    """What its build and its checks have printed so far."""
    with context.store() as store:
        _own(store, member, number)
    return log_text(context.home.upload_log(number))


def log_text(path: Path) -> str:
    try:
        return printable(path.read_bytes().decode(errors="backslashreplace"))
    except FileNotFoundError:
        return ""
