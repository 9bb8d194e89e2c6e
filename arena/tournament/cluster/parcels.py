"""A frozen bot in parcels small enough that no process holds much of it at once."""

from collections.abc import Iterator
from pathlib import Path

from arena.errors import ArenaError

Parcel = list[tuple[str, bytes | None]]
"""Paths in the bot's folder, each with the file's next bytes, or None for a folder."""

_SIZE = 1 << 20
_ENTRY_SIZE = 256


def pack(folder: Path) -> Iterator[Parcel]:
    parcel: Parcel = []
    size = 0
    for name, data in _pieces(folder):
        parcel.append((name, data))
        size += _ENTRY_SIZE + len(data or b"")
        if size >= _SIZE:
            yield parcel
            parcel, size = [], 0
    yield parcel


def _pieces(folder: Path) -> Iterator[tuple[str, bytes | None]]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_dir():
            yield name, None
            continue
        with open(path, "rb") as file:
            yield name, file.read(_SIZE)
            while data := file.read(_SIZE):
                yield name, data


def unpack(parcel: Parcel, folder: Path) -> None:
    for name, data in parcel:
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise ArenaError(f"it was sent a file outside the bot's folder, {name}")
        (path if data is None else path.parent).mkdir(parents=True, exist_ok=True)
        if data is not None:
            with open(path, "ab") as file:
                file.write(data)
