"""How a run begins, is taken up again, and ends, whatever its kind.

A run is stored by `create`, and played by whoever holds its lock: from `begin` if it is new, or from `take_up`. It ends
finished, which reveals its secret, or interrupted, with every game so far stored. `close` finishes a match early.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from arena.bots.building.accepted import build_entries
from arena.bots.runtime import sandbox
from arena.context import BotStalled, Context, PlayBegan, PlayEnded, Progress
from arena.errors import ArenaError, InputError, StoppedError
from arena.referee.conditions import Conditions
from arena.referee.dealing import new_secret
from arena.runs.attaching import invite
from arena.runs.machines import Machines
from arena.runs.playing.coordinator import Coordinator
from arena.runs.scheduling.pairings import PlannedPairing
from arena.settings import Settings
from arena.store import locks, tournaments, verdicts
from arena.store.database import Store
from arena.store.tournaments import RATED_KINDS, Kind, Terms, Tournament
from arena.store.versions import Version
from arena.text import plural

if TYPE_CHECKING:
    from arena.runs.verdict import Comparison

OnProgress = Callable[[int, float], None]
"""Is told how many of a run's games are stored, and about how many seconds are left."""


def terms_for(kind: Kind, settings: Settings, conditions: Conditions, name: str | None = None) -> Terms:
    """The terms of a new run, with a secret of its own unless there is a seed."""
    return Terms(
        kind=kind,
        name=name,
        rules=settings.value("rules"),
        conditions=conditions,
        secret=new_secret(settings.seed),
        seeded=settings.seed is not None,
        pairs=settings.value("games") // 2,
        mirrored=settings.mirrored,
    )


def create(store: Store, terms: Terms, pairings: Sequence[PlannedPairing]) -> Tournament:
    """Store a run, for this process or another to play."""
    with store.writing():
        _check_secret(store, terms, pairings)
        return tournaments.create(store, terms, pairings)


@contextmanager
def begin(context: Context, terms: Terms, pairings: Sequence[PlannedPairing]) -> Iterator[tuple[Store, Tournament]]:
    """Store a run whose entrants are built, and hold its lock, taken before any other process can see the run."""
    context.raise_if_stopped()
    with context.store(create=True) as store:
        with store.writing():
            run = create(store, terms, pairings)
            lock = locks.claim(store.home, run.id)
        with lock:
            yield store, run


@contextmanager
def take_up(
    context: Context, store: Store, number: int, machines: Machines, without: Collection[int] = ()
) -> Iterator[Tournament]:
    """Hold a stored run's lock, with its entrants ready to play. Another process may have finished it by then.

    The versions in `without`, here and in `play`, are left for another time.
    """
    with locks.claim(store.home, number):
        run = tournaments.get(store, number)
        if not run.finished:
            _prepare_entrants(context, store, run, machines, without)
        yield run


def _prepare_entrants(
    context: Context, store: Store, run: Tournament, machines: Machines, without: Collection[int]
) -> None:
    """See that a stored run can go on here as it began, and make again any build that it lacks."""
    conditions, on_cluster = run.conditions, bool(machines.scheduler)
    if not on_cluster:
        if conditions.sandboxed and (why := sandbox.problem()):
            raise ArenaError(f"Tournament {run.id} began in the sandbox and must end in it, but {why}.")
        if conditions.filtered and (why := sandbox.filter_problem()):
            raise ArenaError(f"Tournament {run.id} began with the system-call filter and must end with it, but {why}.")
    absent = {*without, *tournaments.withdrawals(store, run.id)}
    entrants = [bot for bot in tournaments.entrants(tournaments.pairings(store, run.id)) if bot.id not in absent]
    # Variants share their version's build, so one of them is enough.
    by_version = {entrant.base or entrant.id: entrant for entrant in entrants}
    build_for(context, store, list(by_version.values()), conditions, machines)


def build_for(
    context: Context, store: Store, bots: Sequence[Version], conditions: Conditions, machines: Machines
) -> None:
    """Make again any build that these versions lack. Raises BuildError and DamagedSourceError."""
    if machines.sandbox_waived:
        conditions = replace(conditions, sandbox_waived=True)
    build_entries(store, bots, conditions, context.note, for_cluster=bool(machines.scheduler), stop=context.stop)


def play(
    context: Context,
    store: Store,
    run: Tournament,
    machines: Machines,
    comparison: "Comparison | None" = None,
    without: Collection[int] = (),
) -> Tournament:
    """Play what is left of a run whose lock is held, telling the user of it, and return it finished."""

    def report(stored: int, seconds_left: float) -> None:
        if comparison:
            context.report(Progress(run.id, stored, run.games, None, _how_it_stands(comparison)))
            return
        # Tables advance together, so the first games to finish say little about the pace.
        pace_is_known = stored - run.stored > min((run.games - run.stored) / 3, 300)
        context.report(Progress(run.id, stored, run.games, seconds_left if pace_is_known else None))

    with in_play(context, lambda: run.id):
        context.note(_heading(store, run))
        context.note(f"Secret's hash: {run.commitment}")
        finished = play_games(context, store, run, machines, report, comparison, without)
    context.note(f"Secret: {finished.secret.hex()}\n")
    return finished


