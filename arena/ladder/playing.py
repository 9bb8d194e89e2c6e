"""Storing one of the ladder's tournaments, and playing it."""

from collections.abc import Sequence

from arena.bots.building.accepted import build_entries
from arena.context import Context
from arena.ladder.terms import terms_of
from arena.referee.dealing import new_secret
from arena.runs import life_cycle
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import PlannedPairing
from arena.store import locks, rounds, tournaments
from arena.store.database import Store
from arena.store.rounds import Purpose
from arena.store.tournaments import Kind, Terms, Tournament

_KINDS = {Purpose.ROUND: Kind.GAUNTLET, Purpose.CHALLENGE: Kind.MATCH, Purpose.FINAL: Kind.TOURNAMENT}


def create(
    store: Store,
    purpose: Purpose,
    team: int | None,
    pairings: Sequence[PlannedPairing],
    games: int,
    *,
    mirrored: bool,
    name: str | None = None,
) -> Tournament:
    """Each has a fresh secret, whatever the contest file's seed."""
    ladder = terms_of(store)
    terms = Terms(
        kind=_KINDS[purpose],
        rules=ladder.rules,
        conditions=ladder.conditions,
        secret=new_secret(None),
        seeded=False,
        pairs=games // 2,
        mirrored=mirrored,
        name=name,
    )
    with store.writing():
        made = tournaments.create(store, terms, pairings)
        rounds.add(store, made.id, purpose, team)
    return made


def play(context: Context, number: int, machines: Machines) -> None:
    """Play whatever is left of it. Raises StoppedError."""
    with context.store() as store, locks.claim(store.home, number):
        if not (tournament := tournaments.get(store, number)).finished:
            bots, remote = tournaments.entrants(tournaments.pairings(store, number)), bool(machines.scheduler)
            build_entries(store, bots, tournament.conditions, context.note, for_cluster=remote, stop=context.stop)
            life_cycle.play(context, store, tournament, machines)
        store.home.lock(number).unlink(missing_ok=True)  # A season has many thousands.
