"""Keeps track of a cluster's workers: admits each, gives it units, and notices when it goes.

All of this runs on one event loop. Other threads only read `members` and `threads`, and take from `reports`.
"""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from queue import SimpleQueue
from time import monotonic
from typing import NoReturn

from arena.bots.building.cache import BuildCache
from arena.errors import ArenaError
from arena.machine import platform_name
from arena.runs.cluster.dask_client import DaskClient, LostError, UnfitError, connect
from arena.runs.cluster.preflight import BotsToRun, Preflight, failure
from arena.runs.cluster.profile import Profile
from arena.runs.cluster.session import Session
from arena.runs.playing.unit import Done, Failed, Unit, WorkerEvent
from arena.store.versions import Version
from arena.text import one_line

PATIENCE_SECONDS = 20.0
"""How long a run waits when it has no fit worker and none on the way."""
_WATCH_SECONDS = 1.0
_MOST_ATTEMPTS = 3  # At admitting a worker that answers.
_MOST_TRANSFERS = 6
_MOST_UNREAD = 100  # Events. Past this they wait on the workers, so a slow store cannot fill our memory.

Report = tuple[int, WorkerEvent] | str | Exception
"""A ticket's event, a line for the user, or what has ended the run."""


@dataclass(eq=False)
class PoolWorker:
    """A worker that is taking units."""

    worker: str
    threads: int
    units: asyncio.Queue[tuple[int, Unit]] = field(default_factory=asyncio.Queue)
    tickets: set[int] = field(default_factory=set)


