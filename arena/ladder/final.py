"""Playing and publishing the final: fresh games between the frozen versions, which owe nothing to the season's."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

from arena.context import Context
from arena.errors import InputError
from arena.ladder import playing
from arena.ladder.builder import Builder
from arena.ladder.hosting import ladder_settings
from arena.ladder.table import final_table
from arena.ladder.terms import LadderTerms, keep_terms, terms_of
from arena.results import stages
from arena.results.official import draft_final, finalists, pairs_in, published_final
from arena.results.ratings.leaderboard import Rating
from arena.results.ratings.season import entries, keep_table
from arena.results.season_states import Step, running_extensions, state_after, take_step
from arena.results.staged_final import Group, is_staged, options_for, stages_of
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import PlannedPairing, round_robin
from arena.settings import Settings
from arena.store import audit, builds, rounds, season, students, teams, tournaments, troubles, uploads
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.rounds import Purpose
from arena.store.season import SeasonState
from arena.store.teams import name_key
from arena.store.tournaments import Tournament
from arena.store.versions import Version
from arena.text import one_line, plural
from arena.times import show_time


@dataclass(frozen=True)
class FinalResult:
    id: int
    """Of its first run."""
    ratings: list[Rating]
    published: bool
    """Whether this is just what stands published."""


class NextRun(NamedTuple):
    pairings: list[PlannedPairing]
    group: Group | None = None
    """In a staged final, the group that they are of, and with the next how many its stage has."""
    groups: int = 1


def play_final(context: Context, settings: Settings) -> FinalResult:
    """Freeze the season and play what its final lacks: all of it, the rest of a run, or a changed entry's pairings.

    It has the rules and limits that the ladder was last served under. Nobody else sees the result until `publish`.
    """
    settings = ladder_settings(settings)
    machines = Machines(context, settings)
    with context.store() as store:
        _check_extensions(store)
        if not uploads.pending(store) and not troubles.reasons(store):
            unplayed(store)  # Refuse before anything is changed.
        if season.get(store).terms is None:
            keep_terms(store, LadderTerms.of(settings, machines.conditions()))
        take_step(store, Step.PLAY_FINAL)
        _build_the_rest(context, store, settings)
        _check_builds(context, store, machines)
        while run := _next_run(store, settings):
            playing.play(context, run.id, machines)
        for sentence in late_builds(store):
            context.warn(sentence)
        draft = draft_final(store)
        return FinalResult(draft.runs[0], final_table(store, draft), draft == published_final(store))


def unplayed(store: Store) -> list[NextRun]:
    """The runs that the final needs next. It is complete when there are none and its runs have finished."""
    field = finalists(store)
    if len(field) < 2:
        raise InputError("Too few teams have a bot, so there is no final to play.")
    runs = [tournaments.get(store, number) for number in season.final_runs(store)]
    if not _is_in_stages(store, runs, len(field)):
        pairings = _not_among(pairs_in(store, season.final_runs(store)), field)
        return [NextRun(pairings)] if pairings else []
    rank = {row.version: row.rank for row in season.last_table(store)}
    groups = stages_of(store, runs, sorted(field, key=lambda bot: rank.get(bot.id) or len(rank) + 1))[-1]
    found = [NextRun(_not_among(group.met, group.bots), group, len(groups)) for group in groups]
    return [run for run in found if run.pairings]


def _is_in_stages(store: Store, runs: Sequence[Tournament], finalists: int) -> bool:
    """A course's final never is: its grades are win rates, which compare only if all have met all."""
    if runs:
        return is_staged(runs[0])
    return stages.group_count(1, finalists) > 1 and not students.is_course(store)


def _not_among(met: Collection[frozenset[int]], bots: Sequence[Version]) -> list[PlannedPairing]:
    return [pairing for pairing in round_robin(bots) if frozenset((pairing[0].id, pairing[1].id)) not in met]


def publish(context: Context) -> bool:
    """Make the final official, or amend it. False if it already stands just so."""
    with context.store() as store, store.writing():
        state_after(store, Step.PUBLISH)
        draft = draft_final(store)
        if draft == published_final(store):
            return False
        if not draft.runs or _unfinished(store):
            raise InputError("The final is unfinished, so there is nothing to publish. First: arena season final")
        if missing := sum(len(run.pairings) for run in unplayed(store)):
            raise InputError(
                f"An entry has come or changed since the final, which lacks {plural(missing, 'pairing')}."
                " First: arena season final"
            )
        if season.published(store):
            audit.add(store, AuditEntry(AuditAction.SEASON, text="amended"))
        for run in draft.runs:
            rounds.publish(store, run)
        season.add_publication(store, draft.runs, draft.entrants)
        take_step(store, Step.PUBLISH)
        keep_table(store)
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
        for planned in unplayed(store):  # All of a stage's groups are stored together.
            _create(store, settings, planned)
        return _unfinished(store)


def _create(store: Store, settings: Settings, planned: NextRun) -> None:
    runs, group = season.final_runs(store), planned.group
    first = tournaments.get(store, runs[0]) if runs else None
    games = settings.games or terms_of(store).quotas.ladder_games
    if first:
        games = first.options.get("games", 2 * first.pairs)
    word, options = "amendment" if first else "final", {}
    if group:
        options = options_for(group, planned.groups, games)
        games = stages.games_in(group.stage, planned.groups, games)
        word = f"final stage {group.stage} group {group.number + 1}" if planned.groups > 1 else "final last stage"
    name = _free_name(store, word)
    if first:
        playing.create_like(store, first, planned.pairings, name, games, options)
    else:
        run = playing.create(
            store, Purpose.FINAL, None, planned.pairings, games, mirrored=settings.mirrored, name=name, options=options
        )
        season.change(store, final=run.id)


def _check_builds(context: Context, store: Store, machines: Machines) -> None:
    """An entry that cannot be built is left out until it can. Any other that was set aside gets its chance."""
    played = {bot for pair in pairs_in(store, season.final_runs(store)) for bot in pair}
    conditions = terms_of(store).conditions
    for bot in entries(store):
        if bot.id not in played and not bot.house:
            if playing.can_be_built(context, store, bot, conditions, machines):
                troubles.bring_back(store, bot.id)
            else:
                context.warn(f"Team {bot.team_name} is left out of the final. Mend its bot, and run this again.")


def late_builds(store: Store) -> list[str]:
    """A sentence for each build that ran after its team's deadline and reached more than a package index."""
    closed = min(filter(None, [season.get(store).deadline, season.frozen_at(store)]), default=None)
    extensions, said = season.extensions(store), []
    for team, run in builds.runs(store):
        if closed and run.others and run.ended > max(closed, extensions.get(team, "")):
            said.append(
                f"A build of team {teams.get(store, team).name} ran until {show_time(run.ended)}, after the deadline,"
                f" and reached {one_line(', '.join(run.others), 500)}. It could have fetched new code."
            )
    return said


def _free_name(store: Store, word: str) -> str:
    taken = {name_key(run.name or "") for run in tournaments.select(store, "WHERE name IS NOT NULL")}
    names = chain([word], (f"{word} {number}" for number in count(2)))
    return next(name for name in names if name not in taken)
