"""The ladder's runs, each stored with its purpose and under the terms that the ladder is served with."""

import logging
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from arena.bots.building.cache import BuildCache
from arena.context import BotStalled, Context, Note
from arena.errors import BuildError, DamagedSourceError
from arena.ladder.terms import terms_of
from arena.referee.conditions import Conditions
from arena.referee.records import Fault
from arena.runs import life_cycle
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import PlannedPairing
from arena.settings import Dealing, Settings
from arena.store import rounds, tournaments, troubles, versions
from arena.store.database import Store
from arena.store.rounds import Purpose
from arena.store.tournaments import Kind, Tournament
from arena.store.versions import Version
from arena.text import one_line

_log = logging.getLogger(__name__)
_UNBUILT = Fault("crash", "could not start: its build was lost, and could not be made again")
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
    options: Mapping[str, int] | None = None,
) -> Tournament:
    """Each has a fresh secret, whatever the contest file's seed."""
    served = terms_of(store)
    settings = Settings(rules=served.rules, games=games, deals=Dealing.MIRRORED if mirrored else Dealing.INDEPENDENT)
    with store.writing():
        terms = life_cycle.terms_for(_KINDS[purpose], settings, served.conditions, name)
        run = life_cycle.create(store, replace(terms, options=options or {}), pairings)
        rounds.add(store, run.id, purpose, team)
    return run


def create_like(
    store: Store,
    first: Tournament,
    pairings: Sequence[PlannedPairing],
    name: str | None,
    games: int,
    options: Mapping[str, int],
) -> Tournament:
    """A further run of a final, on the terms of its first and with a fresh secret.

    Anyone can verify that a round robin or a gauntlet is whole. So of pairings that are no round robin it takes only
    those of the bot with the most, and leaves the rest for further runs.
    """
    uses = Counter(bot for pairing in pairings for bot in pairing[:2])
    kind = Kind.TOURNAMENT
    if len(pairings) < len(uses) * (len(uses) - 1) // 2:
        kind, late = Kind.GAUNTLET, uses.most_common(1)[0][0]
        pairings = [pairing for pairing in pairings if late in pairing[:2]]
    deals = Dealing.MIRRORED if first.mirrored else Dealing.INDEPENDENT
    settings = Settings(rules=first.rules, games=games, deals=deals)
    with store.writing():
        terms = life_cycle.terms_for(kind, settings, first.conditions, name)
        run = life_cycle.create(store, replace(terms, options=options), pairings)
        rounds.add(store, run.id, Purpose.FINAL, None)
    return run


def play(context: Context, number: int, machines: Machines, without: Collection[int] = ()) -> None:
    """Play whatever is left of it, but for the games of the versions in `without`. Raises StoppedError.

    A bot that cannot be built forfeits the run and is set aside, as is one that cannot start or keeps dying in a round.
    """
    with context.store() as store:
        _withdraw_the_unbuilt(context, store, tournaments.get(store, number), machines, without)
        try:
            with life_cycle.take_up(context, store, number, machines, without) as run:
                if not run.finished:
                    life_cycle.play(context, store, run, machines, without=without)
                store.home.lock(number).unlink(missing_ok=True)  # A season has many thousands.
        finally:
            if (stored := rounds.get(store, number)) and stored.purpose == Purpose.ROUND:
                for version, fault in tournaments.withdrawals(store, number).items():
                    if fault != _UNBUILT:
                        _set_aside(context, store, versions.get(store, version), f"It {fault.reason}.")


def can_be_built(context: Context, store: Store, bot: Version, conditions: Conditions, machines: Machines) -> bool:
    """Make its build again, if that is lost. If it cannot be, the version is set aside."""
    try:
        if BuildCache(store.home.root).finished(bot, conditions) is None and not machines.scheduler:
            context.report(BotStalled(bot.id))
        life_cycle.build_for(context, store, [bot], conditions, machines)
    except BuildError as error:
        context.raise_if_stopped()  # The stop may be why it failed.
        _set_aside(context, store, bot, f"Its build was lost, and could not be made again. {error.summary}")
        return False
    except DamagedSourceError:
        _set_aside(context, store, bot, "Its stored files are missing or damaged. Sending them again repairs them.")
        return False
    return True


def _withdraw_the_unbuilt(
    context: Context, store: Store, run: Tournament, machines: Machines, without: Collection[int]
) -> None:
    if run.finished:
        return
    absent = {*without, *tournaments.withdrawals(store, run.id)}
    for bot in tournaments.entrants(tournaments.pairings(store, run.id)):
        if bot.id not in absent and not can_be_built(context, store, bot, run.conditions, machines):
            tournaments.withdraw(store, run.id, bot.id, _UNBUILT)


def _set_aside(context: Context, store: Store, bot: Version, reason: str) -> None:
    if troubles.set_aside(store, bot.id, reason := one_line(reason, 1000)):
        sentence = f"{bot.title} is set aside, and everyone else plays on. {reason}"
        _log.error("%s", sentence, extra={"reported": True})
        context.report(Note(sentence))
