"""A small class with real bots: what `submit` says of it, whom `similar` lists, and what each team is handed."""

import csv
import re
import shlex

import pytest

from arena.api import Arena as Library
from arena.api import InputError
from arena.bots import kits
from tests.harness import ROOT, Arena, sdk_bot
from tests.uploads import contents, write

ROSTER = "Name,ID,Team\nAnn Ash,101,Aces\nAl Ash,102,Aces\nBo Ek,103,=Kings\nCy Oh,104,../Jacks\nDi Wu,105,\n"
FAULTY = sdk_bot("if view.stock_count < 30: raise ValueError('private to Bo')", "print('log of Bo')", tables=1)
CLASS = {
    "ashal_102_9001_bot.py": sdk_bot(prelude="print('log of Al')", tables=1),
    "ashann_LATE_101_9002_bot.py": sdk_bot(prelude="print('log of Ann')", tables=1),
    "ohcy_104_9003_bot.py": "import private_to_cy",
    "stranger_999_9004_bot.py": "",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("course"))
    home = Library(arena.home)
    home.roster(write(arena.folder / "class.csv", ROSTER))
    sent = arena.json("submit", "--all", write(arena.folder / "class", CLASS), code=1)
    with pytest.raises(InputError, match="no bot or team called 'Queens'"):
        home.submit(arena.bot("Bo Ek", FAULTY), team="Queens")
    return arena, home, sent


def test_submit_says_who_was_late_who_is_unknown_and_who_sent_nothing(course):
    assert [(row["status"], row["team"], row["late"], row["unknown"]) for row in course[2]] == [
        ("accepted", "Aces", True, False),
        ("skipped", "Aces", False, False),
        ("failed", "../Jacks", False, False),
        ("failed", None, False, True),
        ("missing", "=Kings", False, False),
        ("missing", "Di Wu", False, False),
    ]
    (entry,) = (row for row in course[1].bots() if row.team == "Aces")
    assert entry.title == "Aces@1" and entry.source.endswith("ashann_LATE_101_9002_bot.py")


@pytest.mark.slow
def test_a_team_is_handed_only_its_own_and_can_meet_its_fault_again(course, tmp_path):
    arena, home, _ = course
    faulty = arena.folder / "bots/Bo Ek"
    home.tournament(["Aces", faulty, "simple"], games=4, rules="first-to-knock", seed="x", jobs=1)
    home.roster(arena.folder / "class.csv")  # Which gives the bot called Bo Ek to his team.
    folders = home.report(tmp_path / "out").folders
    assert {folder.parent for folder in folders.values()} == {tmp_path / "out"}
    held = {team: b"".join(contents(folder).values()).decode() for team, folder in folders.items()}
    for words, team in {
        "private to Bo": "=Kings",
        "log of Bo": "=Kings",
        "log of Ann": "Aces",
        "private_to_cy": "../Jacks",
    }.items():
        assert [one for one in held if words in held[one]] == [team]
    assert list((folders["Aces"] / "replays").rglob("*.html"))
    assert not any("Bo Ek" in path.read_text() for path in folders["Aces"].rglob("replays/games/*"))
    offers = [
        (folder, shlex.split(command))
        for folder in folders.values()
        for page in folder.rglob("*.html")
        for command in re.findall(r'"command":"arena (.*?)"', page.read_text())
    ]
    assert offers
    for folder, offered in offers:  # Each in an empty home, as on a student's machine.
        asked = Arena(folder)(*offered, "--hand", 1, "--move", 1, "--ask", "simple").stdout
        assert f"Game {offered[1]}, hand 1, move 1" in asked and "legal" in asked

    said = (folders["=Kings"] / "report.txt").read_text().splitlines()
    own, teachers = [shlex.split(line)[1:] for line in said if line.startswith("    arena replay")][:2]
    student = Arena(folders["=Kings"])
    again = student(*(faulty if word == "BOT" else word for word in own), code=1).stdout
    assert "private to Bo" in again.partition("Fault")[2]
    assert again.partition("Answer")[0] == arena(*teachers, code=1).stdout.partition("Answer")[0]

    with open(tmp_path / "out/gradebook.csv", encoding="utf-8-sig") as file:
        rows = [(row["student"], row["ID"], row["team"], row["status"], row["games"]) for row in csv.DictReader(file)]
    assert rows == [
        ("Ann Ash", "101", "Aces", "played", "8"),
        ("Al Ash", "102", "Aces", "played", "8"),
        ("Bo Ek", "103", "'=Kings", "played", "8"),
        ("Cy Oh", "104", "../Jacks", "failed", ""),
        ("Di Wu", "105", "Di Wu", "sent nothing", ""),
    ]
    with pytest.raises(InputError, match="not empty"):
        home.report(tmp_path / "out")


@pytest.mark.slow
def test_similar_sees_through_a_rewrite_and_labels_starter_kits(arena):
    patient = (ROOT / "sample_bots/patient/bot.py").read_text()
    # A taste of its own, and a blind discard one time in ten, so that two copies agree on less than 95% of their moves.
    chancy = """
    if view.decision is Decision.DISCARD:
        liked = min(view.discards, key=lambda move: move.deadwood + move.card % 7)
        return (view.knocks or [dice.choice(view.discards) if dice.random() < 0.1 else liked])[0]
    """
    sources = {"rewritten": patient.replace("loose", "spare"), "honest": sdk_bot()}
    for name in ("dice", "dice 2"):  # With a fixed seed a bot would answer alike at both sittings, and show no chance.
        sources[name] = sdk_bot(chancy, f"import random as dice  # {name}")
    for name, source in (sources | {"twin": sources["honest"]}).items():
        arena.bot(name, source)
    for name in ("idle", "idle 2", "lazy"):
        kits.create(kits.kit("python"), arena.folder / "bots" / name)
    lazy = arena.folder / "bots/lazy/bot.py"
    lazy.write_text(lazy.read_text().replace("WORTH_TAKING = 7", "WORTH_TAKING = 8"))
    arena("submit", "--all", "bots")
    rows = arena.json("similar")
    assert {(row["first"], row["second"].removesuffix("@1"), row["reason"]) for row in rows} == {
        ("honest@1", "twin", "same content"),
        ("rewritten@1", "patient", "plays alike"),
        ("dice@1", "dice 2", "plays alike"),
        ("idle@1", "starter kit", "unchanged starter kit"),
        ("idle 2@1", "starter kit", "unchanged starter kit"),
        ("lazy@1", "starter kit", "barely changed starter kit"),
    }
    assert 0.3 < rows[0]["baseline"] < 0.85
