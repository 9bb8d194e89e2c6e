"""Watches a running build's time, memory, processes, disk and output."""

import select
from collections.abc import Sequence
from pathlib import Path
from threading import Event
from time import monotonic, sleep

from arena.bots.building import folders
from arena.bots.runtime import sandbox
from arena.bots.runtime.process import GuardedProcess
from arena.bots.runtime.quota import machine_memory
from arena.bots.runtime.sandbox_mounts import SCRATCH, SHARED_MEMORY
from arena.errors import StoppedError
from arena.referee.conditions import MIB, Conditions, format_size

MEMORY_LIMIT = 8192 * MIB
SCRATCH_LIMIT = 4096 * MIB
PROCESS_LIMIT = 2048
OUTPUT_LIMIT = 64 * MIB
DISK_LIMIT_IN_WORDS = "the limit that --build-disk sets"
_READING_SECONDS = 0.25


class BuildWatch:
    """`places` are the folders that the build can write to."""

    def __init__(self, process: GuardedProcess, places: Sequence[Path], conditions: Conditions) -> None:
        assert process.tree is not None
        self._process = process
        self._tree = process.tree
        self._places = places
        self._conditions = conditions
        self._memory = min(MEMORY_LIMIT, machine_memory())

    def wait(self, stop: Event | None) -> str | None:
        """What went wrong, if anything, to follow "The build of NAME"."""
        process, limit = self._process, self._conditions.build_time
        began = next_reading = monotonic()
        while (status := process.exit_status()) is None:
            if select.select([process.output], [], [], 0.05)[0] and not process.pump():
                sleep(0.01)  # It has closed its output but not yet exited.
            if stop and stop.is_set():
                raise StoppedError("Interrupted, during a build.")
            if process.printed > OUTPUT_LIMIT:
                return f"printed more than {format_size(OUTPUT_LIMIT)}"
            if (now := monotonic()) - began > limit:
                return f"took more than {limit:g} seconds, which is the limit that --build-time sets"
            if now > next_reading:
                if problem := self._over_memory() or self._over_disk():
                    return problem
                # Listing a large cache is slow, so it is given a fifth of the time at most.
                next_reading = now + max(_READING_SECONDS, 5 * (monotonic() - now))
        if status == 127:
            return "could not find a program"
        return self._over_disk() or (f"failed with status {status}" if status else None)

    def _over_memory(self) -> str | None:
        reading = self._tree.read(PROCESS_LIMIT)
        if reading.threads > PROCESS_LIMIT or reading.memory > self._memory:
            return f"used more than {format_size(self._memory)} of memory or {PROCESS_LIMIT} threads"
        unbounded = self._conditions.sandboxed and not sandbox.bounds_scratch()
        if unbounded and self._tree.space_used((SCRATCH, SHARED_MEMORY)) > SCRATCH_LIMIT:
            return f"wrote more than {format_size(SCRATCH_LIMIT)} of temporary files"
        return None

    def _over_disk(self) -> str | None:
        limit = self._conditions.build_disk
        try:
            used = self._tree.nameless_files() + sum(folders.size(place, limit) for place in self._places)
        except OSError as error:
            return f"made a folder whose size cannot be read ({error.strerror})"
        if used > limit:
            return f"used more than {format_size(limit)} of disk, which is {DISK_LIMIT_IN_WORDS}"
        return None
