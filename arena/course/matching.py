"""Finds a submission's sender on the class list."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from arena.bots.intake.platforms import Sender
from arena.course.class_list import letters
from arena.store.students import Student
from arena.store.teams import name_key


class Directory:
    """The teams that each id and each way of writing a name leads to. `names` gives the teams' own, by id."""

    def __init__(self, students: Iterable[Student], names: Mapping[int, str]) -> None:
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._names: dict[str, set[int]] = defaultdict(set)
        self._teams: dict[str, set[int]] = defaultdict(set)
        for student in students:
            ids = list(map(name_key, student.ids.values()))
            for one in ids:
                self._ids[one].add(student.team)
            for spelling in {
                *_spellings(student.name),
                *(letters(one.partition("@")[0]) for one in ids),
                *map(letters, ids),
            }:
                self._names[spelling].add(student.team)
            self._teams[letters(names[student.team]) or names[student.team]].add(student.team)
        self._names.pop("", None)

    def by_id(self, sender: Sender) -> set[int]:
        ids = [sender.id, *(one for member in sender.members for one in (member.email, member.student_id))]
        return {team for one in ids for team in self._ids.get(name_key(one), ())}

    def by_name(self, sender: Sender) -> set[int]:
        """Moodle calls a group's upload `Group-Student`."""
        names = [sender.name, *(member.name for member in sender.members)]
        splits = [(sender.name[:at], sender.name[at + 1 :]) for at, mark in enumerate(sender.name) if mark == "-"]
        whole = {team for name in names for team in self._student(name) | self._team(name)}
        return whole or {team for group, name in splits for team in self._team(group) & self._student(name)}

    def _student(self, name: str) -> set[int]:
        return self._names.get(letters(name), set())

    def _team(self, name: str) -> set[int]:
        return self._teams.get(letters(name) or name, set())


def _spellings(name: str) -> set[str]:
    """With the family name first or last, and as Canvas has it, which drops the letters that are not ASCII."""
    words = name.replace(",", " ").split()
    orders = ["".join(words[at:] + words[:at]) for at in range(len(words))]
    return {*map(letters, orders), *(letters("".join(filter(str.isascii, order))) for order in orders)}
