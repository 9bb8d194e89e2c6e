"""A pool's ratings as a table, read from the cache."""

from collections.abc import Collection
from dataclasses import dataclass

from arena.store import participation, ratings, tournaments, versions
from arena.store.database import LARGEST_ID, Store
from arena.store.ratings import Snapshot
from arena.store.versions import Version

PROVISIONAL_GAMES = 100


def conservative(snapshot: Snapshot) -> float:
    """The figure that bots are ranked by."""
    return snapshot.mu - 3 * snapshot.sigma


@dataclass(frozen=True)
class RatedBot:
    rank: int | None
    """None for a bot that is listed apart, having met only late entries."""
    version: Version
    latest: Snapshot
    change: float | None
    """In `rating`, over the pool's last tournament: 0 if it did not play, None if that was its first."""
    retired: bool
    withdrawn: str | None
    """Why it forfeited the rest of its last tournament, if it did."""

    @property
    def rating(self) -> float:
        return conservative(self.latest)

    @property
    def games(self) -> int:
        return self.latest.wins + self.latest.losses + self.latest.draws

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


def default_pool(store: Store) -> int | None:
    """The rule set of the newest tournament that has rated games."""
    newest = tournaments.newest_rated(store)
    return newest.rule_set if newest else None


def leaderboard(
    store: Store,
    rule_set: int,
    *,
    all_versions: bool = False,
    only: Collection[int] | None = None,
    until: int = LARGEST_ID,
) -> list[RatedBot]:
    """Best first, and then those with no rank.

    Shows each team's newest rated version, or all versions, or `only` those with these ids. With `until`, it is the
    table as it stood before that tournament.
    """
    with store.reading():
        last, before = ratings.latest(store, rule_set, until), ratings.latest(store, rule_set, until, back=1)
        known = versions.by_id(store, last if only is None else last.keys() & set(only))
        shown = sorted(known.values(), key=lambda version: (not version.replaced, version.id))
        apart = {version.id for version in shown if not ratings.was_entered(store, rule_set, version.id)}
        if only is None and not all_versions:  # A team keeps its place until its new version has earned one.
            placed = {one.row_key: one for one in shown if one.id not in apart}
            shown = list({*placed.values(), *{one.row_key: one for one in shown}.values()})
        retired = participation.retired_names(store)
        withdrawn = {at: tournaments.withdrawals(store, at) for at in {last[one.id].tournament for one in shown}}
    shown.sort(key=lambda version: (version.id in apart, -conservative(last[version.id]), version.label))
    newest = max((snapshot.tournament for snapshot in last.values()), default=0)
    entries = []
    for rank, version in enumerate(shown, 1):
        latest = last[version.id]
        change = conservative(latest) - conservative(before[version.id]) if version.id in before else None
        if latest.tournament != newest:
            change = 0.0
        fault = withdrawn[latest.tournament].get(version.id)
        place = None if version.id in apart else rank
        entries.append(
            RatedBot(place, version, latest, change, version.name in retired, fault.reason if fault else None)
        )
    return entries
