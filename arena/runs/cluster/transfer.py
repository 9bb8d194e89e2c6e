"""Sends a bot's files to a worker in small chunks, to keep memory low."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from arena.bots.building import folders
from arena.errors import ArenaError


class Piece(NamedTuple):
    name: str
    """A path in the bot's folder."""
    data: bytes | str | None
    """The file's next bytes, a link's target, or None for a folder."""
    executable: bool = False


Chunk = list[Piece]

_SIZE = 1 << 20
_ENTRY_SIZE = 256


def pack(folder: Path) -> Iterator[Chunk]:
    chunk: Chunk = []
    size = 0
    for piece in _pieces(folder):
        chunk.append(piece)
        size += _ENTRY_SIZE + len(piece.data or b"")
        if size >= _SIZE:
            yield chunk
            chunk, size = [], 0
    yield chunk


def _pieces(folder: Path) -> Iterator[Piece]:
    for name, status in folders.entries(folder):
        if stat.S_ISLNK(status.st_mode):
            yield Piece(name, os.readlink(folder / name))
        elif stat.S_ISDIR(status.st_mode):
            yield Piece(name, None)
        else:
            with open(folder / name, "rb") as file:
                yield Piece(name, file.read(_SIZE), bool(status.st_mode & stat.S_IXUSR))
                while data := file.read(_SIZE):
                    yield Piece(name, data)


def unpack(chunk: Chunk, folder: Path) -> None:
    for name, data, executable in chunk:
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise ArenaError(f"it was sent a file outside the bot's folder, {name}")
        (path if data is None else path.parent).mkdir(parents=True, exist_ok=True)
        if isinstance(data, str):
            path.symlink_to(data)
        elif data is not None:
            with open(path, "ab") as file:
                file.write(data)
            if executable:
                path.chmod(0o755)
