"""`arena backup`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.output.console import say
from arena.context import Context


@command(LADDER)
def backup(context: Context, folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the home, though it is being served or played in. The copy is a home: point ARENA_HOME at it."""
    from arena.backup import back_up

    say(f"Backed up to {back_up(context, folder)}")
