"""Keeps the home within its share of the disk, and each team within its own. It never deletes a result.

What can be made again goes first. Teams' files have their own quota, so they never cost anyone a replay.
"""

import logging
import shutil
import tempfile
from time import monotonic

from arena.bots.building import pruning
from arena.bots.building.pruning import size_of
from arena.context import Context
from arena.home import Home
from arena.ladder.terms import format_size, terms_of
from arena.store import rounds, season, teams
from arena.store.database import LARGEST_ID, Store
from arena.store.teams import Team

_log = logging.getLogger(__name__)
_LEAST_FREE = 200 << 20  # On the disk itself, whatever the quota.
_TEAMS_FOLDERS = ("bots", "builds", "cache", "uploads")
_REST_SECONDS = 20.0
_LOOK_SECONDS = 1.0


def has_room_to_build(home: Home) -> bool:
    """Builds stop well before the disk is so full that replays would be pruned."""
    in_home, in_temporary = (shutil.disk_usage(folder).free for folder in (home.root, tempfile.gettempdir()))
    return in_home > 2 * _LEAST_FREE and in_temporary > _LEAST_FREE // 4


def keep_to_quota(store: Store, team: Team) -> None:
    """Prune the team's replaced builds and its cache, as far as its quota needs."""
    pruning.prune(store, pruning.team_size(store, team) - terms_of(store).quotas.for_each_team, [team])


def make_room(store: Store) -> bool:
    """Prune spare builds and caches, and then the oldest replays and logs. Returns whether the home then fits."""
    home, quota = store.home, terms_of(store).quotas.ladder_disk
    pruning.prune(store, LARGEST_ID, teams.disqualified(store))
    of_teams = sum(size_of(home.root / name) for name in _TEAMS_FOLDERS)
    of_play = home.database.stat().st_size + size_of(home.root / "logs")
    spare_over = max(of_teams + of_play - quota, pruning.LOW_SPACE - shutil.disk_usage(home.root).free)
    pruning.prune(store, spare_over - rounds.reusable_bytes(store), teams.every(store))

    over = max(of_play - quota, _LEAST_FREE - shutil.disk_usage(home.root).free)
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


def look(store: Store) -> bool:
    """Make room, and note whether the disk is full. Returns that."""
    full = not make_room(store)
    if full != season.get(store).disk_full:
        season.change(store, disk_full=full)
        if full:
            _log.error(
                "The home has passed its %s, or the disk is nearly full, with no replay left to prune. Uploads and"
                " rounds wait until you free some space, or raise ladder-disk and serve again.",
                format_size(terms_of(store).quotas.ladder_disk),
            )
    return full


def keep(context: Context) -> None:
    """Until stopped. Measuring reads every folder, so it is done only now and then, and not while nothing changes."""
    with context.store() as store:
        seen, full = None, False
        while not context.stop.is_set():
            rest, began = _LOOK_SECONDS, monotonic()
            if (changes := season.changes_by_others(store)) != seen or full:  # The organiser may have freed some.
                seen, full = changes, look(store)
                rest = max(_REST_SECONDS, 100 * (monotonic() - began))
            context.stop.wait(rest)
