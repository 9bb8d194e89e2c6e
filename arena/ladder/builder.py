"""Takes uploads from the queue, and submits each for its team."""

import errno
import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple

from arena.bots.building import pruning
from arena.bots.building.builder import build_command
from arena.bots.building.cache import BuildCache
from arena.bots.building.limits import DISK_LIMIT_IN_WORDS
from arena.bots.intake import Submission, naming, stage
from arena.bots.manifest import read_manifest
from arena.bots.registry import choose_entry, name_for
from arena.bots.runtime.log import append_to_file
from arena.bots.runtime.temporary import temporary_folder
from arena.bots.submit import Origin, SubmitStatus, submit
from arena.context import BuildPrinted, CheckEnded, Context, Note, Update
from arena.errors import ArenaError, InputError, StoppedError, advising_a_member
from arena.files import FileLock
from arena.ladder import disk
from arena.ladder.terms import format_size, terms_of
from arena.ladder.uploads import in_turn
from arena.runs.machines import local_conditions
from arena.settings import Settings
from arena.store import locks, season, teams, troubles, uploads, versions
from arena.store.database import Store
from arena.store.teams import Team
from arena.store.uploads import StoredUpload, UploadStatus

_log = logging.getLogger(__name__)
_LOG_SIZE = 1 << 20
_MOST_FRESH = 2  # An upload that has taken `_FRESH_SECONDS` no longer counts, so that nobody waits for it.
_FRESH_SECONDS = 5.0
_MOST_BUILDING = 4  # Any more would use up each other's build time.
_MOST_IN_HAND = 12
_RETRY_SECONDS = 30.0
_LOOK_SECONDS = 0.1
_MACHINE_ERRORS = (
    *(errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS, errno.EACCES),
    *(errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN),
)
_NOT_YOURS = "The server could not build it, through no fault of yours. Send it again, and tell the organiser."
_POSTPONED = "The server is in trouble, through no fault of yours. It keeps your upload, and will try again."
_NO_ROOM = "the disk is nearly full"


class _Built(NamedTuple):
    version: int | None
    summary: str
    exit_code: int
    details: str = ""


@dataclass
class _Job:
    upload: StoredUpload
    thread: Thread = field(init=False)
    began: float = field(default_factory=monotonic)
    stop: Event = field(default_factory=Event)
    building: bool = True
    """False once only its checks are left."""
    trouble: str | None = None
    """What went wrong with the machine, if that is why it ended."""


