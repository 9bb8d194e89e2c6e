"""The class list: which students make up each team."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from arena.bots import registry
from arena.bots.intake import naming
from arena.bots.intake.platforms import Sender
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.course import class_list, list_changes
from arena.course.class_list import ListedStudent, letters
from arena.course.matching import Directory, is_a_group
from arena.course.senders import sender_of
from arena.errors import InputError
from arena.home import Home, expanded
from arena.results.official import awaiting_publication
from arena.results.ratings import fold
from arena.results.season_states import NEW_TERM
from arena.store import audit, class_lists, corrections, season, students, teams, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.class_lists import ReadList
from arena.store.database import Store
from arena.store.students import Student
from arena.store.teams import Team, name_key
from arena.text import plural

_TO_UNDO = "To take this back: arena roster --undo"
_Groups = dict[str, list[ListedStudent]]


@dataclass(frozen=True)
class RosterRow:
    student: str
    ids: dict[str, str]
    team: str
    bot: str | None
    version: int | None
    """With `bot`, the team's entry, if it has one."""


class _DryRunError(Exception):
    """Rolls the transaction back."""


def roster(
    context: Context, path: Path | None = None, *, pattern: str | None = None, dry_run: bool = False, undo: bool = False
) -> list[RosterRow]:
    """A row for each student. With `path`, that class list first replaces the stored one, and `undo` takes one back.

    The context is told what that changes. With `dry_run`, the rows are as they would be, and nothing is kept.
    """
    if undo and path is not None:
        raise InputError("--undo takes back the last list that was read, so it takes no FILE.")
    if path is None and (pattern is not None or (dry_run and not undo)):
        raise InputError("--teams and --dry-run go with a class list: arena roster FILE")
    if path is None and not undo:
        with context.store() as store, store.reading():
            return _rows(store)
    groups = None if path is None else _grouped(class_list.read(expanded(path), pattern))
    with temporary_folder() as scratch:
        in_scratch = dry_run and not context.home.database.exists()
        store = Store(Home(Path(scratch)), create=True) if in_scratch else context.store(create=not undo)
        with store, suppress(_DryRunError), store.writing():
            said = _undo(store) if groups is None else _read(store, groups, str(path and expanded(path).absolute()))
            rows = _rows(store)
            if awaiting := awaiting_publication(store):
                said.append(awaiting)
            if dry_run:
                said = [sentence for sentence in said if sentence != _TO_UNDO]
                said.append("This was a dry run: nothing changed.")
                raise _DryRunError
    for sentence in said:
        context.note(sentence)
    return rows


def _rows(store: Store) -> list[RosterRow]:
    known, rows = {team.id: team for team in teams.every(store)}, []
    for student in students.every(store):
        team = known[student.team]
        entry = versions.get(store, team.entry) if team.entry else None
        bot = (entry.name, entry.number) if entry else (None, None)
        rows.append(RosterRow(student.name, student.ids, team.name, *bot))
    return rows


def _read(store: Store, groups: _Groups, source: str) -> list[str]:
    content = sorted((name, student.name, *student.ids.values()) for name in groups for student in groups[name])
    digest = sha256(repr(content).encode()).hexdigest()
    cells, before = class_lists.cells(store), list_changes.view(store)
    _take_back(store, _mistaken_lists(store, digest, groups))
    absorbed, merges = _replace(store, groups)
    merges += _rename_entries(store)
    after = list_changes.view(store)
    if season.published(store) and before.students and not before.students.keys() & after.students.keys():
        raise InputError(f"Nobody on that list is in this home's class, whose result is published. {NEW_TERM}")
    summary = f"{plural(len(after.students), 'student')} in {plural(len(groups), 'team')}."
    audit.add(store, AuditEntry(AuditAction.ROSTER, text=summary, source=source))
    changed = class_lists.add(store, digest, absorbed, cells)
    said = [summary, *list_changes.in_words(store, before, after), *merges, *_doubts(groups)]
    listed = {student.team for student in after.students.values()}
    entries = [bot.version for bot in versions.entries(store) if not (bot.retired or bot.version.house)]
    if strays := [bot.name for bot in entries if bot.team not in listed]:
        said.append(f"These bots belong to no team on the list, and play unless you retire them: {', '.join(strays)}.")
    if before.students or entries:
        said.append(_TO_UNDO if changed else "It changes nothing.")
    return said


