"""`arena invite`."""

from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context


@command(LADDER)
def invite(
    context: Context,
    teams: Annotated[list[str] | None, typer.Argument(metavar="TEAM...", help="A team's name, new or not.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every team here, as `arena roster` has them.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Make a code with which a team's members join the ladder. Earlier codes work until revoked."""
    from arena.ladder import members

    rows = members.invite(context, teams or (), roster=everyone)
    columns = [Column("Team", "{team}", left=True), Column("Code", "{code}", left=True)]
    print_table(list(map(vars, rows)), columns, form, notes=["Hand them out now: a code cannot be shown again."])
