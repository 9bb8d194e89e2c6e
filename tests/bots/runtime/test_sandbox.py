"""What a bot can reach, and what is left of it afterwards."""

import json
import os
import signal
import socket
import sys
import uuid

import psutil
import pytest

from arena.bots.runtime.game_log import whole_log
from arena.bots.runtime.interpreters import runtime_paths
from arena.bots.runtime.log import CappedLog, append_to_file
from arena.referee.conditions import MIB
from tests.duel import duel, needs_sandbox, with_and_without_sandbox
from tests.harness import ROOT, sdk_bot, wait_for

SPY = """
import glob, json, socket
def attempt(action):
    try:
        return bool(action())
    except OSError:
        return False
given = json.load(open("given.json"))
notes = [os.path.join(folder, "note") for folder in
         (".", "..", "/", "/tmp", "/dev", "/dev/shm", "/run/arena", "/usr",
          sys.prefix, given["prefix"], os.path.expanduser("~"))]
print(json.dumps({
    "notes": [note for note in notes if os.path.exists(note)],
    "wrote": sorted({note for note in notes if attempt(lambda: open(note, "w").write("x"))}),
    "visible": [path for path in given["paths"] if os.path.exists(path)],
    "network": attempt(lambda: socket.create_connection(("127.0.0.1", given["port"]), 5)),
    "stores": [name for folder in ("/bot", "/run", "/tmp", "/etc") for _, _, names in os.walk(folder)
               for name in names if name.startswith("arena.db")],
    "processes": [open(f"{pid}/{part}").read() for pid in glob.glob("/proc/[0-9]*") for part in ("cmdline", "environ")
                  if attempt(lambda: open(f"{pid}/{part}").read())],
    "overfilled": attempt(lambda: open("/tmp/big", "wb").write(bytes(3 << 20))),
}))
"""
EAVESDROPPER = """
import arena.sdk.client
def noted(response):
    print("heard", response.SerializeToString().hex())
    return response
play = arena.sdk.client.play
arena.sdk.client.play = lambda bot, responses, send: play(bot, map(noted, responses), send)
"""


def secrets_overheard(arena):
    """Those that reached the bots of tournament 1, in the referee's messages or in anything else that they printed."""
    (tournament,) = arena.json("tournaments")
    log = b"".join(path.read_bytes() for path in arena.home.glob("logs/1/*.log"))
    heard = [bytes.fromhex(line[6:].decode()) for line in log.splitlines() if line.startswith(b"heard ")]
    assert len(heard) > 4
    secret = tournament["secret"]
    secrets = (bytes.fromhex(secret), secret.encode(), b"swordfish", b"hunter2", b"pytest\\u0000")
    return [one for one in secrets if any(one in text for text in (log, *heard))]


@needs_sandbox
def test_a_spy_finds_no_secret_no_note_no_network_and_no_files(arena):
    private = arena.folder / "private.txt"
    private.write_text("mine")
    arena.env["PASSWORD"] = "hunter2"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        paths = [private, arena.home, arena.home / "arena.db", arena.home / "bots", ROOT / "pyproject.toml"]
        given = {"port": listener.getsockname()[1], "paths": [*map(str, paths), os.path.expanduser("~/.profile")]}
        given["prefix"] = sys.prefix  # The arena's. A bot has an environment of its own too.
        spy = arena.bot("spy", sdk_bot(prelude=SPY + EAVESDROPPER), **{"given.json": json.dumps(given)})
        options = "--games 2 --rules first-to-knock --jobs 1 --sandbox require --scratch 2M --seed swordfish"
        assert arena.json("match", spy, "simple", *options.split())[0]["forfeits"] == 0
    (tournament,) = arena.json("tournaments")
    log = "".join(path.read_text() for path in arena.home.glob("logs/1/*.log"))
    reports = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert len(reports) == 2 and tournament["sandboxed"], "each leg has a process of its own"
    prefix_note = os.path.join(sys.prefix, "note")
    assert not os.path.exists(prefix_note)
    for report in reports:
        # An environment under /tmp is mounted on a folder that is part of the scratch space.
        scratch = {"./note", "/dev/shm/note", "/tmp/note", *([prefix_note] if sys.prefix.startswith("/tmp/") else [])}
        assert set(report["wrote"]) == scratch
        assert not any(report[key] for key in ("notes", "visible", "network", "stores", "overfilled")), report
        assert any("bot.py" in text for text in report["processes"])
    assert not secrets_overheard(arena)


def test_the_spy_would_hear_a_seed_that_the_referee_sent(arena):
    (arena.folder / "swordfish.toml").write_text('preset = "first-to-knock"\nknock_limit = 20')  # Its name is sent.
    spy = arena.bot("spy", sdk_bot(prelude=EAVESDROPPER))
    arena("match", spy, "simple", "--games", 2, "--rules", "swordfish.toml", "--jobs", 1, "--seed", "swordfish")
    assert secrets_overheard(arena) == [b"swordfish"]


