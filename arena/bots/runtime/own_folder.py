"""Plans a folder that a sandboxed bot may write in, without changing its frozen files.

It is a folder in memory, into which small files are copied and large ones are mounted read-only. An overlay would be
simpler, but only recent bubblewraps have one, and its size can be neither bounded nor read.
"""

import os
import stat
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from arena.bots.building.folders import PAGE, entries
from arena.bots.runtime.environment import PACKAGES
from arena.referee.conditions import MIB

PACKAGE_FOLDERS = (PACKAGES, "node_modules")
"""Never copied: they hold thousands of files, and bots do not write there."""
_MOST_COPIED = 16 * MIB
_COST_OF_A_FILE = 16 * 1024  # Copying one takes about as long as copying this many more bytes.
_MOST_MOUNTS = 100
_MOST_LISTED = 500


@dataclass(frozen=True)
class FolderPlan:
    """Paths in the bot's folder."""

    copied: tuple[str, ...]
    bound: tuple[str, ...]
    opened: tuple[str, ...]
    """Folders that are too large to copy whole, and whose entries are planned one by one."""
    size: int
    """What the copies take."""


@lru_cache(maxsize=512)
def plan(folder: Path, state: Hashable) -> FolderPlan | None:
    """None if it would take too many mounts, so that the folder must stay read-only. `state` changes with the files."""
    children: defaultdict[str, list[str]] = defaultdict(list)
    sizes, costs, links = Counter[str](), Counter[str](), set()
    for name, status in entries(folder, skipping=PACKAGE_FOLDERS):
        children[os.path.dirname(name)].append(name)
        size = 0 if stat.S_ISDIR(status.st_mode) else -(-status.st_size // PAGE) * PAGE
        cost = size + _COST_OF_A_FILE
        if stat.S_ISLNK(status.st_mode):
            links.add(name)
        elif os.path.basename(name) in PACKAGE_FOLDERS:
            cost += _MOST_COPIED
        while name:
            sizes[name] += size
            costs[name] += cost
            name = os.path.dirname(name)
    copied, bound, opened, room = [], [], [""], _MOST_COPIED
    listed = len(children[""])
    for parent in opened:  # The list grows as folders are opened.
        for name in sorted(children[parent], key=lambda name: (costs[name], name)):
            # A link is never mounted: that would show its target, which a build chose, from outside the sandbox.
            if costs[name] <= room or name in links:
                copied.append(name)
                room -= costs[name]
            elif children[name] and listed + len(children[name]) <= _MOST_MOUNTS:
                opened.append(name)
                listed += len(children[name])
            else:
                bound.append(name)
    if len(bound) > _MOST_MOUNTS or listed > _MOST_LISTED:
        return None
    return FolderPlan(tuple(copied), tuple(bound), tuple(opened[1:]), sum(sizes[name] for name in copied))
