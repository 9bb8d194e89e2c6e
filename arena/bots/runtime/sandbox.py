"""The bubblewrap sandbox. docs/organisers/sandbox.md states what it does and does not defend."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arena.bots.runtime import syscall_filter
from arena.bots.runtime.sandbox_mounts import BOT, FROZEN, SCRATCH, Mounts, mount_options, system_folders
from arena.bots.runtime.temporary import temporary_folder
from arena.errors import ArenaError
from arena.referee.conditions import Conditions

UNPROTECTED = (
    "bots can read and change your files, use the network, read the store and its secrets,"
    " and pass notes between mirrored games"
)
UNFILTERED = "bots that are alive together can signal through file locks, and more of the kernel is open to them"
_ISOLATE = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session")
# What an old or setuid bubblewrap may lack or refuse, each as it is tried.
_OPTIONAL = {
    "--unshare-user": ("--unshare-user",),
    "--disable-userns": ("--unshare-user", "--disable-userns"),
    "--size": ("--size", "4096", "--tmpfs", SCRATCH),
}


@dataclass(frozen=True)
class Abilities:
    """What bubblewrap can do on this machine."""

    problem: str | None = None
    lacking: frozenset[str] = frozenset()
    filter_problem: str | None = None


def wrap(mounts: Mounts, conditions: Conditions) -> list[str]:
    """The start of a command line that runs the rest inside a sandbox."""
    able, for_build = abilities(), mounts.cache is not None
    if conditions.filtered and able.filter_problem:
        raise ArenaError(f"This run began with the system-call filter and must end with it, but {able.filter_problem}.")
    command = _bubblewrap() if able.filter_problem else _filtered(mounts.run / "filter", for_build=for_build)
    command += [flag for flag in ("--unshare-user", "--disable-userns") if flag not in able.lacking]
    command += [*mount_options(mounts, sized=bounds_scratch()), "--hostname", "arena", "--chdir", BOT, "--"]
    if mounts.plan and mounts.plan.copied:
        # Times are kept, or Python and Java would distrust their compiled files.
        copy = shlex.join(["cp", "-PRp", "--parents", "--", *mounts.plan.copied, BOT])
        command += ["/bin/sh", "-c", f'cd {FROZEN} && {copy} && cd {BOT} && exec "$@"', "sh"]
    return command


def problem() -> str | None:
    """Why the sandbox cannot be used here, with the fix; None if it can."""
    return abilities().problem


def filter_problem() -> str | None:
    """Why system calls cannot be filtered here, with the fix; None if they can, or if there is no sandbox at all."""
    return abilities().filter_problem


def falls_short_of(conditions: Conditions) -> bool:
    """Whether they need a sandbox or a filter that this machine lacks."""
    return bool((conditions.sandboxed and problem()) or (conditions.filtered and filter_problem()))


def bounds_scratch() -> bool:
    """Whether a write past the scratch limit fails. If not, the space must be watched."""
    return "--size" not in abilities().lacking


def shortfall() -> str:
    """What follows from the flags that this bubblewrap lacks."""
    able, effects = abilities(), []
    if "--size" in able.lacking:
        effects.append("scratch space is measured rather than capped")
    if "--unshare-user" in able.lacking:
        effects.append("bots have no user namespace of their own")
    if "--disable-userns" in able.lacking:
        effects.append(f"{'nothing' if able.filter_problem else 'only the filter'} stops bots making user namespaces")
    return " and ".join(effects)


def choose(mode: str) -> bool:
    """Whether bots are sandboxed under `--sandbox MODE`."""
    if mode == "require" and (why := problem() or filter_problem()):
        raise ArenaError(f"The sandbox and its filter are required, but {why}. Nothing was played.")
    return mode != "off" and problem() is None


@cache
def abilities() -> Abilities:
    """Hosts differ, and a setuid bubblewrap refuses flags that it lists, so this tries each."""
    if sys.platform != "linux":
        return Abilities("the sandbox needs Linux (run the contest on Linux or in WSL 2)")
    if not shutil.which("bwrap"):
        return Abilities("bubblewrap is not installed (on Debian or Ubuntu: sudo apt install bubblewrap)")
    with temporary_folder() as folder:
        filtered = _filtered(Path(folder, "filter"), for_build=False) if syscall_filter.program(for_build=False) else []
        if filtered and not _failure([*filtered, *(part for trial in _OPTIONAL.values() for part in trial)]):
            return Abilities()
        # Root would keep its identity without a user namespace. Anyone else has none to keep.
        if said := _failure([*_bubblewrap(), "--unshare-user"] if os.geteuid() == 0 else _bubblewrap()):
            cure = "allow unprivileged user namespaces: see docs/organisers/sandbox.md"
            return Abilities(f"bubblewrap fails here with '{said}' ({cure})")
        lacking = frozenset(flag for flag, trial in _OPTIONAL.items() if _failure([*_bubblewrap(), *trial]))
        if not filtered:
            why = "libseccomp is not installed (on Debian or Ubuntu: sudo apt install libseccomp2)"
            return Abilities(None, lacking, why)
        said = _failure(filtered)
        return Abilities(None, lacking, said and f"the kernel refuses the filter with '{said}'")


def _bubblewrap() -> list[str]:
    return [shutil.which("bwrap") or "bwrap", *_ISOLATE]


def _filtered(file: Path, *, for_build: bool) -> list[str]:
    """Bubblewrap reads the filter from a descriptor, which a shell opens for it."""
    file.write_bytes(syscall_filter.program(for_build=for_build) or b"")
    return ["/bin/sh", "-c", 'exec "$@" 9<"$0"', str(file), *_bubblewrap(), "--seccomp", "9"]


def _failure(command: list[str]) -> str | None:
    command = [*command, *system_folders(), "--proc", "/proc", "/bin/sh", "-c", ":"]
    trial = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    return (trial.stderr.strip() or f"exit status {trial.returncode}") if trial.returncode else None
