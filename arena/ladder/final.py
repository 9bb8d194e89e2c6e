"""Playing and publishing the final: fresh games between the frozen versions, which owe nothing to the season's."""

from dataclasses import dataclass
from itertools import chain, count

from arena.context import Context
from arena.errors import InputError
from arena.ladder import playing
from arena.ladder.builder import Builder
from arena.ladder.hosting import ladder_settings
from arena.ladder.season import running_extensions
from arena.ladder.table import final_table
from arena.ladder.terms import LadderTerms, keep_terms, terms_of
from arena.results.official import draft_final, finalists, pairs_in, published_final
from arena.results.ratings.leaderboard import Rating
from arena.results.ratings.season import keep_table, read_lineup
from arena.results.season_states import Step, state_after, take_step
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import PlannedPairing, round_robin
from arena.settings import Settings
from arena.store import audit, rounds, season, teams, tournaments, uploads
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.rounds import Purpose
from arena.store.season import SeasonState
from arena.store.teams import name_key
from arena.store.tournaments import Tournament
from arena.text import plural
from arena.times import show_time


@dataclass(frozen=True)
class FinalResult:
    id: int
    """Of its first run."""
    ratings: list[Rating]
    published: bool
    """Whether this is just what stands published."""


def play_final(context: Context, settings: Settings) -> FinalResult:
    """Freeze the season and play what its final lacks: all of it, the rest of a run, or a changed entry's pairings.

    It has the rules and limits that the ladder was last served under. Nobody else sees the result until `publish`.
    """
    settings = ladder_settings(settings)
    machines = Machines(context, settings)
    with context.store() as store:
        _check_extensions(store)
        if not uploads.pending(store):
            unplayed(store)  # Refuse before anything is changed.
        if season.get(store).terms is None:
            keep_terms(store, LadderTerms.of(settings, machines.conditions()))
        take_step(store, Step.PLAY_FINAL)
        _build_the_rest(context, store, settings)
        while run := _next_run(store, settings):
            playing.play(context, run.id, machines)
        draft = draft_final(store)
        return FinalResult(draft.runs[0], final_table(store, draft), draft == published_final(store))


def unplayed(store: Store) -> list[PlannedPairing]:
    """The pairings of the final's next run. It is complete when there are none and its runs have finished."""
    field = finalists(store)
    if len(field) < 2:
        raise InputError("Too few teams have a bot, so there is no final to play.")
    played = pairs_in(store, season.final_runs(store))
    return [pairing for pairing in round_robin(field) if frozenset((pairing[0].id, pairing[1].id)) not in played]


def publish(context: Context) -> bool:
    """Make the final official, or amend it. False if it already stands just so."""
    with context.store() as store, store.writing():
        state_after(store, Step.PUBLISH)
        draft = draft_final(store)
        if draft == published_final(store):
            return False
        if not draft.runs or _unfinished(store):
            raise InputError("The final is unfinished, so there is nothing to publish. First: arena season final")
        if missing := unplayed(store):
            raise InputError(
                f"An entry has come or changed since the final, which lacks {plural(len(missing), 'pairing')}."
                " First: arena season final"
            )
        if season.published(store):
            audit.add(store, AuditEntry(AuditAction.SEASON, text="amended"))
        for run in draft.runs:
            rounds.publish(store, run)
        season.add_publication(store, draft.runs, draft.entrants)
        take_step(store, Step.PUBLISH)
        keep_table(store, read_lineup(store))
        return True


def _check_extensions(store: Store) -> None:
    """A final that has begun goes on."""
    if season.final_runs(store):
        return
    for number, until in running_extensions(store).items():
        if not (team := teams.get(store, number)).disqualified:
            raise InputError(
                f"The final waits for team {team.name}, whose extension ends {show_time(until)}. Run this again then,"
                " or end the extension: arena season extend TEAM --undo"
            )


def _build_the_rest(context: Context, store: Store, settings: Settings) -> None:
    """What was received in time counts, however long the queue. If no server is there to build it, this does."""
    if waiting := uploads.pending(store):
        context.note(f"Waiting for {plural(len(waiting), 'upload')} to be built...")
    Builder(context, settings).run(until_empty=True)
    context.raise_if_stopped()


def _unfinished(store: Store) -> Tournament | None:
    runs = (tournaments.get(store, number) for number in season.final_runs(store))
    return next((run for run in runs if not run.finished), None)


def _next_run(store: Store, settings: Settings) -> Tournament | None:
    """One that is unfinished, or else a new one on the first one's terms. None if the final is complete."""
    with store.writing():
        if season.get(store).state not in (SeasonState.FINAL, SeasonState.PUBLISHED):
            raise InputError("The season has been opened again, or its final voided, so the final was not played.")
        if run := _unfinished(store):
            return run
        if not (pairings := unplayed(store)):
            return None
        if runs := season.final_runs(store):
            return playing.create_like(store, tournaments.get(store, runs[0]), pairings, _free_name(store, "amendment"))
        games = settings.games or terms_of(store).quotas.ladder_games
        name = _free_name(store, "final")
        run = playing.create(store, Purpose.FINAL, None, pairings, games, mirrored=settings.mirrored, name=name)
        season.change(store, final=run.id)
        return run


def _free_name(store: Store, word: str) -> str:
    taken = {name_key(run.name or "") for run in tournaments.select(store, "WHERE name IS NOT NULL")}
    names = chain([word], (f"{word} {number}" for number in count(2)))
    return next(name for name in names if name not in taken)
