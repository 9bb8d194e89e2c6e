"""The commands for running a course: `roster`, `similar`, `report`, `void`, `disqualify` and `audit`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import COURSE, command
from arena.cli.options import LIMITS, TournamentOption
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, Row, print_table
from arena.context import Context
from arena.home import expanded
from arena.settings import Settings
from arena.text import plural

_ROSTER_COLUMNS = (
    Column("Team", "{team}", left=True),
    Column("Student", "{student}", left=True),
    Column("Known by", lambda row: ", ".join(row["ids"].values()), left=True, optional=True),
    Column("Entry", lambda row: f"{row['bot']}@{row['version']}" if row["bot"] else "", left=True, optional=True),
)


@command(COURSE)
def roster(
    context: Context,
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A class list, as CSV or a workbook. It replaces the last.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Read the class list, or show it. `arena submit --all` then gives each submission to its sender's team."""
    from arena.course.roster import roster as read_roster

    rows = list(map(vars, read_roster(context, file)))
    print_table(rows, _ROSTER_COLUMNS, form, empty="There is no roster. Read a class list with: arena roster FILE")


def _bot(row: Row, side: str) -> str:
    bot, team = row[side], row[f"{side}_team"]
    return str(bot) if team in (None, bot.rpartition("@")[0]) else f"{bot} ({team})"


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.1%}"


_SIMILAR_COLUMNS = (
    Column("Bot", lambda row: _bot(row, "first"), left=True),
    Column("Is like", lambda row: _bot(row, "second"), left=True),
    Column("Why", "{reason}", left=True),
    Column("Alike", lambda row: _share(row["alike"])),
    Column("Baseline", lambda row: _share(row["baseline"])),
    Column("Note", "{note}", left=True, optional=True),
)


@command(COURSE, "rules", *LIMITS)
def similar(
    context: Context,
    settings: Settings,
    all_versions: Annotated[bool, typer.Option("--all", help="Compare the play of replaced versions too.")] = False,
    sources: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Instead, write each team's source here, for JPlag or Dolos.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """List the pairs of bots that have the same content or play alike. A reason to look, never a verdict."""
    from arena.course import similarity

    if sources:
        written = similarity.write_sources(context, expanded(sources))
        say(f"Wrote the source of {plural(len(written), 'team')} to {sources}.")
        return
    note("Putting the same positions to every bot...")
    pairs = similarity.similar(context, settings, all_versions=all_versions)
    notes = [
        f"Alike: the share of {pairs[0].positions if pairs else 0} close positions in which both chose the same move.",
        f"A pair is listed from {similarity.ALIKE:.0%}, or {similarity.ALIKE_IF_PLAIN:.0%} if they just shed deadwood.",
        "Baseline: the median for the pairs that are not listed.",
        "This is a reason to read the source, never a verdict: simple bots that were written apart can play alike.",
    ]
    empty = "No two bots have the same content or play alike, and none is a starter kit."
    print_table(list(map(vars, pairs)), _SIMILAR_COLUMNS, form, notes=notes, empty=empty)


@command(COURSE)
def report(
    context: Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    tournament: TournamentOption = None,
) -> None:
    """Write a folder of feedback for each team, and a gradebook. Default: on the newest round robin."""
    from arena.course.report import report as write_report
    from arena.web.export import write_replays  # Only this command needs the site's templates.

    written = write_report(context, expanded(folder), tournament, write_replays)
    say(f"Wrote a folder for each of {plural(len(written.folders), 'team')} in {folder}. Hand each to that team alone.")
    say(f"The gradebook is yours: {written.gradebook}")


_Reason = Annotated[str | None, typer.Option(metavar="TEXT", help="Why. It is shown beside the tables, to everyone.")]
_Undo = Annotated[bool, typer.Option("--undo", help="Take the decision back, and count the games again.")]


@command(COURSE)
def void(
    context: Context,
    tournament: Annotated[str, typer.Argument(metavar="ID", help="A tournament's id or name.")],
    reason: _Reason = None,
    undo: _Undo = False,
) -> None:
    """Leave a tournament's games out of every table. Nothing is deleted."""
    from arena.results import corrections

    say(corrections.void(context, tournament, reason, undo=undo).summary)
    if not undo:
        note(f"To undo this: arena void {shlex.quote(tournament)} --undo")


@command(COURSE)
def disqualify(
    context: Context,
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot's name, or its team's.")],
    reason: _Reason = None,
    undo: _Undo = False,
) -> None:
    """Leave a team's games out of every table, and keep the team out whatever it sends. Nothing is deleted."""
    from arena.results import corrections

    say(corrections.disqualify(context, bot, reason, undo=undo).summary)
    if not undo:
        note(f"To undo this: arena disqualify {shlex.quote(bot)} --undo")


def _subject(row: Row) -> str:
    if row["tournament"]:
        return f"tournament {row['tournament']}"
    return f"{row['bot']}@{row['version']}" if row["version"] else row["bot"] or ""


_AUDIT_COLUMNS = (
    Column("Time (UTC)", lambda row: row["time"][:19].replace("T", " "), left=True),
    Column("Action", lambda row: row["action"] + (", late" if row["late"] else ""), left=True),
    Column("Team", lambda row: row["team"] or "", left=True, optional=True),
    Column("Of", _subject, left=True),
    Column("Reason or result", "{reason}", left=True),
)


@command(COURSE)
def audit(context: Context, form: FormatOption = Format.table) -> None:
    """List every submission and decision, with its time. JSON and CSV add each one's file and content hash."""
    from arena.results import corrections

    rows = list(map(vars, corrections.audit_rows(context)))
    print_table(rows, _AUDIT_COLUMNS, form, empty="Nothing has been submitted or decided yet.")
