"""Each submission goes to the right team, from week to week, with a roster or without."""

from datetime import datetime

import pytest

from arena.api import Arena
from arena.bots.intake import Submission
from arena.bots.intake.batch import Arrival
from arena.bots.intake.platforms import GroupMember, Sender
from arena.course import batches
from arena.errors import InputError
from arena.home import Home
from arena.store import teams, versions
from arena.store.database import Store
from tests.uploads import write

ROSTER = """Name,ID,Email,Team
"Smith, Zoë",41,zs@school.example,Aces
Bo Ek,42,bo@school.example,Aces
Al Li,51,al1@school.example,Kings
Al Li,52,al2@school.example,
"""


class Course:
    """Sorts arrivals by team and stores each team's, as `submit --all` does once it has checked them."""

    def __init__(self, folder):
        self.folder, self.home, self.sent = folder, Arena(folder / "home"), 0
        self.store = Store(Home(folder / "home"), create=True)

    def roster(self, text, **flags):
        return self.home.roster(write(self.folder / "roster.csv", text), **flags)

    def send(self, *senders, name=None):
        """The team of each, or the error."""
        arrivals = [
            Arrival(one.name, name or one.name, Submission(one.name, "", self.folder), owner=one.name, sender=one)
            for one in senders
        ]
        found = []
        for team, (first, *_) in batches.by_team(self.store, arrivals):
            if team:
                self.sent += 1
                bot = batches.under_team_name(self.store, first, team).name
                versions.submit(self.store, bot, f"content {self.sent}", team=team.id)
            found.append(team.name if team else str(first.result))
        return found

    def entries(self):
        return {bot.version.team_name: bot.version.label for bot in versions.entries(self.store)}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    with course.store:
        yield course


def test_a_team_keeps_one_entry_through_a_rename_and_cannot_take_anothers_name(course):
    course.send(Sender("ann"), name="Ace")
    course.send(Sender("bob"), name="\uff41CE")
    assert course.entries() == {"ann": "Ace@1", "bob": "bob@1"}
    course.send(Sender("Ann"), name="Deuce")
    course.send(Sender("bob"), name="Ace")
    assert course.entries() == {"ann": "Deuce@1", "bob": "bob@2"}


def test_a_platforms_id_keeps_namesakes_apart_and_follows_a_change_of_name(course):
    first, second = (Sender("lial", "canvas", id) for id in ("1", "2"))
    assert course.send(first) == ["lial"]
    assert course.send(second) == ["lial 2"]
    assert course.send(second, first) == ["lial 2", "lial"]
    assert course.send(Sender("wual", "canvas", "2")) == ["lial 2"]


def test_namesakes_with_no_lasting_id_are_never_guessed(course):
    first, second, later = (Sender("Al Li", "moodle", number=number) for number in "123")
    assert course.send(first, second) == ["Al Li", "Al Li 2"]
    assert course.send(second) == ["Al Li 2"]
    assert "cannot be told whether" in course.send(later)[0]
    assert course.send(Sender("Bo", "moodle", number="4")) == course.send(Sender("Bo", "moodle", number="5")) == ["Bo"]


@pytest.mark.parametrize(
    ("sender", "team"),
    [
        (Sender("Zoe Smith"), "Aces"),
        (Sender("smithzo", "canvas", "9"), "Aces"),
        (Sender("zs"), "Aces"),
        (Sender("aces"), "Aces"),
        (Sender("Kings-Al Li", "moodle"), "Kings"),
        (Sender("lial", "canvas", "52"), "Al Li"),
        (Sender("ekbo", "canvas", "51"), "Aces"),
        (Sender("marriedname", "canvas", "51"), "Kings"),
        (Sender("B", "gradescope", members=(GroupMember("B", "BO@school.example"),)), "Aces"),
    ],
)
def test_a_sender_is_found_on_the_roster(course, sender, team):
    course.roster(ROSTER)
    assert course.send(sender) == [team]


def test_a_stranger_and_a_namesake_are_not_entered(course):
    course.roster(ROSTER)
    stranger, namesake = course.send(Sender("Cy"), Sender("Al Li"))
    assert "not on the roster" in stranger and "Kings or Al Li" in namesake
    assert course.send(Sender("ekbo", "canvas", "7")) == ["Aces"]
    assert "not on the roster" in course.send(Sender("ekbo", "canvas", "8"))[0]
    assert course.entries() == {"Aces": "Aces@1"}


def test_of_a_teams_submissions_the_latest_comes_first(course):
    course.roster(ROSTER)
    senders = [Sender(name, sent=datetime(2027, 3, day)) for name, day in (("zs", 1), ("bo", 3), ("Aces", 2))]
    arrivals = [Arrival(one.name, one.name, InputError(), sender=one) for one in senders]
    [(_, sent)] = batches.by_team(course.store, arrivals)
    due = batches.parse_due("2027-03-02")
    assert [(one.name, batches.is_late(one, due)) for one in sent] == [("bo", True), ("Aces", False), ("zs", False)]


def test_a_late_roster_joins_its_members_bots_and_keeps_a_disqualification(course):
    course.send(Sender("smithzoe"), Sender("Bo Ek"), Sender("Cy"))
    course.home.disqualify("Bo Ek", reason="copied")
    course.roster(ROSTER)
    assert course.entries() == {"Aces": "Aces@1", "Cy": "Cy@1"}
    renamed = course.roster(ROSTER.replace("Aces", "Deuces"))
    assert [(row.team, row.bot) for row in renamed[:3]] == [("Deuces", "Aces"), ("Deuces", "Aces"), ("Kings", None)]
    assert [team.name for team in teams.disqualified(course.store)] == ["Deuces"]


