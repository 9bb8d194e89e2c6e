"""Replacing an export, and nothing else, in the folder that holds it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from shutil import rmtree

from arena.errors import InputError
from arena.files import DRAFT_PREFIX, replacing

MANIFEST = ".arena-export"
"""Lists an export's files, one a line. Only these are ever replaced or removed."""
_CURE = "Give --export a new or empty folder."


@contextmanager
def replacing_export(folder: Path) -> Iterator[Path]:
    """Yield a folder to write in, whose files then take the place of the last export's.

    Files that were added beside an export, such as `.git` or `CNAME`, stay. If writing fails, the old export stays too.
    """
    with ExitStack() as stack:
        try:
            old = _owned(folder)
            folder.mkdir(parents=True, exist_ok=True)
            for leftover in folder.glob(f"{DRAFT_PREFIX}*"):  # From an export that was killed.
                rmtree(leftover, ignore_errors=True)
            draft = stack.enter_context(replacing(folder))
            draft.mkdir()
        except (FileExistsError, NotADirectoryError):
            raise InputError(f"Cannot write to {folder}: a file is in the way. {_CURE}") from None
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}. {_CURE}") from None
        yield draft
        new = _files(draft)
        for name in sorted(new - old):
            if os.path.lexists(folder / name):
                raise InputError(f"{folder / name} is not from an export, and would be replaced. Move it first.")
        _record(folder, old | new)  # If this is stopped from here on, the next export knows which files are its own.
    for name in old - new:
        (folder / name).unlink()
        with suppress(OSError):  # It is not empty yet.
            os.removedirs((folder / name).parent)
    _record(folder, new)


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
