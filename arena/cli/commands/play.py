"""The commands that play games: `tournament`, `match`, `compare`, `tune`, `resume`, `close` and `play`."""

import os
import sys
from contextlib import suppress
from typing import Annotated

import typer

from arena.cli.app import PLAY, command
from arena.cli.options import LIMITS, PLAYING, BotArgument, CertificateOption, KeyOption, ListenOption, several_against
from arena.cli.output.console import note, say
from arena.cli.output.plots import PlotOption, plot_comparison, plot_tuning
from arena.cli.output.results import print_comparison, print_match, print_tournament, print_tuning
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context
from arena.errors import ArenaError
from arena.settings import Settings


@command(PLAY, "games", *PLAYING, "keep_going")
def tournament(
    context: Context,
    settings: Settings,
    bots: Annotated[
        list[str] | None,
        typer.Argument(metavar="[BOT]...", help="Names, name@version or paths. Default: every active bot."),
    ] = None,
    gauntlet: Annotated[
        str | None,
        typer.Option(metavar="BOT", help="Play only this bot's pairings, by default as in the last tournament."),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="Call it this, such as 'week 1'. It then works wherever an id does."),
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Play a rated round robin and print the ratings. A bot given by its path is submitted."""
    from arena.runs.tournaments import play_gauntlet, play_tournament

    if gauntlet:
        print_tournament(play_gauntlet(context, gauntlet, bots or (), settings, name), form)
    else:
        print_tournament(play_tournament(context, bots or (), settings, name), form)


@command(PLAY, "games", *PLAYING)
def match(
    context: Context,
    settings: Settings,
    first: BotArgument,
    second: Annotated[str, typer.Argument(metavar="BOT", help="Its opponent, which may be the same bot.")],
    attach: Annotated[
        str | None, typer.Option(metavar="BOT", help="Wait for you to start this one by hand, with its clock off.")
    ] = None,
    listen: ListenOption = None,
    tls_cert: CertificateOption = None,
    tls_key: KeyOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Play two bots against each other. The games are stored but not rated."""
    from arena.runs.attaching import endpoint_for
    from arena.runs.matches import play_match

    endpoint = endpoint_for(context, attach is not None, listen, tls_cert, tls_key)
    print_match(play_match(context, first, second, settings, attach, endpoint), form)


@command(
    PLAY, *PLAYING, "margin", "alpha", "beta", "max_games", "luck", "luck_by", "allow_equal", cls=several_against("old")
)
def compare(
    context: Context,
    settings: Settings,
    new: Annotated[str, typer.Argument(metavar="NEW", help="A name, name@version or path.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to measure it against.")],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT...", help="Have both play these bots on the same deals, and not each other."),
    ] = None,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Play until it is clear whether NEW is better than OLD. Exits 0 if it is, and 1 if not. Games are not rated."""
    from arena.runs import comparisons

    result = comparisons.compare(context, new, old, against or (), settings, traced=plot is not None)
    try:
        print_comparison(result, form)
    finally:  # It exits if the verdict does not pass.
        if plot:
            plot_comparison(plot, result)


@command(PLAY, *PLAYING, "max_games", cls=several_against("bot"))
def tune(
    context: Context,
    settings: Settings,
    bot: BotArgument,
    against: Annotated[
        list[str] | None, typer.Option(metavar="BOT...", help="The opponents. Default: the bot as it is.")
    ] = None,
    trials: Annotated[
        int | None, typer.Option(metavar="N", help="Sets of values to try. Default: up to 48, as the games allow.")
    ] = None,
    form: FormatOption = Format.table,
    plot: PlotOption = None,
) -> None:
    """Search for the best values of the parameters in a bot's bot.toml, and confirm the gain on fresh deals."""
    from arena.runs.tuning import tuner

    result = tuner.tune(context, bot, against or (), settings, trials)
    print_tuning(result, form)
    if plot:
        plot_tuning(plot, result)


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
    from arena.runs import resuming
    from arena.runs.comparisons import ComparisonResult
    from arena.runs.matches import MatchResult
    from arena.runs.tuning.tuner import TuningResult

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


@command(PLAY)
def close(
    context: Context,
    number: Annotated[str, typer.Argument(metavar="ID", help="The match's id.")],
    form: FormatOption = Format.table,
) -> None:
    """End an interrupted match where it stands, so that its games can be studied. It cannot then be resumed."""
    from arena.runs import resuming

    print_match(resuming.close(context, number), form)


@command(PLAY, "rules", "seed", *LIMITS)
def play(
    context: Context,
    settings: Settings,
    bot: BotArgument,
    review: Annotated[
        bool | None,
        typer.Option("--review/--no-review", help="Review your moves at the end. Default: ask, in a terminal."),
    ] = None,
) -> None:
    """Play a game against a bot yourself, with no clock. It is neither stored nor rated."""
    from arena.cli.output.cards import Painter, result_line, sheet_lines
    from arena.cli.output.review import print_own_review
    from arena.cli.play.person import YOU, Person, wants_review
    from arena.runs.person_game import PersonGame
    from arena.sdk.client import connect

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
    if review or (review is None and wants_review()):
        print_own_review(game.review(), names)


def _prepare_input() -> None:
    if sys.stdin is None:
        raise ArenaError("There is nowhere to read your moves from: standard input is closed.")
    if hasattr(sys.stdin, "reconfigure"):
        sys.stdin.reconfigure(errors="replace")
    if sys.stdin.isatty() and sys.stdout.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` its line editing)
