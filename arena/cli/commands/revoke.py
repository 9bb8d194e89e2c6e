"""`arena revoke`."""

from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.output.console import say
from arena.context import Context


@command(LADDER)
def revoke(
    context: Context,
    team: Annotated[str, typer.Argument(metavar="TEAM")],
    codes: Annotated[bool, typer.Option("--codes", help="Only its codes. Those who have joined stay.")] = False,
    token: Annotated[int | None, typer.Option(metavar="N", help="Only this token, from `arena members`.")] = None,
) -> None:
    """Revoke a team's codes and its members' tokens. Its bot goes on playing."""
    from arena.ladder import members

    say(members.revoke(context, team, codes=codes, token=token))
