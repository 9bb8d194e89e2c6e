"""`arena resume`."""

from typing import Annotated

import typer

from arena.cli.app import PLAY, command
from arena.cli.output.console import note
from arena.cli.output.plots import PlotOption, plot_tuning
from arena.cli.output.results import print_comparison, print_match, print_tournament, print_tuning
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context
from arena.runs import resuming
from arena.runs.comparisons import ComparisonResult
from arena.runs.matches import MatchResult
from arena.runs.tuning.tuner import TuningResult
from arena.settings import Settings


@command(PLAY, "jobs", "scheduler", "sandbox")
def resume(
    context: Context,
    settings: Settings,
    number: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Or its name. Default: the newest interrupted one.")
    ] = None,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Finish an interrupted tournament, match, comparison or tuning, with the terms that it began with."""
    result = resuming.resume(context, number, settings)
    if plot and not isinstance(result, TuningResult):
        note(f"{plot} was not written: `arena resume --plot` draws only a tuning, given its id if it is finished.")
    if isinstance(result, ComparisonResult):
        print_comparison(result, form)
    elif isinstance(result, MatchResult):
        print_match(result, form)
    elif isinstance(result, TuningResult):
        print_tuning(result, form)
        if plot:
            plot_tuning(plot, result)
    elif result is not None:
        print_tournament(result, form)
