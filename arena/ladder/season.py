"""The organiser's steps through a season, and who may change an entry when. results/season_states.py has the rules."""

from dataclasses import dataclass

from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import InputError
from arena.ladder import table
from arena.ladder.refusals import ForbiddenError
from arena.ladder.terms import Quotas, public_limits, stamp, terms_of
from arena.referee.conditions import Conditions
from arena.results import corrections, official
from arena.results.season_states import Step, is_closed_to, running_extensions, state_at, take_step
from arena.rules.presets import Rules
from arena.store import audit, season, teams
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store, now
from arena.store.season import SeasonState as SeasonState
from arena.text import one_line
from arena.times import read_time, show_time

_LONGEST_NOTICE = 1000


@dataclass(frozen=True)
class Season:
    state: SeasonState
    """It is frozen once its deadline has passed."""
    deadline: str | None
    final: int | None
    """The id of the final's first run, while that is published."""
    rules: Rules
    limits: Conditions
    quotas: Quotas
    published: str | None = None
    """When the result was first published. None unless one stands."""
    amended: str | None = None
    """When it was last published again, if it was."""
    notice: str | None = None


def season_in(store: Store, time: str | None = None) -> Season:
    """As it stands now, or as the deadline had it at `time`."""
    stored, terms = season.get(store), terms_of(store)
    state = state_at(store, time)
    times = season.publication_times(store) if state == SeasonState.PUBLISHED else []
    return Season(
        state=state,
        deadline=stored.deadline,
        final=stored.final if times else None,
        rules=terms.rules,
        limits=public_limits(terms.conditions),
        quotas=terms.quotas,
        published=times[0] if times else None,
        amended=times[-1] if len(times) > 1 else None,
        notice=stored.notice,
    )


def current_season(context: Context) -> Season:
    with context.store() as store:
        return season_in(store)


def reminders(context: Context) -> list[str]:
    """Sentences for the organiser: on extensions, bots set aside, and changes that the published result lacks."""
    with context.store() as store:
        said = [
            f"Team {teams.get(store, team).name} has an extension until {show_time(until)}."
            for team, until in running_extensions(store).items()
        ]
        said += [f"The bot of team {team} is set aside. {why}" for team, why in table.set_aside(store).items()]
        if awaiting := official.awaiting_publication(store):
            said.append(f"An entry or a decision has changed. {awaiting}")
        return said


def check_may_change(store: Store, team: int, time: str | None = None) -> None:
    """Refuse a new entry from a team that is disqualified, or to which the season is closed."""
    if is_closed_to(store, team, time):
        deadline = max(season.extensions(store).get(team, ""), season.get(store).deadline or "")
        why = "The organiser has closed it"
        if deadline and (time or now()) > deadline:
            why = f"Its deadline was {show_time(deadline)}"
        raise ForbiddenError(f"The season is frozen. {why}, so your team's active version stands.")
    check_not_disqualified(store, team)


def check_not_disqualified(store: Store, team: int) -> None:
    if reason := teams.get(store, team).disqualified:
        raise ForbiddenError(f"Your team is disqualified ({reason}). Speak to the organiser.")


def set_deadline(context: Context, text: str) -> None:
    """A date and time, by this machine's clock unless it has an offset; or `none`."""
    deadline = _read_deadline(text)
    with context.store(create=True) as store, store.writing():
        _keep_deadline(store, deadline)
        if season.get(store).state == SeasonState.FROZEN:
            context.note("You froze the season, so it takes no uploads until: arena season open")


def _read_deadline(text: str) -> str | None:
    return None if text.strip().lower() == "none" else stamp(read_time(text, "--deadline"))


def _keep_deadline(store: Store, deadline: str | None) -> None:
    take_step(store, Step.SET_DEADLINE)
    season.change(store, deadline=deadline)
    audit.add(store, AuditEntry(AuditAction.DEADLINE, text=deadline or "none"))


def set_notice(context: Context, text: str) -> None:
    """Empty text takes it down."""
    if len(text) > _LONGEST_NOTICE:
        raise InputError(f"The notice is too long. Keep it to {_LONGEST_NOTICE:,} characters.")
    notice = one_line(text, 10 * _LONGEST_NOTICE)
    with context.store(create=True) as store, store.writing():
        season.change(store, notice=notice or None)
        audit.add(store, AuditEntry(AuditAction.NOTICE, text=notice or "none"))


def extend(context: Context, name: str, until: str | None) -> str:
    """Let one team change its entry until this time, in any state. None ends that. Returns what was done, in words."""
    end = None if until is None else stamp(read_time(until, "--until"))
    with context.store() as store, store.writing():
        on_ladder = season.rules(store) is not None
        if on_ladder and end and end < now():
            raise InputError(f"{show_time(end)} has passed. To enter a bot for a team: arena submit PATH --team TEAM")
        team = resolve(store, name).team()
        if team.house:
            raise InputError(f"{team.name} is a house bot, not a team. `arena roster` lists the teams.")
        if end is None and team.id not in season.extensions(store):
            return f"Team {team.name} has no extension."
        season.set_extension(store, team.id, end)
        audit.add(store, AuditEntry(AuditAction.EXTEND, team.id, text=end or "none"))
        begun = season.get(store).state in (SeasonState.FINAL, SeasonState.PUBLISHED)
    if end is None:
        return f"The extension of team {team.name} has ended."
    sequel = "The final waits for it." if on_ladder else "Work sent by then is not late, and a final waits for it."
    if begun:
        sequel = "The final has not waited for it. Afterwards, `arena season final` plays a new entry's pairings."
    return f"Team {team.name} has until {show_time(end)}. {sequel}"


def freeze(context: Context) -> None:
    with context.store(create=True) as store:
        take_step(store, Step.FREEZE)


def reopen(context: Context, new_deadline: str | None = None) -> None:
    """An unpublished final becomes void, and a deadline that has passed is dropped. The organiser is told of both."""
    chosen = None if new_deadline is None else _read_deadline(new_deadline)
    with context.store(create=True) as store, store.writing():
        runs, deadline = season.final_runs(store), season.get(store).deadline
        take_step(store, Step.OPEN)
        for run in runs:
            corrections.set_void(store, run, "The season was opened again.")
            context.note(f"Tournament {run}, of the unpublished final, is now void. The next final starts afresh.")
        season.change(store, final=None)
        if new_deadline is not None:
            _keep_deadline(store, chosen)
        elif deadline and deadline < now():
            _keep_deadline(store, None)
            context.note(f"The deadline, {show_time(deadline)}, had passed and is dropped. --deadline sets another.")
