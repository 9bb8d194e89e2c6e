"""Plays Python bots at the referee's own tables without processes or gRPC, for studies that need many games."""

import pickle
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from arena.bots.registry import SAMPLES
from arena.protocol import codec
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import GameRecord
from arena.referee.table import ScheduledGame, Seat, Table
from arena.rules import PRESETS
from arena.sdk import Action, Bot, Move, Rules, View
from arena.sdk.tables import Tables
from sample_bots.simple.bot import SimpleBot


class Tweaked(SimpleBot):
    """`simple` with one small change, as a researcher might make: it knocks at 8 or less, not 10."""

    def discard(self, view: View) -> Move:
        move = super().discard(view)
        if move.action is Action.KNOCK and view.knocks[0].deadwood > 8:
            return Move.discard(move.card)
        return move


def bot_class(name: str) -> type[Bot]:
    if name == "tweaked":
        return Tweaked
    sys.path.append(str(SAMPLES / name))  # A bot's modules import each other as siblings.
    module = import_module(f"sample_bots.{name}.bot")
    return next(one for one in vars(module).values() if isinstance(one, type) and Bot in one.__bases__)


def play_game(bots: Sequence[type[Bot]], rules: Rules, scheduled: ScheduledGame) -> GameRecord:
    """`bots` are classes, by seat."""
    players = [Tables(bot, rules) for bot in bots]
    seats = Seat(0, []), Seat(0, [])
    table = Table(1, rules, scheduled, seats)
    while table.record is None:
        seat = table.hand.turn
        update = pb.Update.FromString(b"".join([*seats[seat].notices, table.prompt(1)]))
        seats[seat].notices.clear()
        (reply,) = players[seat].replies(update)
        table.answer(codec.read_reply(reply)[0], 0)
    return table.record


def play_pairs(
    first: str | type[Bot],
    second: str | type[Bot],
    pairs: int,
    seed: str,
    rules: str = "standard",
    cache: Path | None = None,
) -> list[list[GameRecord]]:
    """The first `pairs` mirrored pairs of this seed. With `cache`, a folder, games are played only once."""
    path = cache and cache / f"{first}-{second}-{rules}-{seed}.pickle"
    played = pickle.loads(path.read_bytes()) if path and path.exists() else []
    if len(played) < pairs:
        bots = [bot_class(bot) if isinstance(bot, str) else bot for bot in (first, second)]
        for pair in range(len(played), pairs):
            games = [ScheduledGame(0, pair, leg, Deals(new_secret(seed), "study", pair)) for leg in (0, 1)]
            played.append([play_game(bots[:: 1 - 2 * one.leg], PRESETS[rules], one) for one in games])
        if path:
            path.write_bytes(pickle.dumps(played))
    return played[:pairs]
