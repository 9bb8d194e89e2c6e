"""However a run is stopped, resuming it gives the games and ratings of an undisturbed one."""

import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from arena.home import Home
from arena.store import tournaments
from arena.store.database import Store
from tests.harness import Arena, sdk_bot, wait_for

TERMS = ("--games", 160, "--rules", "first-to-knock", "--seed", "night", "--tables", 4, "--jobs", 2)
UNHURRIED = sdk_bot("time.sleep(0.004)")  # Sleeping leaves time to interrupt, and costs the other tests nothing.


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("undisturbed"))
    ratings = arena.json("tournament", "simple", arena.bot("slow", sdk_bot()), *TERMS)
    return results(arena), ratings


def results(arena):
    return [{**game, "content_hashes": None} for game in arena.games()]


def stored(arena):
    with Store(Home(arena.home), missing_ok=True) as store:
        return sum(tournament.stored for tournament in tournaments.every(store))


def wait_for_more(arena):
    before = stored(arena)
    wait_for(lambda: stored(arena) > before)


@pytest.mark.slow
def test_a_run_survives_every_way_of_being_stopped(arena, undisturbed):
    bot = arena.bot("slow", UNHURRIED)
    with arena.start("tournament", "simple", bot, *TERMS, start_new_session=True) as process:
        wait_for_more(arena)
        process.stdout.close()  # Ctrl-C ends the other end of a pipe too.
        process.stderr.close()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 130
    (bot / "bot.py").write_text("raise SystemExit('edited after the start')")

    with arena.start("resume", "--jobs", 1) as process:
        wait_for_more(arena)
        process.kill()
    (tournament,) = arena.json("tournaments")
    withheld = arena.games()
    assert (tournament["status"], tournament["secret"]) == ("interrupted", None)
    assert len(withheld) == tournament["games"] == arena.json("ratings")[0]["games"] < 160
    assert not any(game["hands"] or game["secret"] for game in withheld)

    with arena.start("resume", "--jobs", 1) as process:
        wait_for_more(arena)
        (worker,) = psutil.Process(process.pid).children()
        worker.kill()
        assert "Lost a worker" in process.communicate()[1] and process.returncode == 0
    assert (results(arena), arena.json("ratings")) == undisturbed


def test_a_running_tournament_can_be_read_and_run_beside_but_not_played_twice(arena):
    stuck = arena.bot("stuck", sdk_bot("time.sleep(1000)"))
    with arena.start("tournament", "simple", stuck, "--move-time", 1000, "--jobs", 1) as process:
        try:
            assert "Tournament 1" in next(line for line in process.stderr if "No sandbox" not in line)
            assert "already being played" in arena("resume", code=1).stderr
            arena("tournament", "simple", "random", "--games", 2, "--rules", "first-to-knock", "--jobs", 1)
            assert [row["status"] for row in arena.json("tournaments")] == ["running", "finished"]
        finally:
            process.terminate()


def test_a_full_disk_stops_the_run_with_nothing_lost(arena, undisturbed):
    limit = f"import os, resource, sys; resource.setrlimit({resource.RLIMIT_FSIZE}, (400_000,) * 2)"
    program = (sys.executable, "-c", f"{limit}; os.execv(sys.argv[1], sys.argv[1:])", *arena.program)
    cramped = Arena(arena.folder, program=program)
    done = cramped("tournament", "simple", arena.bot("slow", UNHURRIED), *TERMS, code=1)
    assert "disk is full" in done.stderr and "arena resume 1" in done.stderr
    ratings = arena.json("resume")
    assert (results(arena), ratings) == undisturbed


def test_a_bug_in_the_arena_stops_the_run_and_costs_no_bot_a_game(arena, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import arena.protocol.codec as c; c.game_end = None")
    arena.env["PYTHONPATH"] = str(tmp_path)
    with arena.start("match", "simple", "simple", "--games", 2, "--jobs", 1, stdout=subprocess.DEVNULL) as process:
        assert "bug in gin-arena" in process.stderr.read() and process.wait() == 1
    assert stored(arena) == 0


@pytest.mark.slow
def test_an_interrupted_match_is_closed_with_every_game_that_it_has(arena):
    terms = ("--games", 2000, "--rules", "first-to-knock", "--tables", 4, "--jobs", 1)
    with arena.start("match", "simple", arena.bot("slow", UNHURRIED), *terms) as process:
        wait_for_more(arena)
        assert "already being played" in arena("close", 1, code=1).stderr
        process.kill()
    before = arena.games()
    assert "arena close 1" in arena("export").stderr and not any(game["hands"] for game in before)

    assert [row["games"] for row in arena.json("close", 1)] == [len(before)] * 2
    after = arena.games()
    assert [game["id"] for game in after] == [game["id"] for game in before]
    assert all(game["hands"] and game["secret"] for game in after)
    assert arena.json("verify")[0]["games"] == len(after)
    arena("verify", "-", "--partial", input=arena("export").stdout)
    arena("replay", after[-1]["id"])
    arena("standings", "--tournament", 1, "--luck")
    arena("web", "--export", "site")
    assert {int(page.stem) for page in arena.folder.glob("site/games/*.html")} <= {game["id"] for game in after}
    assert "Nothing to resume" in arena("resume").stderr
    assert "nothing to close" in arena.refuses("close", 1)


def test_only_a_match_can_be_closed(arena):
    with arena.start("tournament", "simple", arena.bot("slow", UNHURRIED), *TERMS) as process:
        wait_for_more(arena)
        process.kill()
    assert "Only a match can be closed" in arena.refuses("close", 1)
    assert arena.json("tournaments")[0]["secret"] is None
