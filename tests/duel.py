"""Plays real bot processes over real gRPC from inside the test, without the cost of starting the command."""

import os
from collections import Counter
from dataclasses import dataclass
from math import inf

import pytest

from arena.bots.building.cache import BuildCache
from arena.bots.intake import content_hash
from arena.bots.registry import SAMPLES
from arena.bots.runtime import sandbox
from arena.bots.runtime.endpoint import Endpoint
from arena.bots.runtime.game_log import without_marks
from arena.referee.conditions import Conditions
from arena.rules import PRESETS
from arena.runs.playing.play_unit import UnitPlay
from arena.runs.playing.unit import Logged, Played, Unit
from arena.runs.playing.worker import new_runner
from arena.runs.scheduling.schedule import Run
from arena.store.tournaments import Pairing
from arena.store.versions import Version

needs_sandbox = pytest.mark.skipif(bool(sandbox.problem()) and not os.environ.get("CI"), reason=f"{sandbox.problem()}")
with_and_without_sandbox = pytest.mark.parametrize("mode", [pytest.param("require", marks=needs_sandbox), "off"])

RAW = """
import os, signal, sys, time
from arena.protocol.v1 import referee_pb2 as pb
from arena.sdk.client import connect

def reply(*prompts, **changes):
    def answer(p):
        best = min(range(len(p.legal_actions)), key=lambda at: (p.legal_deadwood[at], -p.legal_actions[at]))
        return {"prompt_id": p.id, "action": p.legal_actions[best], "card": p.legal_cards[best], **changes}
    return pb.PlayRequest(reply={"answers": map(answer, prompts)})

with connect(128) as (responses, send):
    for response in responses:
        if prompts := response.update.prompts:
            %s
"""
"""A bot without the SDK's manners: fill in what it does with `prompts`, given `send` and `reply`."""


@dataclass
class Duel:
    games: list
    log: str

    @property
    def faults(self):
        """How many games the bot under test, in seat 0, lost by each fault. Its opponent must lose none so."""
        assert not [game.reason for game in self.games if game.reason and game.winner == 0]
        return Counter(game.ending for game in self.games if game.reason)

    @property
    def reason(self):
        return next(game.reason for game in self.games if game.reason)


def duel(folder, opponent=SAMPLES / "simple", games=2, rules="first-to-knock", **conditions):
    cache, bots, events = BuildCache(folder.parent / "cache"), [], []
    for number, source in enumerate((folder, opponent)):
        bots.append(Version(number, f"bot{number}", 1, content_hash(source), False, ""))
        cache.freeze(source, bots[-1].digest)
    unit = Unit(
        rules=PRESETS[rules],
        conditions=Conditions(**{"sandboxed": not sandbox.problem(), **conditions}),
        secret=b"duel",
        mirrored=True,
        pairings={0: Pairing(0, 0, 0, tuple(bots), "a/b", ())},
        runs=(Run(0, 0, range(games)),),
        out={},
        home=cache.root,
        endpoint=Endpoint(),
        budget=inf,
    )
    with new_runner() as runner:
        runner.run(UnitPlay(unit, events.append).run())
    played = sorted(game for event in events if isinstance(event, Played) for game in event.games)
    assert [game.pair for game in played] == list(range(games))
    log = b"".join(event.text for event in events if isinstance(event, Logged) and event.version == 0)
    return Duel(played, without_marks(log.decode(errors="replace")))
