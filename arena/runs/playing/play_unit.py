"""Plays one unit: starts its bots, referees its games, and reports them as they finish."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from time import monotonic

from arena.bots.building.cache import BuildCache
from arena.bots.runtime.attach import AttachedBot
from arena.bots.runtime.game_log import TablesToGames
from arena.bots.runtime.launch import LaunchedBot
from arena.bots.runtime.log import CappedLog
from arena.errors import ArenaError
from arena.referee.client import Client
from arena.referee.conditions import Conditions
from arena.referee.dealing import Deals, game_key
from arena.referee.player import Player
from arena.referee.records import GameRecord
from arena.referee.referee import Referee, Series
from arena.referee.table import ScheduledGame
from arena.runs.playing.halves import holds_up_another_run
from arena.runs.playing.unit import Done, GaveUp, Invited, Logged, Played, Stalled, Unit, WorkerEvent
from arena.runs.scheduling.schedule import Run
from arena.sdk import output
from arena.store.versions import Version

_REPORT_SECONDS = 0.5
_STALL_SECONDS = 4.0
_SECONDS_A_GAME = 0.5


class UnitPlay:
    def __init__(self, unit: Unit, emit: Callable[[WorkerEvent], None]) -> None:
        self._unit = unit
        self._emit = emit
        self._players: dict[tuple[int, bool], Player] = {}
        self._logs: dict[int, CappedLog] = {}
        self._marks: dict[int, TablesToGames] = {}
        self._games: list[GameRecord] = []
        self._known_out = set(unit.out)
        self._stalled: set[int] = set()
        self._holds = ExitStack()

    async def run(self) -> Done:
        with self._holds:  # Left to the garbage collector, they would pile up in a worker that plays many units.
            return await self._play()

    async def _play(self) -> Done:
        referee = Referee(self._unit.rules, [self._series(run) for run in self._unit.runs], self._games.append)
        self._marks = {version: TablesToGames(referee.places) for version in self._logs}
        playing = asyncio.create_task(referee.play(self._unit.budget))
        unhurried_at = monotonic()
        while not playing.done():
            await asyncio.wait([playing], timeout=_REPORT_SECONDS)
            self._report(last=playing.done())
            if not holds_up_another_run(self._unit.home, self._unit.sitting):
                unhurried_at = monotonic()
            elif monotonic() - unhurried_at > self._unit.patience and not playing.cancelling():
                playing.cancel()
        if not playing.cancelled():
            playing.result()
        return Done(cut_off=playing.cancelled())

    def _report(self, *, last: bool) -> None:
        for version, log in self._logs.items():
            if text := self._marks[version].rewrite(log.take(), last=last):
                self._emit(Logged(version, text))
        if self._games:
            self._emit(Played(self._games[:]))
            self._games.clear()
        for (version, _), player in self._players.items():
            if player.out and version not in self._known_out:
                self._known_out.add(version)
                self._emit(GaveUp(version, player.out))
            if version not in self._stalled and _is_stalling(player):
                self._stalled.add(version)
                self._emit(Stalled(version))

    def _series(self, run: Run) -> Series:
        first, second = self._unit.pairings[run.pairing].bots
        sides = self._player(first, False), self._player(second, first == second)
        return Series((sides[run.leg], sides[1 - run.leg]), self._scheduled_games(run))

    def _scheduled_games(self, run: Run) -> Iterator[ScheduledGame]:
        key = game_key(self._unit.pairings[run.pairing].deal_key, run.leg, self._unit.mirrored)
        for pair in run.pairs:
            yield ScheduledGame(run.pairing, pair, run.leg, Deals(self._unit.secret, key, pair))

    def _player(self, bot: Version, own_opponent: bool) -> Player:
        """In self-play each seat has its own process."""
        if (bot.id, own_opponent) not in self._players:
            conditions = BuildCache(self._unit.home).stated_needs(bot.digest).granted(self._unit.conditions)
            player = Player(self._new_client(bot, conditions), self._unit.rules, conditions)
            player.out = self._unit.out.get(bot.id)
            self._players[bot.id, own_opponent] = player
        return self._players[bot.id, own_opponent]

    def _new_client(self, bot: Version, conditions: Conditions) -> Callable[[], Client]:
        unit = self._unit
        if not bot.digest:
            return partial(AttachedBot, unit.endpoint, lambda *invitation: self._emit(Invited(bot.id, *invitation)))
        if bot.id in unit.out:  # It may have no build.
            return _never_started
        cache = BuildCache(unit.home)
        program = cache.finished(bot, unit.conditions, bot.values)
        if program is None and unit.build_with is not None:
            from arena.bots.building.accepted import build_on_a_worker  # Slow to import, and only a cluster needs it.

            program = build_on_a_worker(cache, bot, unit.conditions, unit.build_with)
        if program is None:
            raise ArenaError(f"The build of {bot.title} was changed or lost during the run.")
        if program.hold:
            self._holds.enter_context(program.hold)
        log = self._logs.setdefault(bot.id, CappedLog(unit.conditions.log_size))
        program = replace(program, variables=program.variables | {output.SWITCH: "1"})
        return partial(LaunchedBot, program, conditions, log)


def _is_stalling(player: Player) -> bool:
    """Whether one wait for it has been long, or all of them together for the games that it has had."""
    if player.waited_for_since is not None and monotonic() - player.waited_for_since > _STALL_SECONDS:
        return True
    return player.waited > _STALL_SECONDS + _SECONDS_A_GAME * player.games_begun


def _never_started() -> Client:
    raise RuntimeError("a bot that is withdrawn was started")
