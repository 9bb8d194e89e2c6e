"""`bot.toml`, and what a bot may be called."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError, suggest
from arena.text import read_toml

MANIFEST = "bot.toml"
MAX_NAME = 60
_KEYS = ("name", "run", "build")


@dataclass(frozen=True)
class Manifest:
    run: str
    build: str | None = None
    name: str | None = None


def read_manifest(folder: Path, shown_as: str | None = None) -> Manifest:
    """`shown_as` is what errors call the file, when `folder` is only a copy of the user's."""
    path = shown_as or str(folder / MANIFEST)
    settings = read_toml(folder / MANIFEST, path)
    for key, value in settings.items():
        if key not in _KEYS:
            hint = suggest(key, _KEYS) or " The keys are run, name and build, with no [section] above them."
            raise InputError(f"{path} has an unknown key '{key}'.{hint}")
        if not isinstance(value, str) or "\0" in value:
            raise InputError(f'In {path}, {key} must be text in quotes, as in {key} = "...", not {value!r}.')
    if not settings.get("run", "").strip():
        raise InputError(f'{path} does not say how to start the bot. Add a line such as: run = "python bot.py"')
    return Manifest(settings["run"], settings.get("build", "").strip() or None, settings.get("name"))


def normal_name(name: str) -> str:
    """The one spelling of a name, however a keyboard or file system composed its accents."""
    return unicodedata.normalize("NFC", name).strip()


def checked_name(name: str) -> str:
    name = normal_name(name)
    if not 0 < len(name) <= MAX_NAME or not name.isprintable() or set(name) & set("@/\\") or name in (".", ".."):
        raise InputError(
            f"{name!r} cannot be a bot's name. Set name in {MANIFEST} to 1 to {MAX_NAME} printable characters,"
            " without @ or slashes."
        )
    return name
