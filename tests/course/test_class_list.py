"""A class list gives the same students however it was saved."""

import pytest

from arena.api import Arena as Library
from arena.course import class_list
from arena.errors import InputError
from tests.uploads import write, zipped

CLEAN = "Name,ID,Team\nZoë Smith,0041,Aces\nAl Li,52,Aces\nBo Ek,63,\n"
STUDENTS = [("Zoë Smith", ["0041"], "Aces"), ("Al Li", ["52"], "Aces"), ("Bo Ek", ["63"], "")]


def workbook(rows):
    def cell(value):
        return f"<c><v>{value}</v></c>" if isinstance(value, int) else f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    sheet = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships><Relationship Id="r" Type="{}/{}" Target="{}"/></Relationships>'.format
    return zipped(
        {
            "_rels/.rels": links(relation, "officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{relation}"><sheets><sheet name="A" r:id="r"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": links(relation, "worksheet", "worksheets/a.xml"),
            "xl/worksheets/a.xml": f"<worksheet><sheetData>{sheet}</sheetData></worksheet>",
        }
    )


@pytest.fixture
def read(tmp_path):
    def students(content, pattern=None):
        return [
            (one.name, [*one.ids.values()], one.group)
            for one in class_list.read(write(tmp_path / "list", content), pattern)
        ]

    return students


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        f"sep=;\n{CLEAN.replace(',', ';')}".replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        f"Students,,\nSpring term,,\n\n{CLEAN}\n,,\nTotal,3,\n",
        "first_name, LAST NAME ,ID number,Groups\nZoë,Smith,0041,Aces\nAl,Li,52,Aces\nBo,Ek,63,No groups\n",
        "OrgDefinedId,Last Name,First Name,Project Groups\n#0041,Smith,Zoë,Aces\n#52,Li,Al,Aces\n#63,Ek,Bo,\n",
        "Student,ID,Section,Team,Quiz (7)\n  Points Possible,,,,5\nZoë Smith,0041,B,Aces,1\nAl Li,52,B,Aces,2\n"
        'Bo Ek,63,B,,3\n"Student, Test",9,B,,\n',
        "Name,SID,Role,Team\nZoë Smith,0041,Student,Aces\nAl Li,52,Student,Aces\nBo Ek,63,Student,\nDi,1,TA,\n",
        workbook([["Name", "ID", "Team"], ["Zoë Smith", "0041", "Aces"], ["Al Li", 52, "Aces"], ["Bo Ek", 63]]),
    ],
    ids=["clean", "semicolons", "utf-16", "titled", "moodle", "brightspace", "canvas", "gradescope", "workbook"],
)
def test_every_way_of_saving_gives_the_same_students(read, content):
    assert read(content) == STUDENTS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łukasz Wójcik", "Małgorzata Dąbrowska", "Paweł Zieliński"]),
        ("cp1250", ["Jiří Dvořák", "Tomáš Černý", "Zdeněk Růžička"]),
        ("cp1250", ["Szőke Gergő", "Szűcs Lőrinc", "Tóth Éva"]),
        ("cp1251", ["Иван Петров", "Мария Смирнова"]),
        ("cp1252", ["José García", "François Lefèvre", "Søren Ågård"]),
        ("mac-roman", ["José García", "François Lefèvre", "Zoë Müller"]),
        *((encoding, ["Łukasz Wójcik", "Иван Петров", "李明"]) for encoding in ("utf-8", "utf-8-sig", "utf-16")),
    ],
)
def test_names_are_read_rightly_in_the_encoding_that_a_spreadsheet_saves(read, encoding, names):
    saved = "Name;Team\r\n" + "".join(f"{name};Aces\r\n" for name in names)
    assert read(saved.encode(encoding)) == [(name, [], "Aces") for name in names]


@pytest.mark.parametrize("content", ["Team,Member 1,Member 2\nAces,Al Li,Bo Ek\n", 'Team,Members\nAces,"Al Li, Bo Ek"'])
def test_a_row_may_be_a_whole_team(read, content):
    assert read(content) == [("Al Li", [], "Aces"), ("Bo Ek", [], "Aces")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Al Li\nBo Ek\n", "no row of headings"),
        ("Name,Team\n", "no students"),
        ("Name,Team\nLi, Al,Aces\n", "Row 2 .* more cells"),
        ("Name\nAl Li\nal li\n", "Rows 2 and 3 .* both say"),
        (f"{CLEAN}Al Li,52,Kings\n", "Rows 3 and 5 .* different teams"),
        ("Name,Lab groups,Project groups\nAl,1,2\n", "'Lab groups' and 'Project groups'"),
        ('Name,Groups\nAl,"Lab A, Team 1"\n', "Row 2 .* 'Lab A' and 'Team 1'.*--teams"),
        ('Name,Team\nAl,Lab A\nBo,"Lab A; Team 1"\n', "Row 3 .* several groups"),
        ("sep=;\nName;ID\nAl;1,23457E+11\n", "Row 2 .* rounded"),
        (workbook([[], [], ["Name"], ["Al"], ["Al"]]), "Rows 4 and 5"),
        (b"PK\3\4", "not a workbook"),
        ("Name\n" + "".join(f"s{number}\n" for number in range(5001)), "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_ambiguous_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        "Student,ID,Section,Form your team (5512)\nPoints Possible,,,1.00\nAl Li,1001,A,1.00\n",
        "Student,ID,Section,Team (5512)\nAl Li,1001,A,1.00\n",
        "Name,ID,Assignment: Pick a group (Real)\nAl Li,1001,1.00\n",
        "Name,Username\nAl Li,1001\nTam Tutor_PreviewUser,tt_previewuser\n",
        *(f"Name;ID\nAl Li;{number}\n" for number in ("1001.0", "1001,00", "1,001", '="1001"')),
    ],
)
def test_marks_previews_and_number_formats_are_not_misread(read, content):
    assert read(content) == [("Al Li", ["1001"], "")]


@pytest.mark.parametrize(
    "content",
    [
        'Name,ID,Groups\nAl,1,"Lab A, Team 1"\nBo,2,Lab A\n',
        "Name,ID,Group\nAl,1,Lab A\nAl,1,Team 1\nBo,2,Lab A\n",
        "Name,ID,Lab groups,Project groups\nAl,1,Lab A,Team 1\nBo,2,Lab A,\n",
    ],
)
def test_a_pattern_picks_the_teams_out_of_the_groups(read, content):
    assert read(content, "team *") == [("Al", ["1"], "Team 1"), ("Bo", ["2"], "")]
    with pytest.raises(InputError, match=r"No group .* It has Lab A; Team 1"):
        read(content, "Squad *")


def test_a_team_may_be_named_in_symbols_but_a_dash_is_no_team(tmp_path):
    path = write(tmp_path / "class.csv", "Name,Team\nAnn Ash,♠♥\nBo Birch,♠♥\nCy Cole,-\nDi Dunn,-\n")
    teams = [row.team for row in Library(tmp_path / "home").roster(path)]
    assert sorted(teams) == ["Cy Cole", "Di Dunn", "♠♥", "♠♥"]
