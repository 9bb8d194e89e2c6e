"""Turns what a user hands in into a clean copy with a name and a content hash."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from arena.bots.manifest import MANIFEST, checked_name, read_manifest
from arena.errors import InputError

_CLUTTER = (".git", ".arena", ".venv", "__pycache__", "node_modules", ".DS_Store")


@dataclass(frozen=True)
class Submission:
    """A clean copy of a bot that is not yet in the store."""

    name: str
    digest: str
    folder: Path
    house: bool = False


def stage(path: Path, workspace: Path, name: str | None = None) -> Submission:
    """Copy the bot at `path` to a new folder under `workspace`, which the caller removes."""
    if not path.exists():
        raise InputError(f"There is nothing at {path}. Give the path of a folder that holds a {MANIFEST}.")
    if not (path / MANIFEST).is_file():
        raise InputError(f'{path} has no {MANIFEST}. Add one with a line such as: run = "python bot.py"')
    manifest = read_manifest(path)
    name = checked_name(name or manifest.name or path.resolve().name)
    folder = Path(tempfile.mkdtemp(dir=workspace)) / "bot"
    shutil.copytree(path, folder, ignore=shutil.ignore_patterns(*_CLUTTER))
    return Submission(name, content_hash(folder), folder)


def content_hash(folder: Path) -> str:
    """Covers each file's path and bytes. Modes and times are left out, since archives lose them."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
        with open(folder / name, "rb") as file:
            digest.update(name.encode(errors="surrogateescape") + b"\0" + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