def _mistaken_lists(store: Store, digest: str, groups: _Groups) -> list[ReadList]:
    """The earlier class lists that reading this one takes back.

    If this very list was read before, they are all those read since. If a list merged away a team that this one names
    and that has no bot now, they are that list and all those after it. The most recent such case counts.
    """
    read, names = class_lists.every(store), set(map(name_key, groups))
    with_a_bot = {name_key(team.name) for team in teams.every(store) if team.entry}
    for at in reversed(range(len(read))):
        if read[at].digest == digest:
            return read[at + 1 :]
        if (names - with_a_bot).intersection(map(name_key, read[at].absorbed)):
            return read[at:]
    return []


def _undo(store: Store) -> list[str]:
    if not (read := class_lists.every(store)):
        raise InputError("There is no class list to take back. To change the teams, read a corrected one.")
    before = list_changes.view(store)
    _take_back(store, read[-1:])
    class_lists.forget(store, read[-1])
    return ["The last class list is taken back.", *list_changes.in_words(store, before, list_changes.view(store))]


def _take_back(store: Store, lists: Sequence[ReadList]) -> None:
    """Undo these class lists, the last first. Bots that have come since stay with the team that they were sent for."""
    if not lists:
        return
    for read in reversed(lists):
        class_lists.revert(store, read.changes)
    changes = [change for read in lists for change in read.changes]
    moved = {team for change in changes if change.table == "versions" for team in (change.old, change.new) if team}
    for team in moved | {change.row for change in changes if change.column == "disqualified"}:
        corrections.recount_team(store, team)
    fold.refresh_all(store)
    audit.add(store, AuditEntry(AuditAction.UNDO_ROSTER, text=f"Took back {plural(len(lists), 'class list')}."))


def _grouped(listed: Sequence[ListedStudent]) -> _Groups:
    """The students by team name. One with no group is a team alone, told from any namesake by an id."""
    spelling = {name_key(student.group): student.group for student in reversed(listed) if student.group}
    uses = Counter([*spelling, *(name_key(student.name) for student in listed if not student.group)])
    groups: _Groups = defaultdict(list)
    for student in listed:
        if student.group:
            team_name = spelling[name_key(student.group)]
        elif uses[name_key(student.name)] == 1:
            team_name = student.name
        else:
            team_name = f"{student.name} {' '.join(student.ids.values()) or '(alone)'}"
        groups[team_name].append(student)
    return groups


def _replace(store: Store, groups: _Groups) -> tuple[list[str], list[str]]:
    """Make `groups` the stored class list.

    A team that is already here keeps its bots and its games, under the name that the list gives it. Returns the names
    of the teams that were merged into others, and sentences that say so.
    """
    absorbed, said, listed = [], [], []
    for name, found in _earlier_teams(store, groups).items():
        team, *others = found or [teams.add(store, name)]
        listed += [Student(student.name, student.ids, team.id) for student in groups[name]]
        if team.name != name and teams.named(store, name) in (None, team):
            teams.rename(store, team.id, name)
        for other in others:
            teams.merge(store, other, team.id)
            absorbed.append(other.name)
            said.append(f"Team {name} takes over the bots and games of {other.name}.")
            audit.add(store, AuditEntry(AuditAction.MERGE, team.id, text=said[-1]))
        if team.name == name and team.entry:  # A newcomer's bot does not displace the team's own.
            teams.set_entry(store, team.id, team.entry)
        if others and (reason := next((part.disqualified for part in found if part.disqualified), None)):
            corrections.set_disqualified(store, team.id, reason)
            fold.refresh_all(store)
            said.append(f"Team {name} is disqualified, as a part of it was ({reason}).")
    students.replace(store, list_changes.recognised(listed, [*students.every(store), *students.former(store)]))
    return absorbed, said


