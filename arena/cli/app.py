"""The typer application that the commands add themselves to."""

from typing import Annotated

import typer

from arena import __version__

PLAY, BOTS, RESULTS, SETUP = "Play", "Bots", "Results", "Setup"
"""The panels of `arena --help`."""

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"gin-arena {__version__}")
        raise typer.Exit


@app.callback()
def arena(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A bot-tournament arena for Gin Rummy. State lives in $ARENA_HOME (default: ./.arena).

    Start with `arena tournament`, or write a bot with `arena new mybot`.
    """
