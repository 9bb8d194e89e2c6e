"""`arena standings`."""

import shutil
from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import (
    TournamentOption,
)
from arena.cli.output.columns import BOT, INTERVAL, TEAM, WIN_RATE, record_columns
from arena.cli.output.console import note, say
from arena.cli.output.plots import PlotOption, plot_cross_table
from arena.cli.output.tables import Column, Format, FormatOption, Row, print_table
from arena.context import Context
from arena.results import standings_table as service
from arena.results.standings_table import StandingsTable
from arena.text import one_line, whole_percent


@command(RESULTS)
def standings(
    context: Context,
    tournament: TournamentOption = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="Do not combine a round robin and the gauntlets that extend it.")
    ] = False,
    luck: Annotated[
        bool, typer.Option("--luck/--no-luck", help="Add win rates with the luck taken out. Reads every game.")
    ] = False,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Show who won a tournament, how sure that is, and who beat whom. Default: the newest round robin.

    Several `--tournament` flags combine those rounds, with one row for each team.
    """
    table = service.standings(context, tournament, alone=alone, luck=luck)
    if plot:
        plot_cross_table(plot, table)
    if table is None:
        print_table([], [], form, empty="No tournaments yet. Play one with: arena tournament")
        return
    columns = [
        Column("#", lambda row: f"{row['rank'] or '-'}{'~' if row['too_close_to_next'] else ''}", left=True),
        BOT,
        TEAM,
        WIN_RATE,
        INTERVAL,
        Column("Ranks", lambda row: "-".join(map(str, sorted({row["best_rank"], row["worst_rank"]} - {None})))),
        *([Column("Luck out", _adjusted)] if luck else []),
        *record_columns(table.rules),
        Column("Note", _marks, left=True, optional=True),
    ]
    notes = ["Ranks: those that the bot could plausibly hold, at 95%."]
    if any(row.too_close_to_next for row in table.rows):
        notes.append("~ The gap to the next bot is too close to call.")
    if luck:
        notes.append("Luck out: the win rate and its interval, less the luck of the cards.")
    rows = [_row(table, at, luck, form) for at in range(len(table.rows))]
    print_table(rows, columns, form, title=table.title, notes=notes + table.caveats)
    if not form.for_people:
        for caveat in table.caveats:
            note(caveat)
    if form.for_people and len(rows) > 2:
        _print_cross_table(table, form)


def _row(table: StandingsTable, at: int, luck: bool, form: Format) -> Row:
    keys = {"rank": 0} | {key: value for key, value in asdict(table.rows[at]).items() if luck or "adjusted" not in key}
    if form is Format.csv:
        del keys["opponents"]
        newer = ("team", "retired", "replaced", "title", "leg_order_warning")
        last = {key: keys.pop(key) for key in newer}  # Scripts count the columns.
        for row, rate in zip(table.rows, table.head_to_head[at], strict=True):
            key = f"vs {row.bot}@{row.version}"
            keys[f"{key} (2)" if key in keys else key] = rate  # A bot that played itself has two rows.
        keys |= last
    return keys


def _marks(row: Row) -> str:
    marks = [mark for mark in ("withdrawn", "retired", "replaced") if row[mark]]
    return ", ".join([*marks, "leg order"] if row["leg_order_warning"] else marks)


def _adjusted(row: Row) -> str:
    if row["adjusted"] is None:
        return ""
    return f"{row['adjusted']:.1%} ({100 * row['adjusted_low']:.1f}-{100 * row['adjusted_high']:.1f})"


def _print_cross_table(table: StandingsTable, form: Format) -> None:
    """Columns are named if the names fit. Otherwise they are numbered, and split to the terminal's width."""
    labels = [one_line(row.title) for row in table.rows]
    rows = [{"number": at + 1, "bot": labels[at], "rates": rates} for at, rates in enumerate(table.head_to_head)]
    width = shutil.get_terminal_size().columns if form is Format.table else 1 << 20
    room = width - max(map(len, labels)) - len(str(len(rows))) - 3
    named = sum(len(label) + 2 for label in labels) <= min(room, 100)
    columns = [Column(label if named else f"{at + 1:>3}", partial(_cell, at)) for at, label in enumerate(labels)]
    blocks = 1 if named else -(-len(columns) // max(5, room // 4))
    size = -(-len(columns) // blocks)
    lead = [Column("Bot", "{bot}", left=True)] if named else [Column("", "{number}"), Column("Bot", "{bot}", left=True)]
    for start in range(0, len(columns), size):
        say()
        title = "" if start else "Head to head: the percentage of games that each row won against each column"
        print_table(rows, [*lead, *columns[start : start + size]], form, title=title, gap=2 if named else 1)


def _cell(at: int, row: Row) -> str:
    rate = row["rates"][at]
    return "." if rate is None else whole_percent(rate)
