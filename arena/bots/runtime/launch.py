"""A bot process that the arena starts, confines and watches."""

import asyncio
import logging
import shutil
import sys
from time import monotonic

from grpc import aio

from arena.bots.building import folders
from arena.bots.building.cache import BuiltBot
from arena.bots.building.network import credentials
from arena.bots.runtime import environment, own_folder, sandbox
from arena.bots.runtime.log import CappedLog
from arena.bots.runtime.process import GuardedProcess
from arena.bots.runtime.sandbox_mounts import BOT, RUN, SCRATCH, SHARED_MEMORY, Mounts
from arena.bots.runtime.usage import own_queueing
from arena.errors import ArenaError
from arena.referee.clock import Usage
from arena.referee.conditions import Conditions, format_size
from arena.referee.records import Fault

_log = logging.getLogger(__name__)
_SCRATCH_CHECK_SECONDS = 1.0


class LaunchedBot:
    """One life of a built bot, as the referee's `Client`. What it prints goes to `log`."""

    timed = True

    def __init__(self, program: BuiltBot, conditions: Conditions, log: CappedLog) -> None:
        self._program = program
        self._conditions = conditions
        self._process = GuardedProcess(log, program.home)
        self._run = self._process.workspace / "run"
        self._scratch = self._process.workspace / "tmp"
        self._scratch_checked = monotonic()
        self._plan: own_folder.FolderPlan | None = None
        self._size_at_start = 0

    def listen(self, server: aio.Server) -> None:
        environment.write_run_folder(self._run, SCRATCH)
        server.add_insecure_port(f"unix:{self._run}/socket")

    def start(self, token: str) -> None:
        program, conditions = self._program, self._conditions
        self._raise_if_damaged()
        if conditions.sandboxed:
            folder, self._plan = program.folder, own_folder.plan(program.folder, program.seal)
            cleaned = credentials.replacements(self._process.workspace)  # Toolchains keep passwords in their folders.
            mounts = Mounts(folder, self._run, conditions.scratch, (program.home,), plan=self._plan, replaced=cleaned)
            wrapper = sandbox.wrap(mounts, conditions)
            seen_folder, run, scratch = BOT, RUN, SCRATCH
        else:
            # Nothing can make the frozen folder read-only here, so each life gets a copy to spoil.
            folder = shutil.copytree(program.folder, self._process.workspace / "bot", symlinks=True)
            self._scratch.mkdir()
            self._size_at_start = self._size_outside_sandbox(sys.maxsize)
            wrapper, seen_folder, run, scratch = [], str(folder), str(self._run), str(self._scratch)
        variables = environment.base(seen_folder, run, scratch, scratch) | environment.for_play(conditions.memory)
        variables |= {"ARENA_ADDRESS": f"unix://{run}/socket", "ARENA_TOKEN": token} | program.variables
        _log.debug("Starting %r from %s, sandboxed: %s", program.run, program.folder, conditions.sandboxed)
        self._process.start(wrapper, program.run, folder, variables)
        asyncio.get_running_loop().add_reader(self._process.output, self._on_output)

    def exit_status(self) -> int | None:
        if status := self._process.exit_status():
            self._raise_if_damaged()
        return status

    def inspect(self) -> tuple[Usage, Fault | None]:
        tree, conditions = self._process.tree, self._conditions
        assert tree is not None
        reading = tree.read(conditions.processes)
        broken = None
        if reading.threads > conditions.processes:
            broken = f"ran more than {conditions.processes} processes and threads"
        elif reading.memory > conditions.memory and tree.unshared_memory() > conditions.memory:
            broken = f"used more than {format_size(conditions.memory)} of memory"
        elif self._scratch_is_over():
            broken = f"wrote more than {format_size(conditions.scratch)} of scratch files"
        usage = Usage(reading.cpu, reading.queued + own_queueing())
        return usage, Fault("resource_limit", broken) if broken else None

    def work_if_asleep(self) -> int | None:
        assert self._process.tree is not None
        return self._process.tree.work_if_asleep()

    async def stop(self, grace: float) -> None:
        deadline = monotonic() + grace
        try:
            while monotonic() < deadline and self.exit_status() is None:
                await asyncio.sleep(0.005)
        finally:
            if self._process.output >= 0:
                asyncio.get_running_loop().remove_reader(self._process.output)
            self._process.end()

    def _on_output(self) -> None:
        if not self._process.pump():
            # Either the end of the output, or `exit_status` has just read it, and then the bot has exited too.
            asyncio.get_running_loop().remove_reader(self._process.output)

    def _raise_if_damaged(self) -> None:
        """A bot must not forfeit for what happened to its files during the run."""
        if (seal := self._program.seal) and not seal.intact():
            raise ArenaError(f"The files of a bot were changed or lost while it played, in {seal.folder}.")

    def _scratch_is_over(self) -> bool:
        tree, limit = self._process.tree, self._conditions.scratch
        assert tree is not None
        if self._conditions.sandboxed:
            if sandbox.bounds_scratch():  # Then writing more simply fails.
                return False
            places, copied = ((BOT,), self._plan.size) if self._plan else ((), 0)
            return tree.space_used((SCRATCH, SHARED_MEMORY, *places)) > limit + copied
        if monotonic() - self._scratch_checked < _SCRATCH_CHECK_SECONDS:
            return False
        self._scratch_checked, limit = monotonic(), limit + self._size_at_start
        return self._size_outside_sandbox(limit) > limit

    def _size_outside_sandbox(self, most: int) -> int:
        try:
            own = folders.size(self._process.workspace / "bot", most, skipping=own_folder.PACKAGE_FOLDERS)
            return own + folders.size(self._scratch, most)
        except OSError:
            return 0
