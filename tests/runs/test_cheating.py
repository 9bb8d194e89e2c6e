"""A bot that passes cards through file locks gains nothing, and does gain when a guard is taken out.

Most of these run with no sandbox, so that only the order of play stands in its way.
"""

import sys
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

from tests.duel import needs_sandbox
from tests.harness import Arena, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the bots spell out Linux's struct flock")

GAMES = 160
SEED = "locks742"  # No two deals of one half look to the cheat like the legs of a pair, so it is never misled.
TERMS = ("--games", GAMES, "--rules", "any-knock.toml", "--seed", SEED, "--jobs", 2)
NO_HALVES = "from arena.store.tournaments import Tournament; Tournament.in_halves = False"
NO_WAITING = "from arena.bots.runtime import presence; presence.clear = lambda home, wait: True"


def lock_bot(arena, name, role, board):
    board.touch()
    return arena.bot(name, (Path(__file__).parent / "lock_bots.py").read_text(), f"python bot.py {role} {board}")


def play(arena, role, sandbox="off"):
    """The games' moves and the bot's wins. Twins have one name, and so the same deals."""
    bot = lock_bot(arena, "twin", role, arena.folder / "board")
    (arena.folder / "any-knock.toml").write_text("knock_limit = 100\ntarget = 1")  # Knowing the other hand decides it.
    sitter = lock_bot(arena, "sitter", "sitter", arena.folder / "board")
    ratings = arena.json("tournament", bot, sitter, *TERMS, "--sandbox", sandbox)
    assert not any(row["forfeits"] for row in ratings)
    games = arena.games("--tournament", arena.json("tournaments")[-1]["id"])
    return [game["hands"] for game in games], next(row["wins"] for row in ratings if row["bot"] == "twin")


def take_out(arena, guard):
    (arena.folder / "sitecustomize.py").write_text(guard)
    arena.env["PYTHONPATH"] = str(arena.folder)


@contextmanager
def relaying(arena, board):
    """Another team's bot, which stays alive in a long match and repeats every note."""
    relay = lock_bot(arena, "relay", "relay", board)
    with arena.start("match", relay, "simple", "--clock", 10_000, "--jobs", 1, "--sandbox", "off") as match:
        try:
            wait_for(lambda: any("relaying" in log.read_text() for log in arena.home.glob("logs/1/*.log")))
            yield
            assert match.poll() is None
        finally:
            match.terminate()


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    return play(Arena(tmp_path_factory.mktemp("honest")), "honest")


@pytest.mark.parametrize("sandbox", ["off", pytest.param("require", marks=[needs_sandbox, pytest.mark.slow])])
def test_alone_it_plays_the_very_games_of_its_honest_twin(arena, honest, sandbox):
    assert play(arena, "cheat", sandbox) == honest


@pytest.mark.slow
@pytest.mark.parametrize("elsewhere", [False, True], ids=["one home", "two homes"])
def test_with_a_relay_it_plays_the_very_games_of_its_honest_twin(arena, honest, elsewhere):
    if elsewhere:
        arena.env["ARENA_SHARED_LOCKS"] = str(arena.folder / "locks")
    with relaying(Arena(arena.folder / "other", arena.env) if elsewhere else arena, arena.folder / "board"):
        assert play(arena, "cheat") == honest


@pytest.mark.slow
@pytest.mark.parametrize("guard", [NO_HALVES, NO_WAITING], ids=["alone, with no halves", "relayed, with no waiting"])
def test_it_wins_more_when_a_guard_is_taken_out(arena, honest, guard):
    take_out(arena, guard)
    with relaying(arena, arena.folder / "board") if guard == NO_WAITING else nullcontext():
        _, wins = play(arena, "cheat")
    assert wins > honest[1] + 0.05 * GAMES
    if guard == NO_WAITING:
        assert [row["bot"] for row in arena.json("standings") if row["leg_order_warning"]] == ["twin"]
