"""Measures, syncs and removes folders whose contents a stranger chose. No link is followed."""

import fcntl
import os
import stat
import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

PAGE = 4096


def entries(folder: Path, skipping: Collection[str] = ()) -> Iterator[tuple[str, os.stat_result]]:
    """Everything under `folder`, by relative path, except inside folders with these names or what vanishes meanwhile.

    `os.walk` would recurse, and pass over a folder that it cannot read.
    """
    ahead = [""]
    while ahead:
        parent = ahead.pop()
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(f"{folder}/{parent}") as listing:
            for entry in listing:
                with suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    if stat.S_ISDIR(status.st_mode) and entry.name not in skipping:
                        ahead.append(f"{parent}{entry.name}/")
                    yield parent + entry.name, status


def space(status: os.stat_result) -> int:
    """An empty file counts as a page, and a sparse one in full, since copying or hashing it would cost as much."""
    return max(PAGE, status.st_size, status.st_blocks * 512)


def size(folder: Path, most: int, skipping: Collection[str] = ()) -> int:
    """Stops counting once past `most`."""
    total = 0
    for _, status in entries(folder, skipping):
        if (total := total + space(status)) > most:
            break
    return total


def sync_tree(folder: Path) -> None:
    for name, status in entries(folder):
        if not stat.S_ISLNK(status.st_mode):
            sync(folder / name, through_the_drive=False)
    sync(folder)


def sync(path: Path, *, through_the_drive: bool = True) -> None:
    """On macOS, fsync leaves data in the drive's own cache. Emptying that is slow, and covers all earlier writes."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)  # Opening a pipe would wait for ever.
    try:
        os.fsync(descriptor)
        if through_the_drive and hasattr(fcntl, "F_FULLFSYNC"):
            with suppress(OSError):  # Not every file system has it.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def remove(path: Path) -> None:
    """A build may leave folders that its owner cannot write to, or that are too deep for `shutil.rmtree`."""
    if os.path.lexists(path):
        script = 'rm -rf -- "$0" || { chmod -R u+rwx "$0"; rm -rf -- "$0"; }'
        quiet = subprocess.DEVNULL
        subprocess.run(["/bin/sh", "-c", script, path], env={"PATH": os.defpath}, stdin=quiet, stderr=quiet)
