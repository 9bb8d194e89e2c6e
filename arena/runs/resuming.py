"""Finishing an interrupted run, with the bots, rules and limits that it began with."""

from dataclasses import replace

from arena.bots.building.accepted import build_entries
from arena.bots.runtime import sandbox
from arena.context import Context
from arena.errors import ArenaError
from arena.runs import life_cycle
from arena.runs.comparisons import ComparisonResult, play_to_verdict
from arena.runs.machines import Machines
from arena.runs.matches import MatchResult, match_result
from arena.runs.tournaments import TournamentResult, tournament_result
from arena.runs.tuning.tuner import TuningResult, is_finished, is_running, resume_tuning
from arena.settings import Settings
from arena.store import locks, tournaments, versions
from arena.store.database import Store
from arena.store.tournaments import Kind, Tournament

RunResult = TournamentResult | MatchResult | ComparisonResult | TuningResult


def resume(context: Context, number: int | str | None, settings: Settings) -> RunResult | None:
    """None if there is nothing to finish. Of `settings`, only where to play counts, and `--sandbox off`."""
    machines = Machines(context, settings)
    with context.store() as store:
        found = _newest_unfinished(store) if number is None else tournaments.get(store, number)
        if found is None:
            context.note("Nothing to resume: no tournament is unfinished.")
            return None
        if found.kind == Kind.TUNING:
            if not is_finished(store, found):
                _build(context, store, found, settings)
            return resume_tuning(context, store, found, settings)
        with locks.claim(store.home, found.id):
            tournament = tournaments.get(store, found.id)  # Another process may just have finished it.
            if tournament.finished:
                context.note(f"Nothing to resume: tournament {tournament.id} is finished.")
                return None
            _build(context, store, tournament, settings)
            if tournament.kind == Kind.COMPARE:
                return play_to_verdict(context, store, tournament, machines)
            played = life_cycle.play(context, store, tournament, machines)
            return match_result(store, played) if played.kind == Kind.MATCH else tournament_result(store, played, {})


def _newest_unfinished(store: Store) -> Tournament | None:
    """An interrupted one if there is one; else a running one, so that the user is told that it is running."""

    def finished(one: Tournament) -> bool:
        return is_finished(store, one) if one.kind == Kind.TUNING else one.finished

    def in_play(one: Tournament) -> bool:
        return is_running(store, one) if one.kind == Kind.TUNING else locks.is_running(store.home, one.id)

    unfinished = [one for one in tournaments.every(store) if not finished(one) and not one.void]
    return max(unfinished, key=lambda one: (not in_play(one), one.id), default=None)


def _build(context: Context, store: Store, tournament: Tournament, settings: Settings) -> None:
    conditions, here = tournament.conditions, not settings.scheduler
    if here and conditions.sandboxed and (why := sandbox.problem()):
        raise ArenaError(f"Tournament {tournament.id} began in the sandbox and must end in it, but {why}.")
    if here and conditions.filtered and (why := sandbox.filter_problem()):
        raise ArenaError(
            f"Tournament {tournament.id} began with the system-call filter and must end with it, but {why}."
        )
    if settings.sandbox == "off":
        conditions = replace(conditions, sandbox_waived=True)
    bots = tournaments.entrants(tournaments.pairings(store, tournament.id))
    bots = [versions.get(store, bot.base) if bot.base else bot for bot in bots]
    build_entries(store, bots, conditions, context.note, for_cluster=not here, stop=context.stop)
