"""Files that other processes may be using: locking one, and replacing one whole or not at all."""

import fcntl
import os
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from time import sleep
from typing import Self

from arena.errors import StoppedError

DRAFT_PREFIX = ".arena-partial-"
"""Starts the name of the folder in which `replacing` works. One is left behind only if its process is killed."""


class FileLock:
    """Held from when it is taken until it is closed, its `with` block ends, it is collected or its process dies."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        self._close_descriptor = weakref.finalize(self, os.close, self._descriptor)

    def take(self, *, shared: bool = False, stop: Event | None = None) -> Self:
        """Wait for the lock, unless `stop` is set meanwhile."""
        while not self.try_to_take(shared=shared):
            if stop and stop.is_set():
                raise StoppedError("Interrupted, while waiting for another command's build.")
            sleep(0.02)
        return self

    def try_to_take(self, *, shared: bool = False) -> bool:
        return _try_to_lock(self._descriptor, shared)

    def close(self) -> None:
        self._close_descriptor()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def is_locked(path: Path) -> bool:
    """Whether someone holds this lock alone. It writes nothing, so it works in a read-only folder."""
    try:
        with open(path) as file:
            return not _try_to_lock(file.fileno(), shared=True)
    except OSError:
        return False


def _try_to_lock(descriptor: int, shared: bool) -> bool:
    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path at which to make a file or a folder, which becomes `target` if the block ends without an error.

    If `target` is already a folder, the new files move into it, and whatever else it holds stays.
    """
    same_disk = target if target.is_dir() else target.parent
    with TemporaryDirectory(prefix=DRAFT_PREFIX, dir=same_disk) as workspace:
        draft = Path(workspace) / "draft"
        yield draft
        _move(draft, target)


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and target.is_dir():
        for child in sorted(source.iterdir()):
            _move(child, target / child.name)
    else:
        source.replace(target)
