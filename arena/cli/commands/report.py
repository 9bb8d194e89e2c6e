"""`arena report`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import COURSE, command
from arena.cli.options import TournamentOption
from arena.cli.output.console import say
from arena.context import Context
from arena.course import report as service
from arena.home import expanded
from arena.text import plural


@command(COURSE)
def report(
    context: Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    tournament: TournamentOption = None,
) -> None:
    """Write a folder of feedback for each team, and a gradebook. Default: on the newest round robin."""
    from arena.web.export import write_replays  # Only this command needs the site's templates.

    written = service.report(context, expanded(folder), tournament, write_replays)
    say(f"Wrote a folder for each of {plural(len(written.folders), 'team')} in {folder}. Hand each to that team alone.")
    say(f"The gradebook is yours: {written.gradebook}")
