"""What a version's rating is. Commands, the library, the pages and the API all ask `leaderboard`.

Under the rules of the home's season it is the season's. Under any others it is folded from the rated games.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from arena.context import Context
from arena.results.corrections import left_out
from arena.results.ratings import fold, season
from arena.results.ratings.skill import rating_of
from arena.rules.presets import Rules
from arena.settings import load_rules
from arena.store import participation, ratings, tournaments, versions
from arena.store.database import LARGEST_ID, Store
from arena.store.season import SeasonRow, last_table
from arena.store.tallies import Totals
from arena.store.versions import Version

PROVISIONAL_GAMES = 100


@dataclass(frozen=True)
class RatedBot:
    rank: int | None
    """None for a bot that is listed apart: it has met only late entries, or is not in the season's table."""
    version: Version
    mu: float
    sigma: float
    totals: Totals
    """Of the games that the rating is from."""
    change: float | None
    """In a season, since before this hour. Otherwise over the last rated tournament, and None if that was its first."""
    retired: bool
    withdrawn: str | None
    """Why it forfeited the rest of its last tournament, if it did."""
    best_rank: int | None = None
    """This and the next: in a season, the range of ranks that it could plausibly hold."""
    worst_rank: int | None = None

    @property
    def rating(self) -> float:
        return rating_of(self.mu, self.sigma)

    @property
    def provisional(self) -> bool:
        return self.totals.games < PROVISIONAL_GAMES


@dataclass(frozen=True)
class Rating:
    """A RatedBot as commands, the library and the API show it. docs/reference/results.md explains each field."""

    rank: int | None
    bot: str
    version: int
    mu: float
    sigma: float
    rating: float
    change: float | None
    games: int
    wins: int
    losses: int
    draws: int
    forfeits: int
    winnings: int
    provisional: bool
    retired: bool
    withdrawn: str | None
    team: str | None
    replaced: bool
    best_rank: int | None = None
    worst_rank: int | None = None

    @classmethod
    def of(cls, rated: RatedBot, name: str | None = None) -> "Rating":
        version = rated.version
        return cls(
            rated.rank,
            name or version.name,
            version.number,
            rated.mu,
            rated.sigma,
            rated.rating,
            rated.change,
            *rated.totals.results,
            provisional=rated.provisional,
            retired=rated.retired,
            withdrawn=rated.withdrawn,
            team=version.team_name,
            replaced=version.replaced,
            best_rank=rated.best_rank,
            worst_rank=rated.worst_rank,
        )


@dataclass(frozen=True)
class RatingsTable:
    rules: Rules
    rows: list[Rating]
    of_season: bool = False
    left_out: Sequence[str] = ()
    """A sentence for each decision that keeps games out of it."""


def ratings_table(
    context: Context, rules: object = None, *, all_versions: bool = False, rebuild: bool = False
) -> RatingsTable:
    """Under these rules. The default is the season's, or else those of the last rated tournament."""
    with context.store() as store:
        chosen = played_rules(store, rules)
        if rules is not None:
            rule_set = tournaments.rule_set_of(store, chosen)
        elif rule_set := season.season_rule_set(store) or _last_rated_rule_set(store):
            chosen = tournaments.rule_sets(store)[rule_set]
        if rule_set is None:
            return RatingsTable(chosen, [], left_out=left_out(store, 0))
        of_season = rule_set == season.season_rule_set(store)
        if rebuild:
            fold.refresh(store, rule_set, rebuild=True)
        if rebuild and of_season:
            season.keep_table(store)
        fold.catch_up(store)
        season.catch_up(store)
        rows = [Rating.of(rated) for rated in leaderboard(store, rule_set, all_versions=all_versions)]
        return RatingsTable(chosen, rows, of_season, left_out(store, rule_set))


def _last_rated_rule_set(store: Store) -> int | None:
    newest = tournaments.newest_rated(store)
    return newest.rule_set if newest else None


def played_rules(store: Store, rules: object) -> Rules:
    """Rules as `--rules` takes them, or house rules by the name that they were played under."""
    if isinstance(rules, str) and (played := tournaments.named_rules(store, rules)):
        return played
    return load_rules(rules)


def leaderboard(
    store: Store,
    rule_set: int,
    *,
    all_versions: bool = False,
    only: Collection[int] | None = None,
    until: int = LARGEST_ID,
) -> list[RatedBot]:
    """Best first, and then those with no rank.

    Shows one version for each team, or all versions, or `only` those with these ids. With `until`, folded ratings are
    as they stood before that tournament. A season's need no such limit: they hold nothing unpublished.
    """
    with store.reading():
        if rule_set != season.season_rule_set(store):
            return _folded(store, rule_set, all_versions, only, until)
        rows = last_table(store)
        if only is not None:
            beside = season.beside_table(store, rows, only)
            rows = [row for row in rows if row.version in only] + beside
        elif all_versions:
            rows += season.beside_table(store, rows, versions.by_id(store))
        return rated_in_season(store, rows)


def rated_in_season(store: Store, rows: Sequence[SeasonRow]) -> list[RatedBot]:
    known = versions.by_id(store, [row.version for row in rows])
    retired = participation.retired_names(store)
    found = []
    for row in rows:
        version = known[row.version]
        is_retired = version.name in retired
        found.append(
            RatedBot(
                row.rank,
                version,
                row.mu,
                row.sigma,
                row.totals,
                row.change,
                is_retired,
                None,
                row.best_rank,
                row.worst_rank,
            )
        )
    return found


def _folded(
    store: Store, rule_set: int, all_versions: bool, only: Collection[int] | None, until: int
) -> list[RatedBot]:
    latest, before = ratings.latest(store, rule_set, until), ratings.latest(store, rule_set, until, back=1)
    rating = {number: rating_of(skill.mu, skill.sigma) for number, skill in latest.items()}
    shown = list(versions.by_id(store, latest if only is None else latest.keys() & set(only)).values())
    unranked = {version.id for version in shown if not ratings.was_entered(store, rule_set, version.id)}
    if only is None and not all_versions:
        shown = _for_each_team(shown, unranked)
    shown.sort(key=lambda version: (version.id in unranked, -rating[version.id], version.label))

    retired = participation.retired_names(store)
    last_played = {latest[version.id].tournament for version in shown}
    withdrawals = {number: tournaments.withdrawals(store, number) for number in last_played}
    newest = max((skill.tournament for skill in latest.values()), default=0)
    found = []
    for place, version in enumerate(shown, 1):
        skill, change = latest[version.id], None
        if skill.tournament != newest:
            change = 0.0
        elif earlier := before.get(version.id):
            change = rating[version.id] - rating_of(earlier.mu, earlier.sigma)
        fault = withdrawals[skill.tournament].get(version.id)
        found.append(
            RatedBot(
                rank=None if version.id in unranked else place,
                version=version,
                mu=skill.mu,
                sigma=skill.sigma,
                totals=skill.totals,
                change=change,
                retired=version.name in retired,
                withdrawn=fault.reason if fault else None,
            )
        )
    return found


def _for_each_team(rated: Sequence[Version], unranked: Collection[int]) -> list[Version]:
    """Each team's entry, or else its newest version. If that has no rank yet, its last with a rank is shown as well."""
    entry_last = sorted(rated, key=lambda version: (not version.replaced, version.id))
    newest = {version.row_key: version for version in entry_last}
    ranked = {version.row_key: version for version in entry_last if version.id not in unranked}
    return list({*newest.values(), *ranked.values()})
