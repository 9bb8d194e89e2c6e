"""Times whole commands, and prints figures against their limits."""

import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from tests.harness import Arena

TERMS = ("--rules", "eaai")


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    """The most that any one of the arena's own processes held."""


def timed(arena: Arena, *args: object, poll: float = 0.05) -> Timed:
    """Run a whole command, start-up and all."""
    peak, began, looked = 0, time.perf_counter(), 0.0
    with arena.start(*args, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        coordinator = psutil.Process(process.pid)
        while process.returncode is None:
            if time.perf_counter() > looked + 0.5:
                looked = time.perf_counter()
                with suppress(psutil.Error):
                    peak = max(peak, *(one.memory_info().rss for one in (coordinator, *coordinator.children())))
            with suppress(subprocess.TimeoutExpired):
                process.wait(poll)
    assert process.returncode == 0, args
    return Timed(time.perf_counter() - began, peak / 1e6)


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.failed: list[str] = []

    def arena(self, name: str) -> Arena:
        return Arena(self.folder / name)

    def show(self, what: str, value: float, *, least: float | None = None, most: float | None = None) -> None:
        met = (least is None or value >= least) and (most is None or value <= most)
        limit = f"at least {least}" if least else f"at most {most}" if most else ""
        print(f"  {what:<66}{value:>12,.2f}  {limit}{'' if met else '  FAILED'}", flush=True)
        if not met:
            self.failed.append(what)

    def show_ratios(self, what: str, ratios: Sequence[float], least: float) -> None:
        """The median of rounds in which two things were measured in turn, and the rounds' range."""
        self.show(f"{what} ({min(ratios):.2f} to {max(ratios):.2f})", median(ratios), least=least)
