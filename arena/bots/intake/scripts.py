"""Undoes what editors do to source code: byte-order marks, UTF-16 and line ends. Data is never touched."""

import codecs
import re
from collections.abc import Container
from pathlib import PurePosixPath

from arena.bots.intake.tree import Parts
from arena.bots.manifest import MANIFEST, mended
from arena.referee.conditions import MIB
from arena.text import decode

LARGEST = 16 * MIB
_SOURCE = re.compile(
    r""".*\.(py[iw]?|sh|bash|zsh|[cm]?[jt]s|go|rs|java|kts?|scala|groovy|gradle|c|cc|cpp|cxx|h|hh|hpp|cs|rb|pl|pm|lua|php
    |r|jl|hs|ml|exs?|erl|clj|swift|zig|nim|dart|awk|tcl|proto|toml|cmake|mk|md)
    | (GNU)?makefile | CMakeLists\.txt | go\.(mod|sum) | Cargo\.lock | (package(-lock)?|tsconfig)\.json | pom\.xml
    | Gemfile | (README|LICENSE)(\.txt)?""",
    re.VERBOSE | re.IGNORECASE,
)
_SETTINGS = re.compile(r"bot\.toml|(requirements|constraints)[\w.-]*\.txt")
_OTHER_PEOPLES = {"node_modules", "vendor"}  # Package managers keep checksums of these.


def is_script(parts: Parts, head: bytes, called: Container[Parts]) -> bool:
    """Whether the file at `parts`, which starts with `head`, is code or settings. `called` is what the bot runs."""
    if _OTHER_PEOPLES.intersection(parts[:-1]):
        return False
    if _SOURCE.fullmatch(parts[-1]) or _SETTINGS.fullmatch(parts[-1]) or parts in called:
        return True
    return not PurePosixPath(parts[-1]).suffix and bool(re.match("#! ?/", decode(head[:16])))


def normalised(name: str, data: bytes) -> bytes:
    """The script as a Unix editor would have saved it. One with a binary payload is left as it is."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data
    text = data
    if _SETTINGS.fullmatch(name):
        settings = decode(data)
        text = (mended(settings) if name == MANIFEST else settings).encode()
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and not name.endswith(".xml"):
        try:
            text = data.decode("utf-16").encode()
        except UnicodeDecodeError:
            return data
    if b"\0" in text:
        return data
    # Other encodings stay, since a source file may declare its own.
    text = text.removeprefix(codecs.BOM_UTF8)
    if b"\n" in text:
        return text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    return text.replace(b"\r", b"\n")
