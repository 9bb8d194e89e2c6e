"""Tournaments on a real Dask scheduler and workers, all on loopback."""

import os
import socket
import subprocess
import sys
from multiprocessing import Pipe
from types import SimpleNamespace

import psutil
import pytest

from arena.bots.intake import content_hash
from arena.bots.runtime import sandbox
from arena.cli.output.progress import terminal_context
from arena.errors import ArenaError, InputError
from arena.home import Home
from arena.referee.records import Fault
from arena.results.export.games import export_games
from arena.runs.cluster import address, dask_client, profile, transfer
from arena.runs.cluster.relay import relay
from arena.runs.machines import Machines
from arena.runs.playing.unit import Done, GaveUp, Logged
from arena.settings import Settings
from arena.store import tournaments
from arena.store.database import Store
from tests.cluster import LOOPBACK_ONLY, Cluster
from tests.harness import Arena, sdk_bot, wait_for

OPTIONS = ("--seed", "cluster", "--rules", "first-to-knock", "--games", 8, "--tables", 2)
OPTIONS += ("--clock", 600, "--move-time", 600)
COORDINATOR = f"""{LOOPBACK_ONLY}
import arena.runs.cluster.pool as pool
pool.PATIENCE_SECONDS = 1
from arena.__main__ import main
main()
"""
# On a machine with STICKY set, it stops for good in its third game, which is the moment to kill something.
STICKS = """
games.add(self)
if os.environ.get("STICKY") and len(games) > 2:
    print("stuck")
    time.sleep(600)
"""


def with_toolchain(folder, settings=""):
    """A PATH with a stand-in for an interpreter that only some machines have."""
    (folder / "bin").mkdir(parents=True)
    (folder / "bin" / "julia").write_text(f'#!/bin/sh\n{settings} exec python "$@"\n')
    (folder / "bin" / "julia").chmod(0o755)
    return f"{folder / 'bin'}:{os.environ['PATH']}"


def is_stuck(arena):
    return any("stuck" in log.read_text() for log in arena.home.glob("logs/*/*.log"))


def descendants(worker):
    return psutil.Process(worker.process.pid).children(recursive=True)


