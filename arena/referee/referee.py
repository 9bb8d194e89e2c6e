"""Plays many games among a few bots.

One bot thinks at a time: the one with the largest share of its tables waiting. That keeps the tables in step, so that
messages are full, and lets one referee and its bots share one core without slowing each other's clocks.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from math import inf
from time import monotonic
from typing import NamedTuple

from arena.referee.batch import pass_on
from arena.referee.player import Player
from arena.referee.records import GameRecord
from arena.referee.table import ScheduledGame, Table
from arena.rules.presets import Rules


class Series(NamedTuple):
    """Games to play with these two in seats 0 and 1."""

    players: tuple[Player, Player]
    games: Iterator[ScheduledGame]


class Referee:
    """`play` runs the series to their end, passing each game to `report` as it finishes."""

    def __init__(self, rules: Rules, series: Iterable[Series], report: Callable[[GameRecord], None]) -> None:
        self._rules = rules
        self._series = deque(series)
        self._report = report
        self._players = list(dict.fromkeys(player for one in self._series for player in one.players))
        self._tables: dict[Table, tuple[Player, Player]] = {}
        self.places: list[tuple[int, int, int]] = []
        """The pairing, pair and leg of the game at each table, from table 1."""
        self._starting: set[Player] = set()

    async def play(self, budget: float = inf) -> None:
        """After `budget` seconds no new game is begun, and the rest are left unplayed."""
        finished = False
        try:
            starts = [self._start(player) for player in self._players if player.out is None]
            for error in await asyncio.gather(*starts, return_exceptions=True):
                if error is not None:
                    raise error
            await self._play_until(monotonic() + budget)
            finished = True
        finally:
            await asyncio.gather(*[player.stop(politely=finished) for player in self._players])

    async def _start(self, player: Player) -> None:
        """Bots that start together share a core, so one is waited for only once another is ready."""
        self._starting.add(player)
        await player.start()
        self._starting.remove(player)
        player.waited_for_since = None
        for other in self._starting:
            if other.waited_for_since is None and player.out is None:
                other.waited_for_since = monotonic()

    async def _play_until(self, deadline: float) -> None:
        tables = self._tables
        self._open_tables()
        while tables:
            player = max(self._players, key=Player.due)
            player.waited_for_since = began = monotonic()
            answered = await player.take_turn()
            player.waited_for_since = None
            player.waited += monotonic() - began
            for table in pass_on(answered):
                self._close(table)
            if player.out is not None:
                self._forfeit_tables_of_those_out()
            if self._series and monotonic() < deadline:
                self._open_tables()

    def _open_tables(self) -> None:
        """Fill the free tables, a game from each series in turn so that no bot's games are left until last."""
        blocked = 0
        while blocked < len(self._series):
            players, games = self._series[0]
            someone_out = players[0].out or players[1].out
            if not someone_out and not (players[0].has_room() and players[1].has_room()):
                blocked += 1
            elif (scheduled := next(games, None)) is None:
                self._series.popleft()
                continue
            else:
                blocked = 0
                self.places.append(scheduled[:3])
                table = Table(len(self.places), self._rules, scheduled, (players[0].seat, players[1].seat))
                self._tables[table] = players
                for player in players:
                    player.open_tables += 1
                    player.games_begun += 1
                if someone_out:
                    self._forfeit(table)
                else:
                    table.queue().append(table)
            self._series.rotate(-1)

    def _forfeit_tables_of_those_out(self) -> None:
        for table, players in list(self._tables.items()):
            if any(player.out for player in players):
                table.queue().remove(table)
                self._forfeit(table)

    def _forfeit(self, table: Table) -> None:
        """If both bots are out, seat 0 loses, so that they split the pair."""
        seat, fault = next((seat, player.out) for seat, player in enumerate(self._tables[table]) if player.out)
        table.forfeit(seat, fault)
        self._close(table)

    def _close(self, table: Table) -> None:
        assert table.record is not None
        for player in self._tables.pop(table):
            player.open_tables -= 1
            if table.game.result is not None:
                player.finished_a_game()
        self._report(table.record)
