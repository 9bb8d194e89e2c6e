"""The locks that give a run, or another job, to one process of a home at a time."""

from time import sleep

from arena.errors import ArenaError
from arena.files import FileLock, is_locked
from arena.home import Home


def claim(home: Home, tournament: int) -> FileLock:
    """Hold the run until the returned lock is closed."""
    lock = FileLock(home.lock(tournament))
    for _ in range(10):  # `is_running` holds it for an instant.
        if lock.try_to_take():
            return lock
        sleep(0.03)
    lock.close()
    raise ArenaError(f"Tournament {tournament} is already being played by another process. Wait for it, or stop it.")


def is_running(home: Home, tournament: int) -> bool:
    return is_locked(home.lock(tournament))


def try_claim(home: Home, name: str) -> FileLock | None:
    """Hold the job with this name until the returned lock is closed. None if another process has it."""
    lock = FileLock(home.root / "locks" / name)
    if lock.try_to_take():
        return lock
    lock.close()
    return None
