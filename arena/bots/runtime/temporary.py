"""Temporary folders that go even if their command is killed: a later command removes those that nobody holds."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from arena.bots.building import folders

_PREFIX = "arena-tmp."


@contextmanager
def temporary_folder(parent: str | None = None) -> Iterator[str]:
    """A private folder, which is locked while in use. The system frees a lock when its process dies."""
    parent = parent or tempfile.gettempdir()
    _remove_abandoned(parent)
    folder, descriptor = _make_locked(parent)
    try:
        yield folder
    finally:
        folders.remove(Path(folder))
        os.close(descriptor)


def _make_locked(parent: str) -> tuple[str, int]:
    while True:  # Until it is locked, another command may take it for abandoned.
        folder = tempfile.mkdtemp(prefix=_PREFIX, dir=parent)
        with suppress(FileNotFoundError):
            descriptor = os.open(folder, os.O_RDONLY)
            with suppress(OSError):  # Where folders cannot be locked, none is taken for abandoned.
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            if os.path.isdir(folder):
                return folder, descriptor
            os.close(descriptor)


@cache
def _remove_abandoned(parent: str) -> None:
    """Once in each process."""
    for folder in Path(parent).glob(f"{_PREFIX}????????"):
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                if os.fstat(descriptor).st_uid == os.getuid():
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    folders.remove(folder)
            finally:
                os.close(descriptor)
