"""The class list: which students make up each team."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.intake.platforms import Sender
from arena.context import Context
from arena.course import class_list
from arena.course.class_list import ListedStudent
from arena.course.matching import Directory
from arena.course.senders import sender_of
from arena.home import expanded
from arena.results.ratings import fold
from arena.store import audit, corrections, students, teams, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.students import Student
from arena.store.teams import Team, name_key
from arena.text import plural

_Groups = dict[str, list[ListedStudent]]


@dataclass(frozen=True)
class RosterRow:
    student: str
    ids: dict[str, str]
    team: str
    bot: str | None
    version: int | None
    """With `bot`, the team's entry, if it has one."""


def roster(context: Context, path: Path | None = None) -> list[RosterRow]:
    """A row for each student. With `path`, that class list first replaces the stored one."""
    listed = None if path is None else class_list.read(expanded(path))
    with context.store(create=listed is not None) as store:
        if listed is not None:
            with store.writing():
                said = _replace(store, _grouped(listed), str(path and expanded(path).absolute()))
            for sentence in said:
                context.note(sentence)
        with store.reading():
            known, rows = {team.id: team for team in teams.every(store)}, []
            for student in students.every(store):
                team = known[student.team]
                entry = versions.get(store, team.entry) if team.entry else None
                bot = (entry.name, entry.number) if entry else (None, None)
                rows.append(RosterRow(student.name, student.ids, team.name, *bot))
    return rows


def _grouped(listed: Sequence[ListedStudent]) -> _Groups:
    """By team name. A student with no group is a team, told from any namesake by an id."""
    spelling = {name_key(student.group): student.group for student in reversed(listed) if student.group}
    uses = Counter([*spelling, *(name_key(student.name) for student in listed if not student.group)])
    groups: _Groups = defaultdict(list)
    for student in listed:
        alone = (
            student.name
            if uses[name_key(student.name)] == 1
            else f"{student.name} {' '.join(student.ids.values()) or '(alone)'}"
        )
        groups[spelling[name_key(student.group)] if student.group else alone].append(student)
    return groups


def _replace(store: Store, groups: _Groups, source: str) -> list[str]:
    """A team that is already here keeps its bots and its games, under the name that the list gives it."""
    earlier, said, team_of = _earlier_teams(store, groups), [], {}
    listed = [student for members in groups.values() for student in members]
    for name, found in earlier.items():
        team, *others = found or [teams.add(store, name)]
        team_of[name] = team.id
        if team.name != name and teams.named(store, name) in (None, team):
            teams.rename(store, team.id, name)
        for other in others:
            teams.merge(store, other, team.id)
            said.append(f"Team {name} takes over the bots and games of {other.name}.")
            audit.add(store, AuditEntry(AuditAction.MERGE, team.id, text=said[-1]))
        if team.name == name and team.entry:  # A newcomer's bot does not displace the team's own.
            teams.set_entry(store, team.id, team.entry)
        if others and (reason := next((part.disqualified for part in found if part.disqualified), None)):
            corrections.set_disqualified(store, team.id, reason)
            fold.refresh_all(store)
            said.append(f"Team {name} is disqualified, as a part of it was ({reason}).")
    students.replace(
        store, [Student(student.name, student.ids, team_of[name]) for name in groups for student in groups[name]]
    )
    summary = f"{plural(len(listed), 'student')} in {plural(len(groups), 'team')}."
    audit.add(store, AuditEntry(AuditAction.ROSTER, text=summary, source=source))
    said += _doubts(groups)
    entries = [bot.version for bot in versions.entries(store) if not (bot.retired or bot.version.house)]
    if strays := [bot.name for bot in entries if bot.team not in team_of.values()]:
        said.append(f"These bots belong to no team on the list, and play unless you retire them: {', '.join(strays)}.")
    return [summary, *said]


def _doubts(groups: _Groups) -> list[str]:
    """What may be a slip in the list."""
    alone = [student.name for members in groups.values() for student in members if not student.group]
    if len(alone) == sum(map(len, groups.values())):
        return ["No column headed Team or Group gives any teams, so each student is a team alone."]
    spellings = defaultdict(list)
    for name, members in groups.items():
        if members[0].group:
            spellings[class_list.letters(name) or name].append(f"'{name}'")
    said = [f"{' and '.join(same)} are different teams." for same in spellings.values() if same[1:]]
    return said + ([f"In no group, so each a team alone: {'; '.join(alone)}."] if alone else [])


def _earlier_teams(store: Store, groups: _Groups) -> dict[str, list[Team]]:
    """For each group, the team of its name, and then any other all of whose people are now in that group.

    Failing those, one whose other people have left the class.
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
            (found if all(matches) else in_part)[names[now_in.pop()]].append(team)
    return {name: whole or in_part[name][:1] for name, whole in found.items()}
