"""The standings: a scoreboard as the rows that commands, the library and reports show, with its caveats."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from arena.context import Context, GameRead
from arena.results.corrections import left_out_sentences
from arena.results.official import official_result
from arena.results.scoreboard import RankedBot, Record, Scoreboard
from arena.results.staged_final import is_staged
from arena.rules.presets import Rules
from arena.statistics.leg_order import LegOrder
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


def win_rate_fields(bot: Version, record: Record) -> tuple[Any, ...]:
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
        board = official_result(store, tournament, alone=alone, adjust=adjust)
    return described(board) if board else None


def described(board: Scoreboard) -> StandingsTable:
    first, title = board.tournaments[0], f"Standings of {title_of(board.tournaments)}"
    head_to_head = [[cell.win_rate if cell else None for cell in row.against] for row in board.rows]
    return StandingsTable(title, first.rules, [_row(board, row) for row in board.rows], head_to_head, _caveats(board))


def title_of(chosen: Sequence[Tournament]) -> str:
    """As in `tournament 1 + tournament 3 with gauntlet 2, standard rules`."""
    ids = {tournament.id for tournament in chosen}
    title = " + ".join(tournament.title for tournament in chosen if tournament.extends not in ids)
    if is_staged(chosen[0]) and len(chosen) > 1:
        title = f"the final, tournaments {chosen[0].id} to {chosen[-1].id}"
    if gauntlets := [str(tournament.id) for tournament in chosen if tournament.extends in ids]:
        title += f" with {'gauntlets' if len(gauntlets) > 1 else 'gauntlet'} {', '.join(gauntlets)}"
    rules = dict.fromkeys(tournament.rules.name for tournament in chosen)
    return f"{title}, {' and '.join(rules)} rules"


def _row(board: Scoreboard, row: RankedBot) -> StandingsRow:
    low, high = row.adjusted.interval() if row.adjusted else (None, None)
    met = zip(board.rows, row.against, strict=True)
    return StandingsRow(
        *win_rate_fields(row.version, row.record),
        rank=row.rank,
        best_rank=row.best_rank,
        worst_rank=row.worst_rank,
        too_close_to_next=row.close_to_next,
        withdrawn=row.withdrawn,
        tournaments=[tournament.id for tournament in board.tournaments],
        finished=board.finished,
        adjusted=min(1, max(0, row.adjusted.rate)) if row.adjusted else None,
        adjusted_low=low,
        adjusted_high=high,
        team=row.version.team_name,
        retired=row.retired,
        replaced=row.version.replaced,
        leg_order_warning=row.suspect_order is not None,
        opponents=[WinRate(*win_rate_fields(other.version, cell)) for other, cell in met if cell],
    )


def _caveats(board: Scoreboard) -> list[str]:
    runs = board.tournaments
    said = [board.standing] if board.standing else []
    said += [f"This table counts for nothing: {run.title} is void ({run.void})." for run in runs if run.void]
    said += left_out_sentences(board.void, {bot.team_name: bot.disqualified for bot in board.disqualified})
    said += [f"Left out: {bot.title}, which no longer plays for its team." for bot in board.superseded]
    said += board.differences
    if any(row.rank is None and row.version.house for row in board.rows):
        said.append("A house bot with no rank was not named for the round robin. Games against it decide no place.")
    if any(row.rank is None and not row.version.house for row in board.rows):
        said.append("A bot with no rank did not meet the field. Games against a team with no rank decide no place.")
    if not board.finished:
        stored, planned = sum(run.stored for run in runs), sum(run.games for run in runs)
        said.append(f"Unfinished: {stored:,} of {planned:,} games are played.")
    if not board.even:
        said.append("The bots have not all met equally often, so their win rates are not like for like.")
    if independent := [run.title for run in runs if not run.mirrored]:
        where = f" in {', '.join(independent)}" if len(independent) < len(runs) else ""
        said.append(f"The deals were not mirrored{where}: each game had its own.")
    said += [_order_warning(row.version, row.suspect_order) for row in board.rows if row.suspect_order]
    if any(run.kind == Kind.COMPARE for run in runs):
        said.append("A comparison stops when a bot is ahead, which flatters it. Trust the comparison's own interval.")
    said += [f"{row.version.title} was withdrawn: it {one_line(row.withdrawn)}." for row in board.rows if row.withdrawn]
    return said


def _order_warning(bot: Version, order: LegOrder) -> str:
    return (
        f"Warning: {bot.title} did better in the later leg of {order.later:,} pairs and in the earlier leg of only"
        f" {order.earlier:,}, which is beyond chance. It may be carrying cards from one leg to the other. Read its"
        " code, or play again with --deals independent."
    )