@needs_sandbox
def test_a_build_may_write_its_folder_but_sees_no_more_than_a_bot(arena):
    bot = arena.bot("builder", sdk_bot(), "cat seen && python bot.py")
    look = f"ls {arena.home}/arena.db {arena.folder}/bots >seen 2>/dev/null; echo end of list >>seen"
    (bot / "bot.toml").write_text(f"{(bot / 'bot.toml').read_text()}build = {json.dumps(look)}")
    arena("match", bot, "simple", "--games", 2, "--rules", "first-to-knock", "--sandbox", "require", "--jobs", 1)
    assert [path.read_text() for path in arena.home.glob("logs/1/*.log")] == ["end of list\n" * 2]


def test_without_the_sandbox_a_bot_cannot_spoil_its_frozen_folder_or_overfill_its_scratch(arena):
    fill = "open('note', 'w'); open(os.environ['TMPDIR'] + '/big', 'wb').write(os.urandom(2 << 20)); time.sleep(1000)"
    result = duel(arena.bot("messy", sdk_bot(fill)), games=1, sandboxed=False, scratch=MIB)
    assert result.faults == {"resource_limit": 1} and "1 MiB of scratch" in result.reason
    assert not list(arena.folder.rglob("note"))


def test_a_missing_sandbox_is_said_once_or_refused(arena, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "bwrap").write_text("#!/bin/sh\necho 'No permissions to create new namespace' >&2; exit 1")
    (tmp_path / "bin" / "bwrap").chmod(0o755)
    arena.env["PATH"] = f"{tmp_path / 'bin'}:{os.environ['PATH']}"
    match = ("match", "simple", "random", "--games", 2, "--rules", "first-to-knock", "--jobs", 1)
    assert "sandbox and its filter are required" in arena(*match, "--sandbox", "require", code=1).stderr
    assert not arena.home.exists()
    assert arena(*match).stderr.count("bots can read and change your files") == 1
    assert arena.json("tournaments")[0]["sandboxed"] is False


@with_and_without_sandbox
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_no_bot_or_child_outlives_the_arena(arena, mode, number):
    mark = uuid.uuid4().hex
    script = f"sh -c 'while :; do sleep 1; done' {mark} &\npython bot.py {mark}\necho not exec"
    bot = arena.bot("clingy", sdk_bot("print('asked'); time.sleep(1000)"), "sh run.sh", **{"run.sh": script})
    with arena.start("match", bot, "simple", "--games", 2, "--sandbox", mode, "--jobs", 1) as process:
        wait_for(lambda: any(b"asked" in log.read_bytes() for log in arena.home.glob("logs/1/*.log")))
        family = psutil.Process(process.pid).children(recursive=True)
        assert sum(mark in member.cmdline() for member in family if alive(member)) >= 2
        process.send_signal(number)
        assert process.wait() == (130 if number == signal.SIGTERM else -number)
        wait_for(lambda: not any(map(alive, family)), seconds=5)


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_bot_that_prints_100_megabytes_plays_on_with_its_log_capped(arena):
    shout = "if not view.history and not said: said.append([print('x' * 999_999) for _ in range(100)]); print('last')"
    bot = arena.bot("loud", sdk_bot(shout, "said = []; print('first')"))
    assert arena.json("match", bot, "simple", "--games", 2, "--rules", "first-to-knock")[0]["forfeits"] == 0
    (file,) = arena.home.glob("logs/1/*.log")
    log = whole_log(file)
    assert file.stat().st_size <= MIB and log.startswith("first\n") and "\nlast\n" in log[-20:] and "was cut" in log


def test_a_capped_log_keeps_its_start_and_its_end(tmp_path):
    log, lines = CappedLog(1000), [b"%d\n" % number for number in range(3000)]
    for line in lines:
        log.add(line)
        append_to_file(tmp_path / "log", line, 1000)
    for kept in (bytes(log), (tmp_path / "log").read_bytes()):
        assert len(kept) <= 1000 and kept.count(b"was cut") == 1
        assert kept.startswith(b"".join(lines[:100])) and kept.endswith(b"".join(lines[-80:]))


def test_a_proxy_and_very_long_paths_change_nothing(arena):
    deep = arena.folder / ("d" * 150) / ("e" * 150)
    deep.mkdir(parents=True)
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        arena.env |= {"ARENA_HOME": str(deep / "home"), "TMPDIR": str(deep), "no_proxy": ""}
        arena.env |= dict.fromkeys(("http_proxy", "https_proxy", "grpc_proxy"), url)
        rows = arena.json("match", "simple", "random", "--games", 2, "--rules", "first-to-knock", "--jobs", 1)
        assert [(row["games"], row["forfeits"]) for row in rows] == [(2, 0), (2, 0)]
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()


@needs_sandbox
def test_a_bot_in_play_cannot_read_the_passwords_in_a_toolchains_settings(arena, tmp_path, monkeypatch):
    settings = tmp_path / "node/etc/npmrc"
    settings.parent.mkdir(parents=True)
    settings.write_text("registry=https://mirror.example/\n//mirror.example/:_authToken=hunter2\n")
    shown = [*runtime_paths(), tmp_path / "node"]
    for module in ("building.network.credentials", "runtime.sandbox_mounts"):
        monkeypatch.setattr(f"arena.bots.{module}.runtime_paths", lambda: shown)
    result = duel(arena.bot("reader", sdk_bot(prelude=f"print(open('{settings}').read())")), games=1)
    assert not result.faults and result.log.strip() == "registry=https://mirror.example/"
