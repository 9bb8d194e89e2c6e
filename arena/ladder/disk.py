"""Keeps the home within its share of the disk, by deleting the oldest replays. It never deletes a result."""

import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path
from time import monotonic

from arena.ladder.terms import format_size, terms_of
from arena.store import rounds, season
from arena.store.database import Store

_log = logging.getLogger(__name__)
_LEAST_FREE = 200 << 20  # On the disk itself, whatever the quota.
_REST_SECONDS = 20.0


def size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def make_room(store: Store) -> bool:
    """Prune rounds and challenges, with their bots' logs, oldest first. Returns whether the home then fits."""
    home, quota = store.home, terms_of(store).quotas.ladder_disk
    journal = home.database.with_name(f"{home.database.name}-wal")  # It is written over, and holds nothing for long.
    used = size_of(home.root) - journal.stat().st_size
    over = max(used - quota, _LEAST_FREE - shutil.disk_usage(home.root).free)
    last = 0
    while over > rounds.reusable_bytes(store):
        if (oldest := rounds.oldest_with_hands(store, last)) is None:
            return False
        last = oldest.id
        logs = home.log(oldest.id, 0).parent
        over -= size_of(logs)
        shutil.rmtree(logs, ignore_errors=True)
        rounds.prune(store, oldest)
    return True


class DiskKeeper:
    """Measuring the home reads every folder in it, so that is done only now and then, and not while nothing changes."""

    def __init__(self) -> None:
        self._due = 0.0
        self._needed = True

    def look(self, store: Store, changed: bool) -> bool:
        """Make room, if a look is due. Returns whether the disk has changed from full to not full, or the reverse."""
        self._needed |= changed
        began = monotonic()
        if not self._needed or began < self._due:
            return False
        full = not make_room(store)
        self._needed = full  # A full disk is measured again, since the organiser may free some of it.
        self._due = monotonic() + max(_REST_SECONDS, 100 * (monotonic() - began))
        if full == season.get(store).disk_full:
            return False
        season.change(store, disk_full=full)
        if full:
            _log.error(
                "The home has passed its %s, or the disk is nearly full, with no replay left to prune. Uploads and"
                " rounds wait until you free some space, or raise ladder-disk and serve again.",
                format_size(terms_of(store).quotas.ladder_disk),
            )
        return True
