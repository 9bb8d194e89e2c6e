"""The typer application, and how a command is added to it."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeVar

import typer

from arena import __version__, compiled
from arena.cli.options import CONTEST, VERBOSE, setting_option
from arena.cli.output.console import show_log
from arena.cli.output.progress import terminal_context
from arena.settings import settings_for

PLAY, BOTS, RESULTS, COURSE, SETUP = "Play", "Bots", "Results", "Course", "Setup"
LADDER = "Hosted ladder"
"""The panels of `arena --help`."""

_Command = TypeVar("_Command", bound=Callable[..., None])

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"gin-arena {__version__}\ncore: {'compiled' if compiled.in_use() else 'interpreted'}")
        raise typer.Exit


@app.callback()
def arena(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    verbose: VERBOSE = False,
) -> None:
    """A bot-tournament arena for Gin Rummy. State lives in $ARENA_HOME (default: ./.arena).

    Start with `arena tournament`, or write a bot with `arena new mybot`.
    """
    if verbose:
        show_log()


def command(panel: str, *settings: str, **typer_options: Any) -> Callable[[_Command], _Command]:
    """Add a command, with `--verbose`, and with an option for each of `settings` and `--contest` if there are any.

    A parameter called `context` is given the terminal's Context, and one called `settings` those options.
    """

    def add(function: _Command) -> _Command:
        own = inspect.signature(function).parameters

        @wraps(function)
        def run(verbose: bool, contest: str | None = None, **values: Any) -> None:
            if verbose:
                show_log()
            context = terminal_context()
            if "context" in own:
                values["context"] = context
            if settings:
                values["settings"] = settings_for(context.home, contest, {name: values.pop(name) for name in settings})
            function(**values)

        keyword = inspect.Parameter.KEYWORD_ONLY
        added = {name: setting_option(name) for name in settings} | ({"contest": CONTEST} if settings else {})
        parameters = [
            *(own[name].replace(kind=keyword) for name in own if name not in ("context", "settings")),
            *(inspect.Parameter(name, keyword, default=None, annotation=kind) for name, kind in added.items()),
            inspect.Parameter("verbose", keyword, default=False, annotation=VERBOSE),
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        app.command(rich_help_panel=panel, **typer_options)(run)
        return function

    return add