def all_ended(processes):
    def ended(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_for(lambda: all(map(ended, processes)))


def outcome(arena):
    with Store(Home(arena.home)) as store:
        return list(export_games(store, tournaments.get(store, 1), withheld=False)), arena.json("ratings")


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """One tournament, played three ways: locally, on a cluster that loses a worker, and in several sittings."""
    folder, seen = tmp_path_factory.mktemp("cluster"), SimpleNamespace()
    path, sticky_path = with_toolchain(folder / "tools"), with_toolchain(folder / "sticky-tools", "STICKY=1")
    local = Arena(folder / "local", {"PATH": path})
    clustered, resumed = (
        Arena(folder / name, {"PATH": path}, (sys.executable, "-P", "-c", COORDINATOR)) for name in ("one", "two")
    )
    tooled = local.bot("tooled", sdk_bot(STICKS, "games = set()"))
    (tooled / "bot.toml").write_text(
        'run = "julia built.py"\nbuild = "cp bot.py built.py; od -N16 /dev/urandom >mark"\n'
    )
    command = ("tournament", "simple", tooled, local.bot("broken", run="no-such-program"), *OPTIONS)

    with Cluster(folder) as cluster:
        there = ("--scheduler", cluster.address)
        seen.unfit = {
            "no gin-arena": cluster.worker("bare", "sys.modules['arena'] = None"),
            "version 0.9": cluster.worker("old", "import arena; arena.__version__ = '0.9'"),
            "cannot run tooled@1": cluster.worker("toolless"),
        }
        if sandbox.problem() is None:
            seen.unfit["bubblewrap is not installed"] = cluster.worker("open", PATH=str(folder / "tools" / "bin"))
        cluster.ready(*seen.unfit.values())
        seen.refused = resumed(*command, *there, code=1).stderr
        with Store(Home(resumed.home)) as store:
            seen.stored_by_the_unfit = tournaments.get(store, 1).stored
        for worker in seen.unfit.values():
            worker.process.kill()

        (doomed,) = cluster.ready(cluster.worker("doomed", PATH=sticky_path))
        with resumed.start("resume", *there) as coordinator:
            try:
                wait_for(lambda: is_stuck(resumed))
                seen.orphans = descendants(doomed)
            finally:
                coordinator.kill()
        seen.orphans_ended = all_ended(seen.orphans)
        seen.first_shelf = [(path, path.stat().st_ino) for path in doomed.cache("bots")]

        with clustered.start(*command, *there) as coordinator:
            try:
                wait_for(lambda: is_stuck(clustered))
                (survivor,) = cluster.ready(cluster.worker("survivor", PATH=path))  # Sooner, it might get every game.
                seen.stranded = descendants(doomed)
                doomed.process.kill()
                seen.said = coordinator.communicate(timeout=120)[1]
            finally:
                coordinator.kill()
        assert coordinator.returncode == 0, seen.said
        seen.doomed, seen.survivor = doomed, survivor
        seen.marks = [path.read_text() for path in clustered.home.glob("builds/*/mark")]

    resumed.program = clustered.program = local.program
    resumed("resume", "--jobs", 1)
    local(*command, "--jobs", 1)
    seen.local, seen.clustered, seen.resumed = map(outcome, (local, clustered, resumed))
    return seen


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_games_and_ratings_of_a_local_run(story):
    assert f"Lost a worker ({story.doomed.address} " in story.said
    assert len(story.local[0]) == 24
    assert story.clustered == story.local


@pytest.mark.slow
def test_a_run_begun_on_a_cluster_can_be_finished_locally(story):
    assert story.resumed == story.local


@pytest.mark.slow
def test_only_a_bot_that_runs_nowhere_forfeits(story):
    assert {row["bot"]: row["forfeits"] for row in story.clustered[1]} == {"simple": 0, "tooled": 0, "broken": 16}


@pytest.mark.slow
def test_each_unfit_worker_is_reported_once_with_its_reason(story):
    for reason, worker in story.unfit.items():
        (line,) = [line for line in story.refused.splitlines() if f"{worker.address} gets no games" in line]
        assert reason in line


@pytest.mark.slow
def test_with_no_fit_worker_the_run_waits_then_fails_and_can_be_resumed(story):
    assert "Waiting 1 s" in story.refused
    assert "has no worker fit to play" in story.refused and "arena resume 1" in story.refused
    assert story.stored_by_the_unfit == 0


@pytest.mark.slow
def test_bots_end_when_their_coordinator_or_their_worker_is_killed(story):
    assert story.orphans and story.orphans_ended
    assert story.stranded and all_ended(story.stranded)


@pytest.mark.slow
def test_each_worker_keeps_its_own_copy_of_a_bot_and_plays_the_coordinators_build(story):
    for worker in (story.doomed, story.survivor):
        assert [content_hash(folder) for folder in worker.cache("bots")] == [one.name for one in worker.cache("bots")]
        assert (len(worker.cache("bots")), len(worker.cache("builds"))) == (3, 1)
        assert [(folder / "mark").read_text() for folder in worker.cache("builds")] == story.marks
    assert story.first_shelf == [(path, path.stat().st_ino) for path, _ in story.first_shelf]


@pytest.mark.parametrize("text", ["", "8786", "tcp://", "tcp://:8786", "inproc://a:1", "http://a:1", "127.0.0.1:70000"])
def test_a_malformed_address_is_bad_input(text):
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        address.reachable(text)


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with socket.create_server(("127.0.0.1", 0)) as ours, pytest.raises(ArenaError, match=r"gin-arena\[cluster\]"):
        address.reachable(f"127.0.0.1:{ours.getsockname()[1]}")


def test_an_unreachable_scheduler_is_reported_before_anything_is_stored(arena):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = arena("tournament", "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}", code=1)
    assert "Cannot reach a Dask scheduler" in done.stderr
    assert not arena.home.exists()


def test_none_of_dasks_own_loggers_prints():
    script = """
import logging
from arena.runs.cluster import dask_client
dask_client._silence_dask()
for name in ("distributed", "distributed.client", "distributed.gc", "distributed.made.later", "tornado.application"):
    logging.getLogger(name).critical(name)
logging.getLogger("other").critical("other")
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stderr == b"other\n"


def test_a_worker_with_other_code_under_the_same_version_is_unfit():
    assert "other code" in profile.Profile(profile.python(), "0" * 64, 1, 1, None).difference()
    assert "Python 2.7" in profile.Profile("2.7", profile.code_hash(), 1, 1, None).difference()
    assert profile.of_this_machine(1, 1).difference() is None


@pytest.mark.parametrize(
    ("mode", "problems", "sandboxed"),
    [
        ("auto", [None, "none"], True),
        ("auto", ["silent", "none"], True),
        ("auto", ["none"], False),
        ("require", ["none"], True),
        ("off", [None], False),
    ],
)
def test_the_workers_and_not_the_coordinator_decide_the_sandbox(monkeypatch, capsys, mode, problems, sandboxed):
    monkeypatch.setattr(sandbox, "problem", lambda: "the sandbox needs Linux")
    monkeypatch.setattr(address, "reachable", str)
    workers = [None if problem == "silent" else profile.Profile("", "", 1, 1, problem) for problem in problems]
    monkeypatch.setattr(dask_client, "survey", lambda _: workers)
    machines = Machines(terminal_context(), Settings(scheduler="tcp://127.0.0.1:1", sandbox=mode))
    assert machines.conditions().sandboxed is sandboxed
    assert ("No sandbox" in capsys.readouterr().err) is (mode == "auto" and not sandboxed)


@pytest.mark.parametrize("lack", [("no bubblewrap", None), (None, "no libseccomp")])
def test_a_sent_bot_plays_only_on_workers_with_the_whole_sandbox(monkeypatch, lack):
    monkeypatch.setattr(address, "reachable", str)
    workers, sent = [profile.Profile("", "", 1, 1, *lack)], [SimpleNamespace(name="ann", sent=True)]
    monkeypatch.setattr(dask_client, "survey", lambda _: workers[:])
    settings = Settings(scheduler="tcp://127.0.0.1:1")
    with pytest.raises(ArenaError, match="on the workers no"):
        Machines(terminal_context(), settings).conditions(sent)
    workers.append(profile.Profile("", "", 1, 1, None))
    assert Machines(terminal_context(), settings).conditions(sent).filtered


def test_a_large_bot_travels_whole_in_small_parcels(tmp_path):
    (tmp_path / "bot" / "empty folder").mkdir(parents=True)
    (tmp_path / "bot" / "empty file").touch()
    (tmp_path / "bot" / "link").symlink_to("weights")
    (tmp_path / "bot" / "weights").write_bytes(bytes(range(251)) * 20_000)
    for chunk in transfer.pack(tmp_path / "bot"):
        assert sum(len(data or b"") for _, data, _ in chunk) <= 2 << 20
        transfer.unpack(chunk, tmp_path / "copy")
    assert content_hash(tmp_path / "copy") == content_hash(tmp_path / "bot")
    assert (tmp_path / "copy" / "empty folder").is_dir()
    with pytest.raises(ArenaError, match="outside"):
        transfer.unpack([transfer.Piece("../stray", b"")], tmp_path / "copy")


@pytest.mark.parametrize(("last", "passed_on"), [(Done(), True), (Done(lost="killed"), False)])
def test_a_fault_counts_only_if_its_referee_outlives_it(last, passed_on):
    ours, theirs = Pipe()
    log, fault = Logged(1, b"hello"), GaveUp(1, Fault("crash", "was killed by signal 15"))
    for event in (log, fault, last):
        theirs.send(event)
    worker = SimpleNamespace(send=ours.send, receive=lambda timeout: ours.poll(timeout) and ours.recv())
    events = list(relay(worker, None, stopped=lambda: False, hold=0.2 if passed_on else 600))
    assert events == ([log, fault, last] if passed_on else [log, last])
