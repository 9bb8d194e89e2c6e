"""The work behind `arena serve`: builders and a scheduler, in threads, on one home."""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Thread
from time import monotonic

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.bots.runtime import sandbox
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.errors import ArenaError, InputError
from arena.ladder import contest, disk, playing, reviews, table
from arena.ladder.builder import Builder
from arena.ladder.scheduler import Scheduler
from arena.ladder.terms import BUILD_SECONDS, LadderTerms, keep_terms
from arena.runs.machines import IdleWorkers, Machines
from arena.runs.playing.local import jobs_that_fit
from arena.settings import Sandbox, Settings
from arena.store import locks, season

_log = logging.getLogger(__name__)
_SETTLING_SECONDS = 60  # A server that has just started first takes up its queue and its rounds.
_CLUSTER_LANES = 4
_RETRY_SECONDS = 10
_STOP_SECONDS = 8


@dataclass(frozen=True)
class Ladder:
    """A ladder that is being served."""

    context: Context
    terms: LadderTerms
    form_key: bytes
    failing: set[str]
    """Those of its threads that are waiting to try again after an error."""
    builder: Builder | None = None
    scheduler: Scheduler | None = None

    def set_aside(self) -> list[str]:
        """The teams whose entries cannot be built or started. That is their trouble, and no problem of the ladder's."""
        with self.context.store() as store:
            return sorted(table.set_aside(store))

    def problem(self) -> str | None:
        with self.context.store() as store:
            if season.get(store).disk_full:
                return "The ladder's disk is full."
        if self.builder and self.builder.trouble:
            return "Uploads are waiting, since the machine cannot build them now. The server's log says why."
        if self.scheduler and self.scheduler.failing:
            return "Rounds are failing. The server's log says why."
        return next((f"The {name} is failing." for name in sorted(self.failing)), None)


def ladder_settings(settings: Settings) -> Settings:
    if settings.sandbox == Sandbox.OFF:
        raise InputError("A ladder runs strangers' code, so never without the sandbox. Remove the setting sandbox=off.")
    if why := sandbox.problem() or sandbox.filter_problem():
        raise ArenaError(f"A ladder runs strangers' code, so it needs the whole sandbox, but {why}. See: arena doctor")
    return replace(settings, sandbox=Sandbox.REQUIRE, build_time=settings.build_time or BUILD_SECONDS)


def prepare(context: Context, terms: LadderTerms) -> Ladder:
    """Store the terms and enter the house bots."""
    with context.store(create=True) as store, temporary_folder() as workspace:
        if season.rules(store) is None:
            registry.keep_off_the_ladder(store)
        keep_terms(store, terms)
        for name in set(registry.house_names()) & set(registry.active_names(store)):
            registry.admit(store, resolve(store, name).entrant(Path(workspace)), as_entry=True)
        table.refit(store)
        return Ladder(Context(context.home), terms, season.form_key(store), set())


@contextmanager
def hosting(context: Context, settings: Settings) -> Iterator[Ladder]:
    """Build and play until the block ends. What is then in hand is taken up by the next server."""
    settings = ladder_settings(settings)
    terms = LadderTerms.of(settings, Machines(context, settings).conditions())
    context.home.create()
    workers = IdleWorkers()
    working = Context(context.home, workers=workers)
    if (lock := locks.try_claim(context.home, "server")) is None:
        raise ArenaError(f"{context.home.root} is being served already. Stop that server first.")
    with lock:
        for path in context.home.upload(0).parent.glob("*.partial"):
            path.unlink()
        lanes = _CLUSTER_LANES if settings.scheduler else settings.jobs or jobs_that_fit(3 * terms.conditions.memory)
        scheduler = Scheduler(working, lanes, partial(_play, settings))
        builder = Builder(working, settings, scheduler.wake)
        ladder = replace(prepare(context, terms), builder=builder, scheduler=scheduler)
        jobs: dict[str, Callable[[], None]] = {
            "scheduler": scheduler.run,
            "builder": builder.run,
            "table's keeper": partial(table.keep, working),
            "disk's keeper": partial(disk.keep, working),
            "reviewer": partial(reviews.keep, working),
        }
        threads = [
            Thread(target=_persist, args=(working, ladder, name, job), name=name, daemon=True)
            for name, job in jobs.items()
        ]
        examine = partial(contest.examine_toolchains, working, after=_SETTLING_SECONDS)
        threads.append(Thread(target=examine, name="toolchains", daemon=True))
        for thread in threads:
            thread.start()
        try:
            yield ladder
        finally:
            working.stop.set()
            until = monotonic() + _STOP_SECONDS
            for thread in threads:
                thread.join(max(0, until - monotonic()))
            workers.close()


def _play(settings: Settings, context: Context, tournament: int, without: Collection[int]) -> None:
    machines = Machines(context, settings if settings.scheduler else replace(settings, jobs=1))
    playing.play(context, tournament, machines, without)


def _persist(context: Context, ladder: Ladder, name: str, job: Callable[[], None]) -> None:
    """A full disk or a locked store must not leave a server that takes uploads and never builds or plays them."""
    while not context.stop.is_set():
        try:
            job()
        except Exception as error:
            bug = not isinstance(error, ArenaError | OSError)
            _log.error("The %s failed, and will try again: %s", name, error, exc_info=bug)
            ladder.failing.add(name)
            context.stop.wait(_RETRY_SECONDS)
            ladder.failing.discard(name)
