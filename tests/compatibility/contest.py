"""The contest that the released program plays, to make a home that holds some of everything."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from tests.harness import ROOT, Arena, sdk_bot, wait_for

RELEASE_BIN = ROOT / ".venv-release/bin"
RELEASE = (str(RELEASE_BIN / "arena"),)
TODAY = (sys.executable, "-P", "-m", "arena")

ROUND_ROBIN, GAUNTLET, MATCH, COMPARISON, CUT_TOURNAMENT, CUT_COMPARISON = range(1, 7)
HOUSE = ("--rules", "house.toml", "--jobs", 1)
UNHURRIED = ("--rules", "short.toml", "--jobs", 1, "--tables", 2, "--seed", "night")
LONG_RUNS = [
    ("tournament", "ann", "slow", "--games", 60, *UNHURRIED),
    ("compare", "slow", "ann", "--max-games", 60, "--luck", *UNHURRIED),
]


def write_files(arena):
    arena.bot("ann", sdk_bot())
    arena.bot("late", sdk_bot("if view.knocks: return view.knocks[-1]"))
    arena.bot("draft", sdk_bot(prelude="# A draft."))
    arena.bot("slow", sdk_bot("time.sleep(0.005)"))  # Sleeping leaves time to interrupt, and costs no CPU.
    arena.bot("cheat", sdk_bot("if len(view.history) > 6: return Move(Action.DISCARD, view.upcard)"))
    built = arena.bot("built", source="", **{"source.txt": sdk_bot(prelude="print('built and running')")})
    (built / "bot.py").unlink()
    (built / "bot.toml").write_bytes(b'build = "cp source.txt made.py"\r\nrun = "python made.py"\r\n')
    (arena.folder / "house.toml").write_text('preset = "oklahoma"\ntarget = 40\nspade_doubles = true\n')
    (arena.folder / "short.toml").write_text("target = 1\n")


def play_finished_runs(arena):
    arena("submit", "bots/ann", "bots/built")
    field = ("ann", "built", "simple")
    arena("tournament", *field, "bots/cheat", "--games", 4, "--seed", "first", *HOUSE)
    # The late entry meets the whole field and no one else, so that every bot has a rank.
    arena("tournament", *field, "cheat", "--gauntlet", "bots/late", "--seed", "second", *HOUSE)
    arena("match", "bots/draft", "ann", "--games", 4, "--seed", "third", *HOUSE)
    arena("compare", "late", "ann", "--max-games", 8, "--luck", "--seed", "fourth", *HOUSE, code=1)
    arena("retire", "cheat")
    arena("submit", "bots/slow")
    arena("void", MATCH, "--reason", "A mistake.")
    arena("void", MATCH, "--undo")


def interrupt_long_runs(arena):
    """Stop one as Ctrl-C does and the other as a crash does, each once it has stored a game."""
    for command, stop in zip(LONG_RUNS, (signal.SIGINT, signal.SIGKILL), strict=True):
        before = _stored_games(arena)
        with arena.start(*command) as process:
            try:
                wait_for(lambda before=before: _stored_games(arena) > before)
            finally:
                process.send_signal(stop)
            process.communicate()


def _stored_games(arena):
    """Read from the release's store, whose format is fixed."""
    with closing(sqlite3.connect(arena.home / "arena.db")) as database:
        return database.execute("SELECT count(*) FROM games").fetchone()[0]


def copy_of(arena, folder, program):
    """The same home and files in another folder, under `program`."""
    shutil.copytree(arena.folder, folder, symlinks=True, dirs_exist_ok=True)
    return Arena(folder, program=program)


def described(python, subject):
    """The `commands` or `names` of the gin-arena that `python` has."""
    script = Path(__file__).with_name("describe.py")
    return json.loads(subprocess.check_output([python, "-P", script, subject]))
