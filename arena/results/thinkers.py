"""Processes that do the engine's work for review and luck, so that it can use every core.

`multiprocessing` would run the caller's main module again in each, and the library's users write plain scripts.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from arena.errors import ArenaError

_T = TypeVar("_T")
_FEW = 4  # Fewer calls than this are over before a process could start.


class Thinkers:
    """Up to `count` processes, started when first needed. They end with the `with` block, or with this process.

    With `idle`, all the work is done in them, at the lowest priority.
    """

    def __init__(self, count: int, *, idle: bool = False) -> None:
        self._count, self._idle = count, idle
        self._threads = ThreadPoolExecutor(count)
        self._started: list[subprocess.Popen[bytes]] = []
        self._free: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def map(self, function: Callable[..., _T], calls: Sequence[tuple[Any, ...]]) -> Iterator[_T]:
        """The result of each call, in order. `function` must be one that can be imported by its name."""
        too_few = len(calls) < _FEW and not self._started
        if not self._idle and (self._count == 1 or too_few):
            return (function(*arguments) for arguments in calls)
        return self._threads.map(partial(self._call, function), calls)

    def close(self) -> None:
        self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._started:
            process.kill()
        self._threads.shutdown()
        for process in self._started:
            with suppress(OSError), process:
                process.kill()

    def _call(self, function: Callable[..., _T], arguments: tuple[Any, ...]) -> _T:
        try:
            process = self._free.get_nowait()
        except Empty:
            process = self._start()
        assert process.stdin and process.stdout
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            result: _T | Exception = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise ArenaError("A process of the engine's was lost. Check the machine's memory, and try again.") from None
        self._free.put(process)
        if isinstance(result, Exception):
            raise result
        return result

    def _start(self) -> "subprocess.Popen[bytes]":
        """In a group of its own, so that Ctrl-C reaches only us. A session of its own would have a share of its own."""
        command = [sys.executable, "-P", "-m", __name__]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
        self._started.append(process)
        if self._closed:
            process.kill()
        elif self._idle:
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        return process


def _serve() -> None:
    with suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            try:
                result = function(*arguments)
            except Exception as error:
                result = error
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)  # Nobody is left to read what a flush would write.


if __name__ == "__main__":
    _serve()
