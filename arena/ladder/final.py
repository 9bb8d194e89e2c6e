"""The final: a fresh round robin of the frozen versions, which owes nothing to the season's games."""

from dataclasses import dataclass
from itertools import chain, count

from arena.context import Context
from arena.errors import InputError
from arena.ladder import playing
from arena.ladder.builder import Builder
from arena.ladder.hosting import ladder_settings
from arena.ladder.season import set_state
from arena.ladder.table import final_table
from arena.ladder.terms import LadderTerms, keep_terms, terms_of
from arena.results.ratings.leaderboard import Rating
from arena.results.ratings.season import entries
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import PlannedPairing, round_robin
from arena.settings import Settings
from arena.store import season, tournaments, uploads
from arena.store.database import Store
from arena.store.rounds import Purpose
from arena.store.season import SeasonState
from arena.store.teams import name_key
from arena.store.tournaments import Tournament
from arena.text import plural


@dataclass(frozen=True)
class FinalResult:
    id: int
    ratings: list[Rating]


def play_final(context: Context, settings: Settings) -> FinalResult:
    """Freeze the season and play its final, or what is left of it. Nobody else sees the result until `publish`.

    It has the rules and limits that the ladder was last served under. A finished final is played again only if void.
    """
    settings = ladder_settings(settings)
    machines = Machines(context, settings)
    with context.store() as store:
        if (final := _standing_final(store)) is None:
            if not uploads.pending(store):
                _finalists(store)  # Refuse before anything is changed.
            if season.get(store).terms is None:
                keep_terms(store, LadderTerms.of(settings, machines.conditions()))
            set_state(store, SeasonState.FINAL, final=None)
            _build_the_rest(context, store, settings)
            final = _create(store, settings)
        playing.play(context, final.id, machines)
        return FinalResult(final.id, final_table(store, final.id))


def _standing_final(store: Store) -> Tournament | None:
    """The season's final, finished or not, unless it is void."""
    number = season.get(store).final
    if number is None:
        return None
    final = tournaments.get(store, number)
    return None if final.void else final


def _finalists(store: Store) -> list[PlannedPairing]:
    """House bots take part only to give a lone team opponents."""
    field = entries(store)
    teams = [bot for bot in field if not bot.house]
    if not teams or len(field) < 2:
        raise InputError("Too few teams have a bot, so there is no final to play.")
    return round_robin(teams if len(teams) > 1 else field)


def _build_the_rest(context: Context, store: Store, settings: Settings) -> None:
    """What was received in time counts, however long the queue. If no server is there to build it, this does."""
    if waiting := uploads.pending(store):
        context.note(f"Waiting for {plural(len(waiting), 'upload')} to be built...")
    Builder(context, settings).run(until_empty=True)
    context.raise_if_stopped()


def _create(store: Store, settings: Settings) -> Tournament:
    with store.writing():
        if final := _standing_final(store):  # Another command was first.
            return final
        if season.get(store).state != SeasonState.FINAL:
            raise InputError("The season has been opened again, so the final was not played.")
        taken = {name_key(run.name or "") for run in tournaments.select(store, "WHERE name IS NOT NULL")}
        names = chain(["final"], (f"final {number}" for number in count(2)))
        name = next(name for name in names if name not in taken)
        games = settings.games or terms_of(store).quotas.ladder_games
        final = playing.create(
            store, Purpose.FINAL, None, _finalists(store), games, mirrored=settings.mirrored, name=name
        )
        season.change(store, final=final.id)
        return final
