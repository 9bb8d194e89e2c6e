"""Reads a class list, as a spreadsheet or a learning platform saves it. docs/organisers/guide.md lists the columns."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from arena.errors import InputError
from arena.store.teams import name_key
from arena.text import decode, one_line

_LARGEST = 5 << 20
_MOST_STUDENTS = 5000
_HEADER_WITHIN = 30
_KINDS = {
    "first": r"(student)?((first|given)(names?)?|forenames?)|vorname|prenom",
    "last": r"(student)?((last|family)(name)?|surname)|nachname|apellidos?",
    "name": r"(student|member|participant)?s?(full|display)?name|student|participant|member|nom(bre)?"
    r"|lastnamefirstname",
    "numbered": r"(team|group)?(member|student|partner)\d+(name)?|name\d+",
    "members": r"(team|group)?members|students|names",
    "id": r"(student|user|canvasuser|sis|sisuser|sislogin|login|orgdefined|net|s|u)?(id|idnumber)|identifier"
    r"|alias|login|student(number|no)|(github)?username|github|(student)?e?mail(address|adresse)?|matrikelnummer",
    "team": r"(project)?team(name|number|no)?s?|equipe|equipo",
    "group": r"group(name|number|no|code)?s?|gruppen?|groupes?|grupos?",
    "set": r".+(group|team)s?",  # Brightspace heads the column with the name of the set of groups.
    "role": r"roles?",
}
_STAFF = re.compile(r"teach|instructor|observer|designer|grader|assistant|manager|tutor|^ta(enrollment)?$|^reader$")
_NOT_A_STUDENT = re.compile(r"pointspossible|studenttest|teststudent|(grand)?total(students)?\d*|\d+students")
# A gradebook's column of marks, whose title may well end in "team".
_CANVAS_ITEM = re.compile(r"\(\d+\)$")
_MOODLE_ITEM = re.compile(r"\((Real|Percentage|Letter|Feedback)\)$|^(Assignment|Quiz):")
_NO_GROUP = ("nogroup", "nogroups", "none", "na", "unassigned", "notinagroup")


@dataclass(frozen=True)
class ListedStudent:
    name: str
    ids: dict[str, str]
    """By the column's heading: student numbers, usernames and e-mail addresses."""
    group: str
    """Empty for a student who works alone."""


_Rows = list[tuple[int, ListedStudent]]
"""Each student with the number of their row, as a spreadsheet shows it."""


def letters(text: str) -> str:
    """A name without its case, accents, spaces and punctuation, which platforms treat in different ways."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read(path: Path, pattern: str | None = None) -> list[ListedStudent]:
    """The students in a class list. With `pattern`, such as `Team *`, only the groups that fit it are teams."""
    tables = [(rows, at) for rows in _tables(path) if (at := _header(rows)) is not None]
    if not tables:
        raise InputError(
            f"{path} has no row of headings that names the students. Head one column Name, or two First name and"
            " Last name. Team, ID and Email are read too."
        )
    known_columns = [len(_columns(rows[at])) for rows, at in tables]
    rows, at = tables[known_columns.index(max(known_columns))]
    headings = rows[at]
    found: _Rows = []
    columns = _columns(headings)
    groups = _of(columns, "team") or _of(columns, "group") or _of(columns, "set")
    if pattern is not None:
        groups = _of(columns, "team", "group", "set")
    elif len(groups) > 1:
        named = " and ".join(f"'{one_line(headings[column])}'" for column in groups)
        raise InputError(
            f"In {path}, both {named} could give the teams. Delete the one that does not,"
            " or say which groups are teams, as in: --teams 'Team *'"
        )
    for line, row in enumerate(rows[at + 1 :], at + 2):
        if row != headings:
            if any(row[len(headings) :]):
                raise InputError(
                    f"Row {line} of {path} has more cells than headings. Put quotes around a name with a comma."
                )
            cells = row + [""] * (len(headings) - len(row))
            found += [(line, student) for student in _students(cells, headings, columns, groups)]
        if len(found) > _MOST_STUDENTS:
            raise InputError(f"{path} has more than {_MOST_STUDENTS:,} students, which is the limit.")
    if not found:
        raise InputError(f"{path} has headings but no students.")
    _check_ids(path, found)
    if pattern is not None:
        found = _teams_that_fit(path, found, pattern)
    elif groups:
        _check_one_group_each(path, found, headings[groups[0]])
    return _each_once(path, found)


def _check_ids(path: Path, found: _Rows) -> None:
    for line, student in found:
        for heading, text in student.ids.items():
            if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.IGNORECASE):
                raise InputError(
                    f"Row {line} of {path} has {text} under '{heading}': a spreadsheet has rounded the id. Export the"
                    " list again, or format that column as text."
                )


def _groups_in(cell: str) -> list[str]:
    """Split a cell into the names of groups. Moodle puts all of a student's groups in one cell."""
    return [part.strip() for part in re.split("[,;]", cell) if part.strip()]


