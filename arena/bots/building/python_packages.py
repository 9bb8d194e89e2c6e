"""The steps of a build that give a Python bot its packages, and the notes that they leave for its author."""

import os
import re
from itertools import islice
from pathlib import Path

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from arena.bots.building.declarations import REQUIREMENTS, declares_packages
from arena.bots.manifest import Manifest
from arena.bots.runtime.environment import PACKAGES
from arena.bots.shell import start_of
from arena.text import one_line

NOTES = f"{PACKAGES}/arena-notes.txt"
PINS = "ARENA_PINS"
"""A variable of the build: lines of `name==version`, to which every install is held."""

_RECORD = re.compile(r"([A-Za-z0-9](?:[A-Za-z0-9_.]{0,98}[A-Za-z0-9])?)-([A-Za-z0-9_.!+]{1,60})\.dist-info")
_MOST_ENTRIES = 20_000
_MOST_PACKAGES = 700  # Even the longest lines then fit in one variable.

# With -P, no file of the bot's can pass for a module that the installer imports.
_INSTALLER = "arena-python -P -m arena.bots.building.installer"
# `pip` and `python -m pip` go through the installer. An environment that the build activates comes before these.
_OWN_PIP = f"""
export ARENA_BUILD_FOLDER="$PWD" ARENA_BUILD_PYTHON="$(command -v python)"
mkdir -p "$TMPDIR/arena-bin" && (
cd "$TMPDIR/arena-bin" &&
printf '%s\\n' '#!/bin/sh' 'exec {_INSTALLER} pip "$@"' > pip &&
printf '%s\\n' '#!/bin/sh' '[ "$1 $2" = "-m pip" ] && shift 2 && exec {_INSTALLER} pip "$@"' \\
  'exec "$ARENA_BUILD_PYTHON" "$@"' > python &&
cp pip pip3 && cp python python3 && chmod +x pip pip3 python python3
) && PATH="$TMPDIR/arena-bin:$PATH" || exit
"""


def build_steps(folder: Path, manifest: Manifest) -> list[str]:
    """Shell commands: one that installs the packages that the bot declares, if any, and then its own `build`."""
    declares = (folder / REQUIREMENTS).is_file() or declares_packages(folder)
    steps = [_INSTALLER] if declares else []
    return [*steps, _OWN_PIP + manifest.build] if manifest.build else steps


def build_notes(folder: Path) -> list[str]:
    """What the build in `folder` did other than as it was told. A bot's own build may have written anything there."""
    path = folder / NOTES
    if path.is_symlink() or path.parent.is_symlink():
        return []
    return [one_line(line) for line in dict.fromkeys(start_of(path).splitlines())]


def installed(folder: Path) -> list[str]:
    """The packages of a finished build, as sorted `name==version` lines. Only the names of folders are read."""
    packages = folder / PACKAGES
    if packages.is_symlink() or not packages.is_dir():
        return []
    with os.scandir(packages) as entries:
        records = [
            (entry.stat(follow_symlinks=False).st_mtime_ns, found[1], found[2])
            for entry in islice(entries, _MOST_ENTRIES)
            if (found := _RECORD.fullmatch(entry.name)) and entry.is_dir(follow_symlinks=False)
        ]
    versions = {}
    # pip's --target leaves the record of a version that it replaces, so the last written counts.
    for _, name, version in sorted(records):
        try:
            versions[canonicalize_name(name)] = Version(version)
        except InvalidVersion:
            continue
    return sorted(f"{name}=={version}" for name, version in versions.items())[:_MOST_PACKAGES]