def named_after_students(store: Store) -> dict[int, str]:
    """By version id, the team's name for each bot that is called after a member of a team with a name of its own."""
    listed, names = students.every(store), {team.id: team.name for team in teams.every(store)}
    directory = Directory(listed, names)
    in_a_group = {student.team for student in listed if is_a_group(names[student.team], student)}
    senders = {name_key(sender.name) for sender in students.senders(store)}
    return {
        bot.id: names[bot.team]
        for bot in versions.by_id(store).values()
        if bot.team in in_a_group
        and letters(bot.plain_name) != letters(names[bot.team])
        and (directory.has_student(bot.plain_name) or name_key(bot.plain_name) in senders)
    }


def _rename_entries(store: Store) -> list[str]:
    """Give its team's name to each entry that is called after a student, and return sentences that say so.

    Nothing is renamed once a final has begun, since a new entry would have to play it again.
    """
    aliases = {} if season.final_runs(store) else named_after_students(store)
    said = []
    for entry in versions.entries(store):
        old = entry.version
        if old.team and old.id in aliases and not entry.retired:
            name = registry.name_for(store, old.team, naming.title(aliases[old.id], is_file=False))
            if name != old.name:
                said.append(f"{old.label} plays on as {versions.enter_as(store, old, name).label}.")
    return said


def _doubts(groups: _Groups) -> list[str]:
    """Sentences on what may be a slip in the class list."""
    alone = [student.name for members in groups.values() for student in members if not student.group]
    if len(alone) == sum(map(len, groups.values())):
        return ["No column headed Team or Group gives any teams, so each student is a team alone."]
    spellings = defaultdict(list)
    for name, members in groups.items():
        if members[0].group:
            spellings[letters(name) or name].append(f"'{name}'")
    said = [f"{' and '.join(same)} are different teams." for same in spellings.values() if same[1:]]
    return said + ([f"In no group, so each a team alone: {'; '.join(alone)}."] if alone else [])


def _earlier_teams(store: Store, groups: _Groups) -> dict[str, list[Team]]:
    """For each group, the stored teams that it takes over.

    First comes the team of its name, and then any other all of whose people are now in that group. Failing those, it
    takes one team whose people are either in that group or have left the class.
    """
    names = dict(enumerate(groups))
    listed = [Student(student.name, student.ids, at) for at, name in names.items() for student in groups[name]]
    directory, people = Directory(listed, names), defaultdict[int, list[Sender]](list)
    for student in students.every(store):
        people[student.team] += [
            Sender(student.name, id=student_id) for student_id in list(student.ids.values()) or [""]
        ]
    was_listed = set(people)
    for sender in students.senders(store):
        if sender.team not in was_listed:
            people[sender.team].append(sender_of(sender))
    found: dict[str, list[Team]] = {name: [] for name in groups}
    in_part: dict[str, list[Team]] = defaultdict(list)
    by_key = {name_key(name): name for name in groups}
    for team in teams.every(store):
        if team.house:
            continue
        matches = [
            directory.by_id(person) or directory.by_name(person) for person in people[team.id] or [Sender(team.name)]
        ]
        now_in = set[int]().union(*matches)
        if name := by_key.get(name_key(team.name)):
            found[name].insert(0, team)
        elif len(now_in) == 1 and (team.entry or people[team.id]):
            group = names[now_in.pop()]
            if all(matches):
                found[group].append(team)
            else:
                in_part[group].append(team)
    return {name: whole or in_part[name][:1] for name, whole in found.items()}
