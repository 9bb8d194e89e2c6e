"""Tries each bot on a worker before play, to separate a broken worker from a broken bot.

Before a worker gets games, it is sent each bot's build, or makes one if its platform differs. The bot then plays
itself for one hand that is never stored. A bot that makes no move is the worker's fault if it is known to move
anywhere else, and its own fault otherwise.
"""

import asyncio
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from threading import Event as Flag

from arena.bots.runtime import sandbox
from arena.bots.runtime.endpoint import Endpoint
from arena.bots.runtime.game_log import without_marks
from arena.referee.conditions import Conditions
from arena.referee.records import FAULTS
from arena.rules.presets import Rules
from arena.runs.cluster.dask_client import LostError, UnfitError
from arena.runs.cluster.relay import relay
from arena.runs.playing.local import Worker
from arena.runs.playing.unit import Done, Failed, Logged, Played, Unit, WorkerEvent
from arena.runs.scheduling.schedule import Run
from arena.store.builds import Pins
from arena.store.tournaments import Pairing
from arena.store.versions import Version
from arena.text import one_line


@dataclass(frozen=True, kw_only=True)
class BotsToRun:
    """The bots that a cluster must be able to run, and how."""

    bots: list[Version]
    """Without those that have already been withdrawn."""
    proven: frozenset[int]
    """Ids of those that have passed the checks, or finished a game of this tournament."""
    pins: Mapping[int, Pins]
    """By id, what each one's accepted build installed."""
    rules: Rules
    conditions: Conditions
    home: Path


def failure(events: Iterable[WorkerEvent]) -> str | None:
    """Why the bot made no move in its preflight, or None if it made one. Raises if the preflight itself failed."""
    reason, printed = None, b""
    for event in events:
        match event:
            case Played([game]) if game.ending in FAULTS and game.ending != "illegal_move":
                reason = None if any(hand.actions for hand in game.hands) else game.reason
            case Logged(_, text):
                printed = (printed + text)[-2000:]
            case Done(lost) if lost:
                raise LostError(f"could not try the bots: {lost}")
            case Failed(message, _):
                first, *rest = message.strip().splitlines() or [""]
                raise UnfitError(one_line(" ".join([first, *rest[-2:]]), 500).rstrip("."))
    last_words = without_marks(printed.decode(errors="replace")).strip().splitlines()[-1:]
    return reason and one_line("; it printed: ".join([reason, *last_words]))


class Preflight:
    """What every machine's preflights have shown so far."""

    def __init__(self, to_run: BotsToRun) -> None:
        self.under_way: set[str] = set()
        """Workers whose preflights may yet show that a bot can move."""
        self._to_run = to_run
        self._secret = secrets.token_bytes(32)  # The same hand everywhere, and none of the tournament's.
        self._movers = set(to_run.proven)
        self._broken: set[int] = set()
        self._at_home: dict[int, bool | None] = {}
        self._one_at_home = asyncio.Lock()

    def unit(self, bot: Version) -> Unit:
        return Unit(
            rules=replace(self._to_run.rules, max_hands=1, max_dead_hands=1),
            conditions=self._to_run.conditions,
            secret=self._secret,
            mirrored=True,
            pairings={0: Pairing(0, 0, 0, (bot, bot), "preflight", ())},
            runs=(Run(0, 0, range(1)),),
            out={},
            home=self._to_run.home,
            endpoint=Endpoint(),
            budget=inf,
            build_with=self._to_run.pins.get(bot.id, Pins()),
        )

    def passed(self, bot: Version) -> None:
        self._movers.add(bot.id)

    async def judge(self, bot: Version, reason: str) -> None:
        """`bot` made no move on some worker. Raises UnfitError unless that is the bot's own fault."""
        if bot.id in self._broken:
            return
        async with self._one_at_home:
            if bot.id not in self._movers and bot.id not in self._at_home:
                self._at_home[bot.id] = await self._moves_here(bot)
                if self._at_home[bot.id]:
                    self.passed(bot)
        while self.under_way and bot.id not in self._movers:
            await asyncio.sleep(0.1)
        if bot.id in self._movers:
            raise UnfitError(f"it cannot run {bot.label}, which runs elsewhere ({reason})")
        if self._at_home[bot.id] is None and "command not found" in reason:
            raise UnfitError(f"it lacks a program that {bot.label} needs ({reason})")
        self._broken.add(bot.id)

    async def _moves_here(self, bot: Version) -> bool | None:
        """Whether the bot makes a move on this machine. None if that lacks the sandbox, or cannot build the bot."""
        if sandbox.falls_short_of(self._to_run.conditions):
            return None
        over = Flag()

        def preflight() -> bool | None:
            worker = Worker()
            try:
                return failure(relay(worker, self.unit(bot), over.is_set, hold=0)) is None
            except (LostError, UnfitError):
                return None
            finally:
                worker.close()

        try:
            return await asyncio.to_thread(preflight)
        finally:
            over.set()
