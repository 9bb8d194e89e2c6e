"""Runs the commands of docs/organisers/guide.md, in order, for a class that hands in by download."""

import csv
import json
import re
import shlex
from collections import Counter

import pytest

from tests.harness import ROOT, sdk_bot
from tests.uploads import MANIFEST, write, zipped

WEEKS = ("week 1", "week 2", "week 3")


def bot(team, name=None, mark=""):
    """Each team has a taste in discards of its own."""
    choice = f"min(view.discards, key=lambda move: move.deadwood + pow(move.card + 3, {team + 2}, 101) % 9)"
    source = sdk_bot(f"if view.decision is Decision.DISCARD and not view.knocks: return {choice}", tables=16)
    return zipped({"bot.py": f"{source}# {mark}\n", "bot.toml": MANIFEST + (f'name = "{name}"\n' if name else "")})


def download(bots, member):
    return zipped({f"pupil{'ab'[member]}_{team}0{member}_{team}000_bot.zip": data for team, data in bots.items()})


@pytest.mark.parametrize("size", [pytest.param(9, marks=pytest.mark.slow), pytest.param(30, marks=pytest.mark.soak)])
def test_from_a_class_list_to_grades(arena, size):
    teams = sorted(
        [12, 30, *[team for team in range(1, 30) if team != 12][: size - 2]]
    )  # The guide names teams 7, 12 and 30.
    rows = [f'"Pupil, {team}{"AB"[member]}",{team}0{member},Team {team:02}' for team in teams for member in (0, 1)]
    first = {team: bot(team, "Ace" if team == 3 else None) for team in teams if team != 30}
    second = first | {5: bot(5, "Renamed"), 6: bot(6, "ace"), 7: bot(12, mark="a copy")}
    files = {
        "class.csv": "\n".join(["Student,ID,Group", *rows]),
        "week1.zip": download(first, 0),
        "late.zip": bot(30),
        "week2.zip": download(second, 1),
        "week3.zip": download({5: bot(5, "Renamed again"), 7: bot(7, "Back")}, 0),
        "home/contest.toml": 'games = 2\nrules = "first-to-knock"\ndeals = "independent"\n',
    }
    write(arena.folder, files)
    arena("retire", "expert", "patient", "random", "simple")
    guide = (ROOT / "docs/organisers/guide.md").read_text()
    by_download = re.sub(r"\n## Play by ladder\n.*?(?=\n## )", "", guide, flags=re.DOTALL)
    blocks = re.findall(r"```sh\n(.*?)```", by_download, re.DOTALL)
    done = {line: arena(*shlex.split(line)[1:], timeout=1800) for line in "".join(blocks).splitlines()}

    assert "Sent nothing: Team 30." in done["arena submit --all week1.zip"].stderr
    assert re.findall(r"(?m)^(Team \d+)@\d +(Team \d+)@\d +plays alike", done["arena similar"].stdout) == [
        ("Team 12", "Team 07")
    ]
    assert done["arena similar"].stdout.count("@") == 2
    assert sorted(path.parent.name for path in arena.folder.glob("sources/*/bot.py")) == [f"Team {n:02}" for n in teams]
    assert "Team 07 is disqualified" in done["arena submit --all week3.zip"].stdout
    assert "Run by mistake" in done["arena audit"].stdout and "nothing is wrong" in done["arena verify"].stdout
    entries = {row["team"]: row["title"] for row in arena.json("bots") if not row["house"]}
    assert len(entries) == size
    assert [entries[f"Team 0{team}"] for team in (3, 5, 6)] == ["Ace@1", "Renamed again@1", "Team 06@2"]

    wins = Counter(
        game["teams"][game["winner"]]
        for game in arena.games()
        if not game["void"] and "Team 07" not in game["teams"] and game["winner"] is not None
    )
    with open(arena.folder / "feedback/gradebook.csv", encoding="utf-8-sig") as file:
        grades = list(csv.DictReader(file))
    assert len(grades) == 2 * size and {row["status"] for row in grades if row["team"] == "Team 07"} == {"disqualified"}
    for row in (row for row in grades if row["team"] != "Team 07"):
        assert (int(row["games"]), int(row["wins"])) == (3 * (size - 2) * 2, wins[row["team"]])
        assert all(row[f"win_rate {week}"] for week in WEEKS)
        assert (
            f"Place {row['rank']} of {size - 1}."
            in (arena.folder / "feedback" / row["folder"] / "report.txt").read_text()
        )
    appeal = done['arena export --bot "Team 12" --tournament "week 3"'].stdout
    assert ["Team 12" in json.loads(line)["teams"] for line in appeal.splitlines()] == [True] * 2 * (size - 2)
    arena("verify", "-", "--partial", input=appeal)
