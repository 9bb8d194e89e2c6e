"""Submitting a staged bot for a team: it is built and checked, and becomes the team's entry or fails.

A path on the command line, each student's part of a download and a ladder's upload all come through `submit`. Whatever
the outcome, it leaves a line in the audit.
"""

from dataclasses import dataclass, replace
from enum import StrEnum

from arena.bots import registry, trust
from arena.bots.building import unsubmitted
from arena.bots.building.accepted import accept, first_build, owner_of
from arena.bots.building.cache import BuildCache
from arena.bots.checks.checklist import CheckStep, check_program
from arena.bots.intake import Submission
from arena.context import BuildPrinted, CheckEnded, Context
from arena.errors import BuildError, StoppedError
from arena.referee.conditions import Conditions
from arena.store import audit, participation, teams, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.teams import Team
from arena.store.versions import Version
from arena.text import one_line


class SubmitStatus(StrEnum):
    ACCEPTED = "accepted"
    UNCHANGED = "unchanged"
    FAILED = "failed"
    SKIPPED = "skipped"
    """In a download, another submission of the same team counted."""
    MISSING = "missing"
    """In a download, a team on the class list sent nothing."""

    def __repr__(self) -> str:
        return repr(self.value)  # The library's users know these as plain text.


@dataclass(frozen=True)
class SubmitResult:
    status: SubmitStatus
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
    """Whether it failed because its sender is not on the class list, or could be either of two people."""


@dataclass(frozen=True, kw_only=True)
class Origin:
    """How a bot came to be submitted."""

    shown: str
    """Its file or folder, as the user knows it."""
    source: str
    """What the version and the audit keep: an absolute path, or an upload's number."""
    late: bool = False
    remark: str = ""
    """A sentence on how it got its name, for when it is accepted."""
    notes: tuple[str, ...] = ()
    """Sentences on what was passed over or renamed, which are shown whatever becomes of the bot."""


def submit(
    context: Context, store: Store, bot: Submission, team: Team | None, conditions: Conditions, origin: Origin
) -> SubmitResult:
    """With no `team`, the bot goes to the team that owns its name, or else to a new one called after it.

    The bot's own failure is a result. Raises InputError for a name that it cannot have, and StoppedError.
    """
    if team:
        bot = replace(bot, sent=True)
    registry.check_entry_name(store, bot)
    trust.check_may_run([bot], conditions)
    cache = BuildCache(store.home.root)
    interrupted = False
    try:
        repaired = cache.freeze(bot.folder, bot.digest)  # Even if unchanged: this is how lost files are put back.
        current = versions.current(store, bot.name)
        if current and current.digest == bot.digest and not current.replaced:
            result = _unchanged(store, bot, current, origin, repaired)
        else:
            result = _build_and_check(context, store, cache, bot, team, conditions, origin)
    except BuildError as error:
        result = failure(store, bot.name, origin, error.summary, error.output)
    except (StoppedError, KeyboardInterrupt):
        interrupted = True
        raise
    finally:
        if interrupted:  # A build may take twenty minutes, so a finished one waits for the next try.
            unsubmitted.remember(store, bot.name, bot.digest)
        else:
            cache.discard(store, bot.digest)
    return record(store, result, team or teams.owner(store, bot.name), origin)


def _unchanged(store: Store, bot: Submission, current: Version, origin: Origin, repaired: bool) -> SubmitResult:
    versions.set_source(store, current.id, origin.source)
    versions.set_sent(store, current.id, bot.sent)
    summary = "The same content is already submitted."
    if repaired:
        summary += " Its stored files were missing or damaged, and are repaired."
    if bot.name in participation.retired_names(store):
        summary += " It stays retired: `arena retire --undo` brings it back."
    return _success(SubmitStatus.UNCHANGED, current, origin, summary)


def _build_and_check(
    context: Context,
    store: Store,
    cache: BuildCache,
    bot: Submission,
    team: Team | None,
    conditions: Conditions,
    origin: Origin,
) -> SubmitResult:
    def show_output(text: str) -> None:
        context.report(BuildPrinted(text))

    def show_step(step: CheckStep) -> None:
        context.report(CheckEnded(f"{step.number:>2}. {step.title}: {step.status}"))

    team_id = team.id if team else None
    owner = owner_of(store, bot, as_entry=True, team=team_id)
    built = first_build(
        store, cache, bot, conditions, context.note, owner=owner, stop=context.stop, on_output=show_output
    )
    context.note(f"Checking {bot.name}...")
    report = check_program(built, conditions, show_step)
    if not report.passed:
        return failure(store, bot.name, origin, f"It {report.summary.rstrip('.')}.", report.details)
    with store.writing():
        summary = f"It {report.summary}. {origin.remark}".rstrip() + _what_it_replaces(store, bot.name, team_id)
        version = registry.admit(store, bot, as_entry=True, team=team_id, source=origin.source)
        accept(store, version, built, conditions)
    return _success(SubmitStatus.ACCEPTED, version, origin, summary, report.details)


def _success(status: SubmitStatus, version: Version, origin: Origin, summary: str, details: str = "") -> SubmitResult:
    summary = f"{version.label} ({version.digest[:12]}): {summary}"
    return SubmitResult(status, version.name, version.number, version.digest, origin.shown, summary, details)


def failure(store: Store, name: str, origin: Origin, why: str, details: str = "") -> SubmitResult:
    """The result of a bot that failed, here or before it was staged. It is not yet in the audit."""
    summary = f"{name or origin.shown}: {one_line(why, 1000)}{what_stays(store, name)}"
    return SubmitResult(SubmitStatus.FAILED, name, None, None, origin.shown, summary, details)


def record(store: Store, result: SubmitResult, team: Team | None, origin: Origin) -> SubmitResult:
    """Add a result to the audit, and return it with what is known of its team and origin."""
    summary = result.summary
    if origin.late:
        summary += " It was late."
    if team and team.disqualified:
        summary += f" Team {team.name} is disqualified, so it does not play."
    notes = "\n".join(one_line(note, 2000) for note in origin.notes)
    details = "\n\n".join(part for part in (notes, result.details) if part)
    if store.exists:
        version = versions.current(store, result.bot) if result.version else None
        entry = AuditEntry(
            AuditAction(result.status),
            team=team.id if team else None,
            bot=result.bot,
            version=version.id if version else None,
            text=summary,
            source=origin.source,
            late=origin.late,
            details=details,
        )
        audit.add(store, entry)
    return replace(result, summary=summary, details=details, team=team.name if team else None, late=origin.late)


def _what_it_replaces(store: Store, name: str, team: int | None) -> str:
    entry = teams.get(store, team).entry if team else None
    previous = versions.get(store, entry) if entry else versions.current(store, name)
    if previous is None:
        return ""
    if name in participation.retired_names(store):
        return f" It replaces {previous.label}, and leaves retirement."
    return f" It replaces {previous.label}."


def what_stays(store: Store, name: str) -> str:
    """A sentence on the version that a failed submission leaves in place, if there is one."""
    current = versions.current(store, name)
    if current is None or current.house or current.replaced or current.disqualified:
        return ""
    return f" {current.label} stays {'retired' if name in participation.retired_names(store) else 'active'}."
