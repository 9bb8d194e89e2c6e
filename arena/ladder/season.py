"""The season: open, frozen, its final played, and published."""

from dataclasses import dataclass

from arena.context import Context
from arena.course.batches import parse_due
from arena.errors import InputError
from arena.ladder.refusals import ForbiddenError
from arena.ladder.terms import Quotas, public_limits, stamp, terms_of
from arena.referee.conditions import Conditions
from arena.results.ratings.season import keep_table, read_lineup
from arena.rules.presets import Rules
from arena.store import audit, rounds, season, teams, tournaments
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store, now
from arena.store.season import SeasonState as SeasonState


@dataclass(frozen=True)
class Season:
    state: SeasonState
    """It is frozen once its deadline has passed."""
    deadline: str | None
    final: int | None
    """The id of the final's tournament, once that is published."""
    rules: Rules
    limits: Conditions
    quotas: Quotas


def season_in(store: Store, time: str | None = None) -> Season:
    """As it stands now, or as the deadline had it at `time`."""
    stored, terms = season.get(store), terms_of(store)
    late = stored.deadline is not None and (time or now()) > stored.deadline
    state = SeasonState.FROZEN if stored.state == SeasonState.OPEN and late else stored.state
    final = stored.final if state == SeasonState.PUBLISHED else None
    return Season(state, stored.deadline, final, terms.rules, public_limits(terms.conditions), terms.quotas)


def current_season(context: Context) -> Season:
    with context.store() as store:
        return season_in(store)


def check_may_change(store: Store, team: int, time: str | None = None) -> None:
    """Refuse a new entry from a team that is disqualified, or in a season that is not open."""
    if (found := season_in(store, time)).state != SeasonState.OPEN:
        late = found.deadline and (time or now()) > found.deadline
        why = f"Its deadline was {found.deadline}" if late else "The organiser has closed it"
        raise ForbiddenError(f"The season is frozen. {why}, so your team's active version stands.")
    check_not_disqualified(store, team)


def check_not_disqualified(store: Store, team: int) -> None:
    if reason := teams.get(store, team).disqualified:
        raise ForbiddenError(f"Your team is disqualified ({reason}). Speak to the organiser.")


def set_deadline(context: Context, text: str) -> None:
    """A date and time, by this machine's clock unless it has an offset; or `none`."""
    deadline = None if text.strip().lower() == "none" else _deadline(text.strip())
    with context.store(create=True) as store, store.writing():
        season.change(store, deadline=deadline)
        audit.add(store, AuditEntry(AuditAction.DEADLINE, text=deadline or "none"))


def _deadline(text: str) -> str:
    try:
        return stamp(parse_due(text.upper().replace(" UTC", "Z")))
    except (InputError, OverflowError):
        cure = "Write it as 2030-05-17 23:59, with +02:00 or Z after it for another zone than this machine's, or none."
        raise InputError(f"'{text[:100]}' is not a deadline. {cure}") from None


def freeze(context: Context) -> None:
    with context.store(create=True) as store, store.writing():
        if season.get(store).state == SeasonState.OPEN:
            set_state(store, SeasonState.FROZEN)


def reopen(context: Context) -> None:
    """A deadline that has passed is dropped. A final that was never published stays withheld."""
    with context.store(create=True) as store, store.writing():
        if season_in(store).state != SeasonState.OPEN:
            deadline = season.get(store).deadline
            set_state(store, SeasonState.OPEN, final=None, deadline=deadline if deadline and deadline > now() else None)


def publish(context: Context) -> None:
    with context.store() as store:
        stored = season.get(store)
        final = tournaments.get(store, stored.final) if stored.final else None
        so = "so there is nothing to publish. First: arena season final"
        if final is None:
            raise InputError(f"The final has not been played, {so}")
        if final.void:
            raise InputError(f"The final is void, {so}")
        if not final.finished:
            raise InputError(f"The final is unfinished, {so}")
        if stored.state != SeasonState.PUBLISHED:
            with store.writing():
                rounds.publish(store, final.id)
                set_state(store, SeasonState.PUBLISHED)
                keep_table(store, read_lineup(store))


def set_state(store: Store, state: SeasonState, **also: object) -> None:
    with store.writing():
        season.change(store, state=state, **also)
        audit.add(store, AuditEntry(AuditAction.SEASON, text=state))
