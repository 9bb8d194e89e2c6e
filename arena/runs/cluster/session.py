"""The coordinator's side of one WorkerAgent. A session that fails is never taken up again, so no event comes late."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any, NoReturn
from uuid import uuid4

from arena.bots.building import integrity
from arena.bots.building.cache import BuildCache
from arena.referee.conditions import Conditions
from arena.runs.cluster import transfer
from arena.runs.cluster.dask_client import DaskClient, LostError, UnfitError
from arena.runs.playing.unit import Done, Failed, Unit, WorkerEvent
from arena.store.versions import Version


class Session:
    def __init__(self, link: DaskClient, worker: str) -> None:
        self._link = link
        self._worker = worker
        self._id = uuid4().hex
        self._tickets = count()
        self._events: dict[int, asyncio.Queue[WorkerEvent]] = {}

    async def open(self) -> None:
        await self._ask("open")

    async def close(self) -> None:
        with suppress(LostError, UnfitError):  # It closes by itself soon enough.
            await self._ask("close", patience=1)

    async def listen(self, has_room: Callable[[], bool]) -> NoReturn:
        """Poll the agent, and pass each event to its unit's queue.

        This must run as long as the session does, since polling is also how the agent knows that we are alive.
        """
        while True:
            for ticket, event in await self._ask("poll", has_room()):
                if ticket in self._events:
                    self._events[ticket].put_nowait(event)

    async def stock(self, bots: Sequence[Version], cache: BuildCache, turns: asyncio.Semaphore) -> None:
        """Send the worker the source of each bot that it lacks.

        There is no time limit, so a slow line or disk is no failure. `listen` notices if the worker has gone.
        """
        names = {bot.digest: bot.name for bot in bots}
        for digest in await self._ask("lacking", list(names), patience=None):
            async with turns:
                for chunk in transfer.pack(cache.source(digest)):
                    await self._ask("receive", digest, chunk, patience=None)
            await self._ask("freeze", digest, names[digest], patience=None)

    async def stock_builds(
        self, bots: Sequence[Version], cache: BuildCache, conditions: Conditions, turns: asyncio.Semaphore
    ) -> None:
        """Send the worker this machine's builds, so that the very same files play on both."""
        for bot in bots:
            built = await asyncio.to_thread(cache.finished, bot, conditions)
            if built is None or not built.is_build:
                continue
            name, fingerprint = built.folder.name, await asyncio.to_thread(integrity.fingerprint_of, built.folder)
            if await self._ask("has_build", name, fingerprint, patience=None):
                continue
            async with turns:
                for chunk in transfer.pack(built.folder):
                    await self._ask("receive", name, chunk, patience=None)
            await self._ask("take_build", name, fingerprint, bot.name, patience=None)

    async def play(self, unit: Unit) -> AsyncIterator[WorkerEvent]:
        """The unit's events, up to Done or Failed."""
        ticket = next(self._tickets)
        events = self._events[ticket] = asyncio.Queue()
        await self._ask("accept", ticket, unit)
        task = self._link.task(self._worker, self._id, ticket)
        try:
            while not isinstance(event := await events.get(), Done | Failed):
                yield event
        finally:
            del self._events[ticket], task
        yield event

    async def _ask(self, name: str, *arguments: object, **options: Any) -> Any:
        return await self._link.ask(self._worker, self._id, name, *arguments, **options)
