"""`arena stats`."""

from dataclasses import asdict
from typing import Any

from arena.cli.app import RESULTS, command
from arena.cli.options import BotArgument, RulesOption, TournamentOption
from arena.cli.output.columns import INTERVAL, WIN_RATE, record_columns
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, Row, print_json, print_table
from arena.context import Context
from arena.results import style as service
from arena.results.style import BotStats
from arena.rules import Rules
from arena.text import plural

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
    played, (whole, *parts) = service.stats(context, bot, tournament, rules, by_opponent=form is Format.csv)
    if form is Format.csv:
        labels = ["", *(f"{one.bot}@{one.version}" for one in whole.opponents)]
        print_table(list(map(_flat, [whole, *parts], labels)), [], form)
    elif form is Format.json:
        print_json({key.removesuffix("_"): value for key, value in asdict(whole).items()})
    elif whole.opponents:
        _print(whole, played, form)
    if not whole.opponents:
        where = "yet" if not tournament and rules is None else "there"
        note(f"{whole.title} has played no games {where}. `arena tournaments` lists who has played.")


def _flat(found: BotStats, opponent: str) -> Row:
    """A row of the CSV. The one with no opponent is the total."""
    row: dict[str, Any] = {"bot": "", "version": 0, "opponent": opponent} | vars(found)
    del row["opponents"], row["tournaments"], row["title"]
    for suffix, play in (("", row.pop("for_")), ("_against", row.pop("against"))):
        figures = {key: getattr(play, key) for key in _FIGURES} | dict(play.faults)
        row |= {key + suffix: value for key, value in figures.items()}
    return row


def _print(found: BotStats, played: list[Rules], form: Format) -> None:
    sides, names = (found.for_, found.against), dict.fromkeys(rules.name for rules in played)
    lines = [(title, *(shape.format(getattr(side, key)) for side in sides)) for key, (title, shape) in _FIGURES.items()]
    faults = [fault for fault in found.for_.faults if any(side.faults[fault] for side in sides)]
    lines += [(f"Forfeits: {fault}", *(f"{side.faults[fault]:,}" for side in sides)) for fault in faults]
    notes = [f"Rates are shares of all {plural(found.hands, 'hand')}, of which {found.dead_hand_rate:.1%} were dead."]
    if not faults:
        notes.append("No game was forfeited.")
    notes.append("Every game counts here, rated or not, so totals may differ from those of `arena ratings`.")
    if any(one.title == found.title for one in found.opponents):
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
    rows = [vars(one) | {"label": one.title} for one in found.opponents]
    if len(rows) > 1:
        rows.append(vars(found) | {"label": "All"})
    staked = max(played, key=lambda rules: rules.payout != "none")
    print_table(rows, [Column("Opponent", "{label}", left=True), WIN_RATE, INTERVAL, *record_columns(staked)], form)
