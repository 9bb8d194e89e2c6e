"""`bot.toml`, and what a bot may be called."""

import re
import tomllib
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError, suggest
from arena.text import read_toml

MANIFEST = "bot.toml"
MAX_NAME = 60
_KEYS = ("name", "run", "build")
_SPACES = dict.fromkeys((0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000), " ")
_INVISIBLE = dict.fromkeys((0xAD, 0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF), "")
_QUOTES = {0x2018: "'", 0x2019: "'", 0x201C: '"', 0x201D: '"', 0x201E: '"'}


@dataclass(frozen=True)
class Manifest:
    run: str
    build: str | None = None
    name: str | None = None


def read_manifest(folder: Path, shown_as: str | None = None) -> Manifest:
    """`shown_as` is what errors call the file, when `folder` is only a copy of the user's."""
    path = shown_as or str(folder / MANIFEST)
    try:
        settings = read_toml(folder / MANIFEST, path)
    except RecursionError:
        raise InputError(f'{path} is nested too deeply. It needs only a line such as: run = "python bot.py"') from None
    for key, value in settings.items():
        if key not in _KEYS:
            hint = suggest(key, _KEYS) or " The keys are run, name and build, with no [section] above them."
            raise InputError(f"{path} has an unknown key '{key}'.{hint}")
        if not isinstance(value, str) or "\0" in value:
            raise InputError(f'In {path}, {key} must be text in quotes, as in {key} = "...", not {value!r}.')
        if key != "name" and re.search("[\r\b\f]", value):
            raise InputError(f"In {path}, {key} has a Windows path. Write it with / in place of each backslash.")
    if not settings.get("run", "").strip():
        raise InputError(f'{path} does not say how to start the bot. Add a line such as: run = "python bot.py"')
    name = normal_name(settings.get("name", "")) or None
    return Manifest(settings["run"], settings.get("build", "").strip() or None, name)


def mended(text: str) -> str:
    """A manifest as it was meant, if pasting it from a page or a word processor is all that spoilt it."""
    plain = re.sub(r"(?m)^ *```\w* *\n?", "", text.translate(_SPACES | _INVISIBLE))
    for attempt in (text.translate(_SPACES), plain, plain.translate(_QUOTES)):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            tomllib.loads(attempt)
            return attempt
    return text


def normal_name(name: str) -> str:
    """The one spelling of a name, however a keyboard or file system wrote its accents and spaces."""
    return unicodedata.normalize("NFC", name.translate(_SPACES | _INVISIBLE)).strip()


def checked_name(name: str) -> str:
    name = normal_name(name)
    if not 0 < len(name) <= MAX_NAME or not name.isprintable() or set(name) & set("@/\\") or name in (".", ".."):
        raise InputError(
            f"{name!r} cannot be a bot's name. Set name in {MANIFEST} to 1 to {MAX_NAME} printable characters,"
            " without @ or slashes."
        )
    return name
