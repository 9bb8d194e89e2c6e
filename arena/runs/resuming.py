"""`arena resume` and `arena close`: each finishes a run, and gives the result that its own command would have."""

from arena.context import Context
from arena.runs import life_cycle
from arena.runs.comparisons import ComparisonResult, play_to_verdict
from arena.runs.machines import Machines
from arena.runs.matches import MatchResult, match_result
from arena.runs.tournaments import TournamentResult, tournament_result
from arena.runs.tuning import tuner
from arena.runs.tuning.tuner import TuningResult
from arena.settings import Settings
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Kind, RunState, Tournament

RunResult = TournamentResult | MatchResult | ComparisonResult | TuningResult


def resume(context: Context, number: int | str | None, settings: Settings) -> RunResult | None:
    """Finish the run `number`, or else the newest unfinished one. Returns None if there is nothing to finish.

    The run keeps its own terms: `settings` only says where to play, and whether `--sandbox off` was given.
    """
    machines = Machines(context, settings)
    with context.store() as store:
        found = _newest_unfinished(store) if number is None else tournaments.get(store, number)
        if found is None:
            context.note("Nothing to resume: no tournament is unfinished.")
            return None
        if found.kind == Kind.TUNING:
            return tuner.resume_tuning(context, store, found, settings)
        with life_cycle.take_up(context, store, found.id, machines) as run:
            if run.finished:
                context.note(f"Nothing to resume: tournament {run.id} is finished.")
                return None
            if run.kind == Kind.COMPARE:
                return play_to_verdict(context, store, run, machines)
            played = life_cycle.play(context, store, run, machines)
            if run.kind == Kind.MATCH:
                return match_result(store, played)
            return tournament_result(store, played, {})


def close(context: Context, number: int | str) -> MatchResult:
    with context.store() as store:
        closed = life_cycle.close(store, tournaments.get(store, number).id)
        context.note(f"Closed {closed.title} at {closed.stored:,} of its {closed.games:,} games.")
        context.note(f"Secret: {closed.secret.hex()}\n")
        return match_result(store, closed)


def _newest_unfinished(store: Store) -> Tournament | None:
    """An interrupted run if there is one; else a running one, so that the user is told that it is running."""
    running = None
    for run in reversed(tournaments.every(store)):
        if run.void:
            continue
        state = tuner.state(store, run) if run.kind == Kind.TUNING else tournaments.status(store, run)
        if state == RunState.INTERRUPTED:
            return run
        if state == RunState.RUNNING:
            running = running or run
    return running
