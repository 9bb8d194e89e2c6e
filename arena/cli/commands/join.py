"""`arena join`."""

from getpass import getuser
from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.output.console import say
from arena.context import Context
from arena.text import one_line


@command(LADDER)
def join(
    context: Context,
    url: Annotated[str, typer.Argument(metavar="URL", help="The ladder's address.")],
    code: Annotated[str, typer.Argument(metavar="CODE", help="Your team's code, from the organiser.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Yours. Default: your login.")] = None,
) -> None:
    """Join a team on a hosted ladder."""
    from arena.ladder import client

    remote = client.join(context, url, code, name or getuser())
    say(f"You have joined team {one_line(remote.team)} at {remote.url}. Send a bot with: arena push PATH")
