"""The arena's part of a Dask worker: one coordinator's bots, units and unread events.

Requests arrive on the worker's event loop, and any that blocks is moved to a thread. Units play in Dask's own task
threads. A station that hears nothing from its coordinator closes, which ends its worker processes and so their bots.
"""

import asyncio
import logging
import os
import pickle
import shutil
from collections import deque
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from distributed.system import MEMORY_LIMIT

from arena.bots.intake import content_hash
from arena.bots.shelf import Shelf
from arena.errors import ArenaError
from arena.tournament.cluster import parcels, profile
from arena.tournament.cluster.relay import relay
from arena.tournament.local import Worker
from arena.tournament.unit import Done, Event, Failed, Unit

POLL_SECONDS = 1.0
_LEASE_SECONDS = 8.0
_QUEUE_SECONDS = 180.0  # Several units long, so that two tournaments can take turns at a worker's threads.
_MOST_EVENTS = 64  # In one reply.

_stations: dict[str, "Station"] = {}

# Dask would log every poll.
logging.getLogger("distributed.worker").addFilter(lambda record: record.args != ("arena_request",))


class Gone(Exception):
    """The station has closed, or its worker is closing."""


async def arena_request(session: str, request: bytes, dask_worker: Any) -> bytes:
    """Answer one request. An error is returned, not raised, or Dask would log the request with its secret."""
    try:
        name, arguments = pickle.loads(request)
        if name == "profile":
            answer: object = await asyncio.to_thread(profile.of_this_machine, dask_worker.state.nthreads, MEMORY_LIMIT)
        elif name == "open":
            _stations[session], answer = Station(session, dask_worker), None
        elif (station := _stations.get(session)) and not station.stopped():
            station.heard_at = monotonic()
            method = getattr(station, name)
            blocks = not asyncio.iscoroutinefunction(method)
            answer = await (asyncio.to_thread(method, *arguments) if blocks else method(*arguments))
        else:
            answer = Gone("is shutting down" if station else "lost touch with this coordinator")
    except Exception as error:
        answer = ArenaError(str(error) if isinstance(error, ArenaError | OSError) else repr(error))
    return pickle.dumps(answer)


def play(session: str, ticket: int) -> None:
    """The Dask task. The unit came by request, which keeps it out of the scheduler's task records."""
    if station := _stations.get(session):
        station.play(ticket)


def _shelf(dask_worker: Any) -> Shelf:
    """Beside the worker's own folder, which Dask deletes, so that builds outlive a restart."""
    root = Path(dask_worker.local_directory).absolute().parent / f"gin-arena-{os.getuid()}"
    root.mkdir(mode=0o700, exist_ok=True)
    if root.lstat().st_uid != os.getuid():
        raise ArenaError(f"{root} belongs to another user (give the worker its own --local-directory)")
    return Shelf(root)


class Station:
    def __init__(self, session: str, dask_worker: Any) -> None:
        self.heard_at = monotonic()
        self._session = session
        self._dask_worker = dask_worker
        self._shelf = _shelf(dask_worker)
        self._incoming = Path(dask_worker.local_directory, session)
        self._loop = asyncio.get_running_loop()
        self._queued: dict[int, tuple[Unit, float]] = {}
        self._idle: list[Worker] = []
        self._unread: deque[tuple[int, Event]] = deque()
        self._urgent = asyncio.Event()
        self._closed = False
        self._watching = asyncio.create_task(self._watch())

    def stopped(self) -> bool:
        return self._closed or self._dask_worker.status.name not in ("running", "paused")

    def lacking(self, digests: list[str]) -> list[str]:
        return [digest for digest in digests if not self._shelf.source(digest).is_dir()]

    def receive(self, digest: str, parcel: parcels.Parcel) -> None:
        parcels.unpack(parcel, self._incoming / digest)

    def shelve(self, digest: str, name: str) -> None:
        folder = self._incoming / digest
        if content_hash(folder) != digest:
            raise ArenaError(f"the files it was sent for {name} do not match their hash")
        self._shelf.freeze(folder, digest)
        shutil.rmtree(folder)

    async def accept(self, ticket: int, unit: Unit) -> None:
        self._queued[ticket] = replace(unit, shelf=self._shelf.root), monotonic()

    async def poll(self, wanted: bool) -> list[tuple[int, Event]]:
        """Events since the last poll, after a pause that the end of a unit cuts short. None unless `wanted`."""
        if not wanted:
            await asyncio.sleep(POLL_SECONDS)
            return []
        with suppress(TimeoutError):
            await asyncio.wait_for(self._urgent.wait(), POLL_SECONDS)
        events = [self._unread.popleft() for _ in range(min(len(self._unread), _MOST_EVENTS))]
        if len(events) < _MOST_EVENTS:
            self._urgent.clear()
        return events

    async def close(self) -> None:
        self._closed = True

    def play(self, ticket: int) -> None:
        try:
            unit, _ = self._queued.pop(ticket)
        except KeyError:
            return
        try:
            with ExitStack() as unless_reusable:
                worker = unless_reusable.enter_context(closing(self._worker()))
                for event in relay(worker, unit, self.stopped):
                    if event == Done():
                        unless_reusable.pop_all()
                        self._idle.append(worker)
                    self._report(ticket, event)
        except Exception as error:
            self._report(ticket, Failed(f"it could not run a worker process: {error}", bug=False))
        if self._closed:
            self._end_idle()

    def _worker(self) -> Worker:
        try:
            return self._idle.pop()
        except IndexError:
            return Worker()

    def _report(self, ticket: int, event: Event) -> None:
        self._unread.append((ticket, event))
        if isinstance(event, Done | Failed) or len(self._unread) >= _MOST_EVENTS:
            self._loop.call_soon_threadsafe(self._urgent.set)

    async def _watch(self) -> None:
        try:
            while not self.stopped() and monotonic() - self.heard_at < _LEASE_SECONDS:
                await asyncio.sleep(0.25)
                for ticket, (_, since) in list(self._queued.items()):
                    if monotonic() - since > _QUEUE_SECONDS:
                        with suppress(KeyError):  # Its task may have begun this instant.
                            del self._queued[ticket]
                            self._report(ticket, Done(lost="it is paused, or busy with other work"))
        finally:
            self._closed = True
            del _stations[self._session]
        await asyncio.to_thread(self._end_idle)
        await asyncio.to_thread(shutil.rmtree, self._incoming, ignore_errors=True)

    def _end_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
