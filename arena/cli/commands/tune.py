"""`arena tune`."""

from typing import Annotated

import typer

from arena.cli.app import PLAY, command
from arena.cli.options import PLAYING, BotArgument, several_against
from arena.cli.output.plots import PlotOption, plot_tuning
from arena.cli.output.results import print_tuning
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context
from arena.runs.tuning import tuner
from arena.settings import Settings


@command(PLAY, *PLAYING, "max_games", cls=several_against("bot"))
def tune(
    context: Context,
    settings: Settings,
    bot: BotArgument,
    against: Annotated[
        list[str] | None, typer.Option(metavar="BOT...", help="The opponents. Default: the bot as it is.")
    ] = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", help="Sets of values to try. Default: up to 48, as the games allow.")
    ] = None,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Search for the best values of the parameters in a bot's bot.toml, and confirm the gain on fresh deals."""
    result = tuner.tune(context, bot, against or (), settings, trials)
    print_tuning(result, form)
    if plot:
        plot_tuning(plot, result)
