"""Finds a submission's sender on the class list."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from arena.bots.intake.platforms import Sender
from arena.course.class_list import letters
from arena.store.students import Student
from arena.store.teams import name_key

_INTERNAL_IDS = ("canvas", "brightspace")
"""These platforms name a sender by a number of their own, which may happen to be another's student number."""
_PLATFORM_HEADING = re.compile(r"(canvas)?(user)?id|alias")


class Directory:
    """The teams that each id and each way of writing a name leads to. `names` gives the teams' own, by id."""

    def __init__(self, students: Iterable[Student], names: Mapping[int, str]) -> None:
        self._ids: dict[str, set[int]] = defaultdict(set)
        self._platform_ids: dict[str, set[int]] = defaultdict(set)
        self._github: dict[str, set[int]] = defaultdict(set)
        self._names: dict[str, set[int]] = defaultdict(set)
        self._teams: dict[str, set[int]] = defaultdict(set)
        for student in students:
            ids = list(map(name_key, student.ids.values()))
            for heading, key in zip(map(letters, student.ids), ids, strict=True):
                self._ids[key].add(student.team)
                if _PLATFORM_HEADING.fullmatch(heading):
                    self._platform_ids[key].add(student.team)
                if "github" in heading:
                    self._github[key].add(student.team)
            for spelling in {
                *_spellings(student.name),
                *(letters(student_id.partition("@")[0]) for student_id in ids),
                *map(letters, ids),
            }:
                self._names[spelling].add(student.team)
            self._teams[letters(names[student.team]) or names[student.team]].add(student.team)
        self._names.pop("", None)

    def by_id(self, sender: Sender) -> set[int]:
        if sender.platform in _INTERNAL_IDS:
            found, named = self._platform_ids.get(name_key(sender.id), set()), self._student(sender.name)
            return found & named if named else found
        ids = [sender.id, *(member_id for member in sender.members for member_id in (member.email, member.student_id))]
        return {team for known_id in ids for team in self._ids.get(name_key(known_id), ())}

    def by_name(self, sender: Sender) -> set[int]:
        """The teams that the sender's name, or its members' names, lead to.

        Failing that, the name is read as `Group-Student`, which is what Moodle calls a group's upload.
        """
        names = [sender.name, *(member.name for member in sender.members)]
        splits = [(sender.name[:at], sender.name[at + 1 :]) for at, mark in enumerate(sender.name) if mark == "-"]
        whole = {team for name in names for team in self._student(name) | self._team(name)}
        return whole or {team for group, name in splits for team in self._team(group) & self._student(name)}

    def by_repository(self, senders: Sequence[Sender]) -> dict[str, set[int]]:
        """The teams that each sender's name leads to, if it is read as the name of a repository.

        GitHub Classroom calls a repository `assignment-username`, or `assignment-team`.
        """
        readings: dict[str, dict[str, set[int]]] = defaultdict(dict)  # By assignment, and then by name.
        by_username: Counter[str] = Counter()
        for name in {sender.name for sender in senders if not sender.platform}:
            for hyphen in re.finditer("-", name):
                assignment, rest = name[: hyphen.start()], name[hyphen.end() :]
                by_username[assignment] += name_key(rest) in self._github
                if found := self._github.get(name_key(rest)) or self._ids.get(name_key(rest)) or self._team(rest):
                    readings[assignment][name] = found
        # One folder alone may be a double name, unless it ends in a GitHub username.
        likely = [fits for assignment, fits in readings.items() if len(fits) > 1 or by_username[assignment]]
        most = max(map(len, likely), default=0)
        teams: dict[str, set[int]] = defaultdict(set)
        for fits in likely:
            for name in fits if len(fits) == most else ():
                teams[name] |= fits[name]
        return teams

    def has_student(self, name: str) -> bool:
        return bool(self._student(name))

    def _student(self, name: str) -> set[int]:
        return self._names.get(letters(name), set())

    def _team(self, name: str) -> set[int]:
        return self._teams.get(letters(name) or name, set())


def is_a_group(team_name: str, student: Student) -> bool:
    """Whether this student's team is called something other than the student."""
    return not letters(team_name).startswith(letters(student.name))


def spelt_alike(listed: str, other: str) -> bool:
    """Whether `other` is a way of writing the name `listed`."""
    return bool(letters(other)) and letters(other) in _spellings(listed)


def _spellings(name: str) -> set[str]:
    """The ways in which a name may be written, as `letters` gives them.

    The family name may come first or last, and Canvas drops the letters that are not ASCII.
    """
    words = name.replace(",", " ").split()
    orders = ["".join(words[at:] + words[:at]) for at in range(len(words))]
    return {*map(letters, orders), *(letters("".join(filter(str.isascii, order))) for order in orders)}
