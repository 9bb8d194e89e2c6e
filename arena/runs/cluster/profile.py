"""A worker machine's description, and the checks that it must pass to play."""

import hashlib
import sys
from dataclasses import dataclass, field
from pathlib import Path

import arena
from arena import compiled
from arena.bots.runtime import sandbox
from arena.bots.runtime.quota import machine_memory
from arena.machine import platform_name

_PLAYING_CODE = ("rules", "protocol", "referee", "sdk", "bots", "runs/playing", "runs/scheduling", "runs/cluster")


@dataclass(frozen=True)
class Profile:
    python: str
    code: str
    """A hash of the code that plays, since two checkouts can bear one version number."""
    threads: int
    memory: int
    sandbox_problem: str | None
    filter_problem: str | None = None
    platform: str = field(default_factory=platform_name)

    def difference(self) -> str | None:
        """How its software differs from this machine's, and the cure."""
        if self.python != python():
            return f"it runs Python {self.python}, not {python()} (install gin-arena there under Python {python()})"
        if self.code != code_hash():
            return f"its gin-arena {arena.__version__} has other code (install the same checkout, and restart it)"
        return None


def python() -> str:
    return f"{sys.version_info.major}.{sys.version_info.minor}"


def code_hash() -> str:
    root, digest = Path(arena.__file__).parent, hashlib.sha256()
    paths = {path for package in _PLAYING_CODE for path in (root / package).rglob("*.py")}
    # Compiled modules are loaded only if they were made from these sources, so machines may differ in having them.
    for path in sorted(paths | set(map(Path, compiled.sources()))):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def of_this_machine(threads: int, memory: int) -> Profile:
    sandbox.abilities.cache_clear()  # A Dask worker lives long, and bubblewrap may have been installed since.
    return Profile(
        python(), code_hash(), threads, min(memory, machine_memory()), sandbox.problem(), sandbox.filter_problem()
    )
