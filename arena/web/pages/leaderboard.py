"""A rule set's leaderboard."""

from dataclasses import dataclass

from arena.results.ratings.leaderboard import PROVISIONAL_GAMES, leaderboard
from arena.store import browse, ratings, tournaments
from arena.store.ratings import Snapshot
from arena.store.tournaments import RunState, Tournament
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import NoSuchPageError, Site

_MOST_BANNERS = 3
_UNFINISHED_READ = 20
_MOST_VOID = 5


@dataclass(frozen=True)
class LeaderboardRow:
    rank: int | None
    """None for a bot that has met only late entries."""
    bot: ShownBot
    rating: float
    latest: Snapshot
    change: float | None
    games: int
    flags: list[str]

    @property
    def ceiling(self) -> float:
        """As far above mu as the rating is below."""
        return 2 * self.latest.mu - self.rating


@dataclass(frozen=True)
class LeaderboardPage:
    pool: int
    pools: dict[int, str]
    default: bool
    """Whether bots' pages open on this pool."""
    banners: list[tuple[Tournament, RunState]]
    """Unfinished tournaments, each with its status."""
    rows: list[LeaderboardRow]
    games: int
    latest: Tournament
    void: list[Tournament]
    more_void: bool
    disqualified: dict[str, str]
    provisional_games: int = PROVISIONAL_GAMES


@dataclass(frozen=True)
class NoRatingsPage:
    banners: list[tuple[Tournament, RunState]]
    unrated: bool


def rows(site: Site, pool: int, *, all_versions: bool = False) -> list[LeaderboardRow]:
    entries = leaderboard(site.store, pool, all_versions=all_versions, until=site.rated_until)
    if site.anonymize:  # Ties come in the order of the real names.
        entries.sort(key=lambda entry: (entry.rank is None, -entry.rating, site.bots[entry.version.id].order))
    found = []
    for place, entry in enumerate(entries, 1):
        bot, rank = site.bots[entry.version.id], entry.rank and place
        flags = [*(flag for flag in ("withdrawn", "provisional") if getattr(entry, flag)), *bot.flags]
        found.append(LeaderboardRow(rank, bot, entry.rating, entry.latest, entry.change, entry.games, flags))
    return found


def page(site: Site, pool: int | None = None) -> LeaderboardPage | NoRatingsPage:
    """Without `pool`, the one last played."""
    pools = site.pools()
    if pool is not None and pool not in pools:
        raise NoSuchPageError(f"There is no leaderboard {pool}.")
    pool = pool or site.default_pool()
    if pool is None:
        return NoRatingsPage(banners(site, pool), unrated=bool(site.tournament_count))
    records = ratings.latest(site.store, pool, site.rated_until).values()
    void = site.shown(browse.voided(site.store, pool, _MOST_VOID + 1))
    return LeaderboardPage(
        pool=pool,
        pools=pools,
        default=pool == site.default_pool(),
        banners=banners(site, pool),
        rows=rows(site, pool),
        games=sum(one.wins + one.losses + one.draws for one in records) // 2,
        latest=site.tournament(site.last_rated[pool]),
        void=void[:_MOST_VOID],
        more_void=len(void) > _MOST_VOID,
        disqualified=site.disqualifications(site.versions.values()),
    )


def banners(site: Site, pool: int | None) -> list[tuple[Tournament, RunState]]:
    """Rated tournaments that are running, and the newest if it was interrupted. Each has its status."""
    unfinished = site.shown(browse.unfinished(site.store, _UNFINISHED_READ))
    played = [(one, tournaments.status(site.store, one)) for one in unfinished if one.kind in tournaments.RATED_KINDS]
    newest = browse.last_rated_id(site.store)
    return [
        (one, status)
        for one, status in reversed(played)
        if status == RunState.RUNNING or (one.id == newest and pool in (None, one.rule_set) and not one.void)
    ][-_MOST_BANNERS:]
