"""A term of ten teams as docs/organisers/guide.md runs it, by download and by ladder. The fronts agree at each step."""

import csv
import json
from itertools import count

import pytest

from arena.home import Home
from arena.web.app import create_app
from tests.course.test_teaching import bot
from tests.harness import wait_for
from tests.ladder.hosted import only_house_bot, serving
from tests.uploads import write, zipped
from tests.web.contest import Html

CONTEST = 'games = 2\nladder-games = 2\nrules = "first-to-knock"\ndeals = "independent"\n'
_reports = count()


def read_list(arena, teams=9, **moved):
    """Two students to a team. `moved` gives some of them another team."""
    rows = [
        f"{name},{team}00{at},{name}@school.example,Team {moved.get(name, team):02}"
        for team in range(1, teams + 1)
        for at, name in enumerate((f"ann{team}", f"bo{team}"))
    ]
    write(arena.folder / "class.csv", "\n".join(["Name,ID,Email,Team", *rows]))
    return arena("roster", "class.csv").stderr


def agreed(arena, site):
    """Each team's rank, version and games, once the standings, the page, the gradebook and the grades are the same."""
    rows = [row for row in arena.json("standings") if row["rank"]]
    shown = Html(site(f"/tournaments/{rows[0]['tournaments'][0]}")).tables["standings"]
    if not (arena.home / "uploads").exists():  # A ladder's front page is compared in its own test.
        assert Html(site("/")).tables["standings"] == shown
    assert sorted((line[0], line[1].partition("@")[0]) for line in shown if line[0].isdigit()) == sorted(
        (str(row["rank"]), row["bot"]) for row in rows
    )
    folder = arena.folder / f"report {next(_reports)}"
    arena("report", folder, "--grades", "moodle", "--assignment", "Gin", "--points", 10)
    with (folder / "gradebook.csv").open(encoding="utf-8-sig") as book, (folder / "grades.csv").open() as grades:
        students, scores = list(csv.DictReader(book)), dict(csv.reader(grades))
    by_team = {row["team"]: row for row in rows}
    for student in students:
        row = by_team.get(student["team"])
        expected = (str(row["rank"]), f"{10 * row['win_rate']:.2f}") if row else ("", "")
        assert (student["rank"], scores[student["Email"]]) == expected
    assert {row["games"] for row in rows} == {2 * (len(rows) - 1)}
    return {row["team"]: (row["rank"], row["version"], row["games"]) for row in rows}


@pytest.mark.slow
def test_a_term_by_download(arena):
    write(only_house_bot(arena).folder, {"home/contest.toml": CONTEST, "late.zip": bot(10), "appeal.zip": bot(11)})
    sent = {
        f"Gin_ann{team}_attempt_2027-03-0{1 + (team in (4, 5))}-09-00-00_bot.zip": bot(team) for team in range(1, 10)
    }
    write(arena.folder / "week1.zip", zipped(sent))

    def site(path):
        return create_app(Home(arena.home)).test_client().get(path).text

    read_list(arena)
    arena("season", "extend", "Team 04", "--until", "2027-03-03")
    assert "Late: Team 05." in arena("submit", "--all", "week1.zip", "--due", "2027-03-01", timeout=600).stderr
    arena("tournament", "--name", "week 1", timeout=600)
    first = agreed(arena, site)
    assert len(first) == 9

    assert "takes over the bots and games of Team 03" in read_list(arena, ann3=2, bo3=2)
    arena("roster", "--undo")
    assert "bo1 moves from team Team 01 to team Team 02" in read_list(arena, 10, bo1=2)
    assert agreed(arena, site) == first
    arena("submit", "late.zip", "--team", "Team 10")
    arena("tournament", "--gauntlet", "Team 10", timeout=600)
    assert len(agreed(arena, site)) == 10
    arena("disqualify", "Team 07", "--reason", "Not the team's own work")
    assert "Team 07" not in agreed(arena, site)
    arena("submit", "appeal.zip", "--team", "Team 01")
    arena("tournament", "--gauntlet", "Team 01", timeout=600)
    assert agreed(arena, site)["Team 01"][1:] == (2, 16)
    arena("verify")


@pytest.mark.slow
def test_a_term_by_ladder(arena):
    write(only_house_bot(arena).folder, {"appeal.zip": bot(11)})
    read_list(arena)
    codes = {row["student"]: row["code"] for row in arena.json("invite", "--all")}
    arena("season", "--deadline", "2099-05-17 23:59")
    with serving(arena, CONTEST) as server, server.api() as api:

        def site(path):
            return api.get(server.url + path[1:]).text

        def join(student):
            return {"Authorization": f"Bearer {api.post('join', json={'code': codes[student]}).json()['token']}"}

        def push(token, team):
            return api.post("submissions", content=bot(team), headers=token).status_code

        def published():
            result = agreed(arena, site)
            table = api.get("leaderboard").json()
            assert {row["team"]: (row["rank"], row["version"], row["games"]) for row in table} == result
            assert [line[0] for line in Html(site("/")).tables["leaderboard"]] == [str(row["rank"]) for row in table]
            return result

        mover = join("bo1")
        assert {push(join(f"ann{team}"), team) for team in range(1, 10)} == {202}
        wait_for(lambda: len(server.table()) == 10, 600)
        assert "takes over the bots and games of Team 03" in read_list(arena, ann3=2, bo3=2)
        assert "Team 03" not in server.table()
        read_list(arena)
        assert "Team 03" in server.table()
        read_list(arena, 10, bo1=2)
        assert api.get("team", headers=mover).json()["team"] == "Team 02"
        codes |= {row["student"]: row["code"] for row in arena.json("invite", "Team 10")}

        arena("season", "freeze")
        arena("season", "extend", "Team 10", "--until", "2099-05-20")
        assert (push(mover, 12), push(join("ann10"), 10)) == (403, 202)
        assert "waits for team Team 10" in arena("season", "final", code=2).stderr
        arena("season", "extend", "Team 10", "--undo")
        arena("disqualify", "Team 07", "--reason", "Not the team's own work")
        arena("season", "final", timeout=600)
        assert "no official result" in arena("report", "early", code=2).stderr
        arena("season", "publish")
        first = published()
        assert len(first) == 9 and "own work" not in site("/")

        assert json.loads(arena("submit", "appeal.zip", "--team", "Team 01", "--format", "json").stdout)[0]["late"]
        arena("season", "final", timeout=600)
        assert published() == first and "amended" not in site("/")
        arena("season", "publish")
        assert published()["Team 01"][1:] == (2, 16) and "amended" in site("/")
        assert "A new term is a new home" in arena("season", "open", code=2).stderr
    arena("verify")
