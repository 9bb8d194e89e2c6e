"""The ladder's table: the season's ratings under the teams' names. One thread fits them, and requests only read."""

from collections.abc import Sequence
from time import monotonic

from arena.context import Context
from arena.results import corrections
from arena.results.official import Final
from arena.results.ratings import season as season_ratings
from arena.results.ratings.leaderboard import Rating, rated_in_season
from arena.store import participation, season, teams, troubles, versions
from arena.store.database import Store
from arena.store.season import SeasonRow
from arena.store.teams import Team

_LOOK_SECONDS = 0.25
_LEAST_REST = 1.0
_REST = 10  # Times as long as the last fit took.
_REST_BEFORE_A_LISTING = 5


def keep(context: Context) -> None:
    """Fit the table again whenever the store has changed, until stopped. A newly listed version hurries it."""
    with context.store() as store:
        seen, listed, ended, took = None, None, 0.0, 0.0
        while not context.stop.is_set():
            rested = monotonic() - ended
            if (changes := season.changes_by_others(store)) != seen and rested >= _REST_BEFORE_A_LISTING * took:
                now_listed = season.listed(store)
                if now_listed != listed or rested >= max(_LEAST_REST, _REST * took):
                    seen, listed, began = changes, now_listed, monotonic()
                    refit(store)
                    ended = monotonic()
                    took = ended - began
            context.stop.wait(_LOOK_SECONDS)


def refit(store: Store) -> None:
    if not (season.published(store) and season.table_is_current(store)):  # A published final's does not change.
        season_ratings.keep_table(store)


def catch_up(context: Context) -> None:
    """For a command, which cannot count on a server having fitted the table."""
    with context.store() as store:
        season_ratings.catch_up(store)


def by_team(store: Store, rows: Sequence[SeasonRow]) -> list[Rating]:
    """On a ladder, a row's `bot` is its team's name."""
    return [Rating.of(rated, rated.version.team_name) for rated in rated_in_season(store, rows)]


def teams_of(store: Store, rows: Sequence[SeasonRow]) -> list[Team]:
    known = versions.by_id(store, [row.version for row in rows])
    return [teams.get(store, known[row.version].team or 0) for row in rows]


def final_table(store: Store, final: Final) -> list[Rating]:
    """Published or not."""
    return by_team(store, season_ratings.final_table(store, final))


def table_in(store: Store) -> list[Rating]:
    """The final's once that is published, and until then the live one."""
    return by_team(store, season.last_table(store))


def standing_of(store: Store, team: int) -> tuple[Rating | None, int]:
    """The team's row, if it has one, and how many rows there are."""
    rows, own = season.last_table(store), set(versions.ids_of_team(store, team))
    return next(iter(by_team(store, [row for row in rows if row.version in own])), None), len(rows)


def is_retired(store: Store, team: Team) -> bool:
    return team.entry is not None and versions.get(store, team.entry).name in participation.retired_names(store)


def teams_in_order(context: Context) -> list[str]:
    with context.store() as store, store.reading():
        rows = season.last_table(store)
        names = season.team_names(store, rows)
        return [names[row.version] for row in rows]


def set_aside(store: Store) -> dict[str, str]:
    """By team's name, why its entry is set aside. The reason is for that team and the organiser."""
    reasons = troubles.reasons(store)
    return {bot.team_name or bot.name: reasons[bot.id] for bot in versions.by_id(store, reasons).values()}


def left_out(context: Context, *, public: bool = False) -> list[str]:
    """Sentences on the decisions that the table obeys."""
    with context.store() as store:
        return corrections.left_out(store, public=public)


def leaderboard(context: Context) -> list[Rating]:
    with context.store() as store, store.reading():
        return table_in(store)
