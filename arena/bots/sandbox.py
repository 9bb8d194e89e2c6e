"""The bubblewrap sandbox. docs/sandbox.md states what it does and does not defend."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from arena.bots.runtimes import SYSTEM, in_system, runtime_paths
from arena.errors import ArenaError

BOT, SCRATCH, CACHE, RUN = "/bot", "/tmp", "/cache", "/run/arena"
UNPROTECTED = (
    "bots can read and change your files, use the network, read the store and its secrets,"
    " and pass notes between mirrored games"
)
_ETC = ("alternatives", "ld.so.*", "localtime", "java*", "ssl/openssl.cnf", "crypto-policies", "perl", "php", "R")
_ETC_FOR_BUILDS = (
    *("resolv.conf", "hosts", "nsswitch.conf", "ssl/certs", "ssl/cert.pem", "pki/tls/certs", "pki/ca-trust"),
    *("ca-certificates", "pip.conf", "npmrc", "maven"),
)
_ISOLATE = ("--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session")


@dataclass(frozen=True)
class Mounts:
    """What one sandbox holds besides the system's runtimes."""

    folder: Path
    run: Path
    """The launcher's own files: the socket, and `python`."""
    scratch_size: int
    hidden: tuple[Path, ...]
    cache: Path | None = None
    """Given for a build, which may also write to `folder` and use the network."""
    also: tuple[Path, ...] = ()


def wrap(mounts: Mounts) -> list[str]:
    """The start of a command line that runs the rest inside a sandbox."""
    size = ["--size", str(mounts.scratch_size)]
    command = [*_bubblewrap(), *_system(), "--proc", "/proc", "--dev", "/dev"]
    command += [*size, "--tmpfs", "/dev/shm", "--remount-ro", "/dev", *size, "--tmpfs", SCRATCH]
    command += _show(path for name in _ETC for path in Path("/etc").glob(name))
    home = Path.home().resolve()
    masks = [home] if in_system(home) and home.is_dir() and home.name not in ("bin", "sbin") else []
    command += [part for path in masks for part in ("--tmpfs", str(path))]
    command += _show([*runtime_paths(), *mounts.also])
    for path in (path.resolve() for path in mounts.hidden if path.is_dir()):
        if in_system(path) or any(path.is_relative_to(shown) for shown in runtime_paths()):
            command += ["--tmpfs", str(path)]
            masks.append(path)
    command += ["--ro-bind", str(mounts.run), RUN, "--ro-bind", str(mounts.run / "passwd"), "/etc/passwd"]
    if mounts.cache is None:
        command += ["--ro-bind", str(mounts.folder), BOT]
    else:
        command += _show(path for name in _ETC_FOR_BUILDS for path in Path("/etc").glob(name))
        command += ["--share-net", "--bind", str(mounts.folder), BOT, "--bind", str(mounts.cache), CACHE]
    command += [part for path in (*masks, "/") for part in ("--remount-ro", str(path))]
    return [*command, "--hostname", "arena", "--chdir", BOT, "--"]


def _show(paths: Iterable[Path]) -> list[str]:
    return [part for path in paths for part in ("--ro-bind-try", str(path), str(path))]


def _system() -> list[str]:
    command = []
    for folder in SYSTEM:
        command += ["--symlink", os.readlink(folder), folder] if os.path.islink(folder) else _show([Path(folder)])
    return command


@cache
def _bubblewrap() -> list[str]:
    program = shutil.which("bwrap") or "bwrap"
    known = subprocess.run([program, "--help"], capture_output=True, text=True, check=False).stdout
    return [program, *_ISOLATE, *(["--disable-userns"] if "--disable-userns" in known else [])]


@cache
def problem() -> str | None:
    """Why the sandbox cannot be used here, with the fix; None if it can. Hosts differ, so this tries it."""
    if sys.platform != "linux":
        return "the sandbox needs Linux (run the contest on Linux or in WSL 2)"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed (on Debian or Ubuntu: sudo apt install bubblewrap)"
    command = [*_bubblewrap(), *_system(), "--proc", "/proc", "--size", "4096", "--tmpfs", SCRATCH]
    trial = subprocess.run([*command, "/bin/sh", "-c", ":"], capture_output=True, text=True, check=False)
    if trial.returncode == 0:
        return None
    if "--size" in trial.stderr:
        return "bubblewrap is too old (install 0.7 or later)"
    said = trial.stderr.strip() or f"exit status {trial.returncode}"
    return f"bubblewrap fails here with '{said}' (allow unprivileged user namespaces: see docs/sandbox.md)"


def choose(mode: str) -> bool:
    """Whether bots are sandboxed under `--sandbox MODE`."""
    if mode == "require" and (why := problem()):
        raise ArenaError(f"The sandbox is required, but {why}. Nothing was played.")
    return mode != "off" and problem() is None
