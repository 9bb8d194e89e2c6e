"""A version is built once, and that build is what plays. One that must be made again is held to what it had."""

import shutil
import signal
import sqlite3
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from arena.bots.building import pins
from tests.harness import sdk_bot, wait_for
from tests.uploads import wheel, write

PLAY = ("tournament", "mybot", "simple", "--games", 2, "--rules", "first-to-knock", "--jobs", 1)
NEEDS_THE_FIRST = "import greeting; assert greeting.VERSION == '1', 'a newer greeting'"


@pytest.fixture
def index(arena, tmp_path):
    """The folder of `greeting`'s wheels, on an index that the arena's environment names."""
    folder = write(tmp_path / "index/greeting", wheel("greeting", "1"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        arena.env["PIP_INDEX_URL"] = f"http://127.0.0.1:{server.server_port}/"
        yield folder
        server.shutdown()


@pytest.fixture
def accepted(arena, index):
    arena("submit", arena.bot("mybot", sdk_bot(prelude=NEEDS_THE_FIRST), **{"requirements.txt": "greeting\n"}))
    write(index, wheel("greeting", "2"))
    return arena


def lose_builds(arena):
    for name in ("builds", "cache"):
        shutil.rmtree(arena.home / name)


def endings(arena):
    return {game["ending"] for game in arena.games()}


@pytest.mark.slow
def test_it_plays_under_any_flags_and_from_a_backup_with_its_index_gone(accepted, index, tmp_path):
    shutil.rmtree(index)
    for flags in ((), ("--build-hosts", "example.org"), ("--sandbox", "off")):
        assert "Building" not in accepted(*PLAY, *flags).stderr
    assert "Building" not in accepted("match", "bots/mybot", "simple", "--games", 2).stderr
    accepted("backup", tmp_path / "copy")
    shutil.rmtree(accepted.home)
    accepted.env["ARENA_HOME"] = str(tmp_path / "copy")
    assert "Building" not in accepted(*PLAY).stderr
    assert endings(accepted) == {"played"}


@pytest.mark.slow
def test_a_lost_build_is_made_with_the_versions_that_it_had_and_checked_once(accepted):
    lose_builds(accepted)
    said = accepted(*PLAY).stderr
    assert "Building mybot again" in said and "Checking mybot again" in said
    assert "again" not in accepted(*PLAY).stderr
    assert endings(accepted) == {"played"}


@pytest.mark.slow
def test_another_python_gets_a_build_of_its_own_with_those_versions(accepted):
    with closing(sqlite3.connect(accepted.home / "arena.db")) as db, db:
        db.execute("UPDATE versions SET platform = 'cpython-39 linux', checked = 'cpython-39 linux' WHERE NOT house")
    assert "it was built for cpython-39 linux" in accepted(*PLAY).stderr
    assert endings(accepted) == {"played"}


@pytest.mark.slow
@pytest.mark.parametrize("change", ["withdrawn", "broken"])
def test_one_that_cannot_be_made_again_stops_the_run_or_is_left_out_and_never_forfeits(accepted, index, change):
    lose_builds(accepted)
    (index / "greeting-1-py3-none-any.whl").unlink()
    if change == "broken":
        write(index, wheel("greeting", "1", files={"greeting.py": "VERSION = 'changed'"}))
    assert "The build of mybot" in accepted(*PLAY, code=1).stderr
    assert "Leaving mybot out" in accepted(*PLAY, "random", "--keep-going").stderr
    assert endings(accepted) == {"played"}


@pytest.mark.slow
def test_an_interrupted_submit_keeps_its_finished_build(arena):
    bot = arena.bot("mybot", sdk_bot(prelude="time.sleep(1)"))
    (bot / "bot.toml").write_text('run = "python bot.py"\nbuild = "touch made"\n')
    with arena.start("submit", bot) as process:
        wait_for(lambda: list(arena.home.glob("builds/*.json")))
        process.send_signal(signal.SIGINT)
        process.communicate()
    done = arena("submit", bot)
    assert done.stdout.startswith("accepted") and "Building" not in done.stderr


def test_only_the_lock_files_that_a_build_wrote_are_kept_and_given_to_the_next(tmp_path):
    source = write(tmp_path / "source", {"Cargo.lock": "the author's"})
    first = write(tmp_path / "first", {"Cargo.lock": "the author's", "package-lock.json": "made"})
    (first / "Cargo.lock").unlink()
    (first / "Cargo.lock").symlink_to("x" * 300)  # Never followed.
    second = write(tmp_path / "second", {})
    pins.impose(pins.read(first, source), second)
    assert {path.name: path.read_text() for path in second.iterdir()} == {"package-lock.json": "made"}


@pytest.mark.slow
def test_a_later_build_of_the_same_files_never_plays_as_an_earlier_version_unchecked(arena, tmp_path):
    """The build copies a file from outside the bot, so the same files can give a sound build and then a broken one."""
    outside = write(tmp_path / "helper.py", "")
    manifest = f'run = "python bot.py"\nbuild = "cp {outside} helper.py"\n'
    first = write(tmp_path / "first/mybot", {"bot.toml": manifest, "bot.py": sdk_bot(prelude="import helper")})
    arena("submit", first, "--sandbox", "off")
    arena("submit", arena.bot("mybot", sdk_bot()), "--sandbox", "off")
    shutil.rmtree(arena.home / "builds")
    write(outside, "raise SystemExit(3)")
    arena("submit", first, "--sandbox", "off", code=1)
    refused = arena("match", "mybot@1", "simple", "--games", 2, "--sandbox", "off", code=1)
    assert "passed its checks when it was accepted" in refused.stderr
