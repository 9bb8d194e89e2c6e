"""`arena games`."""

from enum import StrEnum
from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.output.console import note, say
from arena.cli.output.ladder import print_games
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context


class GameResultChoice(StrEnum):
    won = "won"
    lost = "lost"
    forfeited = "forfeited"
    drawn = "drawn"


@command(LADDER)
def games(
    context: Context,
    result: Annotated[GameResultChoice | None, typer.Option(help="Only these.")] = None,
    log: Annotated[
        int | None, typer.Option(metavar="GAME", help="Show what your bot printed around this game.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """List your team's latest games on the ladder. `arena replay GAME --ladder` fetches one."""
    from arena.ladder.client import joined

    if log is None:
        print_games(joined(context).games(result), form, "Latest games", "No such games yet.")
    elif text := joined(context).game_log(log):
        say(text.removesuffix("\n"))
    else:
        note("Your bot printed nothing, or the log was deleted to free the disk.")
