"""The life of a run, whatever its kind: it is stored, locked, played, and can be stopped."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from arena.context import Context, PlayBegan, PlayEnded, Progress
from arena.errors import ArenaError, StoppedError
from arena.referee.dealing import new_secret
from arena.runs.attaching import invite
from arena.runs.machines import Machines
from arena.runs.playing.coordinator import Coordinator
from arena.runs.revealed_secrets import check_secret
from arena.runs.scheduling.pairings import PlannedPairing
from arena.settings import DEFAULT_GAMES, Settings, load_rules
from arena.store import locks, tournaments, verdicts
from arena.store.database import Store
from arena.store.tournaments import Kind, Terms, Tournament
from arena.text import plural

if TYPE_CHECKING:
    from arena.runs.verdict import Comparison


@contextmanager
def begin(
    context: Context, settings: Settings, pairings: Sequence[PlannedPairing], **terms: Any
) -> Iterator[tuple[Store, Tournament]]:
    """Store a new tournament and hold its lock, taken before any other process can see it."""
    context.raise_if_stopped()
    usual: dict[str, Any] = {
        "rules": load_rules(settings.rules),
        "pairs": (settings.games or DEFAULT_GAMES) // 2,
        "secret": new_secret(settings.seed),
        "seeded": settings.seed is not None,
        "mirrored": settings.deals != "independent",
    }
    with context.store(create=True) as store:
        with store.writing():
            chosen = Terms(**usual | terms)
            check_secret(store, chosen, pairings)
            tournament = tournaments.create(store, chosen, pairings)
            lock = locks.claim(store.home, tournament.id)
        with lock:
            yield store, tournament


def play(
    context: Context, store: Store, tournament: Tournament, machines: Machines, comparison: "Comparison | None" = None
) -> Tournament:
    """Play what is left of a tournament whose lock is held, and return it finished. Raises StoppedError."""

    def store_verdict() -> None:
        if comparison:
            verdicts.add(store, tournament.id, asdict(comparison.outcome()))

    how_to_go_on = f"The games played so far are stored: `arena resume {tournament.id}` plays the rest."
    context.report(PlayBegan())
    try:
        context.note(_heading(store, tournament))
        context.note(f"Secret's hash: {tournament.commitment}")
        executor, watcher = machines.executor(store, tournament), _Watcher(context, tournament, comparison)
        coordinator = Coordinator(
            store, tournament, executor, watcher, endpoint=machines.endpoint, stopping_rule=comparison
        )
        played = coordinator.run(context.stop.is_set, store_verdict)
    except ArenaError as error:
        raise ArenaError(f"{error}\n{how_to_go_on}") from None
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(how_to_go_on)
        raise
    finally:
        context.report(PlayEnded())
    if not played.finished:
        raise StoppedError(f"Interrupted. {how_to_go_on}")
    context.note(f"Secret: {played.secret.hex()}\n")
    return played


def _heading(store: Store, tournament: Tournament) -> str:
    bots = tournaments.entrants(tournaments.pairings(store, tournament.id))
    who = plural(len(bots), "bot") if len(bots) > 4 else ", ".join(bot.title for bot in bots)
    kind, size = tournament.kind.capitalize(), plural(tournament.games, "game")
    if tournament.kind == Kind.COMPARE:
        kind, size = "Comparison", f"up to {size}"
    sandboxed = "sandboxed" if tournament.conditions.sandboxed else "no sandbox"
    called = f" ({tournament.name})" if tournament.name else ""
    deals = "" if tournament.mirrored else " independent deals,"
    return f"{kind} {tournament.id}{called}: {who}; {size}, {tournament.rules.name} rules,{deals} {sandboxed}."


class _Watcher:
    """Passes on what the coordinator says, as updates."""

    def __init__(self, context: Context, tournament: Tournament, comparison: "Comparison | None") -> None:
        self._context = context
        self._tournament = tournament
        self._comparison = comparison

    def progress(self, stored: int, seconds_left: float) -> None:
        before, planned = self._tournament.stored, self._tournament.games
        # Tables advance together, so the first games to finish say little about the pace.
        known = not self._comparison and stored - before > min((planned - before) / 3, 300)
        self._context.report(
            Progress(self._tournament.id, stored, planned, seconds_left if known else None, self._detail())
        )

    def note(self, text: str) -> None:
        self._context.warn(text)

    def invite(self, name: str, address: str, token: str) -> None:
        invite(self._context, name, address, token)

    def _detail(self) -> str | None:
        if self._comparison is None:
            return None
        if (so_far := self._comparison.so_far()) is None:
            return "waiting for the first whole pair"
        figure, evidence = so_far
        shown = f"difference {100 * figure:+.1f}" if self._comparison.settings.opponents else f"win rate {figure:.1%}"
        return f"{shown}, {evidence:.0%} of the evidence for a verdict"
