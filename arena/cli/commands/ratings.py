"""`arena ratings`."""

from typing import Annotated

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import (
    RulesOption,
)
from arena.cli.output.plots import PlotOption, plot_ratings
from arena.cli.output.ratings import print_ratings
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context
from arena.results.ratings import table as service


@command(RESULTS)
def ratings(
    context: Context,
    rules: RulesOption = None,
    all_versions: Annotated[
        bool, typer.Option("--all", help="Show every version, not only each bot's newest.")
    ] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Refold the pool from its games first.")] = False,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Show TrueSkill ratings. Each rule set has its own pool; the default is the last one played."""
    pool, rows = service.ratings(context, rules, all_versions=all_versions, rebuild=rebuild)
    empty = f"No rated games yet. Play some with: arena tournament{f' --rules {rules}' if rules else ''}"
    left_out = service.left_out_of(context, pool)
    print_ratings(rows, pool, form, empty, left_out)
    if plot:
        plot_ratings(plot, rows, pool.name, left_out)
