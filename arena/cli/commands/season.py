"""`arena season`."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.output.console import note, say
from arena.cli.output.ladder import print_standing, season_in_words
from arena.cli.output.tables import Format, FormatOption, print_json
from arena.context import Context
from arena.settings import Settings


class SeasonStep(StrEnum):
    freeze = "freeze"
    open = "open"
    final = "final"
    publish = "publish"


@command(LADDER, "games", "deals", "jobs", "scheduler")
def season(
    context: Context,
    settings: Settings,
    step: Annotated[SeasonStep | None, typer.Argument(help="Without one, show how the season stands.")] = None,
    deadline: Annotated[
        str | None, typer.Option(metavar="TIME", help="Freeze at this time, such as '2030-05-17 23:59'; or none.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Show the ladder's season, set its deadline, freeze or open it, play its final, or publish that."""
    from arena.ladder import season as service
    from arena.ladder import table

    if deadline is not None:
        service.set_deadline(context, deadline)
    if step is SeasonStep.final:
        from arena.ladder.final import play_final

        final = play_final(context, settings)
        print_standing(final.ratings, form, f"The final, tournament {final.id}", table.left_out(context))
        if service.current_season(context).state != "published":
            note("\nOnly you can see this, until: arena season publish")
        return
    if step is not None:
        {"freeze": service.freeze, "open": service.reopen, "publish": service.publish}[step](context)
    now = service.current_season(context)
    if form is Format.json:
        print_json(asdict(now))
    elif step or deadline is not None:
        say(season_in_words(now))
    else:
        print_standing(table.leaderboard(context), form, season_in_words(now), table.left_out(context))
