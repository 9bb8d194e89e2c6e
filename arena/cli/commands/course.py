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
    teams: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="Only groups that fit this are teams, such as 'Team *'.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would change, and change nothing.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the last list, with all that it did.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Read the class list, or show it. `arena submit --all` then gives each submission to its sender's team."""
    from arena.course.roster import roster as read_roster

    rows = list(map(vars, read_roster(context, file, pattern=teams, dry_run=dry_run, undo=undo)))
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
    all_versions: Annotated[
        bool, typer.Option("--all/--entries", help="Compare the play of every version, or only of the entries.")
    ] = True,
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
    benchmark: Annotated[
        str | None, typer.Option("--pass", metavar="BOT", help="Say whether each team beat this bot.")
    ] = None,
    grades: Annotated[
        str | None, typer.Option(metavar="PLATFORM", help="Write grades for canvas, moodle, blackboard or brightspace.")
    ] = None,
    assignment: Annotated[str | None, typer.Option(metavar="TITLE", help="For --grades: its title there.")] = None,
    points: Annotated[float | None, typer.Option(metavar="N", help="A score is the win rate times this.")] = None,
) -> None:
    """Write a folder of feedback for each team, and a gradebook.

    Default: on the season's published final, or with no season on the newest round robin.
    """
    from arena.course.grades import Grading
    from arena.course.report import report as write_report
    from arena.web.export import write_replays  # Only this command needs the site's templates.

    grading = Grading(benchmark, grades, assignment, points)
    written = write_report(context, expanded(folder), tournament, write_replays, grading)
    say(f"Wrote a folder for each of {plural(len(written.folders), 'team')} in {folder}. Hand each to that team alone.")
    say(f"The gradebook is yours: {written.gradebook}")
    if written.grades:
        say(f"The file to import is {written.grades}")


_Undo = Annotated[bool, typer.Option("--undo", help="Take the decision back, and count the games again.")]


@command(COURSE)
def void(
    context: Context,
    tournament: Annotated[str, typer.Argument(metavar="ID", help="A tournament's id or name.")],
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why. Whoever sees the run sees this.")] = None,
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
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Why. Only you and that team see it.")] = None,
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
