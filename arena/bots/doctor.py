"""What this machine can protect and build, for `arena doctor`."""

import os
import platform
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena import compiled
from arena.bots import kits
from arena.bots.building import toolchains
from arena.bots.runtime import sandbox
from arena.bots.runtime.quota import machine_cores, machine_memory
from arena.errors import ArenaError
from arena.home import Home
from arena.referee.conditions import Conditions, format_size
from arena.store.database import DamagedStoreError, Store
from arena.text import plural

_SCHEDSTAT = Path("/proc/self/schedstat")


@dataclass(frozen=True)
class Check:
    kind: str
    """`protection`, `speed` or `kit`."""
    name: str
    ok: bool
    detail: str
    fix: str | None = None


def examine(home: Home) -> list[Check]:
    return [_store(home) or _home(home.root), _sandbox(), _filter(), _limits(), _fair_clock(), _core(), *_kits()]


def _store(home: Home) -> Check | None:
    """What is wrong with the home's store, if it is damaged."""
    if os.path.isfile(home.database):
        with suppress(ArenaError):  # Such as an older format, which the next command upgrades.
            try:
                Store(home, read_only=True).close()
            except DamagedStoreError as error:
                return Check("protection", "home", False, "its store is damaged", str(error))
    return None


def _home(root: Path) -> Check:
    """Looks without making anything, since a doctor's visit should leave no folder behind."""
    nearest = next(path for path in (root, *root.parents) if os.path.lexists(path))
    if os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK):
        return Check("protection", "home", True, f"{root} {'is writable' if nearest == root else 'can be made'}")
    detail = f"{nearest} is not a folder you can write"
    return Check("protection", "home", False, detail, "Set ARENA_HOME to a folder you can write.")


def _sandbox() -> Check:
    why = sandbox.problem()
    if why is None:
        detail = "bubblewrap hides your files, the network and other bots"
        if lacking := sorted(sandbox.abilities().lacking):
            detail += f"; being old or setuid, it has no {' or '.join(lacking)}, so {sandbox.shortfall()}"
        return Check("protection", "sandbox", True, detail)
    fix = f"Without it, {sandbox.UNPROTECTED}. It is off because {why}."
    return Check("protection", "sandbox", False, "run only bots you trust", fix)


def _filter() -> Check:
    why = "there is no sandbox" if sandbox.problem() else sandbox.filter_problem()
    if why is None:
        return Check("protection", "filter", True, "libseccomp hides file locks and refuses risky system calls")
    fix = f"Without it, {sandbox.UNFILTERED}. It is off because {why}."
    return Check("protection", "filter", False, "system calls are not filtered", fix)


def _limits() -> Check:
    import psutil

    try:
        psutil.Process().memory_info()
    except (psutil.Error, OSError):
        return Check("protection", "limits", False, "a bot's memory and processes cannot be read", "Mount /proc.")
    limits = Conditions()
    sizes = (
        f"{format_size(limits.memory)} of memory, {limits.processes} threads, {format_size(limits.scratch)} of files"
    )
    machine = f"the arena may use {plural(machine_cores(), 'core')} and {format_size(machine_memory())}"
    return Check("protection", "limits", True, f"{sizes} by default; {machine}")


def _fair_clock() -> Check:
    try:
        reported = any(map(int, _SCHEDSTAT.read_text().split()))  # A kernel that keeps no count prints zeros.
    except (OSError, ValueError):
        reported = False
    if reported:
        return Check("protection", "fair clock", True, "time spent waiting for a core is not charged")
    fix = "Run contests on Linux with /proc/self/schedstat, or on an idle machine with --jobs 1."
    return Check("protection", "fair clock", False, "a busy machine eats into bots' clocks", fix)


def _core() -> Check:
    if compiled.in_use():
        return Check("speed", "core", True, "compiled")
    return Check("speed", "core", False, "interpreted: the same games, played more slowly", compiled.why_not())


def _kits() -> list[Check]:
    needs = {language: toolchains.needed_by(kits.kit(language).tools) for language in kits.LANGUAGES}
    names = sorted({name for tools in needs.values() for name in tools})
    with ThreadPoolExecutor() as pool:
        found = dict(zip(names, pool.map(toolchains.examine, names), strict=True))
    return [_kit(language, [found[name] for name in tools]) for language, tools in needs.items()]


def _kit(language: str, findings: list[toolchains.Finding]) -> Check:
    if missing := [finding for finding in findings if finding.problem]:
        absent = [finding.tool.title for finding in missing if finding.problem == toolchains.ABSENT]
        faulty = [f"{lack.tool.title} {lack.problem}" for lack in missing if lack.problem != toolchains.ABSENT]
        detail = "; ".join([f"needs {', '.join(absent)}", *faulty] if absent else faulty)
        return Check("kit", language, False, detail, toolchains.cure(missing))
    versions = [f"{finding.tool.title} {finding.version or ''}".strip().removeprefix("a ") for finding in findings]
    return Check("kit", language, True, ", ".join(versions) or f"Python {platform.python_version()}")
