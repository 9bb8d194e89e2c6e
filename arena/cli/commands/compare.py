"""`arena compare`."""

from typing import Annotated

import typer

from arena.cli.app import PLAY, command
from arena.cli.options import PLAYING, several_against
from arena.cli.output.plots import PlotOption, plot_comparison
from arena.cli.output.results import print_comparison
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context
from arena.runs import comparisons
from arena.settings import Settings


@command(PLAY, *PLAYING, "margin", "alpha", "beta", "max_games", "luck", "allow_equal", cls=several_against("old"))
def compare(
    context: Context,
    settings: Settings,
    new: Annotated[str, typer.Argument(metavar="NEW", help="A name, name@version or path.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to measure it against.")],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT...", help="Have both play these bots on the same deals, and not each other."),
    ] = None,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Play until it is clear whether NEW is better than OLD. Exits 0 if it is, and 1 if not. Games are not rated."""
    result = comparisons.compare(context, new, old, against or (), settings, traced=plot is not None)
    try:
        print_comparison(result, form)
    finally:  # It exits if the verdict does not pass.
        if plot:
            plot_comparison(plot, result)
