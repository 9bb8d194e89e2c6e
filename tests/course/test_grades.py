"""Scores, the platforms' files, and the bot to beat."""

import csv

import pytest

from arena.api import Arena
from arena.errors import InputError
from arena.home import Home
from arena.runs.scheduling.pairings import round_robin
from arena.store import students, teams, versions
from arena.store.database import Store
from tests.results.contests import add, begin, bots, dictated
from tests.uploads import write

CLASS = """Name,ID,Email,Username,OrgDefinedId,Team
Ann Ash,0041,ann@school.example,aash,#71,a
Bo Birch,42,bo@school.example,bbirch,#72,b
Cy Cole,43,cy@school.example,ccole,#73,c
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    """a won three of four games against b, and all four against simple. b split with it, and c sent nothing."""
    monkeypatch.setattr("arena.web.export.write_replays", lambda home, pages, games, _: dict.fromkeys(games, pages))
    home = Arena(tmp_path / "home")
    home.roster(write(tmp_path / "class.csv", CLASS))
    with Store(Home(tmp_path / "home")) as store:
        run = begin(store, round_robin([*bots(store, "a", "b"), versions.submit(store, "simple", "55", house=True)]), 2)
        add(store, run, [game for at, text in enumerate(["WW WL", "WW WW", "WL WL"]) for game in dictated(at, text)])
        students.remember(store, students.KnownSender("birchbo", "canvas:42", teams.named(store, "b").id))
    return home


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [",".join(row) for row in csv.reader(file)]


FILES = {
    "canvas": [
        "Student,ID,SIS User ID,SIS Login ID,Section,Gin",
        "Points Possible,,,,,10.00",
        "Ann Ash,,0041,aash,,7.50",
        "Bo Birch,42,,bbirch,,2.50",
        "Cy Cole,,43,ccole,,",
    ],
    "moodle": ["Email address,Gin", "ann@school.example,7.50", "bo@school.example,2.50", "cy@school.example,"],
    "blackboard": ["Username,Gin", "aash,7.50", "bbirch,2.50", "ccole,"],
    "brightspace": ["OrgDefinedId,Gin Points Grade,End-of-Line Indicator", "71,7.50,#", "72,2.50,#", "73,,#"],
}


@pytest.mark.parametrize("platform", FILES)
def test_each_platform_gets_its_own_file_with_no_silent_zero(course, tmp_path, platform):
    assert (
        rows_of(course.report(tmp_path / "out", grades=platform, assignment="Gin", points=10).grades) == FILES[platform]
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"grades": "canvas", "points": 10}, "needs --assignment"),
        ({"grades": "canvas", "points": 10, "assignment": "Final Score"}, "imports no column"),
        ({"grades": "sakai"}, "one of canvas"),
        ({"points": float("nan")}, "above 0"),
        ({"grades": "blackboard", "points": 10, "assignment": "Gin"}, "by Username, which the class list lacks for Bo"),
    ],
)
def test_a_file_that_would_not_import_is_not_written(course, tmp_path, flags, cause):
    course.roster(write(tmp_path / "class.csv", CLASS.replace("bbirch", "")))
    with pytest.raises(InputError, match=cause):
        course.report(tmp_path / "out", **flags)
    assert not (tmp_path / "out").exists()


def test_the_gradebook_says_who_beat_a_bot_or_names_the_command(course, tmp_path, caplog):
    with course.report(tmp_path / "met", pass_bot="simple").gradebook.open(encoding="utf-8-sig") as file:
        found = [(row["pass"], row["pass_sure"], row["pass_games"]) for row in csv.DictReader(file)]
    assert found == [("true", "false", "4"), ("false", "false", "4"), ("", "", "")]
    assert "Your bot beat simple" in (tmp_path / "met" / "a" / "report.txt").read_text()
    course.report(tmp_path / "unmet", pass_bot="expert")
    assert "arena tournament --gauntlet expert" in caplog.text


def test_the_command_for_the_bot_to_beat_plays_under_the_graded_rules(course, tmp_path, caplog):
    write(tmp_path / "home/contest.toml", 'rules = "oklahoma"')
    course.report(tmp_path / "unmet", pass_bot="expert")
    assert "arena tournament --gauntlet expert --rules standard" in caplog.text
