"""Takes uploads from the queue, and submits each for its team."""

import logging
import os
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from arena.bots.intake import naming, stage
from arena.bots.registry import choose_entry, name_for
from arena.bots.runtime.log import append_to_file
from arena.bots.runtime.temporary import temporary_folder
from arena.bots.submit import Origin, SubmitStatus, submit
from arena.context import BuildPrinted, CheckEnded, Context, Note, Update
from arena.errors import InputError, StoppedError
from arena.files import FileLock
from arena.ladder.uploads import in_turn
from arena.runs.machines import local_conditions
from arena.settings import Settings
from arena.store import locks, teams, uploads, versions
from arena.store.database import Store
from arena.store.uploads import StoredUpload, UploadStatus

_log = logging.getLogger(__name__)
_LOG_SIZE = 1 << 20
_NOT_YOURS = "The server could not build it, through no fault of yours. Send it again, and tell the organiser."


class _Built(NamedTuple):
    version: int | None
    summary: str
    exit_code: int
    details: str = ""


class Builder:
    """Several threads may share one. One process at a time has the queue, and in any other it finds nothing to do."""

    def __init__(self, context: Context, settings: Settings) -> None:
        self._context = context
        self._settings = settings
        self._claiming = Lock()
        self._busy: set[int] = set()  # Teams.
        self._lock: FileLock | None = None

    def close(self) -> None:
        if self._lock:
            self._lock.close()

    def _has_the_queue(self, store: Store) -> bool:
        if self._lock is None and (lock := locks.try_claim(store.home, "builder")):
            for upload in uploads.pending(store):  # Whatever the last holder was building when it died.
                uploads.mark(store, upload, UploadStatus.QUEUED)
            self._lock = lock
        return self._lock is not None

    def build_next(self, store: Store) -> bool:
        """Returns whether there was an upload to build."""
        with self._claiming:
            if not self._has_the_queue(store):
                return False
            upload = next((upload for upload in in_turn(store) if upload.team not in self._busy), None)
            if upload is None or not uploads.mark(store, upload, UploadStatus.BUILDING):
                return upload is not None
            self._busy.add(upload.team)
        try:
            self._finish(store, upload, self._attempt(store, upload))
        except StoppedError:
            uploads.mark(store, upload, UploadStatus.QUEUED)
        finally:
            self._busy.discard(upload.team)
        return True

    def _attempt(self, store: Store, upload: StoredUpload) -> _Built:
        self._context.home.upload_log(upload.id).unlink(missing_ok=True)
        with temporary_folder() as folder:
            try:
                built = self._build(store, upload, Path(folder))
            except InputError as error:
                built = _Built(None, str(error), error.exit_code)
            except StoppedError:
                raise
            except Exception:
                _log.exception("Submission %d could not be built", upload.id)
                built = _Built(None, _NOT_YOURS, 1)
        if built.version is None:
            self._context.raise_if_stopped()  # The stop may be why it failed.
        return built._replace(summary=self._without_paths(built.summary, folder))

    def _build(self, store: Store, upload: StoredUpload, folder: Path) -> _Built:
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
                    write(text, end="")

        team, path = teams.get(store, upload.team), folder / upload.filename
        path.symlink_to(self._context.home.upload(upload.id))  # The ending of its name says how to open it.
        write(f"Opening {upload.filename}...")
        name = name_for(store, team.id, naming.title(team.name, is_file=False))
        bot = stage(path, folder, name)
        if again := _bring_back(store, team.id, bot.digest):
            return again
        context = replace(self._context, report=report)
        origin = Origin(shown=upload.filename, source=f"submission {upload.id}", notes=bot.notes)
        result = submit(context, store, bot, team, local_conditions(context, self._settings), origin)
        if result.details.strip() and (CheckEnded in heard or BuildPrinted not in heard):  # Or it is there already.
            write(result.details.rstrip())
        if result.status == SubmitStatus.FAILED:
            return _Built(None, result.summary, 1, result.details.strip())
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
            if not any(other.id == upload.id for other in uploads.pending(store)):
                home.upload(upload.id).unlink(missing_ok=True)
        _log.info("Submission %d: %s", upload.id, status)


def _bring_back(store: Store, team: int, digest: str) -> _Built | None:
    """If the team has a version with this content, make that its entry again."""
    for earlier in reversed(versions.of_team(store, team)):
        if earlier.digest == digest:
            choose_entry(store, team, earlier.id)
            again = "It is active again." if earlier.replaced else "It stays active."
            return _Built(earlier.id, f"{earlier.label} ({digest[:12]}): The same content was sent before. {again}", 0)
    return None