@contextmanager
def in_play(context: Context, id_to_resume: Callable[[], int | None]) -> Iterator[None]:
    """Report that play begins and ends, around a run or several stages.

    An ArenaError or an interrupt that cuts the play short is given a sentence on how to resume.
    """
    context.report(PlayBegan())
    try:
        yield
    except (ArenaError, KeyboardInterrupt) as error:
        if (number := id_to_resume()) is None:
            raise
        how_to_go_on = f"The games played so far are stored: `arena resume {number}` plays the rest."
        if isinstance(error, KeyboardInterrupt):
            error.add_note(how_to_go_on)
            raise
        if isinstance(error, StoppedError):
            raise StoppedError(f"{error} {how_to_go_on}") from None
        raise ArenaError(f"{error}\n{how_to_go_on}") from None
    finally:
        context.report(PlayEnded())


def play_games(
    context: Context,
    store: Store,
    run: Tournament,
    machines: Machines,
    on_progress: OnProgress,
    comparison: "Comparison | None" = None,
    without: Collection[int] = (),
) -> Tournament:
    """Play a run's remaining games without announcing it, as a tuning's stage needs.

    Call it inside `in_play`, and with the run's lock held. Raises StoppedError if the run is left unfinished.
    """

    def store_verdict() -> None:
        if comparison:
            verdicts.add(store, run.id, asdict(comparison.outcome()))

    executor, watcher = machines.executor(store, run, without), _Watcher(context, on_progress)
    coordinator = Coordinator(
        store, run, executor, watcher, endpoint=machines.endpoint, stopping_rule=comparison, without=without
    )
    played = coordinator.run(context.stop.is_set, store_verdict)
    if not played.finished:
        raise StoppedError("Interrupted.")
    return played


def close(store: Store, number: int) -> Tournament:
    """End an interrupted match where it stands, with every game that it has, so that their cards can be seen."""
    with locks.claim(store.home, number):
        run = tournaments.get(store, number)
        if run.finished:
            raise InputError(f"There is nothing to close: {run.title} is finished.")
        if run.kind != Kind.MATCH:
            raise InputError(
                f"Only a match can be closed, and {run.title} is not one: its result needs all its games."
                f" `arena resume {run.id}` plays the rest."
            )
        if not run.stored:
            raise InputError(f"There is nothing to keep: {run.title} has no games. `arena resume {run.id}` plays them.")
        tournaments.close(store, run.id)
        return tournaments.get(store, run.id)


def _check_secret(store: Store, terms: Terms, pairings: Sequence[PlannedPairing]) -> None:
    """Refuse rated play with sent bots on a revealed secret, unless every entrant played before it was revealed.

    Only the first run to reveal it counts, or an unrated match would clear any later version.
    """
    bots = {bot for first, second, _ in pairings for bot in (first, second)}
    if terms.kind not in RATED_KINDS or not any(bot.sent for bot in bots):
        return
    revealer = tournaments.first_to_reveal(store, terms.secret)
    if revealer is None:
        return
    earlier = {(bot.digest, bot.values) for bot in tournaments.entrants(tournaments.pairings(store, revealer.id))}
    newcomers = sorted(bot.title for bot in bots if (bot.digest, bot.values) not in earlier)
    if newcomers:
        who = f"{newcomers[0]} and {len(newcomers) - 1} more" if len(newcomers) > 1 else newcomers[0]
        raise InputError(
            f"This seed's secret was revealed when {revealer.title} ended. {who} did not play there, and so could have"
            " been written to know every deal. Nothing was played.\n"
            "Choose another seed, or give none, as --seed or in the contest file."
        )


def _heading(store: Store, run: Tournament) -> str:
    entrants = tournaments.entrants(tournaments.pairings(store, run.id))
    who = plural(len(entrants), "bot") if len(entrants) > 4 else ", ".join(bot.title for bot in entrants)
    size = plural(run.games, "game")
    facts = [f"up to {size}" if run.kind == Kind.COMPARE else size, f"{run.rules.name} rules"]
    if not run.mirrored:
        facts.append("independent deals")
    facts.append("sandboxed" if run.conditions.sandboxed else "no sandbox")
    return f"{run.title[0].upper()}{run.title[1:]}: {who}; {', '.join(facts)}."


def _how_it_stands(comparison: "Comparison") -> str:
    if (so_far := comparison.so_far()) is None:
        return "waiting for the first whole pair"
    figure, evidence = so_far
    shown = f"difference {100 * figure:+.1f}" if comparison.settings.opponents else f"win rate {figure:.1%}"
    return f"{shown}, {evidence:.0%} of the evidence for a verdict"


class _Watcher:
    """Passes on what the coordinator says."""

    def __init__(self, context: Context, on_progress: OnProgress) -> None:
        self._context = context
        self._on_progress = on_progress

    def progress(self, stored: int, seconds_left: float) -> None:
        self._on_progress(stored, seconds_left)

    def note(self, text: str) -> None:
        self._context.warn(text)

    def stalled(self, version: int) -> None:
        self._context.report(BotStalled(version))

    def invite(self, name: str, address: str, token: str) -> None:
        invite(self._context, name, address, token)