class Builder:
    """One process at a time has the queue, and in any other this finds nothing to do. Each upload gets a thread."""

    def __init__(self, context: Context, settings: Settings, on_built: Callable[[], None] = lambda: None) -> None:
        self.trouble: str | None = None
        """Why an upload is waiting to be tried again, if one is."""
        self._context = context
        self._settings = settings
        self._on_built = on_built
        self._jobs: dict[int, _Job] = {}  # By team.
        self._postponed: dict[int, tuple[float, str]] = {}  # By upload: until when, and why.
        self._lock: FileLock | None = None
        self._queue: list[StoredUpload] = []

    def run(self, *, until_empty: bool = False) -> None:
        """Until the context is stopped. What is then in hand goes back to the queue."""
        try:
            with self._context.store() as store:
                seen = None
                while not self._context.stop.is_set():
                    ended = self._collect(store)
                    if (changes := season.changes_by_others(store)) != seen or ended or not self._lock:
                        self._claim_queue(store)
                        seen, self._queue = changes, in_turn(store)
                    if until_empty and not self._queue and not self._jobs:
                        return
                    if self._lock:
                        self._start_what_fits(store)
                    self._context.stop.wait(_LOOK_SECONDS)
        finally:
            for job in self._jobs.values():
                job.stop.set()
            while self._jobs:
                self._jobs.popitem()[1].thread.join()
            if self._lock:
                self._lock.close()
                self._lock = None

    def _claim_queue(self, store: Store) -> None:
        if self._lock is None and (lock := locks.try_claim(store.home, "builder")):
            self._lock = lock
            for upload in uploads.pending(store):  # Whatever the last holder was building when it died.
                uploads.mark(store, upload, UploadStatus.QUEUED, summary=upload.summary)

    def _collect(self, store: Store) -> bool:
        """Take back the jobs that have ended, and stop builds that are filling the disk. Returns whether any ended."""
        if self._jobs and not disk.has_room_to_build(store.home):
            for job in self._jobs.values():
                if job.building:
                    job.trouble = _NO_ROOM
                    job.stop.set()
        ended = [job for job in self._jobs.values() if not job.thread.is_alive()]
        for job in ended:
            del self._jobs[job.upload.team]
            if job.trouble:
                self._postpone(store, job.upload, job.trouble)
            else:
                self._postponed.pop(job.upload.id, None)
        return bool(ended)

    def _postpone(self, store: Store, upload: StoredUpload, why: str) -> None:
        if upload.id not in self._postponed:
            sentence = f"Submission {upload.id} waits, and will be tried again: {why.rstrip('.')}."
            _log.error("%s", sentence, extra={"reported": True})
            self._context.report(Note(sentence))
        self._postponed[upload.id] = monotonic() + _RETRY_SECONDS, why
        uploads.mark(store, upload, UploadStatus.QUEUED, summary=_POSTPONED)

    def _start_what_fits(self, store: Store) -> None:
        pending = {upload.id for upload in self._queue}
        self._postponed = {number: wait for number, wait in self._postponed.items() if number in pending}
        self.trouble = next((why for _, why in self._postponed.values()), None)
        seen = set(self._jobs)
        for upload in self._queue:
            if upload.team in seen:  # A team's uploads are built one at a time, and in order.
                continue
            seen.add(upload.team)
            if upload.id in self._postponed and monotonic() < self._postponed[upload.id][0]:
                continue
            if not self._has_a_free_place():
                return
            if not disk.has_room_to_build(store.home):
                pruning.make_room_to_build(store)
            if not disk.has_room_to_build(store.home):
                self._postpone(store, upload, _NO_ROOM)
            elif uploads.mark(store, upload, UploadStatus.BUILDING):
                job = _Job(upload)
                job.thread = Thread(target=self._work, args=(job,), name=f"upload-{upload.id}", daemon=True)
                job.thread.start()
                self._jobs[upload.team] = job

    def _has_a_free_place(self) -> bool:
        jobs = self._jobs.values()
        fresh = sum(monotonic() - job.began < _FRESH_SECONDS for job in jobs)
        building = sum(job.building for job in jobs)
        return fresh < _MOST_FRESH and building < _MOST_BUILDING and len(jobs) < _MOST_IN_HAND

    def _work(self, job: _Job) -> None:
        try:
            with self._context.store() as store:
                try:
                    self._finish(store, job.upload, self._attempt(store, job))
                except StoppedError:
                    uploads.mark(store, job.upload, UploadStatus.QUEUED)
        except Exception as error:
            job.trouble = str(error) or type(error).__name__

    def _attempt(self, store: Store, job: _Job) -> _Built:
        """The machine's trouble is raised. It never fails an upload."""
        with temporary_folder() as folder, advising_a_member():
            try:
                built = self._build(store, job, Path(folder))
            except InputError as error:
                built = _Built(None, str(error), error.exit_code)
            except (ArenaError, MemoryError):
                raise
            except Exception as error:
                if isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
                    raise
                _log.exception("Submission %d could not be built. Its archive is kept in uploads/.", job.upload.id)
                built = _Built(None, _NOT_YOURS, 1)
        if built.version is None and job.stop.is_set():  # The stop may be why it failed.
            raise StoppedError("Interrupted.")
        return built._replace(summary=self._without_paths(built.summary, folder))

    def _build(self, store: Store, job: _Job, folder: Path) -> _Built:
        upload = job.upload
        heard: set[type] = set()

        def write(text: str, end: str = "\n") -> None:
            line = self._without_paths(text, str(folder)) + end
            append_to_file(self._context.home.upload_log(upload.id), line.encode(errors="replace"), _LOG_SIZE)

        def report(update: Update) -> None:
            heard.add(type(update))
            match update:
                case Note(text) | CheckEnded(text):
                    write(text)
                case BuildPrinted(text):
                    job.building = False
                    write(text, end="")

        team, path = teams.get(store, upload.team), folder / upload.filename
        path.symlink_to(self._context.home.upload(upload.id))  # The ending of its name says how to open it.
        write(f"Opening {upload.filename}...")
        name = name_for(store, team.id, naming.title(team.name, is_file=False))
        bot = stage(path, folder, name)
        if again := _bring_back(store, team.id, bot):
            return again
        job.building = build_command(bot.folder, read_manifest(bot.folder)) is not None
        context = replace(self._context, report=report, stop=job.stop)
        usual, room = local_conditions(context, self._settings), _room_to_build(store, team, bot)
        conditions = replace(usual, build_disk=min(usual.build_disk, room))
        origin = Origin(shown=upload.filename, source=f"submission {upload.id}", notes=bot.notes)
        result = submit(context, store, bot, team, conditions, origin)
        disk.keep_to_quota(store, team)
        if result.details.strip() and (CheckEnded in heard or BuildPrinted not in heard):  # Or it is there already.
            write(result.details.rstrip())
        if result.status == SubmitStatus.FAILED:
            summary = result.summary
            if room < usual.build_disk:
                summary = summary.replace(DISK_LIMIT_IN_WORDS, "what is left of your team's disk quota")
            return _Built(None, summary, 1, result.details.strip())
        return _Built(teams.get(store, team.id).entry, result.summary, 0)

    def _without_paths(self, text: str, folder: str) -> str:
        return text.replace(folder + os.sep, "").replace(str(self._context.home.root), "(home)")

    def _finish(self, store: Store, upload: StoredUpload, built: _Built) -> None:
        status, home = UploadStatus.ACCEPTED if built.version else UploadStatus.FAILED, self._context.home
        if built.exit_code and not built.details:
            append_to_file(home.upload_log(upload.id), f"{built.summary}\n".encode(errors="replace"), _LOG_SIZE)
        uploads.mark(
            store, upload, status, built.version, built.summary.encode(errors="replace").decode(), built.exit_code
        )
        with store.writing():  # So that it cannot be sent again between the look and the deletion.
            if built.summary != _NOT_YOURS and all(other.id != upload.id for other in uploads.pending(store)):
                home.upload(upload.id).unlink(missing_ok=True)
        _log.info("Submission %d: %s", upload.id, status)
        self._on_built()


def _room_to_build(store: Store, team: Team, bot: Submission) -> int:
    """What the team's quota leaves beside its sources, which are never pruned. Raises InputError if that is nothing."""
    quota = terms_of(store).quotas.for_each_team
    sources = pruning.sources_size(store, team) + pruning.size_of(bot.folder)
    if sources >= quota:
        raise InputError(
            f"With this, your team's versions would take {format_size(sources)}, and its disk quota is"
            f" {format_size(quota)}. Send something smaller, or ask the organiser to raise team-disk."
        )
    return quota - sources


def _bring_back(store: Store, team: int, bot: Submission) -> _Built | None:
    """If the team has a version with this content, make that its entry again, and give it a fresh chance to play."""
    digest = bot.digest
    for earlier in reversed(versions.of_team(store, team)):
        if earlier.digest == digest:
            BuildCache(store.home.root).freeze(bot.folder, digest)  # It repairs files that are lost or damaged.
            troubles.bring_back(store, earlier.id)
            choose_entry(store, team, earlier.id)
            again = "It is active again." if earlier.replaced else "It stays active."
            return _Built(earlier.id, f"{earlier.label} ({digest[:12]}): The same content was sent before. {again}", 0)
    return None
