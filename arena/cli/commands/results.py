"""The commands that show results: `ratings`, `standings`, `stats` and `tournaments`."""

import shutil
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import BotArgument, RulesOption, TournamentOption
from arena.cli.output.console import note, say
from arena.cli.output.plots import PlotOption, plot_cross_table, plot_ratings
from arena.cli.output.results import print_ratings
from arena.cli.output.tables import (
    BOT,
    GAMES_OF_PLANNED,
    INTERVAL,
    TEAM,
    WIN_RATE,
    Column,
    Format,
    FormatOption,
    Row,
    print_json,
    print_table,
    record_columns,
)
from arena.context import Context
from arena.rules import Rules
from arena.text import one_line, plural, whole_percent

if TYPE_CHECKING:
    from arena.results.bot_stats import BotStats
    from arena.results.standings import StandingsTable


@command(RESULTS)
def ratings(
    context: Context,
    rules: RulesOption = None,
    all_versions: Annotated[
        bool, typer.Option("--all", help="Show every version, not only each bot's newest.")
    ] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Work the ratings out afresh from the games.")] = False,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Show the ratings under a rule set. The default is the season's, or else the last one played."""
    from arena.results.ratings.leaderboard import ratings_table

    table = ratings_table(context, rules, all_versions=all_versions, rebuild=rebuild)
    empty = f"No rated games yet. Play some with: arena tournament{f' --rules {rules}' if rules else ''}"
    if table.of_season:
        empty = "This home's ratings are its season's, which has no games yet. For a tournament: arena standings"
    print_ratings(table.rows, table.rules, form, empty, table.left_out, of_season=table.of_season)
    if plot:
        plot_ratings(plot, table.rows, table.rules.name, table.left_out)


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
    """Show who won a tournament, how sure that is, and who beat whom. Default: the official result.

    That is the published final, or with no season the newest round robin.
    Several `--tournament` flags combine those tournaments, with one row for each team.
    """
    from arena.results.standings import standings as standings_table

    table = standings_table(context, tournament, alone=alone, luck=luck)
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
    rows = [_standings_row(table, at, luck, form) for at in range(len(table.rows))]
    print_table(rows, columns, form, title=table.title, notes=notes + table.caveats)
    if not form.for_people:
        for caveat in table.caveats:
            note(caveat)
    if form.for_people and len(rows) > 2:
        _print_cross_table(table, form)


def _standings_row(table: "StandingsTable", at: int, luck: bool, form: Format) -> Row:
    keys = {"rank": 0} | {key: value for key, value in asdict(table.rows[at]).items() if luck or "adjusted" not in key}
    if form is Format.csv:
        del keys["opponents"]
        for row, rate in zip(table.rows, table.head_to_head[at], strict=True):
            key = f"vs {row.bot}@{row.version}"
            keys[f"{key} (2)" if key in keys else key] = rate  # A bot that played itself has two rows.
    return keys


def _marks(row: Row) -> str:
    marks = [mark for mark in ("withdrawn", "retired", "replaced") if row[mark]]
    return ", ".join([*marks, "leg order"] if row["leg_order_warning"] else marks)


def _adjusted(row: Row) -> str:
    if row["adjusted"] is None:
        return ""
    return f"{row['adjusted']:.1%} ({100 * row['adjusted_low']:.1f}-{100 * row['adjusted_high']:.1f})"


def _print_cross_table(table: "StandingsTable", form: Format) -> None:
    """Columns are named if the names fit. Otherwise they are numbered, and split to the terminal's width."""
    labels = [one_line(row.title) for row in table.rows]
    rows = [{"number": at + 1, "bot": labels[at], "rates": rates} for at, rates in enumerate(table.head_to_head)]
    width = shutil.get_terminal_size().columns if form is Format.table else 1 << 20
    room = width - max(map(len, labels)) - len(str(len(rows))) - 3
    named = sum(len(label) + 2 for label in labels) <= min(room, 100)
    columns = [
        Column(label if named else f"{at + 1:>3}", partial(_cross_table_cell, at)) for at, label in enumerate(labels)
    ]
    blocks = 1 if named else -(-len(columns) // max(5, room // 4))
    size = -(-len(columns) // blocks)
    lead = [Column("Bot", "{bot}", left=True)] if named else [Column("", "{number}"), Column("Bot", "{bot}", left=True)]
    for start in range(0, len(columns), size):
        say()
        title = "" if start else "Head to head: the percentage of games that each row won against each column"
        print_table(rows, [*lead, *columns[start : start + size]], form, title=title, gap=2 if named else 1)


def _cross_table_cell(at: int, row: Row) -> str:
    rate = row["rates"][at]
    return "." if rate is None else whole_percent(rate)


_FIGURES = {
    "knock_rate": ("Hands won by a knock", "{:.1%}"),
    "gin_rate": ("Hands won by gin", "{:.1%}"),
    "undercut_rate": ("Hands won by an undercut", "{:.1%}"),
    "points_per_hand": ("Points a hand", "{:.1f}"),
    "think_ms_per_move": ("Thinking, ms a move", "{:,.2f}"),
    "think_ms_per_game": ("Thinking, ms a game", "{:,.0f}"),
}


@command(RESULTS)
def stats(
    context: Context,
    bot: BotArgument,
    tournament: TournamentOption = None,
    rules: RulesOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show how a bot plays, fails, and fares against each opponent. Default: over all its games."""
    from arena.results import bot_stats

    played, (whole, *parts) = bot_stats.stats(context, bot, tournament, rules, by_opponent=form is Format.csv)
    if form is Format.csv:
        labels = ["", *(f"{opponent.bot}@{opponent.version}" for opponent in whole.opponents)]
        print_table(list(map(_stats_row, [whole, *parts], labels)), [], form)
    elif form is Format.json:
        print_json({key.removesuffix("_"): value for key, value in asdict(whole).items()})
    elif whole.opponents:
        _print_stats(whole, played, form)
    if not whole.opponents:
        where = "yet" if not tournament and rules is None else "there"
        note(f"{whole.title} has played no games {where}. `arena tournaments` lists who has played.")


def _stats_row(found: "BotStats", opponent: str) -> Row:
    """A row of the CSV. The one with no opponent is the total."""
    row: dict[str, Any] = {"bot": "", "version": 0, "opponent": opponent} | vars(found)
    del row["opponents"], row["tournaments"], row["title"]
    for suffix, play in (("", row.pop("for_")), ("_against", row.pop("against"))):
        figures = {key: getattr(play, key) for key in _FIGURES} | dict(play.faults)
        row |= {key + suffix: value for key, value in figures.items()}
    return row


def _print_stats(found: "BotStats", played: list[Rules], form: Format) -> None:
    sides, names = (found.for_, found.against), dict.fromkeys(rules.name for rules in played)
    lines = [(title, *(shape.format(getattr(side, key)) for side in sides)) for key, (title, shape) in _FIGURES.items()]
    faults = [fault for fault in found.for_.faults if any(side.faults[fault] for side in sides)]
    lines += [(f"Forfeits: {fault}", *(f"{side.faults[fault]:,}" for side in sides)) for fault in faults]
    notes = [f"Rates are shares of all {plural(found.hands, 'hand')}, of which {found.dead_hand_rate:.1%} were dead."]
    if not faults:
        notes.append("No game was forfeited.")
    notes.append("Every game counts here, rated or not, so totals may differ from those of `arena ratings`.")
    if any(opponent.title == found.title for opponent in found.opponents):
        notes.append("A game against itself counts once, from the first copy's side, with no winnings.")
    if len(names) > 1:
        notes.append("These games were played under different rules: --rules picks one set.")
    print_table(
        [dict(zip(("figure", "for", "against"), line, strict=True)) for line in lines],
        [Column("", "{figure}", left=True), Column("For", "{for}"), Column("Against", "{against}")],
        form,
        title=f"{found.title}: {plural(found.games, 'game')}, {' and '.join(names)} rules",
        notes=notes,
    )
    say()
    rows = [vars(opponent) | {"label": opponent.title} for opponent in found.opponents]
    if len(rows) > 1:
        rows.append(vars(found) | {"label": "All"})
    staked = max(played, key=lambda rules: rules.payout != "none")
    print_table(rows, [Column("Opponent", "{label}", left=True), WIN_RATE, INTERVAL, *record_columns(staked)], form)


def _sandbox(row: Row) -> str:
    if row["filtered"]:
        return "yes"
    return "unfiltered" if row["sandboxed"] else "no"


_TOURNAMENT_COLUMNS = (
    Column("Id", "{id}"),
    Column("Name", lambda row: row["name"] or "", left=True, optional=True),
    Column("Kind", "{kind}", left=True),
    Column("Started (UTC)", lambda row: row["started"][:16].replace("T", " "), left=True),
    Column("Rules", "{rules}", left=True),
    GAMES_OF_PLANNED,
    Column("Status", lambda row: "void" if row["void"] else row["status"], left=True),
    Column("Sandbox", _sandbox, left=True),
    Column("Bots", lambda row: f"{len(row['bots'])} bots" if row["bots"][3:] else ", ".join(row["titles"]), left=True),
    Column("Verdict", lambda row: row["verdict"] or "", left=True, optional=True),
    Column("Why void", lambda row: row["void"] or "", left=True, optional=True),
)


@command(RESULTS)
def tournaments(context: Context, form: FormatOption = Format.table) -> None:
    """List tournaments, matches and comparisons. JSON and CSV add each one's hash and, once finished, its secret."""
    from arena.results import history

    rows = list(map(vars, history.list_tournaments(context)))
    print_table(rows, _TOURNAMENT_COLUMNS, form, empty="No tournaments yet. Play one with: arena tournament")
