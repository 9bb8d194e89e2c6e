"""`arena replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import (
    CertificateOption,
    KeyOption,
    ListenOption,
)
from arena.cli.output.console import say
from arena.cli.output.replay import print_replay
from arena.context import Context
from arena.errors import InputError
from arena.results.replays import finding
from arena.results.replays.exported import load_exported
from arena.runs.attaching import endpoint_for
from arena.settings import Settings


@command(RESULTS, "sandbox")
def replay(
    context: Context,
    settings: Settings,
    game: Annotated[int, typer.Argument(metavar="GAME", help="A game's id.")],
    viewer: Annotated[
        str | None, typer.Option("--as", metavar="BOT", help="Show only what this bot, or seat 0 or 1, could see.")
    ] = None,
    hand: Annotated[int | None, typer.Option(metavar="H", help="Only this hand, counted from 1.")] = None,
    move: Annotated[int | None, typer.Option(metavar="M", help="Only this decision of that hand.")] = None,
    ask: Annotated[str | None, typer.Option(metavar="BOT", help="Put that decision to this bot.")] = None,
    attach: Annotated[
        bool, typer.Option("--attach", help="Put it to a bot that you start by hand, with its clock off.")
    ] = False,
    ladder: Annotated[bool, typer.Option("--ladder", help="Fetch it from the ladder that you have joined.")] = False,
    export: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Read the game from this export, not from the home.")
    ] = None,
    listen: ListenOption = None,
    tls_cert: CertificateOption = None,
    tls_key: KeyOption = None,
) -> None:
    """Tell a game move by move, or put one of its decisions to a bot."""
    if (ask is not None or attach) and (hand is None or move is None):
        raise InputError(f"Say which decision to ask with --hand and --move. `arena replay {game}` numbers them.")
    if move is not None and hand is None:
        raise InputError("Moves are numbered within a hand, so --move needs --hand.")
    endpoint = endpoint_for(context, attach, listen, tls_cert, tls_key)
    if ladder:
        from arena.ladder import client, fetched

        found = fetched.viewed(client.joined(context).game(game))
    else:
        found = load_exported(export, game) if export else finding.load(context, game)
    seat = None if viewer is None else found.seat_of(viewer)
    if hand is None or move is None:
        print_replay(found, seat, hand)
        return
    from arena.runs.decisions import GameDecision  # Only this part needs grpc.
    from arena.runs.entrants import make_ready

    decision = GameDecision(found, hand, move, seat)
    bot = None if ask is None or attach else make_ready(context, ask, settings)
    say("\n".join(decision.position()))
    sys.stdout.flush()  # It should be there to read while the bot is stopped in a debugger.
    if bot or attach:
        answered = decision.ask(bot) if bot else decision.ask_attached(context, endpoint)
        say("\n".join(answered.lines))
        raise typer.Exit(0 if answered.legal else 1)
