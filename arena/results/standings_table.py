"""A tournament's standings, and what should be said beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from arena.context import Context, GameRead
from arena.errors import InputError
from arena.results import standings as analysis
from arena.results.combining import with_gauntlets
from arena.results.corrections import left_out_sentences
from arena.rules.presets import Rules
from arena.statistics.leg_order import LegOrder
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Kind, Named, Tournament
from arena.store.versions import Version
from arena.text import one_line


@dataclass(frozen=True)
class WinRate:
    """A record of games, with its 95% interval. `losses` includes `forfeits`, as in the ratings."""

    bot: str
    version: int
    win_rate: float | None
    interval_low: float
    interval_high: float
    games: int
    wins: int
    losses: int
    draws: int
    forfeits: int
    winnings: int
    title: str
    """The bot as it can be typed: `name@version`, and for a snapshot the start of its hash."""


def win_rate_fields(bot: Version, record: analysis.Record) -> tuple[Any, ...]:
    return bot.name, bot.number, record.win_rate, *record.interval, *record.tally.results, bot.title


@dataclass(frozen=True, kw_only=True)
class StandingsRow(WinRate):
    """docs/reference/results.md explains each field."""

    rank: int | None
    best_rank: int | None
    worst_rank: int | None
    too_close_to_next: bool
    withdrawn: str | None
    tournaments: list[int]
    finished: bool
    adjusted: float | None
    adjusted_low: float | None
    adjusted_high: float | None
    team: str | None
    retired: bool
    replaced: bool
    leg_order_warning: bool
    opponents: list[WinRate]


@dataclass(frozen=True)
class StandingsTable:
    title: str
    rules: Rules
    rows: list[StandingsRow]
    head_to_head: list[list[float | None]]
    """Each row's win rate against each row."""
    caveats: list[str]


def standings(
    context: Context, tournament: Named = None, *, alone: bool = False, luck: bool = False
) -> StandingsTable | None:
    """None if nothing has been played. With `alone`, a round robin and its gauntlets are not combined."""
    from arena.results.luck import adjusted_samples

    with context.store() as store:
        adjust = partial(adjusted_samples, store, on_game=partial(context.report, GameRead())) if luck else None
        table = table_of(store, tournament, alone=alone, adjust=adjust)
    return described(table) if table else None


def table_of(
    store: Store, wanted: Named, *, alone: bool = False, adjust: analysis.Adjust | None = None
) -> analysis.Standings | None:
    """Several rounds are combined by team, without any that is void."""
    named = tournaments.named(store, wanted)
    void = [one for one in named if one.void] if named[1:] else []
    if not (rounds := [one for one in named if one not in void]) and void:
        raise InputError("All of those tournaments are void. Name one alone to see what its table was.")
    if named:
        chosen = rounds if alone else with_gauntlets(store, rounds)
    else:
        chosen = analysis.chosen_tournaments(store)[: 1 if alone else None]
    if not chosen:
        return None
    table = analysis.standings(store, chosen, adjust, by_team=len(named) > 1)
    return replace(table, void=tuple({one.id: one for one in (*void, *table.void)}.values()))


def described(table: analysis.Standings) -> StandingsTable:
    first, title = table.tournaments[0], f"Standings of {rounds_title(table.tournaments)}"
    head_to_head = [[cell.win_rate if cell else None for cell in row.against] for row in table.rows]
    return StandingsTable(title, first.rules, [_row(table, row) for row in table.rows], head_to_head, _caveats(table))


def rounds_title(chosen: Sequence[Tournament]) -> str:
    ids = {one.id for one in chosen}
    late = [str(one.id) for one in chosen if one.extends in ids]
    rounds = " + ".join(one.title for one in chosen if one.extends not in ids)
    gauntlets = f" with gauntlet{'s' if late[1:] else ''} {', '.join(late)}" if late else ""
    return f"{rounds}{gauntlets}, {' and '.join(dict.fromkeys(one.rules.name for one in chosen))} rules"


def _row(table: analysis.Standings, row: analysis.RankedBot) -> StandingsRow:
    low, high = row.adjusted.interval() if row.adjusted else (None, None)
    met = zip(table.rows, row.against, strict=True)
    return StandingsRow(
        *win_rate_fields(row.version, row.record),
        rank=row.rank,
        best_rank=row.best_rank,
        worst_rank=row.worst_rank,
        too_close_to_next=row.close_to_next,
        withdrawn=row.withdrawn,
        tournaments=[one.id for one in table.tournaments],
        finished=table.finished,
        adjusted=min(1, max(0, row.adjusted.rate)) if row.adjusted else None,
        adjusted_low=low,
        adjusted_high=high,
        team=row.version.team_name,
        retired=row.retired,
        replaced=row.version.replaced,
        leg_order_warning=row.suspect_order is not None,
        opponents=[WinRate(*win_rate_fields(other.version, cell)) for other, cell in met if cell],
    )


def _caveats(table: analysis.Standings) -> list[str]:
    said = [
        *(f"This table counts for nothing: {one.title} is void ({one.void})." for one in table.tournaments if one.void),
        *left_out_sentences(table.void, {bot.team_name: bot.disqualified for bot in table.disqualified}),
        *table.unlike,
    ]
    if any(row.rank is None for row in table.rows):
        said.append("A bot with no rank did not meet the field. Games against a team with no rank decide no place.")
    if not table.finished:
        stored, planned = sum(one.stored for one in table.tournaments), sum(one.games for one in table.tournaments)
        said.append(f"Unfinished: {stored:,} of {planned:,} games are played.")
    if not table.even:
        said.append("The bots have not all met equally often, so their win rates are not like for like.")
    if independent := [one for one in table.tournaments if not one.mirrored]:
        where = f" in {', '.join(one.title for one in independent)}" if independent != list(table.tournaments) else ""
        said.append(f"The deals were not mirrored{where}: each game had its own.")
    said += [_order_warning(row.version, row.suspect_order) for row in table.rows if row.suspect_order]
    if any(one.kind == Kind.COMPARE for one in table.tournaments):
        said.append("A comparison stops when a bot is ahead, which flatters it. Trust the comparison's own interval.")
    return said + [
        f"{row.version.title} was withdrawn: it {one_line(row.withdrawn)}." for row in table.rows if row.withdrawn
    ]


def _order_warning(bot: Version, order: LegOrder) -> str:
    return (
        f"Warning: {bot.title} did better in the later leg of {order.later:,} pairs and in the earlier leg of only"
        f" {order.earlier:,}, which is beyond chance. It may be carrying cards from one leg to the other. Read its"
        " code, or play again with --deals independent."
    )
