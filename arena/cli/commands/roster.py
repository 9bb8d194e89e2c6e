"""`arena roster`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import COURSE, command
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context
from arena.course import roster as service

_COLUMNS = (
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
    rows = list(map(vars, service.roster(context, file)))
    print_table(rows, _COLUMNS, form, empty="There is no roster. Read a class list with: arena roster FILE")
