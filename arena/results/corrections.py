"""Putting results right: voiding a tournament, disqualifying a team, and the dated record of all such decisions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import InputError
from arena.results import official
from arena.results.ratings import fold
from arena.results.season_states import Step, take_step
from arena.results.visibility import PRIVATE_REASON, ladder_viewer
from arena.store import audit, corrections, rounds, season, teams, tournaments, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.tournaments import Tournament
from arena.text import one_line, plural

_LONGEST_REASON = 1000


@dataclass(frozen=True)
class Correction:
    changed: bool
    """False if things already stood that way."""
    summary: str


@dataclass(frozen=True, kw_only=True)
class AuditRow:
    """docs/organisers/guide.md explains each field."""

    time: str
    action: str
    team: str | None
    bot: str | None
    version: int | None
    content_hash: str | None
    tournament: int | None
    source: str | None
    late: bool
    reason: str


def void(context: Context, tournament: int | str, reason: str | None = None, *, undo: bool = False) -> Correction:
    """Leave a tournament's games out of every table, or with `undo` count them again."""
    reason = _checked(reason, undo)
    with context.store() as store:
        run = tournaments.get(store, tournament)
        title = run.title[0].upper() + run.title[1:]
        if run.void == (None if undo else reason):
            return Correction(False, f"{title} was not void." if undo else f"{title} was already void.")
        with store.writing():
            sequel = _restore_in_final(store, run) if undo else _void_in_final(store, run)
            set_void(store, run.id, reason, undo=undo)
        if undo:
            return Correction(True, f"{title} counts again.{sequel}")
        summary = f"{title} is void: its {plural(run.stored, 'game')} stay stored, and count for nothing.{sequel}"
        for late in tournaments.gauntlets(store, run.id):
            if not late.void:
                summary += f" Gauntlet {late.id} extends it, and is still rated unless you void that too."
        return Correction(True, summary)


def set_void(store: Store, tournament: int, reason: str, *, undo: bool = False) -> None:
    with store.writing():
        corrections.set_void(store, tournament, None if undo else reason)
        action = AuditAction.UNDO_VOID if undo else AuditAction.VOID
        audit.add(store, AuditEntry(action, tournament=tournament, text=reason))
        fold.refresh_all(store)


def _void_in_final(store: Store, run: Tournament) -> str:
    """Take the season's step, if the run is part of its final. Returns what to tell the organiser."""
    runs, published = season.final_runs(store), official.published_final(store)
    if run.id not in runs:
        return ""
    withdrawn = published is not None and run.id in published.runs
    if run.id == runs[0]:
        take_step(store, Step.VOID_FINAL)
    elif withdrawn:
        take_step(store, Step.VOID_PART)
    said = " The published result is withdrawn, and the ladder shows its live table." if withdrawn else ""
    return f"{said} To play it afresh: arena season final"


def _restore_in_final(store: Store, run: Tournament) -> str:
    """As `_void_in_final`. A run that others have replaced stays void, or its pairings would count twice."""
    if not rounds.is_final(store, run.id):
        return ""
    first = season.get(store).final
    if run.id == first:
        take_step(store, Step.RESTORE_FINAL)
    elif first is None or run.id < first:
        raise InputError(f"The season has gone on without {run.title}, so it stays void.")
    elif not (runs := season.final_runs(store)):
        raise InputError(f"The final that it belongs to is void. First: arena void {first} --undo")
    elif official.pairs_in(store, [run.id]) & official.pairs_in(store, runs):
        raise InputError(f"The pairings of {run.title} have been played again since, so it stays void.")
    return " To make it official: arena season publish"


def disqualify(context: Context, text: str, reason: str | None = None, *, undo: bool = False) -> Correction:
    """Leave out all the games of a bot's team, and keep the team out of tournaments. `text` may also name the team."""
    reason = _checked(reason, undo)
    with context.store() as store:
        team = resolve(store, text).team()
        if team.disqualified == (None if undo else reason):
            return Correction(False, f"Team {team.name} was {'not' if undo else 'already'} disqualified.")
        bot = versions.get(store, team.entry).name if team.entry else None
        with store.writing():
            corrections.set_disqualified(store, team.id, None if undo else reason)
            action = AuditAction.UNDO_DISQUALIFY if undo else AuditAction.DISQUALIFY
            audit.add(store, AuditEntry(action, team.id, bot, team.entry, text=reason))
            fold.refresh_all(store)
        labels = ", ".join(version.label for version in versions.of_team(store, team.id)) or "none yet"
        sequel = official.awaiting_publication(store)
    if undo:
        summary = f"Team {team.name} is back, and its games count again."
    else:
        summary = f"Team {team.name} is disqualified, whatever it sends."
        summary += f" No game of its bots ({labels}) counts any more."
    return Correction(True, f"{summary} {sequel}".rstrip())


def _checked(reason: str | None, undo: bool) -> str:
    if len(reason := (reason or "").strip()) > _LONGEST_REASON:
        raise InputError(f"The reason is too long. Keep it to {_LONGEST_REASON:,} characters.")
    if not reason and not undo:
        raise InputError("Say why, with --reason TEXT. It is kept with the decision.")
    return one_line(reason, 10 * _LONGEST_REASON)


def left_out(store: Store, rule_set: int | None = None, *, public: bool = False) -> list[str]:
    """A sentence for each void run, of one rule set or of any, and for each disqualified team.

    With `public`, only what a ladder's visitors may know.
    """
    void = [run for run in tournaments.voided(store) if rule_set in (None, run.rule_set)]
    if public and void:
        void = list(filter(ladder_viewer(store, None).sees_results, void))
    published = official.published_final(store)
    still_placed = {bot.team for bot in versions.by_id(store, published.entrants).values()} if published else set()
    out = [team for team in teams.disqualified(store) if team.id not in still_placed]
    return left_out_sentences(void, {team.name: PRIVATE_REASON if public else team.disqualified for team in out})


def left_out_sentences(void: Iterable[Tournament], disqualified: Mapping[str | None, str | None]) -> list[str]:
    """`disqualified` gives the reason by the team's name."""
    return [
        *(f"Left out: {run.title}, which is void ({run.void})." for run in void),
        *(f"Left out: team {name}, disqualified ({reason})." for name, reason in disqualified.items()),
    ]


def audit_rows(context: Context) -> list[AuditRow]:
    """Every submission and decision, oldest first."""
    with context.store() as store, store.reading():
        entries, names = audit.every(store), {team.id: team.name for team in teams.every(store)}
        known = versions.by_id(store)
    return [
        AuditRow(
            time=entry.time,
            action=entry.action,
            team=names[entry.team] if entry.team else None,
            bot=entry.bot,
            version=known[entry.version].number if entry.version else None,
            content_hash=known[entry.version].digest if entry.version else None,
            tournament=entry.tournament,
            source=entry.source or None,
            late=bool(entry.late),
            reason=entry.text,
        )
        for entry in entries
    ]
