"""A worker process: plays the units it is sent, and exits the moment its coordinator is gone."""

import asyncio
import gc
import logging
import os
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import SimpleQueue
from time import monotonic, sleep
from typing import Any

import uvloop

from arena.errors import ArenaError
from arena.runs.playing.halves import kept_apart
from arena.runs.playing.play_unit import UnitPlay
from arena.runs.playing.unit import ArenaLog, Done, Failed, Unit, Waiting, WorkerEvent

_LONG_WAIT = 15.0


def _listen(pipe: "Connection[Any, Any]", units: SimpleQueue[Unit]) -> None:
    try:
        while True:
            units.put(pipe.recv())
    finally:
        os._exit(0)  # Each bot's guard sees us go, and ends the bot.


def tune_garbage_collector() -> None:
    """Collect garbage less often, since play makes many short-lived tuples and next to no cycles."""
    gc.freeze()
    gc.set_threshold(50_000)


def _run_as_a_batch_job() -> None:
    """Switch to Linux's batch scheduling, which this worker's bots inherit.

    A message to one of them then does not interrupt another job. Each process's share of the CPU is unchanged.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def new_runner() -> asyncio.Runner:
    """An asyncio runner on uvloop, which takes a fifth off the cost of a message."""
    return asyncio.Runner(loop_factory=uvloop.new_event_loop)


class _Reporter(logging.Handler):
    """Sends a unit's events and the arena's log to the coordinator. While there is a unit, None is a heartbeat."""

    def __init__(self, pipe: "Connection[Any, Any]") -> None:
        super().__init__()
        self.busy = False
        self.waiting_since: float | None = None
        self._pipe = pipe
        self._sending = threading.RLock()

    def send(self, event: WorkerEvent | None) -> None:
        with self._sending:
            if isinstance(event, Done | Failed):
                self.busy = False  # An idle worker must say nothing.
            try:
                self._pipe.send(event)
            except OSError:
                os._exit(0)

    def emit(self, record: logging.LogRecord) -> None:
        self.send(ArenaLog(record.name, record.levelno, record.getMessage()))

    def beat(self) -> None:
        while True:
            sleep(1)
            with self._sending:
                if self.busy:
                    since = self.waiting_since
                    self.send(Waiting() if since is not None and monotonic() - since > _LONG_WAIT else None)


def serve(pipe: "Connection[Any, Any]") -> None:
    reporter, logger = _Reporter(pipe), logging.getLogger("arena")
    logger.addHandler(reporter)
    _run_as_a_batch_job()
    units: SimpleQueue[Unit] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, units), daemon=True).start()
    threading.Thread(target=reporter.beat, daemon=True).start()
    tune_garbage_collector()
    with new_runner() as runner:  # gRPC ties itself to one loop, so every unit uses the same.
        while True:
            try:
                unit = units.get()
                logger.setLevel(unit.log_level)
                reporter.waiting_since, reporter.busy = monotonic(), True
                with kept_apart(unit.home, unit.sitting):
                    reporter.waiting_since = None
                    done = runner.run(UnitPlay(unit, reporter.send).run())
                reporter.send(done)
            except (ArenaError, OSError) as error:
                reporter.send(Failed(str(error), bug=False))
            except Exception:
                reporter.send(Failed(traceback.format_exc(), bug=True))


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])))
