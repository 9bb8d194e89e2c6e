"""The arena's part of a Dask worker: one coordinator's bots, units and unread events.

Requests arrive on the worker's event loop, and any that blocks is moved to a thread. Units play in Dask's own task
threads. An agent that hears nothing from its coordinator closes, which ends its worker processes and so their bots.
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

from arena.bots.building import integrity
from arena.bots.building.cache import BuildCache
from arena.bots.intake import content_hash
from arena.errors import ArenaError
from arena.runs.cluster import profile, transfer
from arena.runs.cluster.relay import relay
from arena.runs.playing.local import IdleWorkers
from arena.runs.playing.unit import Done, Failed, Unit, WorkerEvent

POLL_SECONDS = 1.0
_LEASE_SECONDS = 8.0
_QUEUE_SECONDS = 180.0  # Several units long, so that two tournaments can take turns at a worker's threads.
_MOST_EVENTS = 64  # In one reply.

_agents: dict[str, "WorkerAgent"] = {}

# Dask would log every poll.
logging.getLogger("distributed.worker").addFilter(lambda record: record.args != ("arena_request",))


class Gone(Exception):
    """The agent has closed, or its worker is closing."""


async def arena_request(session: str, request: bytes, dask_worker: Any) -> bytes:
    """Answer one request. An error is returned, not raised, or Dask would log the request with its secret."""
    try:
        name, arguments = pickle.loads(request)
        if name == "profile":
            answer: object = await asyncio.to_thread(profile.of_this_machine, dask_worker.state.nthreads, MEMORY_LIMIT)
        elif name == "open":
            _agents[session], answer = WorkerAgent(session, dask_worker), None
        elif (agent := _agents.get(session)) and not agent.stopped():
            agent.heard_at = monotonic()
            method = getattr(agent, name)
            blocks = not asyncio.iscoroutinefunction(method)
            answer = await (asyncio.to_thread(method, *arguments) if blocks else method(*arguments))
        else:
            answer = Gone("is shutting down" if agent else "lost touch with this coordinator")
    except Exception as error:
        answer = ArenaError(str(error) if isinstance(error, ArenaError | OSError) else repr(error))
    return pickle.dumps(answer)


def play(session: str, ticket: int) -> None:
    """The Dask task: play a unit that the agent has accepted.

    The unit came in a request and is not an argument, which keeps it out of the scheduler's task records.
    """
    if agent := _agents.get(session):
        agent.play(ticket)


def _cache(dask_worker: Any) -> BuildCache:
    """The worker's build cache. It lies beside the folder that Dask deletes, so that builds outlive a restart."""
    root = Path(dask_worker.local_directory).absolute().parent / f"gin-arena-{os.getuid()}"
    root.mkdir(mode=0o700, exist_ok=True)
    if root.lstat().st_uid != os.getuid():
        raise ArenaError(f"{root} belongs to another user (give the worker its own --local-directory)")
    return BuildCache(root)


class WorkerAgent:
    def __init__(self, session: str, dask_worker: Any) -> None:
        self.heard_at = monotonic()
        self._session = session
        self._dask_worker = dask_worker
        self._cache = _cache(dask_worker)
        self._incoming = Path(dask_worker.local_directory, session)
        self._loop = asyncio.get_running_loop()
        self._queued: dict[int, tuple[Unit, float]] = {}
        self._idle = IdleWorkers()
        self._unread: deque[tuple[int, WorkerEvent]] = deque()
        self._urgent = asyncio.Event()
        self._closed = False
        self._watching = asyncio.create_task(self._watch())

    def stopped(self) -> bool:
        return self._closed or self._dask_worker.status.name not in ("running", "paused")

    def lacking(self, digests: list[str]) -> list[str]:
        return [digest for digest in digests if not self._cache.has_source(digest)]

    def receive(self, digest: str, chunk: transfer.Chunk) -> None:
        transfer.unpack(chunk, self._incoming / digest)

    def freeze(self, digest: str, name: str) -> None:
        folder = self._incoming / digest
        if content_hash(folder) != digest:
            raise ArenaError(f"the files it was sent for {name} do not match their hash")
        self._cache.freeze(folder, digest)
        shutil.rmtree(folder)

    def has_build(self, name: str, fingerprint: str) -> bool:
        return integrity.fingerprint_of(self._cache.build_folder(name)) == fingerprint

    def take_build(self, name: str, fingerprint: str, bot: str) -> None:
        if not self._cache.take_build(name, self._incoming / name, fingerprint):
            raise ArenaError(f"the build it was sent for {bot} does not match its hash")

    async def accept(self, ticket: int, unit: Unit) -> None:
        self._queued[ticket] = replace(unit, home=self._cache.root), monotonic()

    async def poll(self, wanted: bool) -> list[tuple[int, WorkerEvent]]:
        """Return the unread events, after a pause that ends early when a unit does.

        If they are not `wanted`, it only pauses, and returns an empty list.
        """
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
                worker = unless_reusable.enter_context(closing(self._idle.take()))
                for event in relay(worker, unit, self.stopped):
                    if event == Done():
                        unless_reusable.pop_all()
                        self._idle.put_back(worker)
                    self._report(ticket, event)
        except Exception as error:
            self._report(ticket, Failed(f"it could not run a worker process: {error}", bug=False))
        if self._closed:
            self._idle.close()

    def _report(self, ticket: int, event: WorkerEvent) -> None:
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
            del _agents[self._session]
        await asyncio.to_thread(self._idle.close)
        await asyncio.to_thread(shutil.rmtree, self._incoming, ignore_errors=True)
