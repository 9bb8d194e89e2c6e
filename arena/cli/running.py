"""What every command that plays games does: begin a tournament, run it, and survive being stopped."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import typer

from arena.bots.endpoint import Endpoint
from arena.bots.manifest import MANIFEST
from arena.bots.registry import Entry
from arena.cli.console import note, plural
from arena.cli.options import in_range
from arena.cli.progress import Progress
from arena.errors import ArenaError, InputError
from arena.store import locks, tournaments
from arena.store.database import Store
from arena.store.tournaments import Terms, Tournament
from arena.store.versions import Version
from arena.tournament.entries import Meeting
from arena.tournament.local import LocalExecutor, default_jobs
from arena.tournament.runner import Runner, StoppingRule
from arena.tournament.unit import Executor


@dataclass(frozen=True)
class Venue:
    """Where games are played. It changes nothing about them, so a resumed run may choose afresh."""

    jobs: int | None = None
    scheduler: str | None = None
    endpoint: Endpoint | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None:
            in_range("--jobs", self.jobs, 1, 1024)
            if self.scheduler:
                raise InputError("--jobs is for this machine. On a cluster, each worker's threads are its jobs.")

    def executor(self, store: Store, tournament: Tournament, progress: Progress) -> Executor:
        return LocalExecutor(self.jobs or default_jobs(), tournament.conditions.memory)


def note_shadowed_folders(texts: Sequence[str], found: Sequence[Entry]) -> None:
    """Someone who has just edited `mybot/` may not expect `mybot` to mean the submitted version."""
    for text, entry in zip(texts, found, strict=True):
        if isinstance(entry, Version) and text == entry.name and Path(text, MANIFEST).is_file():
            note(f"Playing the submitted {entry.label}. For the folder as it is now, write ./{text}")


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
    note(f"{tournament.kind.capitalize()} {tournament.id}: {who}; {size}, {tournament.rules.name} rules, {sandboxed}.")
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
