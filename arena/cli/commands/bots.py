"""`arena bots` and `arena retire`."""

import os
import shlex
from typing import Annotated

import typer

from arena.bots import listing as service
from arena.cli.app import BOTS, command
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context

_COLUMNS = (
    Column("Bot", "{bot}", left=True),
    Column("Version", lambda row: row["title"].rpartition("@")[2]),
    Column("Team", lambda row: row["team"] or "", left=True, optional=True),
    Column("Status", "{status}", left=True),
    Column("Hash", lambda row: (row["content_hash"] or "")[:12], left=True),
    Column("Games", "{games:,}"),
    Column(
        "Submitted (UTC)",
        lambda row: "house bot" if row["house"] else row["submitted"][:16].replace("T", " "),
        left=True,
    ),
    Column("From", lambda row: _near(row["source"] or ""), left=True, optional=True),
)


def _near(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)


@command(BOTS)
def bots(
    context: Context,
    all_versions: Annotated[
        bool, typer.Option("--all", help="Show every version and snapshot, not only each bot's newest.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """List the bots. `arena tournament` plays the active ones."""
    print_table(list(map(vars, service.list_bots(context, all_versions=all_versions))), _COLUMNS, form)


@command(BOTS)
def retire(
    context: Context,
    texts: Annotated[list[str], typer.Argument(metavar="BOT...", help="A house bot's or submitted bot's name.")],
    undo: Annotated[bool, typer.Option("--undo", help="Bring retired bots back.")] = False,
) -> None:
    """Leave bots out of `arena tournament` from now on. Their games and ratings stay."""
    before = service.retire(context, texts, undo=undo)
    for name, was_retired in before.items():
        if undo:
            say(f"{name} is active again." if was_retired else f"{name} was not retired.")
        else:
            say(f"{name} was already retired." if was_retired else f"{name} is retired. Its games and ratings stay.")
    if not undo:
        note(f"To undo this: arena retire --undo {shlex.join(before)}")
