"""Frees the disk of what can be made again: replaced versions' builds and teams' caches. An entry's build stays."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from arena.bots.building import folders
from arena.bots.building.cache import BuildCache
from arena.files import FileLock
from arena.store import builds, teams, versions
from arena.store.database import LARGEST_ID, Store
from arena.store.teams import Team

LOW_SPACE = 1 << 30
"""With less than this free, a build may well run out of disk."""


def size_of(folder: Path) -> int:
    with suppress(OSError):
        return folders.size(folder, LARGEST_ID)
    return 0


def make_room_to_build(store: Store) -> None:
    if store.exists and (lacking := LOW_SPACE - shutil.disk_usage(store.home.root).free) > 0:
        prune(store, lacking, teams.every(store))


def prune(store: Store, wanted: int, owners: Sequence[Team]) -> int:
    """Remove these teams' spare files, builds first, until `wanted` bytes are free. Returns how many were freed."""
    freed = 0
    removals = _removals(store, owners)
    while freed < wanted and (size := next(removals, None)) is not None:
        freed += size
    return freed


def _removals(store: Store, owners: Sequence[Team]) -> Iterator[int]:
    """Each step removes one thing that nobody is using, and gives its size."""
    cache, ids = BuildCache(store.home.root), {team.id for team in owners}
    built = cache.builds_by_content()
    for digest, team in builds.spare(store):
        if team in ids and digest in built:
            size = sum(map(size_of, built[digest]))
            if cache.remove_builds(store, digest):
                yield size
    for owner in owners:
        folder = cache.owners_cache(owner.name, owner.name)
        if folder.exists():
            with FileLock(folder.with_suffix(".lock")) as lock:
                if not lock.try_to_take():
                    continue
                size = size_of(folder)
                folders.remove(folder)
            yield size


def sources_size(store: Store, team: Team) -> int:
    cache = BuildCache(store.home.root)
    return sum(size_of(cache.source(digest)) for digest in _contents(store, team))


def team_size(store: Store, team: Team) -> int:
    """Its sources, builds and cache."""
    cache = BuildCache(store.home.root)
    built = cache.builds_by_content()
    own = [cache.owners_cache(team.name, team.name)]
    own += [folder for digest in _contents(store, team) for folder in built.get(digest, ())]
    return sources_size(store, team) + sum(map(size_of, own))


def _contents(store: Store, team: Team) -> set[str]:
    return {version.digest for version in versions.of_team(store, team.id)}
