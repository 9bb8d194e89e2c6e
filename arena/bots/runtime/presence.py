"""Knows when no bot of a home has a process alive on this machine, whichever command started it.

Whoever runs a bot or a build holds a shared lock on one file, and lists the processes in it. The lock covers those that
are still looked after. The list covers those that are slow to die, or whose worker was killed.
"""

import fcntl
import os
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import IO

import psutil

from arena.home import expanded

_MOST_LISTED = 8  # The first processes include the sandbox's own init, which is the last of them all to go.
_CLOCK_SLACK = 2.0  # Start times are worked out from the time of boot, which drifts.


def folder(home: Path) -> Path:
    """Where the locks are. Homes that name one folder in ARENA_SHARED_LOCKS count as one home."""
    shared = os.environ.get("ARENA_SHARED_LOCKS")
    path = expanded(shared) if shared else home / "locks"
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def _open(home: Path) -> IO[bytes]:
    return open(folder(home) / "bots-alive", "a+b", buffering=0)


class Presence:
    """Until `leave`, `clear` finds the home busy."""

    def __init__(self, home: Path) -> None:
        self._file: IO[bytes] | None = None
        self._listed = 0
        if os.access(home, os.W_OK):  # Otherwise no tournament can be playing there.
            self._file = _open(home)
            fcntl.flock(self._file, fcntl.LOCK_SH)

    def add(self, process: psutil.Process) -> None:
        if self._file is not None and self._listed < _MOST_LISTED:
            self._listed += 1
            with suppress(psutil.Error):
                self._file.write(b"%d %d\n" % (process.pid, process.create_time()))

    def leave(self) -> None:
        file, self._file = self._file, None
        if file is not None:
            file.close()


def clear(home: Path, *, wait: bool) -> bool:
    """Whether there has been a moment, during this call, with no bot's process alive. With `wait`, it waits for one."""
    with _open(home) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        file.seek(0)
        for line in file.read().splitlines():
            with suppress(ValueError, psutil.Error):  # A line cut short by a power cut, or a process that has gone.
                pid, started = map(int, line.split())
                _end(psutil.Process(pid), started)
        file.truncate(0)
    return True


def _end(process: psutil.Process, started: int) -> None:
    """Nobody looks after it any more, so it should already be dying."""
    if abs(process.create_time() - started) < _CLOCK_SLACK:
        process.kill()
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            sleep(0.005)
