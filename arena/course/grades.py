"""Scores, and the file of them that each learning platform imports."""

import csv
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.course.class_list import letters
from arena.errors import InputError
from arena.results.standings import StandingsRow
from arena.store.students import Student
from arena.text import csv_cell, one_line

_Scores = Sequence[tuple[Student, str]]
_Table = list[list[str]]
# Canvas takes a column with one of these in its heading for a total, and passes over it.
_CANVAS_TOTALS = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")


@dataclass(frozen=True)
class Grading:
    """What a report is asked for beside its feedback. Making one checks it."""

    benchmark: str | None = None
    """The bot that a team must beat to pass."""
    platform: str | None = None
    assignment: str | None = None
    points: float | None = None

    def __post_init__(self) -> None:
        if self.points is not None and not (math.isfinite(self.points) and self.points > 0):
            raise InputError("--points takes a number above 0: the score of a team that won every game.")
        if self.platform is None:
            if self.assignment is not None:
                raise InputError("--assignment goes with --grades PLATFORM.")
            return
        if self.platform.lower() not in _PLATFORMS:
            raise InputError(f"--grades takes one of {', '.join(_PLATFORMS)}, not '{one_line(self.platform, 60)}'.")
        title = (self.assignment or "").strip()
        if not title or self.points is None:
            raise InputError("--grades needs --assignment TITLE, as the platform spells it, and --points N.")
        if not title.isprintable() or title[0] in "=+-@":
            raise InputError("A spreadsheet would not take that --assignment for text. Begin it with a word.")
        if self.platform.lower() == "canvas" and (total := _CANVAS_TOTALS.search(title)):
            raise InputError(f"Canvas imports no column with '{total[0]}' in its title. Rename the assignment.")

    def score(self, row: StandingsRow | None) -> str:
        """A team's score as text. It is empty for a team with no place, which is not the same as losing every game."""
        if self.points is None or row is None or row.rank is None or row.win_rate is None:
            return ""
        return f"{row.win_rate * self.points:.2f}"


def grade_table(grading: Grading, scores: _Scores, canvas_ids: set[str]) -> _Table:
    """The rows of the file that the platform imports. Raises InputError if it could not identify a student.

    `canvas_ids` are the ids that downloads from Canvas have shown.
    """
    assert grading.platform and grading.assignment and grading.points
    if not scores:
        raise InputError("--grades needs the platform's list of students. Export it, and run: arena roster FILE")
    assignment = _Assignment(grading.assignment.strip(), grading.points, canvas_ids)
    return _PLATFORMS[grading.platform.lower()](assignment, scores)


def write_grades(path: Path, table: _Table) -> None:
    """Write the table as CSV with every cell quoted, which Blackboard asks for and the others accept."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(table)


@dataclass(frozen=True)
class _Assignment:
    title: str
    points: float
    canvas_ids: set[str]


def _id(student: Student, heading: str) -> str:
    """The student's id from the first column whose heading, as `letters` gives it, fits the pattern `heading`."""
    text = next((text for column, text in student.ids.items() if re.fullmatch(heading, letters(column))), "")
    return f"'{text}" if text.startswith(tuple("=+-@")) else text


def _key_column(scores: _Scores, choices: dict[str, str]) -> tuple[str, list[str]]:
    """The first of the platform's headings that every student has an id for, with those ids."""
    columns = {heading: [_id(student, pattern) for student, _ in scores] for heading, pattern in choices.items()}
    heading = max(columns, key=lambda heading: sum(map(bool, columns[heading])))
    if lacking := [student.name for (student, _), key in zip(scores, columns[heading], strict=True) if not key]:
        raise InputError(
            f"The platform finds a student by {' or '.join(choices)}, which the class list lacks for"
            f" {one_line('; '.join(lacking))}. Add that column, and read the list again."
        )
    return heading, columns[heading]


def _canvas(assignment: _Assignment, scores: _Scores) -> _Table:
    """The table for Canvas, which finds a student by ID, then by each SIS id, then by name.

    Canvas takes any number under ID for one of its own, so only an id known to be Canvas's goes there.
    """
    exported = any(_id(student, "sis(user|login)id") for student, _ in scores)
    table = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment.title],
        ["Points Possible", "", "", "", "", f"{assignment.points:.2f}"],
    ]
    for student, score in scores:
        plain = _id(student, "(user)?id")
        is_canvas_id = exported or plain in assignment.canvas_ids
        own = _id(student, "canvas(user)?id") or (plain if is_canvas_id else "")
        number = _id(student, "sis(user)?id|sid|idnumber|student(id|number|no)") or ("" if is_canvas_id else plain)
        login = _id(student, "(sis)?login(id)?|username|netid") or _id(student, "e?mail(address)?")
        table.append([str(csv_cell(student.name)), own, number, login, "", score])
    return table


def _moodle(assignment: _Assignment, scores: _Scores) -> _Table:
    choices = {"Email address": "(student)?e?mail(address|adresse)?", "Username": "username", "ID number": "idnumber"}
    heading, keys = _key_column(scores, choices)
    return [[heading, assignment.title], *([key, score] for key, (_, score) in zip(keys, scores, strict=True))]


def _blackboard(assignment: _Assignment, scores: _Scores) -> _Table:
    heading, keys = _key_column(scores, {"Username": "username"})
    return [[heading, assignment.title], *([key, score] for key, (_, score) in zip(keys, scores, strict=True))]


def _brightspace(assignment: _Assignment, scores: _Scores) -> _Table:
    heading, keys = _key_column(scores, {"OrgDefinedId": "orgdefinedid", "Username": "username"})
    headings = [heading, f"{assignment.title} Points Grade", "End-of-Line Indicator"]
    return [headings, *([key, score, "#"] for key, (_, score) in zip(keys, scores, strict=True))]


_PLATFORMS: dict[str, Callable[[_Assignment, _Scores], _Table]] = {
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
}
