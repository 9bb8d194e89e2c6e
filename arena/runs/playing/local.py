"""Plays units in worker processes on this machine."""

import socket
import struct
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any

from arena.bots.runtime.quota import machine_cores, machine_memory
from arena.runs.playing.unit import Done, Failed, Unit, WorkerEvent

SILENCE_SECONDS = 30
"""A worker with a unit sends a heartbeat every second. One that is silent for this long is replaced."""
_MOST_BOTS = 6
_MEMORY_SHARE = 0.7


def default_jobs() -> int:
    """One job for each core. A job keeps just one core busy, since only one of its bots thinks at a time."""
    return machine_cores()


def most_bots(jobs: int, memory_limit: int) -> int:
    """How many bots a unit may keep alive, and never fewer than two.

    It is as many as could all reach their memory limit, in every job at once, with room to spare.
    """
    return max(2, min(_MOST_BOTS, int(machine_memory() * _MEMORY_SHARE) // (jobs * memory_limit)))


def jobs_that_fit(memory_a_job: int) -> int:
    return max(1, min(default_jobs(), int(machine_memory() * _MEMORY_SHARE) // memory_a_job))


class Worker:
    """A worker process, as its coordinator sees it.

    It is a fresh interpreter, never a fork: gRPC does not survive one. It is in a session of its own, so Ctrl-C reaches
    only the coordinator.
    """

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):  # It may be stopped in the middle of a message.
            ours.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", SILENCE_SECONDS // 2, 0))
        self.pipe: Connection[Any, Any] = Connection(ours.detach())
        self._silence = self._checked_at = 0.0
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "arena.runs.playing.worker", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        theirs.close()

    def send(self, unit: Unit) -> None:
        self._silence, self._checked_at = 0, monotonic()
        try:
            self.pipe.send(unit)
        except OSError:
            self._process.kill()  # The next `receive` reports it.

    def receive(self, timeout: float) -> WorkerEvent | None:
        """Its next event, if there is one. Call it several times a second."""
        try:
            if self.pipe.poll(timeout):
                event: WorkerEvent | None = self.pipe.recv()
                self._silence = 0
                return event
            self._silence += min(1, monotonic() - self._checked_at)  # Any longer, and we were suspended ourselves.
            self._checked_at = monotonic()
            if self._silence < SILENCE_SECONDS:
                return None
        except BlockingIOError:
            pass
        except (EOFError, OSError):
            self.close()
            return Done(f"a worker process ended with status {self._process.returncode}", cut_off=True)
        self.close()
        return Done("a worker process stopped answering", cut_off=True)

    def close(self) -> None:
        self.pipe.close()
        self._process.kill()
        self._process.wait()


class IdleWorkers:
    """Worker processes that are between units. Runs in several threads may share them."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []

    def take(self) -> Worker:
        with suppress(IndexError):
            while (worker := self._idle.pop()).pipe.poll():  # An idle worker says nothing unless it has died.
                worker.close()
            return worker
        return Worker()

    def put_back(self, worker: Worker) -> None:
        self._idle.append(worker)

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


class LocalExecutor:
    """The Executor for this machine.

    With `kept`, it takes its workers from there, and leaves the idle ones running when it closes.
    """

    def __init__(self, jobs: int, memory_limit: int, kept: IdleWorkers | None = None) -> None:
        self.most_bots = most_bots(jobs, memory_limit)
        self._jobs = jobs
        self._kept = kept
        self._idle = kept or IdleWorkers()
        self._busy: dict[Connection[Any, Any], tuple[int, Worker]] = {}

    def capacity(self) -> tuple[int, int]:
        return self._jobs, self._jobs - len(self._busy)

    def submit(self, ticket: int, unit: Unit) -> None:
        worker = self._idle.take()
        self._busy[worker.pipe] = ticket, worker
        worker.send(unit)

    def events(self, timeout: float) -> list[tuple[int, WorkerEvent]]:
        found: list[tuple[int, WorkerEvent]] = []
        wait(list(self._busy), timeout)
        for pipe, (ticket, worker) in list(self._busy.items()):
            if event := worker.receive(0):
                found.append((ticket, event))
                if isinstance(event, Done | Failed):
                    del self._busy[pipe]
                    if not pipe.closed:
                        self._idle.put_back(worker)
        return found

    def close(self) -> None:
        while self._busy:
            _pipe, (_ticket, worker) = self._busy.popitem()
            worker.close()
        if self._kept is None:
            self._idle.close()
