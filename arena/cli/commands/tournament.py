"""`arena tournament`."""

from typing import Annotated

import typer

from arena.cli.app import PLAY, command
from arena.cli.options import (
    PLAYING,
)
from arena.cli.output.results import print_tournament
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context
from arena.runs.tournaments import play_gauntlet, play_tournament
from arena.settings import Settings


@command(PLAY, "games", *PLAYING, "keep_going")
def tournament(
    context: Context,
    settings: Settings,
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BOT]...", help="Names, name@version or paths. Default: every active bot."),
    ] = None,
    gauntlet: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Play only this bot's pairings, by default as in the last tournament."),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Call it this, such as 'week 1'. It then works wherever an id does."),
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Play a rated round robin and print the ratings. A bot given by its path is submitted."""
    if gauntlet:
        print_tournament(play_gauntlet(context, gauntlet, bots or (), settings, name), form)
    else:
        print_tournament(play_tournament(context, bots or (), settings, name), form)
