"""A game that was fetched from a ladder, made ready to replay here."""

from dataclasses import replace

from arena.errors import ArenaError
from arena.ladder.games import FetchedGame
from arena.results.replays.exported import viewed_export
from arena.results.replays.finding import ViewedGame


def viewed(fetched: FetchedGame) -> ViewedGame:
    try:
        return replace(viewed_export(fetched.game, fetched.limits), origin="--ladder")
    except (ValueError, LookupError, TypeError) as error:
        raise ArenaError(f"The ladder's record of game {fetched.game.id} cannot be replayed: {error}") from None
