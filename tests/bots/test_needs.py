import json
import sqlite3
from contextlib import closing

import pytest

from arena.bots.manifest import read_manifest
from arena.bots.needs import Needs
from arena.errors import InputError
from arena.referee.conditions import MIB, Conditions
from arena.settings import Settings
from tests.harness import sdk_bot

GIB = 1024 * MIB
GREEDY = Needs(memory=1000 * GIB, scratch=1000 * GIB, start_time=9999)
# It starts only if it has been given 80 MiB of scratch space and told of its 1.25 GiB of memory.
HUNGRY = """
assert os.environ["GOMEMLIMIT"] == str(1 << 30), "too little memory"
open(os.environ["TMPDIR"] + "/model", "wb").write(bytes(80 << 20))
"""


def hungry_bot(arena):
    folder = arena.bot("hungry", sdk_bot(prelude=HUNGRY))
    (folder / "bot.toml").write_text('run = "python bot.py"\nmemory = "1.25G"\nscratch = "100M"\n')
    return folder


def needs_in(folder, lines):
    (folder / "bot.toml").write_text(f'run = "x"\n{lines}\n')
    return read_manifest(folder).needs


@pytest.mark.parametrize("start", ["start-time = 60", 'start_time = "60s"', "Start-Time = 60.0"])
def test_needs_are_typed_as_the_flags_are(tmp_path, start):
    assert needs_in(tmp_path, f'memory = "2 GB"\nscratch = "512m"\n{start}') == Needs(2 * GIB, 512 * MIB, 60)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("memory = 2048", "with its unit"),
        ("scratch = 5000", "with its unit"),
        ("start-time = nan", "more than 0"),
        ("start-time = true", "more than 0"),
        ("start-time = 1\nstart_time = 2", "twice"),
        ("startup-time = 60", "Did you mean 'start-time'"),
        ('[needs]\nmemory = "2G"', r"no \[section\]"),
    ],
)
def test_a_need_that_is_unclear_is_refused(tmp_path, line, said):
    with pytest.raises(InputError, match=said):
        needs_in(tmp_path, line)


def test_a_need_raises_only_a_limit_that_nobody_chose():
    conditions = Settings.of({"memory": "1G"}).conditions(sandboxed=True, machine=64 * GIB)
    needs = Needs(2 * GIB, 200 * MIB, 5)
    own = needs.granted(conditions)
    assert (own.memory, own.scratch, own.start_time) == (GIB, 200 * MIB, 30)
    assert needs.unmet(conditions) == [
        "asks for 2 GiB of memory, but the contest allows 1 GiB. Only the organiser's --memory gives more."
    ]


@pytest.mark.parametrize(("machine", "memory", "scratch"), [(8 * GIB, 2 * GIB, 341 * MIB), (512 * GIB, 4 * GIB, GIB)])
def test_no_bot_can_ask_for_the_whole_machine(machine, memory, scratch):
    conditions = Settings().conditions(sandboxed=True, machine=machine)
    own = GREEDY.granted(conditions)
    assert (own.memory, own.scratch, own.start_time) == (memory, scratch, 120)
    assert memory + scratch < GREEDY.footprint(conditions) <= machine * 3 / 8
    assert len(GREEDY.unmet(conditions)) == 3


def test_conditions_stored_without_ceilings_grant_nothing():
    assert GREEDY.granted(Conditions()) == Conditions()


def test_needs_hold_in_a_match_and_when_a_decision_is_asked_again(arena):
    folder = hungry_bot(arena)
    arena("match", folder, "simple", "--games", 2, "--jobs", 1)
    games = arena.games()
    with closing(sqlite3.connect(arena.home / "arena.db")) as store:
        assert json.loads(store.execute("SELECT conditions FROM tournaments").fetchone()[0])["memory"] == GIB
    assert len(games) == 2 and "could not start" not in json.dumps(games)
    assert "legal" in arena("replay", 1, "--hand", 1, "--move", 1, "--ask", folder).stdout


@pytest.mark.slow
def test_the_contests_limit_wins_and_is_pointed_out(arena):
    folder = hungry_bot(arena)
    assert "Warning" not in arena("check", folder).stdout
    assert "could not start" not in arena("play", folder, input="quit\n").stdout
    (arena.home / "contest.toml").write_text('memory = "1G"')
    said = "asks for 1.25 GiB of memory, but the contest allows 1 GiB"
    assert said in arena("check", folder, code=1).stdout
    assert said in arena("match", folder, "simple", "--games", 2, code=None).stderr
    assert "could not start" in json.dumps(arena.games())
