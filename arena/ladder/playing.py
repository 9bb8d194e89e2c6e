"""The ladder's runs, each stored with its purpose and under the terms that the ladder is served with."""

from collections.abc import Sequence

from arena.context import Context
from arena.ladder.terms import terms_of
from arena.runs import life_cycle
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import PlannedPairing
from arena.settings import Dealing, Settings
from arena.store import rounds
from arena.store.database import Store
from arena.store.rounds import Purpose
from arena.store.tournaments import Kind, Tournament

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
    served = terms_of(store)
    settings = Settings(rules=served.rules, games=games, deals=Dealing.MIRRORED if mirrored else Dealing.INDEPENDENT)
    with store.writing():
        run = life_cycle.create(
            store, life_cycle.terms_for(_KINDS[purpose], settings, served.conditions, name), pairings
        )
        rounds.add(store, run.id, purpose, team)
    return run


def create_like(store: Store, first: Tournament, pairings: Sequence[PlannedPairing], name: str) -> Tournament:
    """A further run of a final, on the terms of its first and with a fresh secret."""
    deals = Dealing.MIRRORED if first.mirrored else Dealing.INDEPENDENT
    settings = Settings(rules=first.rules, games=2 * first.pairs, deals=deals)
    with store.writing():
        run = life_cycle.create(store, life_cycle.terms_for(first.kind, settings, first.conditions, name), pairings)
        rounds.add(store, run.id, Purpose.FINAL, None)
    return run


def play(context: Context, number: int, machines: Machines) -> None:
    """Play whatever is left of it. Raises StoppedError."""
    with context.store() as store, life_cycle.take_up(context, store, number, machines) as run:
        if not run.finished:
            life_cycle.play(context, store, run, machines)
        store.home.lock(number).unlink(missing_ok=True)  # A season has many thousands.
