"""One bot during a unit of work: sends it prompts, and restarts or withdraws it when its process dies."""

import logging
from collections.abc import Callable

from arena.protocol import wire
from arena.referee.batch import Batch
from arena.referee.client import Client
from arena.referee.conditions import Conditions
from arena.referee.connection import Connection
from arena.referee.pace import Pace
from arena.referee.records import BotFailedError, Fault
from arena.referee.table import Seat, Table
from arena.rules.presets import Rules

_log = logging.getLogger(__name__)
_ONE_GAME_AFTER = 3  # Deaths with no game finished, after which it must finish one game before it plays on.
_OUT_AFTER = 10
_OUT_AFTER_IF_MUTE = 5  # For a bot that has never answered anything.
_CLOCK_GRACE = 1.0  # A late answer loses the game anyway, and waiting a moment for it saves a restart.


class Player:
    """The tables waiting on one bot, and the connection they are put to."""

    def __init__(self, new_client: Callable[[], Client], rules: Rules, conditions: Conditions) -> None:
        self.waiting: list[Table] = []
        self.open_tables = 0
        self.seat = Seat(0, [], self.waiting)
        self.out: Fault | None = None
        """Set once the bot forfeits everything: it cannot start, or keeps dying."""
        self.games_begun = 0
        self.waited = 0.0
        """Seconds for which the referee has waited for its turns."""
        self.waited_for_since: float | None = None
        """When the referee began to wait for this bot, if it is waiting now."""
        self._new_client = new_client
        self._rules = rules
        self._conditions = conditions
        self._connection: Connection | None = None
        self._last_id = 0
        self._answered = False
        self._deaths = 0
        self._most_tables = self._batch = conditions.tables
        self._pace = Pace()
        self._focus: Table | None = None

    async def start(self) -> None:
        await self._connect()
        if self._connection is not None:
            self._most_tables = self._batch = self._connection.tables
            self.seat = Seat(self._conditions.clock * self._connection.timed, [], self.waiting)

    async def stop(self, *, politely: bool) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await connection.close(wire.update(self.seat.notices, []) if politely else None)

    def has_room(self) -> bool:
        """Whether to begin another game: it has offered the table, and is quick enough to need it."""
        return self.open_tables < self._room()

    def due(self) -> float:
        """How full a message to it would be now. A plain count would starve a new bot, whose pace is one table."""
        if self._deaths < _ONE_GAME_AFTER or not self.waiting:
            return len(self.waiting) / self._room()
        # While its one game waits on the opponent it goes last, but not never: the opponent may be held likewise.
        ready = self._focus is None or self._focus.record is not None or self._focus in self.waiting
        return (1 if ready else 0.5) / self._conditions.tables

    def _room(self) -> int:
        return min(self._most_tables, self._pace.tables)

    def finished_a_game(self) -> None:
        self._deaths = 0

    async def take_turn(self) -> list[Table]:
        """Ask what is due until all of it is answered or forfeited. Returns those tables, no longer waiting."""
        if self._deaths >= _ONE_GAME_AFTER:
            if self._focus is None or self._focus not in self.waiting:
                self._focus = self.waiting[0]
            self.waiting.remove(self._focus)
            tables = [self._focus]
        else:
            tables = self.waiting[: self._batch]
            del self.waiting[: self._batch]
        unanswered, fault, lost = await self._ask(tables)
        if fault is not None and len(tables) > 1:
            await self._ask_one_by_one(unanswered, lost)
        return tables

    async def _ask_one_by_one(self, tables: list[Table], lost: float) -> None:
        """Find the game that killed the bot, so that it alone is forfeited."""
        seats = [table.hand.turn for table in tables]
        found = False
        for table in tables:
            if self.out is not None or (self._deaths >= _ONE_GAME_AFTER and found):
                return  # The others have not moved, so they go back to waiting.
            found |= (await self._ask([table]))[1] is not None
        if not found:
            # No game is to blame, so they share the lost time, and smaller batches may suit the bot better.
            self._batch = max(1, self._batch // 2)
            for table, seat in zip(tables, seats, strict=True):
                table.charge(seat, lost / len(tables))

    async def _ask(self, tables: list[Table]) -> tuple[list[Table], Fault | None, float]:
        """Returns the tables left unanswered, the fault that left them so, and the time that was lost."""
        connection = self._connection
        assert connection is not None
        batch = Batch(tables, self._last_id + 1)
        self._last_id += len(tables)
        message: bytes | None = batch.update(self.seat.notices)
        self.seat.notices.clear()
        thought = seconds = 0.0
        try:
            while batch.open:
                # The wait will be split at best among all that are open, so at some point it has spent every clock.
                if batch.open == 1:
                    (table,) = batch.unanswered().values()
                    clocks_last = max(0, table.time_left())
                else:
                    clocks_last = self.seat.clock * batch.open
                reply, seconds = await connection.exchange(message, clocks_last + _CLOCK_GRACE)
                message, thought = None, thought + seconds
                batch.play(reply, seconds)
                seconds = 0
                self._answered = True
        except BotFailedError as error:
            lost = seconds + connection.abandon_wait()  # A reply that made no sense took time too.
            if len(tables) == 1:
                tables[0].charge(tables[0].hand.turn, lost)
                tables[0].forfeit(tables[0].hand.turn, error.fault)
            await self._restart(error.fault)
            return list(batch.unanswered().values()), error.fault, lost
        self._pace.observe(len(tables), thought)
        return [], None, 0

    async def _restart(self, fault: Fault) -> None:
        _log.info("Restarting a bot after a fault (%s)", fault.ending)  # The reason may name cards that are in play.
        timed = self.seat.clock > 0
        await self.stop(politely=False)
        self._deaths += timed  # Someone debugging an attached bot may restart it as often as they like.
        if self._deaths >= (_OUT_AFTER if self._answered else _OUT_AFTER_IF_MUTE):
            self.out = Fault(fault.ending, f"kept failing without finishing a game; the last time it {fault.reason}")
        else:
            await self._connect()

    async def _connect(self) -> None:
        """Start a life. One that ends at once gets a second try; one that used up the allowance does not."""
        for last_try in (False, True):
            self._connection = Connection(self._new_client(), self._rules, self._conditions)
            try:
                return await self._connection.open()
            except BotFailedError as error:
                await self.stop(politely=False)
                if last_try or error.fault.ending == "timeout":
                    self.out = Fault(error.fault.ending, f"could not start: it {error.fault.reason}")
                    break
        return None
