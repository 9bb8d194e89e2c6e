"""What every command that plays games does: begin a tournament, run it, and survive being stopped."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import typer

from arena.bots import registry, sandbox
from arena.bots.endpoint import Endpoint
from arena.bots.intake import Submission
from arena.bots.manifest import MANIFEST
from arena.bots.registry import Entry
from arena.bots.shelf import Shelf
from arena.cli.console import note, plural
from arena.cli.options import Limits, Sandbox, in_range
from arena.cli.progress import Progress
from arena.errors import ArenaError, InputError
from arena.home import Home
from arena.referee.conditions import Conditions
from arena.store import locks, tournaments
from arena.store.database import Store
from arena.store.tournaments import Terms, Tournament
from arena.store.versions import Version
from arena.tournament import entries
from arena.tournament.entries import Meeting
from arena.tournament.local import LocalExecutor, default_jobs
from arena.tournament.runner import Runner, StoppingRule
from arena.tournament.unit import Executor

if TYPE_CHECKING:
    from arena.tournament.cluster.profile import Profile


@dataclass
class Venue:
    """Where games are played. It changes nothing about them, so a resumed run may choose afresh.

    Making one checks that its cluster, if it has one, can be reached.
    """

    jobs: int | None = None
    scheduler: str | None = None
    endpoint: Endpoint | None = None
    _workers: "list[Profile | None]" = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if self.jobs is not None:
            in_range("--jobs", self.jobs, 1, 1024)
            if self.scheduler is not None:
                raise InputError("--jobs is for this machine. On a cluster, each worker's threads are its jobs.")
        if self.scheduler is not None:
            from arena.tournament.cluster.address import reachable

            self.scheduler = reachable(self.scheduler)
            from arena.tournament.cluster.link import survey  # Only now is Dask known to be installed.

            self._workers = survey(self.scheduler)

    def conditions(self, limits: Limits) -> Conditions:
        """Check the limits, settle whether the sandbox applies where the bots will run, and warn if it does not."""
        if self.scheduler is None or (limits.sandbox is Sandbox.auto and not self._workers):
            conditions = limits.conditions()
            limits.warn_if_unprotected(conditions)
            return conditions
        conditions = replace(limits, sandbox=Sandbox.off).conditions()
        problems = [worker and worker.sandbox_problem for worker in self._workers]  # A silent one may have a sandbox.
        if limits.sandbox is Sandbox.auto and all(problems):
            why = problems[0]
            note(f"No sandbox, because on the workers {why}. So {sandbox.UNPROTECTED}: run only bots you trust.")
            return conditions
        return replace(conditions, sandboxed=limits.sandbox is not Sandbox.off)

    def build(self, store: Store, bots: Sequence[Entry], conditions: Conditions) -> None:
        """Freeze and build the bots. Workers build their own, so for a cluster this is only an early check."""
        if self.scheduler is None:
            return entries.build(store, bots, conditions.sandboxed, note)
        from arena.bots.build import BuildError

        if not (conditions.sandboxed and sandbox.problem()):
            try:
                return entries.build(store, bots, conditions.sandboxed, note)
            except BuildError as error:
                if "not installed" not in error.summary:
                    raise
                note(f"{error.summary} Leaving it to the workers.")
        for bot in bots:
            if isinstance(bot, Submission):
                Shelf(store.home.root).freeze(bot.folder, bot.digest)
        return None

    def executor(self, store: Store, tournament: Tournament, progress: Progress) -> Executor:
        if self.scheduler is None:
            return LocalExecutor(self.jobs or default_jobs(), tournament.conditions.memory)
        from arena.tournament.cluster.executor import ClusterExecutor, cast_of

        cast = cast_of(store, tournament)
        if cast.conditions.sandboxed and self.scheduler.startswith("tcp:") and cast.has_builds():
            note("This cluster has no TLS, so a bot's build could take it over. See docs/cluster.md.")
        return ClusterExecutor(self.scheduler, cast, [one for one in self._workers if one], progress.note)


def note_shadowed_folders(texts: Sequence[str], found: Sequence[Entry]) -> None:
    """Someone who has just edited `mybot/` may not expect `mybot` to mean the submitted version."""
    for entry in found:
        if (isinstance(entry, Version) or entry.house) and entry.name in texts and Path(entry.name, MANIFEST).is_file():
            which = "house bot" if entry.house else "submitted bot"
            note(f"Playing the {which} {entry.name}. For the folder as it is now, write ./{entry.name}")


def enter(
    home: Home,
    venue: Venue,
    limits: Limits,
    texts: Sequence[str],
    find: Callable[[Store, Path], list[Entry]],
    *,
    ladder: bool,
) -> tuple[list[Version], Conditions]:
    """Store and build the bots that `find` looks up for `texts`. Nothing is stored until all the input is good."""
    with TemporaryDirectory(prefix="arena-") as workspace:
        with Store(home) as store:
            found = find(store, Path(workspace))
        conditions = venue.conditions(limits)
        note_shadowed_folders(texts, found)
        with Store(home, create=True) as store:
            venue.build(store, found, conditions)
            if ladder:
                return [registry.admit(store, entry, ladder=True) for entry in found], conditions
            return entries.snapshots(store, found), conditions


@contextmanager
def begin(store: Store, terms: Terms, meetings: Sequence[Meeting]) -> Iterator[Tournament]:
    """Store a new tournament and hold its lock, taken before any other process can see it."""
    with store.writing():
        tournament = tournaments.create(store, terms, meetings)
        lock = locks.claim(store.home, tournament.id)
    with lock:
        yield tournament


def play(
    store: Store,
    tournament: Tournament,
    venue: Venue,
    *,
    stopping_rule: StoppingRule | None = None,
    detail: Callable[[], str] | None = None,
) -> Tournament:
    """Play what is left of a tournament whose lock is held, and return it finished. Exits 130 if interrupted."""
    bots = tournaments.entrants(tournaments.pairings(store, tournament.id))
    size = f"{'up to ' if stopping_rule else ''}{plural(tournament.games, 'game')}"
    sandboxed = "sandboxed" if tournament.conditions.sandboxed else "no sandbox"
    who = plural(len(bots), "bot") if len(bots) > 4 else ", ".join(bot.label for bot in bots)
    kind = "Comparison" if tournament.kind == "compare" else tournament.kind.capitalize()
    note(f"{kind} {tournament.id}: {who}; {size}, {tournament.rules.name} rules, {sandboxed}.")
    note(f"Secret's hash: {tournament.commitment}")
    progress = Progress(tournament.games, detail)
    how_to_go_on = f"The games played so far are stored: `arena resume {tournament.id}` plays the rest."
    try:
        executor = venue.executor(store, tournament, progress)
        runner = Runner(store, tournament, executor, progress, endpoint=venue.endpoint, stopping_rule=stopping_rule)
        with _stopping_politely(runner):
            tournament = runner.run()
    except ArenaError as error:
        raise ArenaError(f"{error}\n{how_to_go_on}") from None
    finally:
        progress.close()
    if not tournament.finished:
        note(f"Interrupted. {how_to_go_on}")
        raise typer.Exit(130)
    note(f"Secret: {tournament.secret.hex()}\n")
    return tournament


@contextmanager
def _stopping_politely(runner: Runner) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        runner.interrupted = True

    numbers = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # nohup means what it says.
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
