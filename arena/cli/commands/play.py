"""`arena play`."""

import os
import sys
from contextlib import suppress

from arena.cli.app import PLAY, command
from arena.cli.options import LIMITS, BotArgument
from arena.cli.output.cards import Painter, result_line, sheet_lines
from arena.cli.output.console import say
from arena.cli.play.person import YOU, Person
from arena.context import Context
from arena.errors import ArenaError
from arena.runs.person_game import PersonGame
from arena.sdk.client import connect
from arena.settings import Settings


@command(PLAY, "rules", "seed", *LIMITS)
def play(context: Context, settings: Settings, bot: BotArgument) -> None:
    """Play a game against a bot yourself, with no clock. It is neither stored nor rated."""
    game = PersonGame(context, bot, settings)
    rules, names, paint = game.rules, (YOU, game.opponent), Painter.for_stdout()
    _prepare_input()
    os.environ.pop("ARENA_TLS_CA", None)  # It is for bots attached from elsewhere, and this seat is on loopback.
    goal = "the first knock wins" if rules.first_knock_wins else f"a game to {rules.target}"
    say(f"You against {game.opponent} under {rules.name} rules: {goal}.\nType help for the moves, or quit.")
    try:
        with game.running() as (address, token), connect(1, address, token) as (responses, send):
            Person(game.opponent, rules, paint).play(responses, send)
    except EOFError:
        say("You left the table.")
        return
    replay, fault = game.result()
    if fault:
        say(f"\n{fault}")
    print("", *sheet_lines(replay, names), "", paint.bold(result_line(replay, names)), sep="\n")


def _prepare_input() -> None:
    if sys.stdin is None:
        raise ArenaError("There is nowhere to read your moves from: standard input is closed.")
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` its line editing)
