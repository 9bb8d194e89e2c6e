"""Submitting bots: each is opened, built and checked, and joins the ladder or leaves only a line in the audit."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from arena.bots import registry
from arena.bots.building import unsubmitted
from arena.bots.building.accepted import accept, owner_of
from arena.bots.building.cache import BuildCache
from arena.bots.checks.checklist import check_program
from arena.bots.intake import Submission, batch
from arena.bots.intake.batch import Arrival
from arena.bots.intake.classes import split_class
from arena.bots.intake.staging import received_at
from arena.bots.manifest import checked_name
from arena.bots.runtime.temporary import temporary_folder
from arena.bots.teams import name_for
from arena.context import BuildPrinted, CheckEnded, Context
from arena.course import batches
from arena.course.senders import UnknownSenderError, likely_team
from arena.errors import BuildError, InputError, StoppedError
from arena.home import expanded
from arena.referee.conditions import Conditions
from arena.results.corrections import find_team
from arena.runs.machines import local_conditions
from arena.settings import Settings
from arena.store import audit, participation, teams, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.teams import Team
from arena.store.versions import Version
from arena.text import one_line, plural


@dataclass(frozen=True)
class SubmitResult:
    status: str
    """`accepted`, `unchanged` or `failed`. In a class, also `skipped` for a team's other submissions, and `missing`."""
    bot: str
    version: int | None
    content_hash: str | None
    source: str
    """The file or folder that it came from."""
    summary: str
    details: str
    """What the build or the check printed, or their warnings."""
    team: str | None = None
    late: bool = False
    unknown: bool = False
    """Whether it failed because its sender is not on the roster, or could be either of two people."""


def submit(
    context: Context,
    paths: Sequence[str],
    settings: Settings,
    *,
    name: str | None = None,
    whole_class: bool = False,
    team: int | str | None = None,
    due: str | datetime | None = None,
) -> Iterator[SubmitResult]:
    """Yields each bot's result as it is known. A lone bot that cannot be opened raises InputError.

    With `team`, an id or a name, the bot becomes that team's entry, under a name that is the team's own.
    """
    bulk = whole_class or len(paths) > 1
    if name is not None and bulk:
        raise InputError("--name is for one bot. Submit that one by itself, or set name in each bot.toml.")
    chosen = None if name is None else checked_name(name)
    if team is not None and bulk:
        raise InputError("--team is for one bot. With --all, each submission goes to its sender's team.")
    if due is not None and not whole_class:
        raise InputError("--due is for a class's download, which says when each was sent. Add --all.")
    deadline = None if due is None else batches.parse_due(due)
    with temporary_folder() as workspace:
        with context.store() as store:
            given = (
                None if team is None else teams.get(store, team) if isinstance(team, int) else find_team(store, team)
            )
            if given and given.house:
                raise InputError(f"{given.name} is a house bot, not a team. `arena roster` lists the teams.")
            arrivals = _open(context, paths, whole_class, Path(workspace))
            alone = [] if whole_class else [_alone(store, one, chosen, given, bulk) for one in arrivals]
            if not bulk and isinstance(error := alone[0][1][0].result, InputError):
                raise InputError(f"{error}{_what_stays(store, alone[0][1][0].name)}")
        if deadline and (undated := sum(not (one.sender and one.sender.sent) for one in arrivals)):
            context.warn(f"The download gives no time for {plural(undated, 'submission')}, so --due cannot judge them.")
        opened = [arrival for _, sent in alone for arrival in sent] or arrivals
        conditions = local_conditions(context, settings, [a.result for a in opened if isinstance(a.result, Submission)])
        with context.store(create=whole_class or any(isinstance(one.result, Submission) for one in arrivals)) as store:
            sorted_out = alone or batches.by_team(store, arrivals)
            for owner, sent in sorted_out:
                counted = None
                for arrival in sent:
                    context.raise_if_stopped()
                    if whole_class and owner:
                        arrival = _named(store, batches.under_team_name(store, arrival, owner), None)
                    if counted:
                        result = _passed_over(arrival, counted)
                    else:
                        result = _submit_one(context, store, arrival, conditions, owner.id if owner else None)
                        counted = None if result.status == "failed" else result
                    yield _recorded(store, result, arrival, owner, batches.is_late(arrival, deadline))
            if whole_class:
                yield from (_missing(store, one) for one in batches.absent(store, [owner for owner, _ in sorted_out]))


def _alone(
    store: Store, arrival: Arrival, name: str | None, team: Team | None, bulk: bool
) -> tuple[Team | None, list[Arrival]]:
    """The organiser's lone bot replaces any of its name. Any other goes to the team that its file names."""
    if team is None and name is None and (bulk or not teams.owner(store, arrival.name)):
        team = likely_team(store, arrival)
    if team and name:
        name = name_for(store, team.id, name)
    elif team:
        arrival = batches.under_team_name(store, arrival, team)
    if team and isinstance(arrival.result, Submission):
        arrival = replace(arrival, result=replace(arrival.result, sent=True))
    return team, [_named(store, arrival, name)]


def _passed_over(arrival: Arrival, counted: SubmitResult) -> SubmitResult:
    same = isinstance(arrival.result, Submission) and arrival.result.digest == counted.content_hash
    summary = f"{arrival.shown}: a team has one entry, and this one's came from {counted.source}. " + (
        "They are the same." if same else "For this one instead: arena submit PATH --team TEAM"
    )
    return SubmitResult("skipped", counted.bot, None, None, arrival.shown, one_line(summary, 1000), "")


