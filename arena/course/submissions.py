"""`arena submit`: opens paths or a class's download, finds each bot's team, and hands each to `bots.submit`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from arena.bots import registry
from arena.bots.intake import Submission, batch
from arena.bots.intake.batch import Arrival
from arena.bots.intake.classes import split_class
from arena.bots.intake.staging import Received, received_at
from arena.bots.manifest import checked_name
from arena.bots.resolve import resolve
from arena.bots.runtime.temporary import temporary_folder
from arena.bots.submit import Origin, SubmitResult, SubmitStatus, failure, record, submit, what_stays
from arena.context import Context
from arena.course import batches
from arena.course.senders import UnknownSenderError, likely_team
from arena.errors import InputError
from arena.home import expanded
from arena.referee.conditions import Conditions
from arena.results.official import awaiting_publication
from arena.results.season_states import is_closed_to
from arena.runs.machines import local_conditions
from arena.settings import Settings
from arena.store import season, teams, versions
from arena.store.database import Store
from arena.store.teams import Team
from arena.text import one_line, plural


def submit_paths(
    context: Context,
    paths: Sequence[str],
    settings: Settings,
    *,
    name: str | None = None,
    whole_class: bool = False,
    team: str | None = None,
    due: str | datetime | None = None,
) -> Iterator[SubmitResult]:
    """Yields each bot's result as it is known. A lone bot that cannot be opened raises InputError.

    With `team`, the bot becomes that team's entry, under a name that is the team's own.
    """
    several = whole_class or len(paths) > 1
    if name is not None and several:
        raise InputError("--name is for one bot. Submit that one by itself, or set name in each bot.toml.")
    if team is not None and several:
        raise InputError("--team is for one bot. With --all, each submission goes to its sender's team.")
    if due is not None and not whole_class:
        raise InputError("--due is for a class's download, which says when each was sent. Add --all.")
    if whole_class:
        return _submit_download(context, paths, settings, None if due is None else batches.parse_due(due))
    return _submit_bots(context, paths, settings, None if name is None else checked_name(name), team)


def _submit_bots(
    context: Context, paths: Sequence[str], settings: Settings, name: str | None, team_text: str | None
) -> Iterator[SubmitResult]:
    """Submit each path as one bot."""
    alone = len(paths) == 1
    with temporary_folder() as temporary:
        workspace = Path(temporary)
        with context.store() as store:
            given = None if team_text is None else _team_called(store, team_text)
            opened = batch.open_all(_received(paths, workspace), workspace, registry.house_names(), students=False)
            placed = [_with_team(store, arrival, name, given, alone) for arrival in opened]
            arrivals = [arrival for arrival, _ in placed]
            if alone and isinstance(arrivals[0].result, InputError):
                raise InputError(f"{arrivals[0].result}{what_stays(store, arrivals[0].name)}")
        conditions = local_conditions(context, settings, _staged(arrivals))
        with context.store(create=bool(_staged(opened))) as store:
            for arrival, team in placed:
                owner = team or teams.owner(store, arrival.name)
                late = owner is not None and is_closed_to(store, owner.id)
                yield _submit_arrival(context, store, arrival, team, conditions, late)
            if awaiting := awaiting_publication(store):
                context.note(awaiting)


def _submit_download(
    context: Context, paths: Sequence[str], settings: Settings, due: datetime | None
) -> Iterator[SubmitResult]:
    """Submit the class's download at each path. Of a team's submissions, the latest that passes counts."""
    with temporary_folder() as workspace:
        context.store().close()  # A damaged or missing store is reported before the long work of opening a download.
        arrivals = _open_download(context, paths, Path(workspace))
        undated = sum(not (arrival.sender and arrival.sender.sent) for arrival in arrivals)
        if due and undated:
            context.warn(f"The download gives no time for {plural(undated, 'submission')}, so --due cannot judge them.")
        conditions = local_conditions(context, settings, _staged(arrivals))
        with context.store(create=True) as store:
            by_team = batches.by_team(store, arrivals)
            for team, sent in by_team:
                yield from _submit_for_team(context, store, team, sent, conditions, due)
            for team in batches.absent(store, [team for team, _ in by_team]):
                yield _missing(store, team)


def _submit_for_team(
    context: Context,
    store: Store,
    team: Team | None,
    sent: Sequence[Arrival],
    conditions: Conditions,
    due: datetime | None,
) -> Iterator[SubmitResult]:
    counted = None
    for arrival in sent:
        if team:
            arrival = _named(store, batches.under_team_name(store, arrival, team), None)
        late = batches.is_late(arrival, due, season.extensions(store).get(team.id) if team else None)
        if counted:
            yield record(store, _skipped(arrival, counted), team, _origin(arrival, late))
            continue
        result = _submit_arrival(context, store, arrival, team, conditions, late)
        if result.status != SubmitStatus.FAILED:
            counted = result
        yield result


def _submit_arrival(
    context: Context, store: Store, arrival: Arrival, team: Team | None, conditions: Conditions, late: bool
) -> SubmitResult:
    context.raise_if_stopped()
    origin = _origin(arrival, late)
    if isinstance(arrival.result, Submission):
        return submit(context, store, arrival.result, team, conditions, origin)
    failed = failure(store, arrival.name, origin, str(arrival.result))
    if isinstance(arrival.result, UnknownSenderError):
        return record(store, replace(failed, unknown=True), None, origin)
    return record(store, failed, team or teams.owner(store, arrival.name), origin)


def _origin(arrival: Arrival, late: bool) -> Origin:
    source = os.path.abspath(arrival.shown)
    return Origin(shown=arrival.shown, source=source, late=late, remark=arrival.remark, notes=arrival.notes)


def _received(paths: Sequence[str], workspace: Path) -> list[Received]:
    if "" in paths:
        raise InputError("A PATH is empty. Give a folder, a zip, a tarball or a Python file.")
    return [received_at(expanded(path), workspace) for path in paths]


def _open_download(context: Context, paths: Sequence[str], workspace: Path) -> list[Arrival]:
    with ExitStack() as archives:
        parts: list[Received] = []
        for download in _received(paths, workspace):
            parts += split_class(download, workspace, archives, context.warn)
        return batch.open_all(parts, workspace, registry.house_names(), students=True)


def _staged(arrivals: Sequence[Arrival]) -> list[Submission]:
    return [arrival.result for arrival in arrivals if isinstance(arrival.result, Submission)]


def _team_called(store: Store, text: str) -> Team:
    team = resolve(store, text).team()
    if team.house:
        raise InputError(f"{team.name} is a house bot, not a team. `arena roster` lists the teams.")
    return team


def _with_team(
    store: Store, arrival: Arrival, name: str | None, team: Team | None, alone: bool
) -> tuple[Arrival, Team | None]:
    """The arrival under its final name, and its team if that is given or can be told.

    A bot that is submitted alone replaces any of its name. Any other goes to the team that its file is called after.
    """
    if team is None and name is None and not (alone and teams.owner(store, arrival.name)):
        team = likely_team(store, arrival)
    if team is None:
        return _named(store, arrival, name), None
    if name:
        name = registry.name_for(store, team.id, name)
    else:
        arrival = batches.under_team_name(store, arrival, team)
    if isinstance(arrival.result, Submission):  # Now, so that a batch is refused before any of it runs.
        arrival = replace(arrival, result=replace(arrival.result, sent=True))
    return _named(store, arrival, name), team


def _named(store: Store, arrival: Arrival, name: str | None) -> Arrival:
    """The arrival under the name that the user chose, or with an error if no entry can have that name."""
    name, result = name or arrival.name, arrival.result
    if isinstance(result, Submission):
        result = replace(result, name=name)
        try:
            registry.check_entry_name(store, result)
        except InputError as error:
            result = error
    return replace(arrival, name=name, result=result)


def _skipped(arrival: Arrival, counted: SubmitResult) -> SubmitResult:
    summary = f"{arrival.shown}: a team has one entry, and this one's came from {counted.source}."
    if isinstance(arrival.result, Submission) and arrival.result.digest == counted.content_hash:
        summary += " They are the same."
    else:
        summary += " For this one instead: arena submit PATH --team TEAM"
    return SubmitResult(SubmitStatus.SKIPPED, counted.bot, None, None, arrival.shown, one_line(summary, 1000), "")


def _missing(store: Store, team: Team) -> SubmitResult:
    name = versions.get(store, team.entry).name if team.entry else ""
    summary = f"{team.name}: sent nothing.{what_stays(store, name) if name else ' It has no entry.'}"
    return SubmitResult(SubmitStatus.MISSING, name, None, None, "", summary, "", team.name)
