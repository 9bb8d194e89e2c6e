"""Replacing an export, and nothing else, in the folder that holds it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import rmtree

from arena.errors import InputError

MANIFEST = ".arena-export"
"""Lists an export's files, one a line. Only these are ever replaced or removed."""
_STAGING = ".arena-export-new"
_CURE = "Give --export a new or empty folder."


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yields a folder to write in, whose files then take the place of the last export's.

    Files that were added beside an export, such as `.git` or `CNAME`, stay. If writing fails, so does the old export.
    """
    staging = folder / _STAGING
    try:
        old = _owned(folder)
        folder.mkdir(parents=True, exist_ok=True)
        rmtree(staging, ignore_errors=True)  # Left by an export that was killed.
        staging.mkdir()
    except OSError as error:
        problem = "a file is in the way" if isinstance(error, FileExistsError | NotADirectoryError) else error.strerror
        raise InputError(f"Cannot write to {folder}: {problem}. {_CURE}") from None
    try:
        yield staging
        new = _files(staging)
        for name in sorted(new - old):
            if os.path.lexists(folder / name):
                raise InputError(f"{folder / name} is not from an export, and would be replaced. Move it first.")
        _record(folder, old | new)  # Whenever this stops, the next export knows what is its own.
        for name in sorted(new):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(folder / name)
        for name in old - new:
            (folder / name).unlink()
            with suppress(OSError):  # It is not empty yet.
                os.removedirs((folder / name).parent)
        _record(folder, new)
    finally:
        rmtree(staging, ignore_errors=True)


def _owned(folder: Path) -> set[str]:
    if (folder / MANIFEST).is_file():
        return set((folder / MANIFEST).read_text(errors="replace").splitlines()) & _files(folder)
    if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise InputError(f"{folder} holds files that are not from an export, so it was left alone. {_CURE}")
    return set()


def _files(folder: Path) -> set[str]:
    return {
        (Path(parent) / name).relative_to(folder).as_posix() for parent, _, names in os.walk(folder) for name in names
    }


def _record(folder: Path, names: set[str]) -> None:
    (folder / MANIFEST).write_text("".join(f"{name}\n" for name in sorted(names)))