def _check_one_group_each(path: Path, found: _Rows, heading: str) -> None:
    """Refuse a list that puts a student in several groups.

    A comma counts as part of one team's name only if the heading is singular, and no other cell has one of the parts.
    """
    cells = {name_key(student.group) for _, student in found}
    uses = Counter(part for cell in cells for part in set(_groups_in(cell)))
    for line, student in found:
        parts = _groups_in(student.group)
        shared = any(uses[name_key(part)] > 1 for part in parts)
        if len(parts) > 1 and (shared or letters(heading).endswith(("s", "gruppen"))):
            named = " and ".join(f"'{part}'" for part in parts)
            raise InputError(
                f"Row {line} of {path} has {student.name} in several groups, {named}. Say which groups are teams,"
                " as in: --teams 'Team *'"
            )


def _teams_that_fit(path: Path, found: _Rows, pattern: str) -> _Rows:
    """Keep for each student only the group that fits `pattern`.

    A student may have a row for each of their groups. Their rows that give no team are dropped if another gives one.
    """
    wanted, chosen = name_key(pattern.strip()), []
    for line, student in found:
        fitting = [part for part in _groups_in(student.group) if fnmatchcase(name_key(part), wanted)]
        if "," in wanted and fnmatchcase(name_key(student.group), wanted):  # Names that have a comma in them.
            fitting = [student.group]
        if len(set(fitting)) > 1:
            named = " and ".join(f"'{part}'" for part in fitting)
            raise InputError(f"Row {line} of {path} has {student.name} in {named}, which all fit --teams. Narrow it.")
        chosen.append((line, replace(student, group=fitting[0] if fitting else "")))
    in_a_team = {(student.name, *student.ids.values()) for _, student in chosen if student.group}
    if not in_a_team:
        groups = sorted({part for _, student in found for part in _groups_in(student.group)})
        has = f"It has {one_line('; '.join(groups))}." if groups else "It has no column headed Team or Group."
        raise InputError(f"No group in {path} fits --teams '{one_line(pattern)}'. {has}")
    return [
        (line, student)
        for line, student in chosen
        if student.group or not student.ids or (student.name, *student.ids.values()) not in in_a_team
    ]


