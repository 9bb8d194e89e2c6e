import csv
import io
import json
import signal

import pytest

from arena.home import Home
from arena.store import tournaments
from arena.store.database import Store
from tests.harness import sdk_bot, wait_for

QUICK = ("--rules", "first-to-knock", "--seed", "s", "--jobs", 1)


def stored(arena):
    with Store(Home(arena.home), missing_ok=True) as store:
        return sum(tournament.stored for tournament in tournaments.every(store))


def test_a_rout_ends_promptly_in_one_sentence_and_exit_0(arena):
    last = arena("compare", "simple", "random", *QUICK).stdout.splitlines()[-1]
    assert last.startswith("simple@1 is better than random@1: it won 100.0% of 16 games (95% interval 5")
    assert stored(arena) == 16


@pytest.mark.slow
def test_an_interrupted_comparison_resumes_to_the_same_verdict_and_games(arena, tmp_path):
    terms = ("patient", "--margin", 30, "--rules", "first-to-knock", "--seed", "s", "--format", "json")
    whole = type(arena)(tmp_path / "whole")
    slow = arena.bot("new", sdk_bot("time.sleep(0.004)"))
    expected = whole("compare", slow, *terms, "--jobs", 1, code=None)
    with arena.start("compare", slow, *terms, "--jobs", 1, "--tables", 6) as process:
        wait_for(lambda: stored(arena))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130 and not process.stdout.read()
    result = arena.json("resume", "--jobs", 1, code=expected.returncode)
    assert result == json.loads(expected.stdout)
    assert result["verdict"] != "undecided" and result["adjusted"] is not None and result["games"] == stored(arena)


def test_against_a_field_both_bots_get_the_same_deals_and_seats(arena):
    twin = arena.bot("twin", sdk_bot())
    args = ("compare", twin, twin, "--against", "simple", "random", *QUICK)
    (result,) = csv.DictReader(io.StringIO(arena(*args, "--margin", 30, "--allow-equal", "--format", "csv").stdout))
    assert (result["verdict"], result["difference"], result["against"]) == ("equal", "0.0", "simple@1; random@1")
    export = arena("export").stdout
    hands = [
        [game["hands"] for game in map(json.loads, export.splitlines()) if game["pairing"] == at] for at in range(4)
    ]
    assert hands[0] == hands[1] != hands[2] == hands[3]
    assert f"Verified {result['games']} games" in arena("verify", "-", input=export).stdout


def test_running_out_of_games_is_undecided_and_exit_1(arena):
    result = arena.json("compare", "patient", "simple", "--max-games", 8, *QUICK, code=1)
    assert (result["verdict"], result["games"], result["against"]) == ("undecided", 8, [])
    assert result["games_needed"] > 0 and "more games" in result["summary"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [(("--alpha", 5), "5% or 0.05"), (("--against=patient", "--against", "patient"), "patient twice")],
)
def test_bad_settings_are_refused_before_anything_is_stored(arena, flags, words):
    assert words in arena.refuses("compare", *flags, "simple", "random")
    assert not arena.home.exists()
