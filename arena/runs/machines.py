"""Chooses where games are played, on this machine or on a cluster, and whether the sandbox applies there."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from arena.bots import trust
from arena.bots.building.cache import BuildCache
from arena.bots.runtime import sandbox
from arena.bots.runtime.endpoint import Endpoint
from arena.context import Context
from arena.referee.conditions import Conditions
from arena.runs.playing.local import IdleWorkers as IdleWorkers
from arena.runs.playing.local import LocalExecutor, default_jobs, jobs_that_fit
from arena.runs.playing.unit import Executor
from arena.settings import Sandbox, Settings
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Tournament

if TYPE_CHECKING:
    from arena.runs.cluster.profile import Profile


def local_conditions(context: Context, settings: Settings, bots: Sequence[trust.Bot] = ()) -> Conditions:
    """The limits for these bots on this machine. With no sandbox it refuses sent bots, and warns about the rest."""
    sandboxed = sandbox.choose(settings.value("sandbox"))
    conditions = settings.conditions(sandboxed=sandboxed, filtered=not sandbox.filter_problem())
    trust.check_may_run(bots, conditions)
    if not sandboxed and settings.sandbox != Sandbox.OFF:
        _warn(context, sandbox.problem())
    if not sandboxed and settings.build_hosts:
        context.warn("With no sandbox, --build-hosts has no effect: a build can reach any host.")
    if sandboxed and (why := sandbox.filter_problem()):
        _warn_unfiltered(context, why)
    return conditions


def _warn(context: Context, why: str | None) -> None:
    context.warn(f"No sandbox, because {why}. So {sandbox.UNPROTECTED}: run only bots you trust.")


def _warn_unfiltered(context: Context, why: str) -> None:
    context.warn(f"No system-call filter, because {why}. So {sandbox.UNFILTERED}.")


class Machines:
    """Where a run plays. It changes nothing about the games, so a resumed run may choose afresh.

    Making one checks that its cluster, if it has one, can be reached.
    """

    def __init__(self, context: Context, settings: Settings, endpoint: Endpoint | None = None) -> None:
        self.scheduler = settings.scheduler
        self.endpoint = endpoint
        self.cores = settings.jobs or default_jobs()
        """How many of this machine's cores the run may use."""
        self.sandbox_waived = settings.sandbox == Sandbox.OFF
        self._context = context
        self._settings = settings
        self._workers: list[Profile | None] = []
        if self.scheduler is not None:
            from arena.runs.cluster.address import reachable

            self.scheduler = reachable(self.scheduler)
            from arena.runs.cluster.dask_client import survey  # Only now is Dask known to be installed.

            self._workers = survey(self.scheduler)

    def conditions(self, bots: Sequence[trust.Bot] = ()) -> Conditions:
        """The limits for these bots. On a cluster, a worker that cannot meet them gets no games."""
        settings, mode = self._settings, self._settings.value("sandbox")
        any_sent = any(bot.sent for bot in bots)
        if self.scheduler is None or (mode == Sandbox.AUTO and not self._workers and not any_sent):
            return local_conditions(self._context, settings, bots)
        known = [worker for worker in self._workers if worker]  # A silent one may have a sandbox.
        smallest = min((worker.memory for worker in known), default=None)
        if mode == Sandbox.OFF:
            return settings.conditions(sandboxed=False, machine=smallest)
        lacks = [worker and (worker.sandbox_problem or worker.filter_problem) for worker in self._workers]
        if any_sent and lacks and all(lacks):
            trust.check_may_run(bots, settings.conditions(sandboxed=False), f"on the workers {lacks[0]}")
        if any_sent or mode == Sandbox.REQUIRE:
            return settings.conditions(sandboxed=True, filtered=True, machine=smallest)
        if all(worker and worker.sandbox_problem for worker in self._workers):
            _warn(self._context, f"on the workers {known[0].sandbox_problem}")
            return settings.conditions(sandboxed=False, machine=smallest)
        unfiltered = [worker.filter_problem for worker in known if worker.filter_problem]
        if unfiltered:
            _warn_unfiltered(self._context, f"on a worker {unfiltered[0]}")
        return settings.conditions(sandboxed=True, filtered=not unfiltered, machine=smallest)

    def executor(self, store: Store, tournament: Tournament, without: Collection[int] = ()) -> Executor:
        context = self._context
        if self.scheduler is None:
            return self._local_executor(store, tournament)
        from arena.runs.cluster.executor import ClusterExecutor, bots_to_run

        to_run = bots_to_run(store, tournament, without)
        return ClusterExecutor(self.scheduler, to_run, [worker for worker in self._workers if worker], context.note)

    def _local_executor(self, store: Store, tournament: Tournament) -> LocalExecutor:
        """An executor for this machine, with as many jobs as were asked for, or else as fit.

        A job keeps at least two bots alive, so bots that ask for more memory may leave room for fewer jobs.
        """
        cache, conditions = BuildCache(store.home.root), tournament.conditions
        bots = tournaments.entrants(tournaments.pairings(store, tournament.id))
        largest = max(cache.stated_needs(bot.digest).footprint(conditions) for bot in bots)
        jobs = jobs_that_fit(2 * largest) if largest > conditions.memory else default_jobs()
        return LocalExecutor(self._settings.jobs or jobs, largest, self._context.workers)
