"""What a ladder tells those who would take part: its toolchains, its starter kits, and a contest file to test under."""

import json
import platform
import shutil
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


@cache
def this_server() -> Server:
    found = {name: toolchains.examine(name) for name in toolchains.TOOLS}
    versions = {finding.tool.title: finding.version for finding in found.values() if finding.version}
    languages = [
        language
        for language in kits.LANGUAGES
        if not any(found[name].problem for name in toolchains.needed_by(kits.kit(language).tools))
    ]
    return Server({"Python": platform.python_version()} | versions, languages)


def kit_archive(language: str) -> bytes:
    """A zip of the folder that `arena new mybot` would make."""
    if language not in this_server().languages:
        raise NotFoundError(f"The starter kits that this server can build: {', '.join(this_server().languages)}.")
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
