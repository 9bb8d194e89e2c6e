"""Comparing two class lists: who on one is who on the other, and what has changed, in words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from arena.course.class_list import letters
from arena.results.season_states import NEW_TERM
from arena.store import access, students, teams
from arena.store.database import Store
from arena.store.students import Student
from arena.store.teams import Team, name_key


@dataclass(frozen=True)
class ClassView:
    """The class at one moment. Both are by id."""

    students: dict[int | None, Student]
    teams: dict[int, Team]


def view(store: Store) -> ClassView:
    return ClassView(
        {student.id: student for student in students.every(store)}, {team.id: team for team in teams.every(store)}
    )


def recognised(listed: Sequence[Student], known: Sequence[Student]) -> list[Student]:
    """`listed`, each with the id of the known student that they surely are. Their codes and tokens go with that id."""
    by_word = defaultdict(list)
    for student in known:
        for key in {" ".join(_words(student)), *_ids(student)}:
            by_word[key].append(student)
    matches = []
    for student in listed:
        same_name = by_word[" ".join(_words(student))]
        same_id = [other for key in _ids(student) for other in by_word[key] if _is_like(other, student)]
        found = same_id or [other for other in same_name if not _has_other_ids(other, student)]
        if len({other.id for other in found}) > 1:  # Namesakes, whom only their teams tell apart.
            found = [other for other in found if other.team == student.team]
        ids = {other.id for other in found}
        matches.append(ids.pop() if len(ids) == 1 else None)
    claims = Counter(matches)
    return [replace(student, id=at if claims[at] == 1 else None) for student, at in zip(listed, matches, strict=True)]


def _words(student: Student) -> list[str]:
    return sorted(map(letters, student.name.replace(",", " ").split()))


def _ids(student: Student) -> set[str]:
    return {f"#{name_key(text)}" for text in student.ids.values()}


def _is_like(known: Student, student: Student) -> bool:
    """Whether two students who share an id are the same person, going by their names.

    One word in common is enough. But a short id may be only a row's number, so then the whole name must agree.
    """
    if max(map(len, _ids(known) & _ids(student))) <= len("#999"):
        return _words(known) == _words(student)
    return not set(_words(known)).isdisjoint(_words(student))


def _has_other_ids(known: Student, student: Student) -> bool:
    return any(known.ids.get(heading, text) != text for heading, text in student.ids.items())


def in_words(store: Store, before: ClassView, after: ClassView) -> list[str]:
    return [*_of_students(store, before, after), *_of_teams(before, after)]


def _of_students(store: Store, before: ClassView, after: ClassView) -> Iterator[str]:
    if not before.students:
        return
    left_behind = set()
    for number, student in after.students.items():
        team = after.teams[student.team].name
        if (earlier := before.students.get(number)) is None:
            yield f"{student.name} joins team {team}."
        elif earlier.team != student.team:
            yield f"{student.name} moves from team {before.teams[earlier.team].name} to team {team}."
            left_behind.add(earlier.team)
    for number, student in before.students.items():
        if number not in after.students:
            yield f"{student.name}, of team {before.teams[student.team].name}, is no longer on the list."
            left_behind.add(student.team)
    if after.students and not before.students.keys() & after.students.keys():
        yield f"Nobody is on both lists. {NEW_TERM}"
    for number in sorted(left_behind):
        if access.has_shared_access(store, number):
            yield (
                f"Team {after.teams[number].name} has shared codes or tokens, which work for whoever has left it."
                " `arena revoke` and then `arena invite` give each of its students their own."
            )


def _of_teams(before: ClassView, after: ClassView) -> Iterator[str]:
    for number, old in before.teams.items():
        new = after.teams[number]
        if new.name != old.name:
            yield f"Team {old.name} is now called {new.name}."
        if new.entry and not old.entry:
            yield f"Team {new.name} now has a bot."
        if old.disqualified and not new.disqualified and new.entry:
            yield f"Team {new.name} is no longer disqualified."
