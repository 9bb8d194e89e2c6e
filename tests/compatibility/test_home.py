"""A home that the release made opens whole, resumes and verifies."""

import json

import pytest

from tests.compatibility import contest
from tests.compatibility.contest import COMPARISON, GAUNTLET, MATCH, RELEASE, ROUND_ROBIN, copy_of
from tests.compatibility.kept import keys_of, lost, read_csv

pytestmark = pytest.mark.release

REPORTS = [
    "tournaments",
    "ratings --rules house.toml",
    "ratings --all --rules short.toml",
    f"standings --tournament {ROUND_ROBIN} --luck",
    f"standings --tournament {GAUNTLET} --alone",
    f"standings --tournament {MATCH}",
    f"stats ann --tournament {COMPARISON}",
    f"stats cheat --tournament {ROUND_ROBIN}",
    f"verify --tournament {ROUND_ROBIN}",
    "rules house.toml",
]


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_keeps_its_keys_columns_and_values(released, today, report):
    old = released.json(*report.split())
    assert old and lost(old, today.json(*report.split())) == []

    (old_columns, old_rows), (columns, rows) = (
        read_csv(arena(*report.split(), "--format", "csv").stdout) for arena in (released, today)
    )
    if report.startswith("standings"):  # The order of its columns has changed, as the changelog says.
        assert set(old_columns) <= set(columns)
    else:
        assert columns[: len(old_columns)] == old_columns
    assert lost(old_rows, rows) == []


def test_every_version_is_listed_as_it_was(released, today):
    old, new = (
        {f"{row['bot']}@{row['version']}": row for row in arena.json("bots", "--all") if not row["house"]}
        for arena in (released, today)  # House bots come with the program, and may improve.
    )
    assert {row["status"] for row in old.values()} == {"active", "retired", "snapshot"}
    assert lost(old, new) == [] and old.keys() == new.keys()

    old_columns, columns = (read_csv(arena("bots", "--format", "csv").stdout)[0] for arena in (released, today))
    assert columns[: len(old_columns)] == old_columns


def test_games_and_logs_are_all_there(released, today):
    games = released.games()
    assert {game["ending"] for game in games} >= {"played", "illegal_move"}
    assert lost(games, today.games()) == []
    assert "built and running" in today("logs", "built").stdout


def test_ratings_rebuilt_from_the_games_are_the_release_s(released, today):
    pool = ("ratings", "--rules", "house.toml")
    assert lost(released.json(*pool), today.json(*pool, "--rebuild")) == []


def test_interrupted_runs_end_as_the_release_ends_them_undisturbed(finished, today, tmp_path):
    undisturbed = copy_of(finished, tmp_path / "undisturbed", RELEASE)
    for number, command in enumerate(contest.LONG_RUNS, contest.CUT_TOURNAMENT):
        old = undisturbed(*command, "--format", "json", code=None)
        new = today.json("resume", number, "--jobs", 1, code=old.returncode)
        assert keys_of(json.loads(old.stdout)) <= keys_of(new)

    assert lost(undisturbed.games(), today.games()) == []
    for report in (("ratings", "--rules", "short.toml"), ("verify",)):
        assert lost(undisturbed.json(*report), today.json(*report)) == []


def test_the_release_s_export_verifies_and_a_forged_one_does_not(released, arena):
    export = released("export").stdout
    checked = [row["checked"] for row in arena.json("verify", "-", input=export)]
    assert checked == ["all"] * 4 + ["nothing"] * 2

    first, *rest = export.splitlines()
    forged = json.loads(first)
    forged["scores"][0] += 1
    assert "Game 1" in arena("verify", "-", input="\n".join([json.dumps(forged), *rest]), code=1).stderr
