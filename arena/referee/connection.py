"""The gRPC stream to one bot process, with a watchdog that ends any wait that lasts too long."""

import asyncio
import signal
from collections.abc import Awaitable
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any, TypeVar

from grpc import aio

from arena.protocol import codec
from arena.referee.client import Client
from arena.referee.clock import Stopwatch
from arena.referee.conditions import Conditions, format_size
from arena.referee.grpc_server import SeatServer, Stream
from arena.referee.records import BotFailedError, Fault
from arena.referee.table import spent_clock
from arena.rules.presets import Rules

_T = TypeVar("_T")
_TICK = 0.2
_LONG_WAIT = 0.04  # A wait this long is worth a fresh reading of usage before it is charged.
_STALL = 1.0  # A tick this late means that the referee was suspended.
_MOST_SLOWDOWN = 30  # However long a bot queues for a core, a wait ends at this many times its limit.
_LOOP_TURNS = 8  # More than a message takes from gRPC's thread to the task that awaits it.
_MOST_REFUSALS = 100
_EXIT_GRACE = 0.5


class Connection:
    """`open`, then `exchange` any number of times, then `close`. A bot's misdeeds raise BotFailedError."""

    def __init__(self, client: Client, rules: Rules, conditions: Conditions) -> None:
        self.tables = 0
        """How many games the bot will play at once."""
        self.timed = client.timed
        self._client = client
        self._rules = rules
        self._conditions = conditions
        self._service = SeatServer(conditions.message_size)
        self._stream: Stream | None = None
        self._watchdog: asyncio.Task[None] | None = None
        self._loop = asyncio.get_running_loop()
        self._waiting: asyncio.Task[Any] | None = None
        self._failure: Exception | None = None
        self._clocks_last = inf

    async def open(self) -> None:
        conditions, service = self._conditions, self._service
        self._client.listen(service.server)
        await service.server.start()
        self._client.start(service.token)
        self._stopwatch = Stopwatch(monotonic(), self._client.inspect()[0])
        self._stopwatch.started = monotonic()
        self._watchdog = asyncio.create_task(self._watch())
        self._stream, offered = await self._guarded(service.seated)
        self.tables = min(offered, conditions.tables)
        self._stopwatch = Stopwatch(monotonic(), self._client.inspect()[0])  # Start-up is not thinking.
        times = [max(1, round(time * 1000)) * self.timed for time in (conditions.clock, conditions.move_time)]
        await self._send(codec.welcome(self._rules, times[0], times[1], self.tables))
        # That wait is not charged, so its queueing must not be given back from the first decision's.
        self._stopwatch = Stopwatch(monotonic(), self._client.inspect()[0])

    async def exchange(self, message: bytes | None, clocks_last: float = inf) -> tuple[bytes, float]:
        """Send a PlayResponse, if there is one. Returns the bot's next message, and what the wait for it costs.

        The wait ends in a timeout after the move time, or after `clocks_last` seconds if that is sooner.
        """
        stream, stopwatch = self._stream, self._stopwatch
        assert stream is not None
        self._clocks_last = clocks_last
        stopwatch.started = started = monotonic()
        try:  # This is `_guarded`, written out because it runs for every message.
            if self._failure is not None:
                raise self._failure
            self._waiting = asyncio.current_task(self._loop)
            if message is not None:
                await stream.write(message)
            data = await stream.read()
        except (asyncio.CancelledError, aio.BaseError) as error:
            raise await self._cause(error) from None
        finally:
            self._waiting = None
        if not isinstance(data, bytes):
            raise await self._dropped()
        now = monotonic()
        if now - started > _LONG_WAIT:
            self._inspect(now)
        if self._failure is not None:
            raise self._failure
        if len(data) > self._conditions.message_size:
            limit = format_size(self._conditions.message_size)
            raise BotFailedError(Fault("resource_limit", f"sent a message of more than {limit}"))
        return data, stopwatch.stop(now)

    def abandon_wait(self) -> float:
        """What the wait that ended in a failure had cost."""
        return self._stopwatch.stop(monotonic())

    async def close(self, last_message: bytes | None = None) -> None:
        """End this life. With a `last_message` the bot is in good standing, and gets a moment to exit."""
        try:
            if last_message is not None:
                with suppress(BotFailedError):
                    await self._send(last_message)
                self._service.release()
        finally:
            if self._watchdog is not None:
                self._watchdog.cancel()
            grace = 0 if last_message is None else _EXIT_GRACE
            await self._client.stop(grace)
            self._service.release()
            await self._service.server.stop(grace or None)

    async def _send(self, message: bytes) -> None:
        """Send a PlayResponse that needs no reply."""
        assert self._stream is not None
        self._clocks_last = inf
        self._stopwatch.started = monotonic()
        if self._failure is not None:
            raise self._failure
        await self._guarded(self._stream.write(message))

    async def _guarded(self, operation: Awaitable[_T]) -> _T:
        """Wait for `operation` unless the watchdog finds a failure. The stream is never used again after one."""
        self._waiting = asyncio.current_task()
        try:
            return await operation
        except (asyncio.CancelledError, aio.BaseError) as error:
            raise await self._cause(error) from None
        finally:
            self._waiting = None

    async def _cause(self, error: BaseException) -> BaseException:
        """What to raise for a wait that was cut short."""
        task, self._waiting = self._waiting, None
        if not isinstance(error, asyncio.CancelledError):
            return await self._dropped()
        if self._failure is not None and task is not None and task.uncancel() == 0:
            return self._failure  # The watchdog cancelled it, and nobody else did.
        return error

    async def _dropped(self) -> Exception:
        deadline = monotonic() + _EXIT_GRACE
        while (status := self._client.exit_status()) is None and monotonic() < deadline:
            await asyncio.sleep(0.005)
        closed = Fault("crash", "closed its stream, or sent a message far over the size limit")
        return self._failure or BotFailedError(closed if status is None else self._exited(status))

    async def _watch(self) -> None:
        now = monotonic()
        while self._failure is None:
            await asyncio.sleep(_TICK if self._stream else _TICK / 8)
            try:
                asleep = await self._sleeps_through_a_wait()
                last_tick, now = now, monotonic()
                if asleep and now - last_tick < _TICK + _STALL:
                    self._stopwatch.slept(now - last_tick)  # As in a profiler, each look stands for its whole tick.
                if (status := self._client.exit_status()) is not None and self._stream is None:
                    self._fail(self._exited(status))  # Once there is a stream, its end says so.
                elif now - self._stopwatch.sampled >= _TICK * 0.9:
                    self._inspect(now)
            except Exception as error:  # The arena's own: it must stop the run, not cost the bot a game.
                self._failure = error
        if self._waiting is not None:
            self._waiting.cancel()
        elif isinstance(self._failure, BotFailedError):
            await self._client.stop(0)  # It is not being asked anything, and must not harm the bot that is.

    async def _sleeps_through_a_wait(self) -> bool:
        """Whether the bot is being waited for, is not working, and has no message on its way to or from it.

        Threads are read one by one, and may wake each other meanwhile, so only two equal readings show that.
        """
        started = self._stopwatch.started
        if started is None or (work := self._client.work_if_asleep()) is None:
            return False
        for _ in range(_LOOP_TURNS):
            await asyncio.sleep(0)
        return self._stopwatch.started == started and self._client.work_if_asleep() == work

    def _inspect(self, now: float) -> None:
        stopwatch = self._stopwatch
        usage, broken_limit = self._client.inspect()
        late = now - stopwatch.sampled - _TICK
        stopwatch.sample(now, usage, late if late > _STALL else 0)
        if broken_limit:
            self._fail(broken_limit)
        elif not self.timed:
            return
        elif self._service.refusals > _MOST_REFUSALS:
            self._fail(Fault("protocol_error", "kept opening streams with no right to a seat"))
        elif stopwatch.started is not None:
            waited, (limit, overrun) = now - stopwatch.started, self._allowance()
            if waited > limit and (stopwatch.elapsed(now) > limit or waited > limit * _MOST_SLOWDOWN):
                self._fail(overrun)

    def _allowance(self) -> tuple[float, Fault]:
        """How long the present wait may last, and the fault if it lasts longer."""
        start_time, move_time = self._conditions.start_time, self._conditions.move_time
        if self._stream is None:
            return start_time, Fault("timeout", f"did not say hello within {start_time:g} s of starting")
        if self._clocks_last < move_time:
            return self._clocks_last, spent_clock(self._conditions.clock)
        return move_time, Fault("timeout", f"was silent for {move_time:g} s with a prompt open")

    def _fail(self, fault: Fault) -> None:
        if self._stream is None and self._service.last_refusal:
            fault = Fault("protocol_error", self._service.last_refusal)
        self._failure = self._failure or BotFailedError(fault)

    def _exited(self, status: int) -> Fault:
        how = f"exited with status {status}"
        if status < 0:
            how = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        elif status == 127:
            how += " (command not found)"
        return Fault("crash", how if self._stream else f"{how} before it said hello")
