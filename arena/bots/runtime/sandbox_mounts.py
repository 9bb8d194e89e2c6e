"""The files that a sandbox shows, as bubblewrap's options."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from arena.bots.runtime.interpreters import SYSTEM, in_system, runtime_paths
from arena.bots.runtime.own_folder import FolderPlan

BOT, SCRATCH, CACHE, RUN = "/bot", "/tmp", "/cache", "/run/arena"
SHARED_MEMORY, FROZEN = "/dev/shm", "/run/frozen"
_ETC = ("alternatives", "ld.so.*", "localtime", "java*", "ssl/openssl.cnf", "crypto-policies", "perl", "php", "R")
_ETC_FOR_BUILDS = (
    *("resolv.conf", "hosts", "nsswitch.conf", "ssl/certs", "ssl/cert.pem", "pki/tls/certs", "pki/ca-trust"),
    *("ca-certificates", "pip.conf", "npmrc", "maven"),
)


@dataclass(frozen=True)
class Mounts:
    """What one sandbox holds besides the system's runtimes."""

    folder: Path
    run: Path
    """The launcher's own files: the socket, and `python`."""
    scratch_size: int
    hidden: tuple[Path, ...]
    cache: Path | None = None
    """Given for a build, which writes to `folder` itself."""
    also: tuple[Path, ...] = ()
    plan: FolderPlan | None = None
    """Given for a bot that may write in a copy of its folder."""
    replaced: Mapping[Path, Path] = field(default_factory=dict)
    """Files of the system, each with the file that is seen in its place."""


def mount_options(mounts: Mounts, *, sized: bool) -> list[str]:
    """`sized` is whether this bubblewrap can bound a folder in memory."""

    def scratch(path: str, extra: int = 0) -> list[str]:
        return ["--size", str(mounts.scratch_size + extra), "--tmpfs", path] if sized else ["--tmpfs", path]

    command = [*system_folders(), "--proc", "/proc", "--dev", "/dev"]
    command += [*scratch(SHARED_MEMORY), "--remount-ro", "/dev", *scratch(SCRATCH)]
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
    if mounts.cache:
        command += _show(path for name in _ETC_FOR_BUILDS for path in Path("/etc").glob(name))
        command += ["--bind", str(mounts.folder), BOT, "--bind", str(mounts.cache), CACHE]
    elif plan := mounts.plan:
        command += ["--ro-bind", str(mounts.folder), FROZEN, *scratch(BOT, plan.size)]
        command += [part for name in plan.opened for part in ("--dir", f"{BOT}/{name}")]
        command += [part for name in plan.bound for part in ("--ro-bind", f"{mounts.folder}/{name}", f"{BOT}/{name}")]
    else:
        command += ["--ro-bind", str(mounts.folder), BOT]
    command += [part for real, own in mounts.replaced.items() for part in ("--ro-bind", str(own), str(real))]
    return command + [part for path in (*masks, "/") for part in ("--remount-ro", str(path))]


def _show(paths: Iterable[Path]) -> list[str]:
    return [part for path in paths for part in ("--ro-bind-try", str(path), str(path))]


def system_folders() -> list[str]:
    command = []
    for folder in SYSTEM:
        command += ["--symlink", os.readlink(folder), folder] if os.path.islink(folder) else _show([Path(folder)])
    return command
