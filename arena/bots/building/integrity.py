"""Whether a frozen source or a build still holds what was put there.

A source is named by its content hash. A build has a record beside it, written last, of each file's hash. Hashing is
done once in a process, and again only when a file's size, time or inode has changed.
"""

import hashlib
import json
import os
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from arena.bots.building import folders
from arena.bots.intake import content_hash

_hashed: set[int] = set()


@dataclass(frozen=True)
class Seal:
    """The state of a folder's files at a moment when they were right."""

    folder: Path
    names: tuple[str, ...]
    stamp: int

    def intact(self) -> bool:
        try:
            return _stamp(self.folder, self.names) == self.stamp
        except OSError:
            return False


def check_source(folder: Path, digest: str) -> Seal | None:
    """None if it is missing or damaged."""
    try:
        names = tuple(name for name, _ in folders.entries(folder))
        return _seal(folder, names, lambda: content_hash(folder) == digest)
    except OSError:
        return None


def check_build(folder: Path) -> Seal | None:
    """None if it is missing, unfinished or damaged. Added files, such as Python's caches, are no damage."""
    try:
        recorded = dict(json.loads(record_of(folder).read_bytes()))
        return _seal(folder, tuple(recorded), lambda: _fingerprints(folder, recorded) == recorded)
    except (OSError, ValueError, TypeError):
        return None


def fingerprint_of(folder: Path) -> str | None:
    """A hash of a sound build's content, the same on every machine."""
    if check_build(folder) is None:
        return None
    recorded = sorted(json.loads(record_of(folder).read_bytes()).items())
    return hashlib.sha256(json.dumps(recorded).encode()).hexdigest()


def record_of(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.json")


def record_build(folder: Path) -> Seal:
    """Sync a finished build, and then publish it by writing its record."""
    folders.sync_tree(folder)
    names = tuple(name for name, _ in folders.entries(folder))
    record_of(folder).write_text(json.dumps(_fingerprints(folder, names)))
    folders.sync(record_of(folder))
    folders.sync(folder.parent)
    _hashed.add(stamp := _stamp(folder, names))
    return Seal(folder, names, stamp)


def _seal(folder: Path, names: tuple[str, ...], hashes_match: Callable[[], bool]) -> Seal | None:
    stamp = _stamp(folder, names)
    if not names or not (stamp in _hashed or hashes_match()):
        return None
    _hashed.add(stamp)
    return Seal(folder, names, stamp)


def _stamp(folder: Path, names: Iterable[str]) -> int:
    states = []
    for name in names:
        status = os.lstat(f"{folder}/{name}")
        written = None if stat.S_ISDIR(status.st_mode) else (status.st_size, status.st_mtime_ns)
        states.append((name, status.st_ino, status.st_mode, written))
    return hash((folder, *states))


def _fingerprints(folder: Path, names: Iterable[str]) -> dict[str, str]:
    return {name: _fingerprint(folder / name) for name in names}


def _fingerprint(path: Path) -> str:
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        return f"link to {os.readlink(path)}"
    if not stat.S_ISREG(mode):
        return "folder" if stat.S_ISDIR(mode) else "special"
    with open(path, "rb") as file:
        return f"{'program' if mode & stat.S_IXUSR else 'file'} {hashlib.file_digest(file, 'sha256').hexdigest()}"
