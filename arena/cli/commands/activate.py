"""`arena activate`."""

from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.output.console import say
from arena.context import Context
from arena.text import one_line


@command(LADDER)
def activate(
    context: Context,
    version: Annotated[int, typer.Argument(metavar="VERSION", help="Its number, from `arena status`.")],
) -> None:
    """Go back to one of your team's versions on the ladder. Its games count again."""
    from arena.ladder.client import joined

    chosen = joined(context).activate(version)
    say(f"{one_line(chosen.bot)}@{chosen.version} ({chosen.content_hash[:12]}) is active.")
