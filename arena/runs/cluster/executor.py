"""The Executor for a cluster. It drives a ClusterPool, which runs in its own thread and event loop."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from queue import Empty
from threading import Thread

from arena.bots.building.cache import BuildCache
from arena.bots.runtime.quota import machine_memory
from arena.runs.cluster.pool import ClusterPool, PoolWorker
from arena.runs.cluster.preflight import BotsToRun
from arena.runs.cluster.profile import Profile
from arena.runs.playing.local import most_bots
from arena.runs.playing.unit import Done, Failed, Unit, WorkerEvent
from arena.store import builds, tallies, tournaments
from arena.store.database import Store
from arena.store.tournaments import Tournament

_MOST_EVENTS = 50  # At a time, so that the coordinator soon gets back to idle workers.


def bots_to_run(store: Store, tournament: Tournament, without: Collection[int] = ()) -> BotsToRun:
    absent = {*without, *tournaments.withdrawals(store, tournament.id)}
    bots = [bot for bot in tournaments.entrants(tournaments.pairings(store, tournament.id)) if bot.id not in absent]
    for bot in bots:
        BuildCache(store.home.root).check_source(bot.digest, bot.name)
    sides = tallies.of_tournament(store, tournament.id)
    played = {side.bot for side in sides if side.mine.games > side.mine.forfeits + side.theirs.forfeits}
    return BotsToRun(
        bots=bots,
        proven=frozenset(played | {bot.id for bot in bots if bot.checked}),
        pins={bot.id: pins for bot in bots if (pins := builds.pins_of(store, bot.base or bot.id))},
        rules=tournament.rules,
        conditions=tournament.conditions,
        home=store.home.root,
    )


def _most_bots(worker: Profile, memory_limit: int) -> int:
    """How many bots a unit may keep alive on this worker.

    `most_bots` goes by this machine's memory, so the limit is scaled from the worker's memory to this machine's.
    """
    return most_bots(worker.threads, max(1, memory_limit * machine_memory() // worker.memory))


class ClusterExecutor:
    """`profiles` are of the workers that were there at the start, and `note` informs the user about workers."""

    def __init__(
        self, address: str, to_run: BotsToRun, profiles: Sequence[Profile], note: Callable[[str], None]
    ) -> None:
        needs = [BuildCache(to_run.home).stated_needs(bot.digest) for bot in to_run.bots]
        largest = max((need.footprint(to_run.conditions) for need in needs), default=to_run.conditions.memory)
        self.most_bots = min((_most_bots(profile, largest) for profile in profiles), default=2)
        self._note = note
        self._pool = ClusterPool(address, to_run)
        self._playing: dict[int, PoolWorker] = {}
        self._load: Counter[PoolWorker] = Counter()
        self._handed_back: list[tuple[int, WorkerEvent]] = []
        self._most_threads = 1
        self._loop = asyncio.new_event_loop()
        self._running = self._loop.create_task(self._pool.run())
        self._thread = Thread(target=self._serve, name="cluster", daemon=True)
        self._thread.start()

    def capacity(self) -> tuple[int, int]:
        self._most_threads = max(self._most_threads, self._pool.threads)  # Sets how many losses the run bears.
        free = sum(member.threads - self._load[member] for member in self._pool.members)
        return self._most_threads, free

    def submit(self, ticket: int, unit: Unit) -> None:
        free = [member for member in self._pool.members if self._load[member] < member.threads]
        if not free:  # Its worker has gone since `capacity`.
            self._handed_back.append((ticket, Done()))
            return
        member = self._playing[ticket] = min(free, key=lambda member: self._load[member] / member.threads)
        self._load[member] += 1
        self._loop.call_soon_threadsafe(self._pool.assign, member, ticket, unit)

    def events(self, timeout: float) -> list[tuple[int, WorkerEvent]]:
        found, self._handed_back = self._handed_back, []
        with suppress(Empty):
            while len(found) < _MOST_EVENTS:
                report = self._pool.reports.get(timeout=0 if found else timeout)
                if isinstance(report, str):
                    self._note(report)
                elif not isinstance(report, Exception):
                    found.append(report)
                    if isinstance(report[1], Done | Failed):
                        self._load[self._playing.pop(report[0])] -= 1
                elif found:
                    self._pool.reports.put(report)  # Games that came before it are stored first.
                    break
                else:
                    raise report
        return found

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._running.cancel)
            self._thread.join(10)
        if not self._thread.is_alive():
            self._loop.close()

    def _serve(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._running)
        self._loop.run_until_complete(self._loop.shutdown_default_executor())
