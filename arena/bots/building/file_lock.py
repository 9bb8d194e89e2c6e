"""A lock on a file, which the system frees when its process dies."""

import fcntl
import os
import weakref
from pathlib import Path
from threading import Event
from time import sleep
from typing import Self

from arena.errors import StoppedError


class FileLock:
    """Once taken, it is held until it is released, its `with` block ends, or nothing refers to it any more."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        self.release = weakref.finalize(self, os.close, self._descriptor)

    def take(self, *, shared: bool = False, stop: Event | None = None) -> Self:
        while not self.try_to_take(shared=shared):
            if stop and stop.is_set():
                raise StoppedError("Interrupted, while waiting for another command's build.")
            sleep(0.02)
        return self

    def try_to_take(self, *, shared: bool = False) -> bool:
        try:
            fcntl.flock(self._descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.release()
