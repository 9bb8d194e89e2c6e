"""`arena challenge`."""

from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.options import WaitOption
from arena.cli.output.console import note, say
from arena.context import Context
from arena.text import one_line


@command(LADDER)
def challenge(context: Context, team: Annotated[str, typer.Argument(metavar="TEAM")], wait: WaitOption = True) -> None:
    """Play a short, unrated match against another team of the ladder."""
    from arena.ladder.client import joined

    match = joined(context).challenge(team, wait=wait)
    if match.status == "finished":
        say(f"Version {match.version} won {match.wins} and lost {match.losses} against {one_line(match.opponent)}.")
    note("`arena games` lists the games once they are played.")
