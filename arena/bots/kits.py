"""Starter kits: the folders of sample_bots/kits, and copying one out as a new bot.

A kit's `kit.toml` is not copied. Its keys are the fields of `Kit`, and all are optional.
"""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.manifest import MANIFEST, checked_name
from arena.bots.registry import SAMPLES, house_names
from arena.errors import ArenaError, InputError, suggest
from arena.text import read_toml

KITS = SAMPLES / "kits"
LANGUAGES = ("python", "javascript", "go", "java", "rust", "cpp", "stdio", "eaai")
PROTO = Path(__file__).parent.parent / "protocol" / "v1" / "referee.proto"

_SETTINGS = "kit.toml"
_NOT_COPIED = {_SETTINGS, "__pycache__", "node_modules", "target", ".DS_Store"}
_RENAMED = {"gitignore": ".gitignore"}  # Under its real name it would hide the kit's own files from packaging.
_IN_AN_EMPTY_FOLDER = {".git", ".DS_Store"}
_OTHER_NAMES = {
    **dict.fromkeys(("js", "node", "nodejs", "ts", "typescript"), "javascript"),
    **dict.fromkeys(("c", "c++", "cc", "cxx"), "cpp"),
    **{"py": "python", "golang": "go", "rs": "rust"},
}


@dataclass(frozen=True)
class Kit:
    language: str
    base: str | None = None
    """A kit whose files lie underneath this one's. Its `proto` and `tools` apply unless this kit has its own."""
    omit: Sequence[str] = ()
    """Files and folders of the base to leave out."""
    proto: str | None = None
    """Where the protocol's definition goes."""
    strategy: str = MANIFEST
    """The file to edit."""
    tools: Sequence[str] = ()
    """The programs that it needs, as `toolchains` names them."""
    next: str | None = None
    """One more line for `arena new` to print."""

    def files(self) -> dict[Path, Path]:
        """Each file of a new bot, and where it is copied from."""
        inherited = kit(self.base).files() if self.base else {}
        files = {path: source for path, source in inherited.items() if not any(map(path.is_relative_to, self.omit))}
        for source in sorted((KITS / self.language).rglob("*")):
            path = source.relative_to(KITS / self.language)
            if source.is_file() and _NOT_COPIED.isdisjoint(path.parts):
                files[path.with_name(_RENAMED.get(path.name, path.name))] = source
        return files | ({Path(self.proto): PROTO} if self.proto else {})


def kit(language: str) -> Kit:
    name = language.strip().lower()
    if name not in LANGUAGES:
        hint = suggest(_OTHER_NAMES.get(name, name), LANGUAGES)
        raise InputError(
            f"There is no starter kit for '{language}'.{hint} The kits: {', '.join(LANGUAGES)}."
            " With --lang stdio, a program in any language can play."
        )
    path = KITS / name / _SETTINGS
    settings = read_toml(path) if path.is_file() else {}
    if "base" in settings:
        base = kit(settings["base"])
        settings = {"proto": base.proto, "tools": base.tools} | settings
    return Kit(name, **settings)


def create(chosen: Kit, folder: Path) -> str:
    """Write a new bot in `folder`, whole or not at all, and return its name."""
    try:
        _check_empty(folder)
        name = _name_of(folder)
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}. Choose another place.") from None
    files = chosen.files()
    try:
        for path, source in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, folder / path)  # Not its mode: an installed package may be read-only.
            if source.read_bytes().startswith(b"#!"):
                (folder / path).chmod(0o755)
    except OSError as error:
        for top in {folder / path.parts[0] for path in files}:
            if top.is_dir():
                shutil.rmtree(top, ignore_errors=True)
            elif top.exists():
                top.unlink()
        raise ArenaError(f"Cannot write to {folder}: {error.strerror}. Choose another place.") from None
    return name


def _check_empty(folder: Path) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new or empty folder for the bot.")
    if folder.is_dir() and not _IN_AN_EMPTY_FOLDER.issuperset(os.listdir(folder)):
        raise InputError(f"{folder} is not empty, and nothing was written. Name a new or empty folder for the bot.")


def _name_of(folder: Path) -> str:
    try:
        name = checked_name(folder.resolve().name)
    except InputError:
        raise InputError(
            f"A bot is named after its folder, and {folder.resolve().name!r} cannot be a bot's name."
            " Choose a short one, without @ or backslashes."
        ) from None
    if name in house_names():
        raise InputError(f"A bot is named after its folder, and '{name}' is a house bot's name. Choose another.")
    return name
