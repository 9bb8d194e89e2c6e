"""`arena new`."""

import os
import shlex
from typing import Annotated

import typer

from arena.bots import setup
from arena.cli.app import BOTS, command
from arena.cli.output.console import note, say
from arena.home import expanded


@command(BOTS)
def new(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A new or empty folder. The bot takes its name.")],
    lang: Annotated[str, typer.Option("--lang", metavar="LANG", help=f"{', '.join(setup.LANGUAGES)}.")] = "python",
) -> None:
    """Start a bot from a kit that already plays."""
    path = expanded(folder)
    bot = setup.new_bot(path, lang)
    # A bare word would mean the submitted bot of that name, once there is one.
    typed = shlex.quote(os.path.join(os.curdir, path) if path.parts else os.curdir)
    steps = {
        f"arena check {typed}": "build it, and try every kind of decision",
        f"arena match {typed} simple": "play it against a house bot",
        f"arena submit {typed}": "put it on the ladder",
        "arena tournament": "rate it",
    }
    say(f"Created {bot.name} from the {bot.kit.language} kit. Its strategy is in {path / bot.kit.strategy}.")
    if bot.kit.next:
        say(bot.kit.next)
    say("\nNext:")
    for line, purpose in steps.items():
        say(f"  {line:<{max(map(len, steps))}}  # {purpose}")
    if bot.missing:
        note(f"\n{bot.missing}")
