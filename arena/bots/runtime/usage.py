"""What a tree of processes is using. Polled, since rlimits break Java and Node and cgroups are often denied."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from time import monotonic
from typing import NamedTuple

import psutil

_HAS_CHILD_LISTS = os.path.exists(f"/proc/self/task/{os.getpid()}/children")
_RESCAN_SECONDS = 1.0  # Without those lists, finding children means reading every process on the machine.


class Reading(NamedTuple):
    cpu: float
    queued: float
    memory: int
    threads: int


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        return os.read(descriptor, 1 << 16)
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def _threads(pid: int) -> list[str]:
    try:
        return [f"/proc/{pid}/task/{thread}" for thread in os.listdir(f"/proc/{pid}/task")]
    except OSError:
        return []


class Queueing:
    """Adds up how long threads have waited for a core. Linux alone reports it; elsewhere it stays 0."""

    def __init__(self) -> None:
        self._total = 0
        self._last: dict[str, int] = {}

    def seconds(self, threads: list[str]) -> float:
        now = {thread: int(fields[1]) for thread in threads if (fields := _read(f"{thread}/schedstat").split())}
        self._total += sum(max(0, waited - self._last.get(thread, 0)) for thread, waited in now.items())
        self._last = now
        return self._total / 1e9


_OWN = Queueing()


def own_queueing() -> float:
    return _OWN.seconds(_threads(os.getpid()))


def _work_if_asleep(threads: Iterable[str]) -> int | None:
    """The nanoseconds that these threads have computed for, or None if any of them is running or waiting to."""
    total = 0
    for thread in threads:
        state = _read(f"{thread}/stat").rpartition(b") ")[2][:1]
        work = _read(f"{thread}/schedstat").split()
        if state in (b"R", b"D") or not work:  # D is a wait for the disk.
            return None
        total += int(work[0])
    return total


class ProcessTree:
    """A process and all the descendants it has been seen to have, even those since orphaned."""

    def __init__(self, root: int, on_found: Callable[[psutil.Process], None]) -> None:
        self._on_found = on_found
        self._known: dict[int, psutil.Process] = {}
        self._add(root)
        self._root = root
        self._queueing = Queueing()
        self._cpu = 0.0
        self._last_cpu = 0.0
        self._scanned = 0.0

    def read(self, most_threads: int) -> Reading:
        """Stops counting soon after `most_threads`, so that a fork bomb cannot keep the referee busy."""
        cpu, memory, count, threads = 0.0, 0, 0, []
        self._rescan()
        pids = list(self._known)
        for pid in pids:  # The list grows as children are found.
            process, own = self._known[pid], _threads(pid)
            try:
                times = process.cpu_times()
                memory += process.memory_info().rss
                count += len(own) or process.num_threads()
            except psutil.Error:
                del self._known[pid]
                continue
            cpu += times.user + times.system + times.children_user + times.children_system
            if count > most_threads:
                break
            threads += own
            pids += self._new_children(own)
        self._cpu += max(0, cpu - self._last_cpu)  # The sum drops when an orphan exits.
        self._last_cpu = cpu
        return Reading(self._cpu, self._queueing.seconds(threads), memory, count)

    def work_if_asleep(self) -> int | None:
        """A count of the work done by the tree and by our own other threads, which carry its messages.

        None unless all of them are asleep, and wherever Linux's lists of children are lacking.
        """
        if not _HAS_CHILD_LISTS:
            return None
        caller = f"/{threading.get_native_id()}"
        carriers = [thread for thread in _threads(os.getpid()) if not thread.endswith(caller)]
        return _work_if_asleep(chain(self._each_thread(), carriers))

    def unshared_memory(self) -> int:
        """Slower than `read`, but counts a page that several of the processes share only once."""
        total = 0
        for process in self._known.values():
            with suppress(psutil.Error):
                try:
                    full = process.memory_full_info()
                    total += getattr(full, "pss", full.rss)
                except psutil.AccessDenied:
                    total += process.memory_info().rss
        return total

    def nameless_files(self) -> int:
        """The size of files that are open but deleted, and so in no folder's listing. Linux alone reports them."""
        sizes = {}
        for pid in self._known:
            with suppress(OSError):
                for descriptor in os.listdir(f"/proc/{pid}/fd"):
                    with suppress(OSError):
                        if (status := os.stat(f"/proc/{pid}/fd/{descriptor}")).st_nlink == 0:
                            sizes[status.st_dev, status.st_ino] = status.st_blocks * 512
        return sum(sizes.values())

    def space_used(self, mounts: Sequence[str]) -> int:
        """What these file systems of a sandbox hold, as seen through a process that is inside it."""
        for pid in self._known:
            with suppress(OSError):
                found = [os.statvfs(f"/proc/{pid}/root{mount}") for mount in mounts]
                if not os.path.samefile(f"/proc/{pid}/root", "/"):
                    return sum((disk.f_blocks - disk.f_bfree) * disk.f_frsize for disk in found)
        return 0

    def kill(self) -> None:
        for process in self._known.values():
            with suppress(psutil.Error):  # psutil first checks that the id has not been reused.
                process.kill()

    def _each_thread(self) -> Iterator[str]:
        pids = list(self._known)
        for pid in pids:  # The list grows as children are found.
            threads = _threads(pid)
            yield from threads
            pids += self._new_children(threads)

    def _new_children(self, threads: list[str]) -> list[int]:
        children = [int(child) for thread in threads for child in _read(f"{thread}/children").split()]
        return [child for child in children if self._add(child)]

    def _add(self, pid: int) -> bool:
        if pid not in self._known:
            with suppress(psutil.Error):
                self._known[pid] = psutil.Process(pid)
                self._on_found(self._known[pid])
                return True
        return False

    def _rescan(self) -> None:
        if not _HAS_CHILD_LISTS and monotonic() - self._scanned > _RESCAN_SECONDS and self._root in self._known:
            self._scanned = monotonic()
            with suppress(psutil.Error):
                self._known |= {child.pid: child for child in self._known[self._root].children(recursive=True)}