def test_a_student_who_changes_team_brings_neither_its_bot_nor_its_disqualification(course):
    course.roster(ROSTER)
    course.send(Sender("Kings"), Sender("Aces"), Sender("al2"))
    course.home.disqualify("Aces", reason="copied")
    course.roster("Name,ID,Team\nBo Ek,42,Kings\nAl Li,51,Kings\nAl Li,52,Kings\n")
    assert course.entries() == {"Aces": "Aces@1", "Kings": "Kings@1"}
    assert [team.name for team in teams.disqualified(course.store)] == ["Aces"]


def test_teams_that_differ_in_case_are_one_and_those_spelt_nearly_alike_are_pointed_out(course, caplog):
    caplog.set_level("INFO", "arena")
    rows = course.roster("Name,Team\nAl,Team 1\nBo,TEAM 1\nCy,Team1\n")
    assert [row.team for row in rows] == ["Team 1", "Team 1", "Team1"]
    assert "'Team 1' and 'Team1' are different teams." in caplog.text


def test_a_bots_name_alone_does_not_give_a_sender_its_team(course):
    versions.submit(course.store, "Ace", "old")
    course.send(Sender("ann"), name="Ace")
    assert course.entries() == {"Ace": "Ace@1", "ann": "ann@1"}


def test_a_platforms_own_number_is_never_taken_for_a_student_number(course):
    course.roster("Name,Student number\nAnn Ash,420117\nBo Birch,198003\n")
    assert course.send(Sender("ashann", "canvas", "198003")) == ["Ann Ash"]
    assert "not on the roster" in course.send(Sender("Cy Cole", "brightspace", "420117"))[0]


def test_repositories_are_read_as_github_classroom_names_them(course):
    course.roster("name,github_username,team\nAnn Ash,annash,\nBo Birch,bo-b,\nBea,b,\nCy,cy,Red Team\n")
    found = course.send(*map(Sender, ("gin-1-annash", "gin-1-bo-b", "gin-1-red-team", "gin-1-not-annash")))
    assert found[:3] == ["Ann Ash", "Bo Birch", "Red Team"] and "not on the roster" in found[3]


@pytest.mark.parametrize(("orders", "first"), [((5900, 5001), "zs"), ((5001, 5900), "bo"), ((0, 0), None)])
def test_of_two_members_bots_the_later_plays_and_none_is_guessed(course, orders, first):
    course.roster(ROSTER)
    arrivals = [
        Arrival(name, name, Submission(name, name, course.folder), sender=Sender(name, order=order))
        for name, order in zip(("zs", "bo"), orders, strict=True)
    ]
    [(_, sent)] = batches.by_team(course.store, arrivals)
    if first:
        assert sent[0].result.name == first
    else:
        assert ["Team Aces sent different bots" in str(arrival.result) for arrival in sent] == [True]


def test_an_extension_covers_what_was_sent_before_its_end():
    due, end = batches.parse_due("2027-03-01"), "2027-03-05T00:00:00Z"
    sent = [Arrival("", "", InputError(), sender=Sender("a", sent=datetime(2027, 3, day))) for day in (3, 7)]
    assert [batches.is_late(arrival, due, end) for arrival in sent] == [False, True]


RIGHT, MISTAKEN = "Name,ID,Team\nAnn Ash,1,Red\nSam Sage,2,\n", "Name,ID,Team\nAnn Ash,1,Red\nSam Sage,2,Red\n"


@pytest.mark.parametrize("cure", [None, RIGHT, f"{RIGHT}Cy Cole,3,Red\n"], ids=["undo", "earlier list", "newer list"])
def test_a_mistaken_merge_is_taken_back_with_its_disqualification(course, cure):
    course.roster(RIGHT)
    course.send(Sender("Ann Ash"), Sender("Sam Sage"))
    course.home.disqualify("Sam Sage", reason="copied")
    before = course.entries()
    assert {row.team for row in course.roster(MISTAKEN, dry_run=True)} == {"Red"} and course.entries() == before
    course.roster(MISTAKEN)
    assert list(course.entries()) == [team.name for team in teams.disqualified(course.store)] == ["Red"]
    course.roster(cure) if cure else course.home.roster(undo=True)
    assert course.entries() == before
    assert [team.name for team in teams.disqualified(course.store)] == ["Sam Sage"]


def test_undoing_a_first_list_gives_each_sender_back_their_bot_and_its_name(course):
    course.send(Sender("Ann Ash"), Sender("Sam Sage"))
    before = versions.by_id(course.store)
    course.roster(MISTAKEN)
    assert course.entries() == {"Red": "Red@1"}
    assert course.home.roster(undo=True) == []
    assert (course.entries(), versions.by_id(course.store)) == (
        {"Ann Ash": "Ann Ash@1", "Sam Sage": "Sam Sage@1"},
        before,
    )
    with pytest.raises(InputError, match="no class list to take back"):
        course.home.roster(undo=True)


def test_a_dry_run_says_what_would_change_and_makes_no_home(course, caplog, tmp_path):
    course.roster(ROSTER)
    caplog.set_level("INFO", "arena")
    course.roster("Name,ID,Team\nZoë Smith,41,Aces\nBo Ek,42,Kings\nAl Li,51,Kings\nCy,7,Aces\n", dry_run=True)
    for sentence in "Bo Ek moves from team Aces to team Kings.", "Cy joins team Aces.", "Al Li, of team Al Li, is no":
        assert sentence in caplog.text
    assert "Zoë" not in caplog.text
    assert Arena(tmp_path / "new").roster(course.folder / "roster.csv", dry_run=True)
    assert not (tmp_path / "new").exists()
