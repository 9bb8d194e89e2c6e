"""The ladder's table, from the games between the versions that are active now."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arena.context import Context
from arena.ladder.planning import Contender, GamesSoFar, has_met_everyone
from arena.ladder.season import season_in
from arena.ladder.terms import terms_of
from arena.results import corrections
from arena.results.ratings.fit import fit
from arena.results.ratings.table import PROVISIONAL_GAMES, Rating
from arena.store import rounds, season, tournaments, versions
from arena.store.database import Store
from arena.store.rounds import Meeting
from arena.store.versions import Version


@dataclass(frozen=True)
class Field:
    """Who is on the ladder at one moment, and what they have played."""

    versions: dict[int, Version]
    contenders: list[Contender]
    """Each team's active version."""
    listed: dict[int, int]
    """By team, the version to show: its old one, until the new one has met everyone."""
    meetings: list[Meeting]
    played: GamesSoFar
    after: int
    """The last decision that it obeys."""


def entries(store: Store) -> list[Version]:
    return [bot.version for bot in versions.entries(store) if not (bot.retired or bot.version.disqualified)]


def read_field(store: Store) -> Field:
    with store.reading():
        active, before = entries(store), season.listed(store)
        known = versions.by_id(store, {number for one in active for number in (one.id, before.get(one.team or 0, 0))})
        meetings = rounds.meetings(store, tournaments.rule_set_of(store, terms_of(store).rules), known)
        after = season.last_decision(store)
    played = GamesSoFar(meetings)
    contenders = [
        Contender(one.id, one.team, before.get(one.team) == one.id, played.think.get(one.id))
        for one in active
        if one.team
    ]
    listed = {one.team: before[one.team] for one in contenders if one.team in before}
    listed |= {
        one.team: one.version for one in contenders if not one.listed and has_met_everyone(one, contenders, played)
    }
    return Field(known, contenders, listed, meetings, played, after)


def _table(field: Field, earlier: Mapping[int, float | None]) -> dict[int, Rating]:
    """By team, best first. A team's first version is shown from its first game."""
    shown = [field.versions[field.listed.get(one.team, one.version)] for one in field.contenders]
    counted = {one.id for one in shown} | {one.version for one in field.contenders}
    rated = rate(shown, [one for one in field.meetings if one.first in counted and one.second in counted])
    table = {}
    for rank, (version, row) in enumerate(sorted(rated, key=lambda item: (-item[1].rating, item[1].bot)), 1):
        before = earlier.get(version.team or 0)
        table[version.team or 0] = replace(row, rank=rank, change=None if before is None else row.rating - before)
    return table


def rate(shown: Sequence[Version], meetings: Sequence[Meeting]) -> list[tuple[Version, Rating]]:
    """A row, with no rank yet, for each of `shown` that has a game."""
    scores: dict[tuple[int, int], float] = defaultdict(float)
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for one in (one for one in meetings if one.games):
        draws = one.games - sum(one.wins)
        for side, (bot, other) in enumerate(((one.first, one.second), (one.second, one.first))):
            scores[bot, other] += one.wins[side] + draws / 2
            total = totals[bot]
            total["games"] += one.games
            total["wins"] += one.wins[side]
            total["losses"] += one.wins[1 - side]
            total["draws"] += draws
            total["forfeits"] += one.forfeits[side]
            total["winnings"] += -one.winnings if side else one.winnings
    skills = fit(scores)
    return [(one, _row(one, *skills[one.id], totals[one.id])) for one in shown if one.id in skills]


def _row(version: Version, mu: float, sigma: float, total: Counter[str]) -> Rating:
    return Rating(
        rank=None,
        bot=version.team_name or version.name,
        version=version.number,
        mu=mu,
        sigma=sigma,
        rating=mu - 3 * sigma,
        change=None,
        **total,
        provisional=total["games"] < PROVISIONAL_GAMES,
        retired=False,
        withdrawn=None,
        team=version.team_name,
        replaced=version.replaced,
    )


def keep_listed(store: Store, field: Field) -> None:
    for team, version in field.listed.items() - season.listed(store).items():
        season.set_listed(store, team, version)


def keep_table(store: Store, field: Field) -> None:
    """Work the table out and store it, so that showing it costs nothing."""
    table = _table(field, season.earlier_ratings(store))
    with store.writing():
        season.keep_table(store, [vars(row) for row in table.values()], field.after)
        season.note_ranks(store, [(team, row.rank, row.rating, row.version) for team, row in table.items()])


def final_table(store: Store, tournament: int) -> list[Rating]:
    """Ranked by games won, as `arena standings` ranks it. Teams that are level share a rank."""
    meetings = rounds.meetings_in(store, tournament)
    shown = versions.by_id(store, {bot for one in meetings for bot in (one.first, one.second)})
    rows = [((row.wins + row.draws / 2) / row.games, row) for _, row in rate(list(shown.values()), meetings)]
    rows.sort(key=lambda item: (-item[0], item[1].bot))
    return [replace(row, rank=1 + sum(other > share for other, _ in rows)) for share, row in rows]


def table_in(store: Store) -> list[Rating]:
    """The final's once that is published, and until then the live one."""
    final = season_in(store).final
    if final and not tournaments.get(store, final).void:
        return final_table(store, final)
    if (kept := season.kept_table(store)) is not None:
        return [Rating(**row) for row in kept]
    return list(_table(read_field(store), season.earlier_ratings(store)).values())


def left_out(context: Context) -> list[str]:
    """Sentences on the decisions that the table obeys."""
    with context.store() as store:
        return corrections.left_out(store)


def leaderboard(context: Context) -> list[Rating]:
    with context.store() as store, store.reading():
        return table_in(store)