def _tables(path: Path) -> Iterator[list[list[str]]]:
    """Each sheet of a workbook, or a text file as each separator would split it."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > _LARGEST:
        raise InputError(f"{path} is over {_LARGEST >> 20} MB, too large for a class list.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        from python_calamine import CalamineError, load_workbook

        try:
            book = load_workbook(io.BytesIO(data))
            sheets = [book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names]
        except CalamineError:
            raise InputError(f"{path} is not a workbook that can be read. Save the class list as CSV.") from None
        yield from ([list(map(_cell, row)) for row in sheet] for sheet in sheets)
        return
    text = re.sub(r'\A"?sep=."?\n', "", decode(data))  # A spreadsheet obeys this line, and does not show it.
    for separator in ",;\t|":
        with suppress(csv.Error):
            rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            yield [list(map(_cell, row)) for row in rows]


def _cell(value: object) -> str:
    """A cell as one line of plain text."""
    if isinstance(value, float) and value.is_integer():  # A workbook holds a student number as a float.
        value = int(value)
    text = str(value)
    if "\n" in text.strip():  # A list of names, one to a line.
        text = text.replace("\n", "; ")
    return one_line(unicodedata.normalize("NFC", text), 500).strip("\ufeff\u200b")


def _header(rows: list[list[str]]) -> int | None:
    """Of the rows near the top that could be the headings, the one that names the most columns."""
    top = {at: _columns(row) for at, row in enumerate(rows[:_HEADER_WITHIN])}
    named = [at for at, columns in top.items() if _of(columns, "name", "first", "last", "numbered", "members", "id")]
    return max(named, key=lambda at: len(top[at]), default=None)


def _columns(row: list[str]) -> dict[int, str]:
    """What each column holds, for those with a heading that is known."""
    columns = {}
    from_canvas = "Section" in row or "SIS User ID" in row
    for at, cell in enumerate(row):
        if _MOODLE_ITEM.search(cell) or (from_canvas and _CANVAS_ITEM.search(cell)):
            continue
        heading = letters(re.sub(r"\(.*\)", "", cell))  # Without any remark in brackets.
        for kind, pattern in _KINDS.items():
            if re.fullmatch(pattern, heading) and not (kind == "set" and _CANVAS_ITEM.search(cell)):
                columns[at] = kind
                break
    return columns


def _of(columns: dict[int, str], *kinds: str) -> list[int]:
    return [at for kind in kinds for at in columns if columns[at] == kind]


def _students(cells: list[str], headings: list[str], columns: dict[int, str], groups: list[int]) -> list[ListedStudent]:
    def first(*kinds: str) -> str:
        return next((cells[at] for at in _of(columns, *kinds) if cells[at]), "")

    group = "; ".join(re.sub(r"^(\d+)\.00?$", r"\1", cells[at]) for at in groups if _is_group(cells[at]))
    if _of(columns, "numbered", "members") and not _of(columns, "name", "first", "last"):  # A row for each team.
        members = first("members")
        names = re.split(";" if ";" in members else r",|&|\band\b", members)
        names = [name.strip() for name in (*names, *(cells[at] for at in _of(columns, "numbered"))) if name.strip()]
        if not group and len(names) > 1:
            group = " & ".join(names)
        return [ListedStudent(name, {}, group) for name in names]
    ids = {headings[at]: text for at in _of(columns, "id") if (text := _id(cells[at]))}
    name = _full_name(first("first"), first("last"), first("name")) or next(iter(ids.values()), "")
    role = letters(first("role"))
    is_staff = "student" not in role and _STAFF.search(role)
    is_preview = any("_previewuser" in text.lower() for text in (name, *ids.values()))  # Blackboard's test student.
    if not letters(name) or _NOT_A_STUDENT.fullmatch(letters(name)) or is_staff or is_preview:
        return []
    return [ListedStudent(name, ids, group)]


def _id(cell: str) -> str:
    """The id in a cell, without what was put around it.

    Brightspace writes # before an id. A spreadsheet may add an apostrophe, or keep its zeros as `="0041"`.
    """
    return _whole_number(re.sub(r'^="(.*)"$', r"\1", cell).lstrip("#'"))


def _whole_number(text: str) -> str:
    """The text without the separators and decimals that it gets in a column that is formatted as numbers."""
    found = re.fullmatch(r"([1-9]\d{0,2}(?:[,. ']\d{3})+|\d+)(?:[.,]00?)?", text)
    return re.sub(r"\D", "", found[1]) if found else text


def _full_name(given: str, family: str, name: str) -> str:
    """A student's name from the columns First name, Last name and Name, any of which may be empty."""
    if not name or (given and family):
        return f"{given} {family}".strip()
    if letters(given + family) in letters(name):
        return name
    return f"{given or name} {family or name}"  # The column headed Name holds the part that is missing.


def _each_once(path: Path, found: _Rows) -> list[ListedStudent]:
    seen: dict[object, tuple[int, ListedStudent]] = {}
    for line, student in found:
        ids = tuple(map(name_key, student.ids.values()))
        who = (name_key(student.name), ids or name_key(student.group))  # With no id, only a team tells namesakes apart.
        before, same = seen.setdefault(who, (line, student))
        where = f"Rows {before} and {line} of {path}"
        if name_key(same.group) != name_key(student.group):
            raise InputError(f"{where} put {student.name} in different teams. Delete one of them.")
        if before != line and not student.ids and not student.group:
            raise InputError(f"{where} both say {student.name}. Delete one, or tell them apart in a column headed ID.")
    return [student for _, student in seen.values()]


def _is_group(cell: str) -> bool:
    """Whether a cell names a group. A name may be all symbols, but a dash or a question mark stands for none."""
    if word := letters(cell):
        return word not in _NO_GROUP
    return any(unicodedata.category(character) == "So" for character in cell)
