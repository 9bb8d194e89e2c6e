"""`arena status`."""

from dataclasses import asdict

from arena.cli.app import LADDER, command
from arena.cli.output.ladder import print_status
from arena.cli.output.tables import Format, FormatOption, print_json
from arena.context import Context


@command(LADDER)
def status(context: Context, form: FormatOption = Format.table) -> None:
    """Show your team's rank on the ladder, its versions, its uploads and its recent faults."""
    from arena.ladder.client import joined

    remote = joined(context)
    if form is Format.json:
        print_json(asdict(remote.status()))
    else:
        print_status(remote.status(), remote.season(), form)
