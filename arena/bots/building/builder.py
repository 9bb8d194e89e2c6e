"""Runs a bot's build: its Python packages, then its `build` command."""

import errno
import logging
import os
import shutil
import stat
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import time

from arena.bots.building import folders, pins, python_packages, toolchains
from arena.bots.building.limits import SCRATCH_LIMIT, BuildWatch
from arena.bots.building.network import credentials, handover
from arena.bots.building.network.gateway import Gateway
from arena.bots.building.network.settings import machine_settings
from arena.bots.building.pruning import LOW_SPACE
from arena.bots.manifest import Manifest
from arena.bots.runtime import environment, sandbox
from arena.bots.runtime.log import CappedLog
from arena.bots.runtime.process import GuardedProcess
from arena.bots.runtime.sandbox_mounts import BOT, CACHE, RUN, SCRATCH, Mounts
from arena.errors import BuildError, NoSpaceError
from arena.files import FileLock
from arena.referee.conditions import Conditions
from arena.store.builds import BuildRun, Pins
from arena.store.database import now as time_now
from arena.text import one_line

_log = logging.getLogger(__name__)
_OUTPUT_KEPT = 16_000
_DEEPEST = 100
_NO_SPACE = 16 << 20


@dataclass(frozen=True)
class Build:
    name: str
    command: str
    source: Path
    """The frozen files, which unlike `folder` the build cannot have changed."""
    folder: Path
    cache: Path
    """The build's home, kept between one owner's builds and shared with no other."""
    home: Path
    conditions: Conditions
    pins: Pins | None = None
    """What an earlier build of this version installed."""


def build_command(folder: Path, manifest: Manifest) -> str | None:
    """The shell command that builds the bot, or None if there is nothing to do."""
    steps = python_packages.build_steps(folder, manifest)
    return " && ".join(f"(\n{step}\n)" for step in steps) or None


def run_build(build: Build, stop: Event | None = None, on_run: Callable[[BuildRun], None] = lambda run: None) -> str:
    """Returns what it printed. Raises BuildError, NoSpaceError, or StoppedError soon after `stop` is set."""
    # Two versions built at once would overwrite each other's objects.
    with FileLock(build.cache.with_suffix(".lock")).take(stop=stop):
        _make_room(build.cache, build.conditions.build_disk // 2)
        _touch(build.folder)
        problem, output = _run(build, stop, on_run)
        if problem and _ran_out_of_disk(build.folder, output):
            raise NoSpaceError(f"The build of {build.name} ran out of disk in {build.home}. Free some space.")
        _make_room(build.cache, build.conditions.build_disk // 2)
    missing = toolchains.missing_for(build.source) if problem else None
    problem = problem or _unfit(build.folder)
    _log.info("The build of %s %s", build.name, problem or "succeeded")
    _log.debug("It ran %r and printed:\n%s", build.command, output)
    if problem:
        raise BuildError(build.name, problem, output, missing)
    return output


def _ran_out_of_disk(folder: Path, output: str) -> bool:
    """A tool may clear up after itself, so its word counts too, but only on a disk that is really nearly full."""
    free = shutil.disk_usage(folder.parent).free
    return free < _NO_SPACE or (free < LOW_SPACE and os.strerror(errno.ENOSPC).lower() in output.lower())


def _make_room(cache: Path, most: int) -> None:
    """Empty a cache that has grown large or unreadable, or it would fail its owner's every later build."""
    try:
        usable = folders.size(cache, most) <= most
    except OSError:
        usable = False
    if not usable:
        folders.remove(cache)
    cache.mkdir(parents=True, exist_ok=True)


def _touch(folder: Path) -> None:
    """cargo and make go by times, and would take what the cache holds of another version for this one's."""
    now = time()
    for path in folder.rglob("*"):
        os.utime(path, (now, now), follow_symlinks=False)


def _run(build: Build, stop: Event | None, on_run: Callable[[BuildRun], None]) -> tuple[str | None, str]:
    """What went wrong, if anything, and what the build printed."""
    log, conditions = CappedLog(_OUTPUT_KEPT), build.conditions
    with ExitStack() as running:
        process = GuardedProcess(log, build.home)
        running.callback(process.end)
        run, scratch = process.workspace / "run", process.workspace / "tmp"
        environment.write_run_folder(run, CACHE)
        scratch.mkdir()
        settings = machine_settings(with_logins=conditions.build_credentials)
        command = handover.home_files(settings, run) + build.command
        gateway = None
        if conditions.sandboxed:
            gateway = running.enter_context(closing(Gateway(conditions, settings, build.home)))
            replaced = {} if conditions.build_credentials else credentials.replacements(process.workspace)
            shown = handover.paths_to_show(settings, build.home)
            mounts = Mounts(build.folder, run, SCRATCH_LIMIT, (build.home,), build.cache, shown, replaced=replaced)
            wrapper = sandbox.wrap(mounts, conditions) + gateway.first_program
            variables = environment.base(BOT, RUN, SCRATCH, CACHE) | gateway.variables() | {handover.RUN_FOLDER: RUN}
        else:
            wrapper, variables = [], environment.base(str(build.folder), str(run), str(scratch), str(build.cache))
            variables |= handover.proxy_variables(settings, conditions) | {handover.RUN_FOLDER: str(run)}
        variables |= environment.for_build() | settings.variables
        if build.pins:
            variables |= pins.impose(build.pins, build.folder)
        process.start(wrapper, command, build.folder, variables, [gateway.descriptor] if gateway else [])
        began = time_now()
        try:
            problem = BuildWatch(process, (build.folder, build.cache, scratch), conditions).wait(stop)
        finally:  # One that is stopped may have left what it fetched in its cache.
            reached = gateway.reached() if gateway else []
            if gateway:
                indexes = [host.place for host in reached if host.is_index]
                on_run(BuildRun(began, time_now(), indexes, [host.place for host in reached if not host.is_index]))
        if problem:
            tried = {host.place for host in reached} if gateway else settings.indexes
            causes = [gateway.refusals() if gateway else "", handover.withheld(settings, tried)]
            problem = " ".join([f"{problem}.", *filter(None, causes)]).removesuffix(".")
    return problem, bytes(log).decode(errors="replace")


def _unfit(folder: Path) -> str | None:
    """What a finished build left that could not be copied, hashed or trusted."""
    try:
        if folder.is_symlink() or not any(folder.iterdir()):
            return "removed its own files"
        for name, status in folders.entries(folder):
            mode, shown = status.st_mode, one_line(name, 100)
            if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode) or stat.S_ISLNK(mode)):
                return f"left a pipe, socket or device in its folder, {shown}. Make such things in $TMPDIR"
            if name.count("/") > _DEEPEST:
                return f"made folders more than {_DEEPEST} deep, under {shown}"
            if stat.S_ISREG(mode) and (mode & (stat.S_ISUID | stat.S_ISGID) or not mode & stat.S_IRUSR):
                (folder / name).chmod(mode & 0o777 | stat.S_IRUSR)
    except OSError as error:
        return f"left files that cannot be read ({error.strerror})"
    return None
