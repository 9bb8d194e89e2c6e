"""`arena submit`."""

import sys
import textwrap
from collections import Counter
from typing import Annotated

import typer

from arena.cli.app import BOTS, command
from arena.cli.options import (
    LIMITS,
)
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context
from arena.course import submissions
from arena.settings import Settings
from arena.text import one_line

_COLUMNS = (
    Column("Status", "{status}", left=True),
    Column("Team", lambda row: row["team"] or "", left=True),
    Column("Result", "{summary}", left=True),
)


@command(BOTS, *LIMITS)
def submit(
    context: Context,
    settings: Settings,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="A bot's folder, zip or tarball, or a Python file.")
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Its name. Default: from bot.toml, or the folder's.")
    ] = None,
    whole_class: Annotated[
        bool, typer.Option("--all", help="PATH is a folder or archive with one submission for each student.")
    ] = False,
    team: Annotated[
        str | None, typer.Option("--team", metavar="TEAM", help="Make it this team's entry, whoever sent it.")
    ] = None,
    due: Annotated[
        str | None, typer.Option(metavar="TIME", help="With --all, mark as late what was sent after this time.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Build and check bots, and put each on the ladder as a frozen version. Exits 1 if any fails."""
    results = []
    for result in submissions.submit(context, paths, settings, name=name, whole_class=whole_class, team=team, due=due):
        results.append(result)
        if form is Format.table:
            say(f"{result.status:<10}{one_line(result.summary, 2000)}")
            sys.stdout.flush()
        if result.details.strip():
            note(f"\n{result.bot}, from {result.source}:\n{textwrap.indent(result.details.rstrip(), '    ')}\n")
    if form is not Format.table:
        print_table(list(map(vars, results)), _COLUMNS, form)
    counts = Counter(result.status for result in results)
    if whole_class or len(paths) > 1:
        for heading, names in (
            ("Sent nothing", [one.team for one in results if one.status == "missing"]),
            ("Unknown", [one.bot for one in results if one.unknown]),
            ("Late", [one.team or one.bot for one in results if one.late and one.status != "skipped"]),
        ):
            if names:
                note(f"{heading}: {'; '.join(map(str, dict.fromkeys(names)))}.")
        note(", ".join(f"{counts[status]} {status}" for status in ("accepted", "unchanged", "failed")) + ".")
    if counts["failed"]:
        raise typer.Exit(1)
