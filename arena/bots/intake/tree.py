"""A submitted folder or archive as a tree of files, read on demand. No name reaches the disk unchecked."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from arena.errors import InputError
from arena.referee.conditions import MIB, format_size

CHUNK = MIB
DEEPEST = 64
Parts = tuple[str, ...]


@dataclass(frozen=True)
class File:
    size: int
    """The size that was declared, which may be false. Whoever reads `chunks` must count the bytes."""
    chunks: Callable[[], Iterator[bytes]]
    path: Path | None = None
    """Where it is, if it is on the disk."""

    def head(self) -> bytes:
        """The file's first chunk, which is large enough to hold the whole of any file that a person typed."""
        return next(self.chunks(), b"")


@dataclass(frozen=True)
class Link:
    target: str


class Special:
    """A device, a pipe or a socket."""


class Folder:
    def __init__(self, read: "Callable[[], dict[str, Node]]" = dict, path: Path | None = None) -> None:
        self._read = read
        self.path = path

    @cached_property
    def entries(self) -> "dict[str, Node]":
        return self._read()


Node = File | Folder | Link | Special


@dataclass(frozen=True)
class Limit:
    of: str
    size: int
    files: int

    def check(self, shown: str, size: int, files: int) -> None:
        if size > self.size or files > self.files:
            passed = f"{format_size(self.size)} unpacked" if size > self.size else f"{self.files:,} files and folders"
            raise InputError(
                f"{shown} passes the limit for {self.of}, which is {passed}. Leave out what a bot does not need to"
                " play, such as training data, virtual environments and build output."
            )


ONE_BOT = Limit("one bot", 1024 * MIB, 50_000)
A_CLASS = Limit("a class", 8 * 1024 * MIB, 500_000)


def holding(data: bytes) -> File:
    return File(len(data), lambda: iter([data]))


def readable_name(raw: bytes) -> str:
    """Decode a file's name, with its accents composed (NFC).

    Old tools do not say which encoding they used. So if the name is not UTF-8, take an encoding that gives letters.
    """
    try:
        return unicodedata.normalize("NFC", raw.decode())
    except UnicodeDecodeError:
        readings = [raw.decode(encoding, errors="replace") for encoding in ("cp437", "cp1252", "cp850")]
        return next((name for name in readings if re.fullmatch("[\0-\x7f\xc0-\xf6\xf8-\u017f]*", name)), readings[0])


def from_disk(path: Path, workspace: Path) -> Node:
    """The thing at `path`, following links only to get there. `workspace` is passed over, should it be inside."""
    try:
        real = path.resolve(strict=True)
    except (FileNotFoundError, NotADirectoryError):
        cure = "Give a folder, a zip, a tarball or a Python file."
        if ":" in path.name and os.path.exists(path.parent / path.name.partition(":")[0]):
            cure = "To play with other values, write BOT:knock=7,risk=0.5. To submit them, make them the defaults."
        raise InputError(f"There is nothing at {path}. {cure}") from None
    except (OSError, RuntimeError) as error:
        raise _unreadable(path, error) from None
    return _node(real, workspace.resolve())


def _node(path: Path, workspace: Path) -> Node:
    if path.is_symlink():
        return Link(readable_name(os.fsencode(os.readlink(path))))
    if path.is_dir():
        return Folder(partial(_listing, path, workspace), path)
    return File(path.stat().st_size, partial(_chunks, path), path) if path.is_file() else Special()


def _listing(folder: Path, workspace: Path) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    try:
        for path in folder.iterdir():
            name = readable_name(os.fsencode(path.name))
            if name in entries:
                raise InputError(f"{folder} holds two spellings of the name '{name}'. Remove one.")
            if path != workspace:
                entries[name] = _node(path, workspace)
    except OSError as error:
        raise _unreadable(folder, error) from None
    return entries


def _chunks(path: Path) -> Iterator[bytes]:
    try:
        with open(path, "rb") as file:
            yield from iter(partial(file.read, CHUNK), b"")
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.")


def is_absolute(name: str) -> bool:
    return bool(re.match(r"[/\\]|[A-Za-z]:[/\\]", name))


def destination(root: Folder, link: Parts, target: str, shown: str) -> Parts:
    """The path in `root` to which a link finally leads, following any links on the way.

    Raises InputError if the way steps outside `root`, or goes round in a circle.
    """
    refusal = InputError(
        f"In {shown}, the link {'/'.join(link)} leads outside the bot's folder, to {target}."
        " Put a copy of the file in its place."
    )

    def steps(at: list[str], text: str) -> list[str]:
        if is_absolute(text):
            inside = Path(os.path.realpath(text))
            if root.path is None or not inside.is_relative_to(root.path):
                raise refusal
            at.clear()
            text = inside.relative_to(root.path).as_posix()
        return [step for step in reversed(text.split("/")) if step not in ("", ".")]

    at, hops = list(link[:-1]), 0
    ahead = steps(at, target)
    while ahead:
        step = ahead.pop()
        if step == "..":
            if not at:
                raise refusal
            at.pop()
        elif isinstance(node := lookup(root, (*at, step)), Link):
            hops += 1
            if hops > 40:
                raise InputError(f"In {shown}, the link {'/'.join(link)} leads round in a circle. Remove it.")
            ahead += steps(at, node.target)
        else:
            at.append(step)
    return tuple(at)


def lookup(root: Folder, parts: Parts) -> Node | None:
    node: Node | None = root
    for part in parts:
        node = node.entries.get(part) if isinstance(node, Folder) else None
    return node


def some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")