def _missing(store: Store, team: Team) -> SubmitResult:
    name = versions.get(store, team.entry).name if team.entry else ""
    summary = f"{team.name}: sent nothing.{_what_stays(store, name) if name else ' It has no entry.'}"
    return SubmitResult("missing", name, None, None, "", summary, "", team.name)


def _recorded(store: Store, result: SubmitResult, arrival: Arrival, team: Team | None, late: bool) -> SubmitResult:
    """The result with what is known of its team, once it is in the audit."""
    unknown = isinstance(arrival.result, UnknownSenderError)
    team = team or (None if unknown else teams.owner(store, result.bot))
    summary = result.summary + (" It was late." if late else "")
    if team and team.disqualified:
        summary += f" Team {team.name} is disqualified, so it does not play."
    notes = "\n".join(one_line(note, 2000) for note in arrival.notes)
    result = replace(result, details="\n\n".join(filter(None, [notes, result.details])))
    if store.exists:
        version = versions.current(store, result.bot) if result.version else None
        ids = team.id if team else None, result.bot, version.id if version else None
        source = os.path.abspath(result.source)
        audit.add(store, AuditEntry(AuditAction(result.status), *ids, None, summary, source, late, result.details))
    return replace(result, summary=summary, team=team.name if team else None, late=late, unknown=unknown)


def _open(context: Context, paths: Sequence[str], whole_class: bool, workspace: Path) -> list[Arrival]:
    if "" in paths:
        raise InputError("A PATH is empty. Give a folder, a zip, a tarball or a Python file.")
    with ExitStack() as archives:
        received = [received_at(expanded(path), workspace) for path in paths]
        if whole_class:
            received = [one for top in received for one in split_class(top, workspace, archives, context.warn)]
        return batch.open_all(received, workspace, registry.house_names(), students=whole_class)


def _named(store: Store, arrival: Arrival, name: str | None) -> Arrival:
    """The arrival under the name that the user chose, refused if the ladder cannot take that name."""
    name, result = name or arrival.name, arrival.result
    if isinstance(result, Submission):
        try:
            registry.check_ladder_name(store, result := replace(result, name=name))
        except InputError as error:
            result = error
    return replace(arrival, name=name, result=result)


def _submit_one(
    context: Context, store: Store, arrival: Arrival, conditions: Conditions, team: int | None
) -> SubmitResult:
    def failed(summary: str, details: str = "") -> SubmitResult:
        summary = f"{name or arrival.shown}: {one_line(summary, 1000)}{_what_stays(store, name)}"
        return SubmitResult("failed", name, None, None, arrival.shown, summary, details)

    def passed(status: str, version: Version, summary: str, details: str = "") -> SubmitResult:
        summary = f"{version.label} ({version.digest[:12]}): {summary}"
        return SubmitResult(status, name, version.number, version.digest, arrival.shown, summary, details)

    name, bot, cache = arrival.name, arrival.result, BuildCache(store.home.root)
    if isinstance(bot, InputError):
        return failed(str(bot))
    source = os.path.abspath(arrival.shown)
    previous, retired = versions.current(store, name), name in participation.retired_names(store)
    interrupted = False
    try:
        repaired = cache.freeze(bot.folder, bot.digest)  # Even if unchanged: this is how lost files are put back.
        if previous and previous.digest == bot.digest and not previous.replaced:
            versions.set_source(store, previous.id, source)
            versions.set_sent(store, previous.id, bot.sent)
            stays = " It stays retired: `arena retire --undo` brings it back." if retired else ""
            mended = " Its stored files were missing or damaged, and are repaired." if repaired else ""
            return passed("unchanged", previous, f"The same content is already submitted.{mended}{stays}")
        owner = owner_of(store, bot, ladder=True, team=team)
        if cache.needs_building(bot.digest, name, conditions, owner=owner):
            context.note(f"Building {name}...")
        built = cache.program(
            bot.digest,
            name,
            conditions,
            owner=owner,
            stop=context.stop,
            on_output=lambda text: context.report(BuildPrinted(text)),
        )
        context.note(f"Checking {name}...")
        report = check_program(
            built, conditions, lambda step: context.report(CheckEnded(f"{step.number:>2}. {step.title}: {step.status}"))
        )
        if not report.passed:
            return failed(f"It {report.summary.rstrip('.')}.", report.details)
        summary = f"It {report.summary}. {arrival.remark}".rstrip()
        entry = teams.get(store, team).entry if team else None
        if previous := versions.get(store, entry) if entry else previous:
            summary += f" It replaces {previous.label}{', and leaves retirement' if retired else ''}."
        with store.writing():
            version = registry.admit(store, bot, ladder=True, team=team, source=source)
            accept(store, version, built, conditions)
        return passed("accepted", version, summary, report.details)
    except BuildError as error:
        return failed(error.summary, error.output)
    except (StoppedError, KeyboardInterrupt):
        interrupted = True
        raise
    finally:
        if interrupted:  # A build may take twenty minutes, so a finished one waits for the next try.
            unsubmitted.remember(store, name, bot.digest)
        else:
            cache.discard(store, bot.digest)


def _what_stays(store: Store, name: str) -> str:
    current = versions.current(store, name)
    if current is None or current.house or current.replaced or current.disqualified:
        return ""
    return f" {current.label} stays {'retired' if name in participation.retired_names(store) else 'active'}."
