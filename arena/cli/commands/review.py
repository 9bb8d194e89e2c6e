"""`arena review`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import TournamentOption
from arena.cli.output.console import note
from arena.cli.output.tables import print_json
from arena.context import Context
from arena.errors import InputError

_OWN_SITE = "http://127.0.0.1:8000"


class ReviewFormat(StrEnum):
    table = "table"
    json = "json"


@command(RESULTS)
def review(
    context: Context,
    bot: Annotated[str | None, typer.Argument(metavar="[BOT]", help="A name, name@version or path.")] = None,
    tournament: TournamentOption = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="How many of its latest games. Default: 20.")] = None,
    game: Annotated[int | None, typer.Option(metavar="ID", help="Review only this game.")] = None,
    seat: Annotated[
        str | None, typer.Option("--as", metavar="BOT", help="In that game, this bot or seat. Default: the loser.")
    ] = None,
    ladder: Annotated[bool, typer.Option("--ladder", help="Have the ladder that you joined review your bot.")] = False,
    export: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Read that game from this export, not from the home.")
    ] = None,
    form: Annotated[
        ReviewFormat, typer.Option("--format", help="How to print it.", case_sensitive=False)
    ] = ReviewFormat.table,
) -> None:
    """Show the habits and the moves that cost a bot most, as the engine judges them."""
    from arena.cli.output.review import print_review
    from arena.results.replays import finding
    from arena.results.replays.exported import load_exported
    from arena.results.review.reviews import review_bot, review_seat

    if ladder and (bot or tournament or seat or export or games is not None):
        raise InputError("--ladder reviews your team's active version, or with --game ID one game. Leave the rest out.")
    if game is None and (seat or export):
        raise InputError("--as and --from are for one game. Say which with --game ID.")
    if game is not None and (tournament or games is not None or (bot and seat)):
        raise InputError("--game reviews one seat of one game. Write: arena review --game ID --as BOT")
    origin, site = "", _OWN_SITE
    if ladder:
        from arena.ladder.client import joined

        remote = joined(context)
        found, origin, site = remote.review(game), "--ladder", remote.url
    elif game is not None:
        viewed = load_exported(export, game) if export else finding.load(context, game)
        found, origin, site = review_seat(context, viewed, seat or bot), viewed.origin, "" if export else site
    elif bot:
        found = review_bot(context, bot, tournament, games)
    else:
        raise InputError("Say what to review: arena review BOT, arena review --game ID, or arena review --ladder")
    if form is ReviewFormat.json:
        print_json(asdict(found))
        return
    print_review(found, origin, site)
    if found.mistakes and site and not ladder:
        note("The links open while `arena web` is running.")
