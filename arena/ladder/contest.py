"""What a ladder tells those who would take part: its toolchains, its starter kits, and a contest file to test under."""

import json
import platform
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from arena.bots import kits
from arena.bots.building import toolchains
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.ladder.refusals import NotFoundError
from arena.ladder.terms import terms_of

_SECONDS = ("clock", "move_time", "start_time", "build_time")
_COUNTS = ("tables", "processes")
_SIZES = ("memory", "scratch", "message_size", "log_size", "build_disk")


@dataclass(frozen=True)
class Server:
    versions: dict[str, str]
    """By title, Python and each toolchain that works here."""
    languages: list[str]
    """Those whose starter kits it can build."""


_examine = cache(toolchains.examine)  # Each starts a program, and some take a second.


def examine_toolchains(context: Context, after: float = 0) -> None:
    """For a server, so that no visitor has to wait for it. It begins `after` so many seconds."""
    context.stop.wait(after)
    for name in toolchains.TOOLS:
        if not context.stop.is_set():
            _examine(name)


def this_server() -> Server:
    with ThreadPoolExecutor(len(toolchains.TOOLS)) as side_by_side:
        found = list(side_by_side.map(_examine, toolchains.TOOLS))
    versions = {finding.tool.title: finding.version for finding in found if finding.version}
    return Server({"Python": platform.python_version()} | versions, list(filter(_can_build, kits.LANGUAGES)))


def _can_build(language: str) -> bool:
    return not any(_examine(name).problem for name in toolchains.needed_by(kits.kit(language).tools))


def kit_archive(language: str) -> bytes:
    """A zip of the folder that `arena new mybot` would make."""
    if language not in kits.LANGUAGES or not _can_build(language):
        raise NotFoundError("This server has no such starter kit. The Contest page lists those that it can build.")
    with temporary_folder() as folder:
        kits.create(kits.kit(language), Path(folder, "mybot"))
        return Path(shutil.make_archive(f"{folder}/kit", "zip", folder, "mybot")).read_bytes()


def contest_file(context: Context) -> str:
    """The rules and a bot's limits, written afresh so that no seed or setting of the organiser's can be in it."""
    with context.store() as store:
        terms = terms_of(store)
    limits = asdict(terms.conditions)
    lines = ["# This ladder's rules and limits. Use it as in: arena check mybot --contest contest.toml"]
    for name in (*_SECONDS, *_COUNTS, *_SIZES):
        if limits.get(f"most_{name}"):  # A bot may ask for more, which it could not if the file set this.
            continue
        value = f'"{limits[name]}B"' if name in _SIZES else limits[name]
        lines.append(f"{name.replace('_', '-')} = {value}")
    lines.append("\n[rules]")
    for name, value in asdict(terms.rules).items():
        if value is not None:
            lines.append(f"{name} = {json.dumps(value, ensure_ascii=False)}")
    return "\n".join(lines) + "\n"
