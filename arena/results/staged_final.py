"""A final's stages as its stored runs have them: who is in which group, what is left to play, and the places."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count
from math import comb, sqrt

from arena.results import stages
from arena.results.scoreboard import Adjust, RankedBot, Record, Scoreboard, scoreboard
from arena.statistics.ranks import rank_ranges
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Tournament
from arena.store.versions import Version


@dataclass(frozen=True)
class Group:
    stage: int
    """From 1."""
    number: int
    """From 0."""
    bots: list[Version]
    runs: list[Tournament]
    """The first, and any that were played for bots that came into it later."""
    met: set[frozenset[int]]
    """The ids of every two of its bots that have a pairing in those."""

    @property
    def complete(self) -> bool:
        return len(self.met) == comb(len(self.bots), 2) and all(run.finished for run in self.runs)


def options_for(group: Group, groups: int, games: int) -> dict[str, int]:
    """What each run of a staged final stores. `games` is what a plain round robin would have had for a pairing."""
    return {"stage": group.stage, "group": group.number, "groups": groups, "games": games}


def is_staged(run: Tournament) -> bool:
    return "stage" in run.options


def stages_of(store: Store, runs: Sequence[Tournament], best_first: Sequence[Version]) -> list[list[Group]]:
    """Each stage's groups, up to the last stage or the first that is incomplete. `best_first` seeds the first.

    An entry that has changed takes its team's place in a group, so only what it changes is played again.
    """
    found: list[list[Group]] = []
    for stage in count(1):
        groups = _groups(store, stage, [run for run in runs if run.options["stage"] == stage], best_first)
        found.append(groups)
        if len(groups) == 1 or not all(group.complete for group in groups):
            break
        rows = [row for group in groups for row in stages.going_on(_in_order(_board(store, group).rows))]
        lone = [group.bots[0] for group in groups if len(group.bots) == 1]
        best_first = [row.version for row in _in_order(rows)] + lone
    return found


def _groups(store: Store, stage: int, runs: Sequence[Tournament], bots: Sequence[Version]) -> list[Group]:
    runs_of, pairs_of = defaultdict(list), defaultdict(set)
    group_of_team: dict[int | None, int] = {}
    for run in runs:
        number = run.options["group"]
        runs_of[number].append(run)
        for pairing in tournaments.pairings(store, run.id):
            pairs_of[number].add(frozenset(bot.id for bot in pairing.bots))
            group_of_team |= {bot.team: number for bot in pairing.bots}
    placed = {bot: group_of_team[bot.team] for bot in bots if bot.team in group_of_team}
    how_many = runs[0].options["groups"] if runs else stages.group_count(stage, len(bots))
    groups = []
    for number, members in enumerate(stages.deal_out(bots, how_many, placed)):
        ids = {bot.id for bot in members}
        groups.append(
            Group(stage, number, members, runs_of[number], {pair for pair in pairs_of[number] if pair <= ids})
        )
    return groups


def _board(store: Store, group: Group, adjust: Adjust | None = None) -> Scoreboard:
    return scoreboard(store, group.runs, adjust, among={bot.id for bot in group.bots})


def _in_order(rows: Collection[RankedBot]) -> list[RankedBot]:
    """By games won, and where a cut needs it by points scored."""
    return sorted(rows, key=lambda row: (-(row.record.win_rate or 0), -row.record.tally.points, row.version.id))


def staged_board(
    store: Store, runs: Sequence[Tournament], bots: Sequence[Version], adjust: Adjust | None
) -> Scoreboard:
    """Places go by the stage reached, and then by games won in it. A row's record is of that stage."""
    placed: dict[Version, RankedBot] = {}
    cells: dict[Version, dict[Version, Record]] = {}
    for groups in reversed(stages_of(store, runs, bots)):
        boards = [_board(store, group, adjust) for group in groups]
        for board in boards:
            for row in board.rows:
                met = zip(board.rows, row.against, strict=True)
                cells.setdefault(row.version, {other.version: cell for other, cell in met if cell})
        if len(boards) == 1:
            placed |= {row.version: row for row in boards[0].rows}
        else:
            placed |= _knocked_out([row for board in boards for row in board.rows], placed)
    column = {bot: index for index, bot in enumerate(placed)}
    rows = []
    for bot, row in placed.items():
        against: list[Record | None] = [None] * len(placed)
        for other, cell in cells[bot].items():
            against[column[other]] = cell
        rows.append(replace(row, against=tuple(against)))
    entered = {bot: None for run in runs for bot in tournaments.entrants(tournaments.pairings(store, run.id))}
    left_out = [bot for bot in entered if bot not in placed]
    disqualified = tuple(bot for bot in left_out if bot.disqualified)
    return Scoreboard(
        tuple(runs), tuple(rows), disqualified, (), tuple(bot for bot in left_out if not bot.disqualified)
    )


def _knocked_out(rows: Sequence[RankedBot], further: Collection[Version]) -> dict[Version, RankedBot]:
    """Of all the rows of a stage, those of the bots that got no `further`, with their places."""
    rows = _in_order(rows)
    rates = [row.record.win_rate or 0 for row in rows]
    errors = [0.5 / sqrt(max(1, row.record.tally.games)) for row in rows]
    found: dict[Version, RankedBot] = {}
    rank_at_rate: dict[float, int] = {}
    for row, rate, (best, worst) in zip(rows, rates, rank_ranges(rates, errors), strict=True):
        if row.version not in further:
            rank = rank_at_rate.setdefault(rate, len(further) + len(found) + 1)
            best, worst = min(best, rank), max(worst, rank)
            found[row.version] = replace(row, rank=rank, best_rank=best, worst_rank=worst, close_to_next=worst > rank)
    return found
