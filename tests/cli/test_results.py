"""`standings`, `stats` and `verify`, on a store filled without starting bots."""

import csv
import io
import json

import pytest
from typer.testing import CliRunner

from arena.cli.app import app
from arena.cli.commands import games, results  # noqa: F401 (importing a command adds it)
from arena.cli.output.tables import Format, print_table
from arena.errors import ArenaError, InputError
from arena.home import Home
from arena.results.export.games import export_games
from arena.results.visibility import cards_shown
from arena.runs.scheduling.pairings import round_robin
from arena.store.database import Store
from tests.results.contests import add, begin, bots, contest, played


@pytest.fixture
def store(arena):
    with Store(Home(arena.home), create=True) as store:
        yield store


@pytest.fixture
def run(arena):
    def run(*args, columns=80, input=None):
        env = {"ARENA_HOME": str(arena.home), "COLUMNS": str(columns)}
        done = CliRunner().invoke(app, list(map(str, args)), env=env, input=input, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return run


def test_standings_in_every_format(store, run):
    contest(store, ["=a", "b|b", "c"], "WL WW LL " * 10, "WW " * 30, "WW " * 29 + "WF", rules="moneyplay")
    first, _, last = json.loads(run("standings", "--format", "json"))
    assert (first["bot"], first["wins"], first["too_close_to_next"], first["worst_rank"]) == ("=a", 90, True, 2)
    assert last["interval_low"] < last["win_rate"] < last["interval_high"] < 0.1
    assert [(one["bot"], one["win_rate"]) for one in first["opponents"]] == [("b|b", 0.5), ("c", 1)]
    row = next(csv.DictReader(io.StringIO(run("standings", "--format", "csv"))))
    assert (row["bot"], row["vs =a@1"], row["vs b|b@1"]) == ("'=a", "", "0.5")
    lines = [line.split() for line in run("standings").splitlines()]
    assert lines[5][:3] + lines[5][4:] == ["2", "b|b@1", "74.2%", "1-2", "120", "89", "31", "1", "+174"]
    assert lines[4][0] == "1~" and lines[-1] == ["c@1", "0", "2", "."]
    assert r"| b\|b@1 | 50 | . | 98 |" in run("standings", "--format", "markdown")


def test_a_cross_table_of_thirty_bots_fits_the_terminal(store, run):
    contest(store, [f"{number:02}-a-rather-long-student-name" for number in range(30)], *["WW"] * 435)
    for columns in (80, 150):
        lines = run("standings", columns=columns).partition("Head to head")[2].splitlines()
        assert max(map(len, lines)) <= columns
        assert [cell for line in lines if line.startswith(" 2 ") for cell in line.split()[2:]] == ["0", "."] + [
            "100"
        ] * 28


def test_a_gauntlet_can_be_shown_alone(store, run):
    contest(store, "ab", "WW")
    contest(store, "abc", "WW", "WW", gauntlet="c", extends=1)
    assert "Standings of tournament 1 with gauntlet 2" in run("standings")
    assert [row["games"] for row in json.loads(run("standings", "--alone", "--format", "json"))] == [2, 2]


def test_an_empty_arena_has_no_standings_and_nothing_to_verify(run):
    assert json.loads(run("standings", "--format", "json")) == []
    with pytest.raises(InputError, match="no stored games"):
        run("verify")


def test_stats_in_every_format(store, run):
    contest(store, "abc", "WW FL", "WL WL", "WW WW")
    found = json.loads(run("stats", "a", "--format", "json"))
    assert (found["games"], found["for"]["faults"]["crash"], len(found["opponents"])) == (8, 1, 2)
    rows = csv.DictReader(io.StringIO(run("stats", "c@1", "--format", "csv")))
    assert [(row["opponent"], row["wins"]) for row in rows] == [("", "2"), ("b@1", "0"), ("a@1", "2")]
    assert ["Forfeits:", "crash", "0", "1"] in [line.split() for line in run("stats", "b").splitlines()]
    assert json.loads(run("stats", "a", "--rules", "eaai", "--format", "json"))["games"] == 0
    with pytest.raises(InputError, match="no bot or folder called 'nobody'"):
        run("stats", "nobody")


def test_verify_never_claims_more_than_it_checked(arena, store, run):
    field = round_robin(bots(store, "a", "b"))
    whole, unfinished = begin(store, field, 1), begin(store, field, 2)
    whole, unfinished = add(store, whole, played(store, whole)), add(store, unfinished, played(store, unfinished)[:3])
    first, second = (
        "".join(f"{json.dumps(game)}\n" for game in export_games(store, t, withheld=not cards_shown(t)))
        for t in (whole, unfinished)
    )
    assert "Verified 5 games" in run("verify")
    both = run("verify", "-", input=first + second)
    assert "Verified 2 games" in both and "Tournament 2 was NOT checked" in both
    assert "published hash" in run("verify", "-", "--tournament", 1, "--hash", whole.commitment, input=first + second)
    with pytest.raises(ArenaError, match="Nothing was checked"):
        run("verify", "-", input=second)
    with pytest.raises(ArenaError, match="without its secret"):
        run("verify", "-", "--hash", whole.commitment, input=first.replace(f'"{whole.secret.hex()}"', "null"))
    assert "Game 1 is wrong" in arena("verify", "-", input=first.replace('"payout": 0', '"payout": 9'), code=1).stderr


@pytest.mark.parametrize("name", ["=1+1", "+a", "-a", "007", "1e5", "3-4", "sept2", "TRUE", "5 pm", "(1)", "#N/A"])
def test_a_name_that_a_spreadsheet_would_reinterpret_stays_text(capsys, name):
    print_table([{"bot": name, "plain": "r2d2", "winnings": -3}], [], Format.csv)
    assert list(csv.reader(io.StringIO(capsys.readouterr().out)))[1] == [f"'{name}", "r2d2", "-3"]
