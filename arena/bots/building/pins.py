"""Reads what a finished build installed, and holds a later build of the same version to it."""

from pathlib import Path

from arena.bots.building import python_packages
from arena.store.builds import Pins

# go.mod and pom.xml name exact versions themselves.
_LOCK_FILES = ("package-lock.json", "Cargo.lock")
_LARGEST_LOCK_FILE = 4 << 20


def read(build: Path, source: Path) -> Pins:
    written = {}
    for name in _LOCK_FILES:
        path = build / name
        is_new = not path.is_symlink() and path.is_file() and not (source / name).exists()
        if is_new and path.stat().st_size <= _LARGEST_LOCK_FILE:
            written[name] = path.read_text(encoding="utf-8", errors="replace")
    return Pins(python_packages.installed(build), written)


def impose(pins: Pins, build: Path) -> dict[str, str]:
    """Put the lock files in the folder of a build that is about to run, and return the variables that it needs."""
    for name, text in pins.lock_files.items():
        (build / name).unlink(missing_ok=True)  # The bot may have a link of that name.
        (build / name).write_text(text, encoding="utf-8")
    return {python_packages.PINS: "\n".join(pins.python)} if pins.python else {}
