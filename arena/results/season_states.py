"""The season's state machine: what each step does in each state. Nothing else changes the state."""

from enum import StrEnum

from arena.errors import InputError
from arena.store import audit, season
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store, now
from arena.store.season import SeasonState

NEW_TERM = "A new term is a new home: work in another folder, or set ARENA_HOME."


class Step(StrEnum):
    SET_DEADLINE = "set a deadline"
    FREEZE = "freeze"
    OPEN = "open"
    PLAY_FINAL = "play the final"
    PUBLISH = "publish"
    VOID_FINAL = "void the final's first run"
    VOID_PART = "void a later run that the result counts"
    RESTORE_FINAL = "undo the void of the final's first run"


_OPEN, _FROZEN, _FINAL, _PUBLISHED = SeasonState.OPEN, SeasonState.FROZEN, SeasonState.FINAL, SeasonState.PUBLISHED
_NEXT: dict[Step, dict[SeasonState, SeasonState]] = {
    Step.SET_DEADLINE: {_OPEN: _OPEN, _FROZEN: _FROZEN},
    Step.FREEZE: {_OPEN: _FROZEN, _FROZEN: _FROZEN, _FINAL: _FINAL, _PUBLISHED: _PUBLISHED},
    Step.OPEN: {_OPEN: _OPEN, _FROZEN: _OPEN, _FINAL: _OPEN},
    Step.PLAY_FINAL: {_OPEN: _FINAL, _FROZEN: _FINAL, _FINAL: _FINAL, _PUBLISHED: _PUBLISHED},
    Step.PUBLISH: {_FINAL: _PUBLISHED, _PUBLISHED: _PUBLISHED},
    Step.VOID_FINAL: {_FINAL: _FROZEN, _PUBLISHED: _FROZEN},
    Step.VOID_PART: {_FINAL: _FINAL, _PUBLISHED: _FINAL},
    Step.RESTORE_FINAL: {_FROZEN: _FINAL, _FINAL: _FINAL},
}
"""A state that a step does not list refuses it, in the words below."""
_NO_FINAL = "There is no final, or it is void, so there is nothing to publish. First: arena season final"
_REFUSALS = {
    _OPEN: _NO_FINAL,
    _FROZEN: _NO_FINAL,
    _FINAL: "The final has begun, so a deadline would change nothing. For one team: arena season extend TEAM --until"
    " TIME. For all, first: arena season open",
    _PUBLISHED: f"The season is over, and its result is published. {NEW_TERM} To let one team upload: arena season"
    " extend TEAM --until TIME. To withdraw the result, void the final.",
}


def state_after(store: Store, step: Step) -> SeasonState:
    """Raises InputError if the step cannot be taken now."""
    state = season.get(store).state
    if state not in _NEXT[step]:
        raise InputError(_REFUSALS[state])
    return _NEXT[step][state]


def take_step(store: Store, step: Step) -> None:
    with store.writing():
        state = state_after(store, step)
        if state != season.get(store).state:
            season.change(store, state=state)
            audit.add(store, AuditEntry(AuditAction.SEASON, text=state))


def state_at(store: Store, time: str | None = None) -> SeasonState:
    """An open season is frozen once its deadline has passed: by now, or by `time`."""
    stored = season.get(store)
    passed = stored.deadline is not None and (time or now()) > stored.deadline
    return _FROZEN if stored.state == _OPEN and passed else stored.state


def running_extensions(store: Store, time: str | None = None) -> dict[int, str]:
    """By team, the end of each extension that has not ended by now, or by `time`."""
    return {team: until for team, until in season.extensions(store).items() if until >= (time or now())}


def is_closed_to(store: Store, team: int, time: str | None = None) -> bool:
    """Whether the team is too late to change its entry, now or at `time`."""
    return state_at(store, time) != _OPEN and team not in running_extensions(store, time)
