"""Finds out where a Python bot was when a check had to end it."""

import asyncio
import re
import signal
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from arena.bots.building.cache import BuiltBot
from arena.bots.checks.sources import read_source
from arena.bots.runtime.environment import PACKAGES
from arena.bots.runtime.launch import LaunchedBot
from arena.bots.runtime.log import CappedLog
from arena.referee.conditions import Conditions
from arena.text import one_line

_DUMP = "Fatal Python error: Aborted"
_FRAME = re.compile(r'File ".*?/bot/([^"\n]+)", line (\d{1,9}) in (\S+)')
_DUMP_SECONDS = 2.0
_MOST_FRAMES = 6


class TracedBot(LaunchedBot):
    """If it is still running after a fault, its Python is aborted, which makes that print its stack."""

    def __init__(self, program: BuiltBot, conditions: Conditions, log: CappedLog) -> None:
        super().__init__(replace(program, run=f"export PYTHONFAULTHANDLER=1; {program.run}"), conditions, log)
        self.aborted = False
        self._token = ""

    def start(self, token: str) -> None:
        self._token = token  # Only the processes of this start of the bot have it.
        super().start(token)

    async def stop(self, grace: float) -> None:
        try:
            if self._token and not grace and self.exit_status() is None:
                self._abort_pythons()
                for _ in range(100):
                    if not self.aborted or self.exit_status() is not None:
                        break
                    await asyncio.sleep(_DUMP_SECONDS / 100)
        finally:
            await super().stop(grace)

    def _abort_pythons(self) -> None:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if process.name().lower().startswith("python") and process.environ().get("ARENA_TOKEN") == self._token:
                    process.send_signal(signal.SIGABRT)
                    self.aborted = True


def split_dump(log: str) -> tuple[str, str]:
    """What an aborted bot printed of its own accord, and the stacks that followed."""
    printed, _, dump = log.partition(_DUMP)
    return printed, dump


def where(dump: str, folder: Path) -> list[str]:
    """The lines of the bot's own files that were running, outermost first."""
    frames = [frame for frame in _FRAME.findall(dump) if not frame[0].startswith(PACKAGES)]
    lines = []
    for file, number, function in reversed(list(dict.fromkeys(frames))[:_MOST_FRAMES]):
        code = read_source(folder, Path(file)).split("\n")[int(number) - 1 : int(number)]
        if any(code):
            lines.append("  " + one_line(f"{file}, line {number}, in {function}: {code[0]}", 200))
    return ["When it was stopped, it was here (the innermost call is last):", *lines] if lines else []
