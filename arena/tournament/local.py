"""Plays units in worker processes on this machine."""

import os
import subprocess
import sys
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any

from arena.tournament.unit import Done, Event, Failed, Unit

_MOST_BOTS = 6


def _machine_memory() -> int:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def default_jobs() -> int:
    """A job keeps one core busy, since only one of its bots thinks at a time."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def most_bots(jobs: int, memory_limit: int) -> int:
    """As many bots a unit as could all reach their memory limit with room to spare; never fewer than two."""
    return max(2, min(_MOST_BOTS, int(_machine_memory() * 0.7) // (jobs * memory_limit)))


class Worker:
    """A fresh interpreter, never a fork: gRPC does not survive one. It is in a session of its own, so Ctrl-C
    reaches only the coordinator."""

    def __init__(self) -> None:
        self.pipe, theirs = Pipe()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.tournament.worker", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        theirs.close()

    def send(self, unit: Unit) -> None:
        try:
            self.pipe.send(unit)
        except OSError:
            self._process.kill()  # The next `receive` reports it.

    def receive(self) -> Event:
        try:
            event: Event = self.pipe.recv()
        except (EOFError, OSError):
            self.close()
            return Done(lost=f"a worker process ended with status {self._process.returncode}")
        return event

    def close(self) -> None:
        self.pipe.close()
        self._process.kill()
        self._process.wait()


class LocalExecutor:
    def __init__(self, jobs: int, memory_limit: int) -> None:
        self.most_bots = most_bots(jobs, memory_limit)
        self._jobs = jobs
        self._idle: list[Worker] = []
        self._busy: dict[Connection[Any, Any], tuple[int, Worker]] = {}

    def capacity(self) -> tuple[int, int]:
        return self._jobs, self._jobs - len(self._busy)

    def submit(self, ticket: int, unit: Unit) -> None:
        worker = self._idle.pop() if self._idle else Worker()
        self._busy[worker.pipe] = ticket, worker
        worker.send(unit)

    def events(self, timeout: float) -> list[tuple[int, Event]]:
        found: list[tuple[int, Event]] = []
        ready = wait(list(self._busy), timeout)
        for pipe, (ticket, worker) in list(self._busy.items()):
            if pipe in ready:
                found.append((ticket, event := worker.receive()))
                if isinstance(event, Done | Failed):
                    del self._busy[pipe]
                    if not pipe.closed:
                        self._idle.append(worker)
        return found

    def close(self) -> None:
        for worker in (*self._idle, *(worker for _, worker in self._busy.values())):
            worker.close()
        self._idle, self._busy = [], {}
