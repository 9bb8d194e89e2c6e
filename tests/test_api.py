"""The library, as scripts and notebooks use it."""

import asyncio
import doctest
import json
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path
from threading import Event

import psutil
import pytest

from arena import api
from tests.harness import ROOT, Arena, sdk_bot, wait_for


def workers():
    return {one.pid for one in psutil.Process().children() if "arena.runs.playing.worker" in " ".join(_command(one))}


def _command(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_the_examples_in_the_guide_run_and_print_nothing(arena, capfd):
    arena("new", "mybot")
    with chdir(arena.folder):
        failed, tried = doctest.testfile(str(ROOT / "docs/reference/library.md"), module_relative=False, verbose=False)
    assert (failed, capfd.readouterr()) == (0, ("", "")) and tried > 10


def test_a_tournament_equals_the_commands(arena, tmp_path):
    printed = arena.json("tournament", "simple", "random", "--games", 6, "--rules", "oklahoma", "--seed", "x")
    home = api.Arena(tmp_path / "library")
    result = home.tournament(["simple", "random"], games=6, rules="oklahoma", seed="x")
    assert list(map(asdict, result.ratings)) == list(map(asdict, home.ratings())) == printed
    assert list(map(asdict, home.games())) == arena.games()
    for ours, theirs in zip(home.standings(), arena.json("standings"), strict=True):
        assert theirs.items() <= asdict(ours).items()
    assert not workers()


def test_it_works_in_a_running_loop_and_in_threads_at_once(arena):
    home = api.Arena(arena.home)
    folders = [arena.bot(name, sdk_bot()) for name in ("ann", "bo", "cy")]

    async def notebook():
        with ThreadPoolExecutor() as threads:
            others = [threads.submit(home.submit, folder) for folder in folders[1:]]
            return [home.submit(folders[0]), *(other.result() for other in others)], home.match("ann", "bo", games=2)

    submitted, match = asyncio.run(notebook())
    assert [(one.status, one.bot) for one in submitted] == [("accepted", name) for name in ("ann", "bo", "cy")]
    assert [(side.games, side.forfeits) for side in match.bots] == [(2, 0), (2, 0)]


def test_ctrl_c_in_a_script_leaves_no_process_and_a_run_to_resume(arena):
    script = """
import signal, sys
from arena.api import Arena
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell starts a background job with it ignored.
try:
    Arena().match("simple", "simple", games=300, tables=8, on_progress=lambda now: now.games and print(flush=True))
except KeyboardInterrupt:
    print("stopped", flush=True)
    sys.stdin.read()
"""
    (arena.folder / "script.py").write_text(script)
    with Arena(arena.folder, program=(sys.executable, "script.py")).start(stdin=-1) as process:
        process.stdout.readline()
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "stopped\n" in iter(process.stdout.readline, "") and len(started) > 2
        wait_for(lambda: not any(map(_command, started)))
        assert [one.status for one in api.Arena(arena.home).tournaments()] == ["interrupted"]
    assert api.Arena(arena.home).resume().bots[0].games == 300


def test_workers_are_kept_in_a_with_block_and_a_run_can_be_stopped(arena):
    stop = Event()
    with api.Arena(arena.home) as home:
        home.match("simple", "random", games=2, jobs=1)
        (first,) = workers()
        home.match("simple", "random", games=2, jobs=1)
        assert workers() == {first}
        with pytest.raises(api.StoppedError, match="arena resume 3"):
            home.match("simple", "random", games=20, stop=stop, on_progress=lambda _: stop.set())
    assert not workers()


def test_a_failed_build_stops_the_field_only_if_the_caller_wants(arena, caplog):
    home, broken = api.Arena(arena.home), arena.bot("broken")
    (broken / "bot.toml").write_text('run = "./bot"\nbuild = "echo no luck; exit 3"')
    with pytest.raises(api.BuildError, match="broken failed with status 3"):
        home.tournament([broken, "simple", "random"], games=2)
    with pytest.raises(api.SubmissionError, match="no luck"):
        home.submit(broken)
    with pytest.raises(api.ArenaError, match="Too few bots"):
        home.tournament([broken, "simple"], games=2, keep_going=True)
    assert home.tournaments() == []
    result = home.tournament([broken, "simple", "random"], games=2, keep_going=True)
    assert {one.bot for one in result.ratings} == {"simple", "random"} and "no luck" in result.left_out["broken"]
    assert any(one.levelno == logging.WARNING and "Leaving broken out" in one.message for one in caplog.records)


def test_a_missing_store_is_never_an_empty_one(arena):
    home = api.Arena(arena.home)
    for read in (home.ratings, home.standings, home.tournaments, home.games, home.resume):
        with pytest.raises(api.NoStoreError, match="There is no arena in"):
            read()
    assert "simple" in [one.bot for one in home.bots()] and not arena.home.exists()
    verdict = home.compare("simple", "random")
    assert [one["verdict"] for one in arena.json("tournaments")] == [verdict.verdict] == ["better"]
    (arena.home / "arena.db").unlink()
    for call in (home.bots, lambda: home.match("simple", "random")):
        with pytest.raises(api.NoStoreError):
            call()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"gmaes": 2}, "Did you mean 'games'"),
        ({"games": 2.5}, "whole number"),
        ({"games": True}, "whole number"),
        ({"clock": "soon"}, "--clock must be more than 0"),
        ({"sandbox": "required"}, "Did you mean 'require'"),
        ({"rules": Path("nowhere.toml")}, "Cannot read nowhere.toml"),
        ({"seed": b"x"}, "--seed must be text"),
    ],
)
def test_a_bad_argument_is_refused_before_anything_is_stored(arena, flags, message):
    with pytest.raises(api.InputError, match=message):
        api.Arena(arena.home).tournament(**flags)
    assert not arena.home.exists()


def test_verbose_shows_the_log_of_the_command_and_of_its_workers(arena):
    done = arena("match", "simple", "random", "--games", 2, "--format", "json", "--verbose")
    assert "arena.runs.playing.coordinator" in done.stderr and "arena.bots.runtime.launch" in done.stderr
    assert done.stderr.count("Secret's hash") == 1 and len(json.loads(done.stdout)) == 2
    assert "DEBUG" in arena("--verbose", "bots").stderr and not arena("bots").stderr
