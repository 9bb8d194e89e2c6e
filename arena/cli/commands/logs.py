"""`arena logs`."""

import sys

from arena.bots import listing
from arena.cli.app import BOTS, command
from arena.cli.options import BotArgument, TournamentOption
from arena.cli.output.console import note, say
from arena.context import Context


@command(BOTS)
def logs(context: Context, bot: BotArgument, tournament: TournamentOption = None) -> None:
    """Show what a bot printed in a tournament or match. Default: the latest that it played in."""
    found = listing.logs(context, bot, tournament)
    if not found:
        note(f"{bot} has not played yet, so it has no log. Try: arena tournament")
    for log in found:
        if not log.path.is_file() or not log.path.stat().st_size:
            note(f"{log.heading} {'was started by hand, so it printed there' if log.attached else 'printed nothing'}.")
            continue
        # One log is printed bare, for a pipe. Several need their headings among them.
        (say if found[1:] else note)(f"Log of {log.heading}:")
        with open(log.path, encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            for line in file:
                say(line.removesuffix("\n").removesuffix("\r"))
        sys.stdout.flush()
