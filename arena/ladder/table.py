"""The ladder's table: which version stands for each team, and the season's ratings under the teams' names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arena.context import Context
from arena.ladder.planning import Contender, GamesSoFar, has_met_everyone
from arena.results import corrections
from arena.results.official import Final
from arena.results.ratings import season as season_ratings
from arena.results.ratings.leaderboard import Rating, rated_in_season
from arena.results.ratings.season import Lineup
from arena.store import season
from arena.store.database import Store
from arena.store.season import SeasonRow


@dataclass(frozen=True)
class Field:
    """The ladder's lineup, as planning needs it."""

    lineup: Lineup
    """Here a new version is listed as soon as it has met everyone, though that may not be stored yet."""
    contenders: list[Contender]
    """Each team's active version."""
    played: GamesSoFar


def read_field(store: Store) -> Field:
    lineup = season_ratings.read_lineup(store)
    played = GamesSoFar(lineup.meetings)
    contenders = [
        Contender(entry.id, team, lineup.listed.get(team) == entry.id, played.think.get(entry.id))
        for team, entry in lineup.entries.items()
    ]
    ready = {
        bot.team: bot.version for bot in contenders if not bot.listed and has_met_everyone(bot, contenders, played)
    }
    return Field(replace(lineup, listed=lineup.listed | ready), contenders, played)


def keep_listed(store: Store, field: Field) -> None:
    for team, version in field.lineup.listed.items() - season.listed(store).items():
        season.set_listed(store, team, version)


def keep_table(store: Store, field: Field) -> None:
    keep_listed(store, field)
    if season.published(store) and season.kept_table(store) is not None:
        return  # A published final's table does not change.
    season_ratings.keep_table(store, field.lineup)


def _by_team(store: Store, rows: Sequence[SeasonRow]) -> list[Rating]:
    """On a ladder, a row's `bot` is its team's name."""
    ratings = [Rating.of(rated) for rated in rated_in_season(store, rows)]
    return [replace(rating, bot=rating.team or rating.bot) for rating in ratings]


def final_table(store: Store, final: Final) -> list[Rating]:
    """Published or not."""
    return _by_team(store, season_ratings.final_table(store, final))


def table_in(store: Store) -> list[Rating]:
    """The final's once that is published, and until then the live one."""
    return _by_team(store, season_ratings.season_table(store))


def left_out(context: Context) -> list[str]:
    """Sentences on the decisions that the table obeys."""
    with context.store() as store:
        return corrections.left_out(store)


def leaderboard(context: Context) -> list[Rating]:
    with context.store() as store, store.reading():
        return table_in(store)
