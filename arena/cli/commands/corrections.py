"""`arena void`, `arena disqualify` and `arena audit`."""

import shlex
from typing import Annotated

import typer

from arena.cli.app import COURSE, command
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, Row, print_table
from arena.context import Context
from arena.results import corrections as service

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
    say(service.void(context, tournament, reason, undo=undo).summary)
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
    say(service.disqualify(context, bot, reason, undo=undo).summary)
    if not undo:
        note(f"To undo this: arena disqualify {shlex.quote(bot)} --undo")


def _subject(row: Row) -> str:
    if row["tournament"]:
        return f"tournament {row['tournament']}"
    return f"{row['bot']}@{row['version']}" if row["version"] else row["bot"] or ""


_COLUMNS = (
    Column("Time (UTC)", lambda row: row["time"][:19].replace("T", " "), left=True),
    Column("Action", lambda row: row["action"] + (", late" if row["late"] else ""), left=True),
    Column("Team", lambda row: row["team"] or "", left=True, optional=True),
    Column("Of", _subject, left=True),
    Column("Reason or result", "{reason}", left=True),
)


@command(COURSE)
def audit(context: Context, form: FormatOption = Format.table) -> None:
    """List every submission and decision, with its time. JSON and CSV add each one's file and content hash."""
    rows = list(map(vars, service.audit_rows(context)))
    print_table(rows, _COLUMNS, form, empty="Nothing has been submitted or decided yet.")
