"""Expires the cached builds of bots that were tried but never submitted."""

from contextlib import suppress

from arena.bots.building.cache import BuildCache
from arena.store import versions
from arena.store.database import Store

MOST_KEPT = 50


def remember(store: Store, name: str, digest: str) -> None:
    """Note content that was just tried. It replaces the name's earlier trial, and the oldest of too many."""
    cache, folder = BuildCache(store.home.root), store.home.root / "trials"
    folder.mkdir(exist_ok=True)
    (folder / digest).write_bytes(name.encode())
    others = []
    for marker in folder.iterdir():
        with suppress(FileNotFoundError):  # Another command is tidying too.
            if marker.name != digest:
                others.append((marker.read_bytes() != name.encode(), marker.stat().st_mtime, marker))
    for place, (another_bot, _, marker) in enumerate(sorted(others, reverse=True), 1):
        has_expired = not another_bot or place >= MOST_KEPT
        if versions.in_use(store, marker.name) or (has_expired and cache.discard(store, marker.name)):
            marker.unlink(missing_ok=True)
