"""A rule set's leaderboard."""

from collections.abc import Collection
from dataclasses import dataclass

from arena.results.ratings.leaderboard import PROVISIONAL_GAMES, RatedBot, leaderboard
from arena.store import browse, ratings, season, tournaments
from arena.store.tallies import Totals
from arena.store.tournaments import RunState, Tournament
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import NoSuchPageError, Site

_MOST_BANNERS = 3
_UNFINISHED_READ = 20
_MOST_VOID = 5


@dataclass(frozen=True)
class LeaderboardRow:
    rank: int | None
    """None for a bot that has met only late entries, or is not in the season's table."""
    bot: ShownBot
    rating: float
    mu: float
    sigma: float
    totals: Totals
    change: float | None
    flags: list[str]

    @property
    def ceiling(self) -> float:
        """As far above mu as the rating is below."""
        return 2 * self.mu - self.rating


@dataclass(frozen=True)
class LeaderboardPage:
    rule_set: int
    rated_rule_sets: dict[int, str]
    default: bool
    """Whether bots' pages open on this rule set."""
    of_season: bool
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


def rows(site: Site, rule_set: int, only: Collection[int] | None = None) -> list[LeaderboardRow]:
    entries = leaderboard(site.store, rule_set, only=only, until=site.rated_until)
    ranks = [entry.rank for entry in entries]
    if site.anonymize:  # Ties come in the order of the real names, which would give those away.
        by_wins = rule_set == site.season_rule_set and season.published(site.store) is not None

        def by_alias(entry: RatedBot) -> tuple[object, ...]:
            figure = entry.totals.win_rate if by_wins else entry.rating
            return entry.rank is None, -figure, site.bots[entry.version.id].order

        entries.sort(key=by_alias)
    found = []
    for rank, entry in zip(ranks, entries, strict=True):
        bot = site.bots[entry.version.id]
        flags = [*(flag for flag in ("withdrawn", "provisional") if getattr(entry, flag)), *bot.flags]
        found.append(LeaderboardRow(rank, bot, entry.rating, entry.mu, entry.sigma, entry.totals, entry.change, flags))
    return found


def page(site: Site, rule_set: int | None = None) -> LeaderboardPage | NoRatingsPage:
    """The leaderboard of a rule set: by default the season's, or else the one last played."""
    rated_rule_sets = site.rated_rule_sets()
    if rule_set is not None and rule_set not in rated_rule_sets:
        raise NoSuchPageError(f"There is no leaderboard {rule_set}.")
    rule_set = rule_set or site.default_rule_set()
    if rule_set is None:
        return NoRatingsPage(banners(site, rule_set), unrated=bool(site.tournament_count))
    shown = rows(site, rule_set)
    of_season = rule_set == site.season_rule_set
    if of_season:
        totals = [row.totals for row in shown]
    else:
        totals = [skill.totals for skill in ratings.latest(site.store, rule_set, site.rated_until).values()]
    void = site.shown(browse.voided(site.store, rule_set, _MOST_VOID + 1))
    return LeaderboardPage(
        rule_set=rule_set,
        rated_rule_sets=rated_rule_sets,
        default=rule_set == site.default_rule_set(),
        banners=banners(site, rule_set),
        of_season=of_season,
        rows=shown,
        games=sum(total.games for total in totals) // 2,
        latest=site.tournament(site.last_rated[rule_set]),
        void=void[:_MOST_VOID],
        more_void=len(void) > _MOST_VOID,
        disqualified=site.disqualifications(site.versions.values()),
    )


def banners(site: Site, rule_set: int | None) -> list[tuple[Tournament, RunState]]:
    """Rated tournaments that are running, and the newest if it was interrupted. Each has its status."""
    unfinished = site.shown(browse.unfinished(site.store, _UNFINISHED_READ))
    played = [(run, tournaments.status(site.store, run)) for run in unfinished if run.kind in tournaments.RATED_KINDS]
    newest = browse.last_rated_id(site.store)
    return [
        (run, status)
        for run, status in reversed(played)
        if status == RunState.RUNNING or (run.id == newest and rule_set in (None, run.rule_set) and not run.void)
    ][-_MOST_BANNERS:]