class ClusterPool:
    def __init__(self, address: str, to_run: BotsToRun) -> None:
        self.reports: SimpleQueue[Report] = SimpleQueue()
        self.members: tuple[PoolWorker, ...] = ()
        self.threads = 0
        """The threads of all workers not known to be unfit, so that the first admitted is not given all the work."""
        self._address = address
        self._to_run = to_run
        self._preflight = Preflight(to_run)
        self._transfers = asyncio.Semaphore(_MOST_TRANSFERS)
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._greeted: set[str] = set()  # Members, and workers on the way to that.
        self._unfit: set[str] = set()
        self._silent: set[str] = set()
        self._attempts: Counter[str] = Counter()

    async def run(self) -> None:
        """Watch and use the cluster's workers until cancelled. An exception ends that too, and is put on `reports`."""
        self.reports.put(f"Building and trying the bots on the workers of {self._address}...")
        try:
            async with connect(self._address) as link, asyncio.TaskGroup() as group:
                await self._watch_workers(link, group)
        except Exception as error:
            self.reports.put(_first(error))

    def assign(self, member: PoolWorker, ticket: int, unit: Unit) -> None:
        if member in self.members:
            member.tickets.add(ticket)
            member.units.put_nowait((ticket, unit))
        else:
            self.reports.put((ticket, Done()))

    async def _watch_workers(self, link: DaskClient, group: asyncio.TaskGroup) -> NoReturn:
        give_up_at: float | None = None
        while True:
            workers = await self._workers(link)
            for worker, task in list(self._tasks.items()):
                if task.done():
                    del self._tasks[worker]
                elif worker not in workers:
                    task.cancel("left the cluster")
            self._unfit &= workers.keys()  # One that comes back may have been mended.
            self.threads = sum(threads for worker, threads in workers.items() if worker not in self._unfit)
            for worker in workers.keys() - self._tasks.keys() - self._unfit:
                if worker not in self._silent:
                    self._preflight.under_way.add(worker)
                self._tasks[worker] = group.create_task(self._attend(link, worker))
            if self._greeted or self._preflight.under_way:
                give_up_at = None
            elif give_up_at is None:
                give_up_at = monotonic() + PATIENCE_SECONDS
                self.reports.put(f"No worker is fit to play. Waiting {PATIENCE_SECONDS:g} s for one to join...")
            elif monotonic() > give_up_at:
                cure = "Mend the workers named above" if self._unfit else "Start one with `dask worker`"
                raise ArenaError(f"The cluster at {self._address} has no worker fit to play. {cure}.")
            await asyncio.sleep(_WATCH_SECONDS)

    async def _workers(self, link: DaskClient) -> dict[str, int]:
        for _ in range(2):  # One failure may only mean that this process was suspended.
            try:
                return await link.workers()
            except Exception:  # Dask has no one error for a scheduler that has gone.
                continue
        raise ArenaError(f"Lost the Dask scheduler at {self._address}.")

    async def _attend(self, link: DaskClient, worker: str) -> None:
        """One session with a worker, from greeting to loss."""
        session, member, lost = Session(link, worker), None, None
        try:
            profile = await link.greet(worker)
            if self._to_run.conditions.sandboxed and profile.sandbox_problem:
                raise UnfitError(f"this run is sandboxed, but there {profile.sandbox_problem}")
            if self._to_run.conditions.filtered and profile.filter_problem:
                raise UnfitError(f"this run filters system calls, but there {profile.filter_problem}")
            self._greeted.add(worker)
            self._attempts[worker] += 1
            await session.open()
            async with asyncio.TaskGroup() as group:
                group.create_task(session.listen(lambda: self.reports.qsize() < _MOST_UNREAD))
                await self._admit(session, worker, profile)
                del self._attempts[worker]
                self._silent.discard(worker)
                member = PoolWorker(worker, profile.threads)
                self.members += (member,)
                while True:
                    group.create_task(self._play(session, member, *await member.units.get()))
        except asyncio.CancelledError as cancelled:
            lost = "".join(cancelled.args)
            raise
        except Exception as raised:
            error = _first(raised)
            if isinstance(error, UnfitError):
                self._refuse(worker, str(error))
            elif not isinstance(error, LostError):
                raise
            elif self._attempts[worker] >= _MOST_ATTEMPTS:
                self._refuse(worker, f"it {error}")
            elif member and member.tickets:
                lost = str(error)
            elif worker not in self._silent:
                self.reports.put(f"Worker {worker} {error}.")
            self._silent.add(worker)
        finally:
            self._preflight.under_way.discard(worker)
            if member:
                self._dismiss(member, lost)
            if worker in self._greeted:
                self._greeted.remove(worker)
                await session.close()

    async def _admit(self, session: Session, worker: str, profile: Profile) -> None:
        to_run = self._to_run
        failures: list[tuple[Version, str]] = []
        self._preflight.under_way.add(worker)
        bots, cache = to_run.bots, BuildCache(to_run.home)
        await session.stock(bots, cache, self._transfers)
        if profile.platform == platform_name():
            await session.stock_builds(bots, cache, to_run.conditions, self._transfers)
        waiting = iter({(bot.digest, bot.build or bot.team): bot for bot in to_run.bots}.values())

        async def preflight() -> None:
            for bot in waiting:
                if reason := failure([event async for event in session.play(self._preflight.unit(bot))]):
                    failures.append((bot, reason))
                else:
                    self._preflight.passed(bot)

        async with asyncio.TaskGroup() as group:
            for _ in range(profile.threads):
                group.create_task(preflight())
        self._preflight.under_way.discard(worker)
        for bot, reason in failures:
            await self._preflight.judge(bot, reason)

    async def _play(self, session: Session, member: PoolWorker, ticket: int, unit: Unit) -> None:
        async for event in session.play(unit):
            if isinstance(event, Failed) and not event.bug:  # Such as a full disk. Other workers may do better.
                raise UnfitError(one_line(event.message, 500).rstrip("."))
            if isinstance(event, Done | Failed):
                member.tickets.remove(ticket)
            if isinstance(event, Done) and event.lost:
                event = Done(f"on {member.worker}, {event.lost}", cut_off=True)
            self.reports.put((ticket, event))

    def _refuse(self, worker: str, why: str) -> None:
        self._unfit.add(worker)
        del self._attempts[worker]
        self.reports.put(f"Worker {worker} gets no games: {why}.")

    def _dismiss(self, member: PoolWorker, lost: str | None) -> None:
        """Drop a worker, and hand back its units. Only the first carries `lost`, so that it counts as one loss."""
        self.members = tuple(other for other in self.members if other is not member)
        for place, ticket in enumerate(member.tickets):
            self.reports.put((ticket, Done(f"{member.worker} {lost}" if lost and not place else None, cut_off=True)))


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
