import re
import signal
import subprocess

import psutil
import pytest

from tests.harness import sdk_bot

DECK = [rank + suit for rank in ["K", "q", "J", "10", *"98765432A"] for suit in "cDhs"]


def test_a_piped_game_full_of_slips_is_played_to_its_end_and_not_stored(arena):
    flailing = "\n".join(["p", "d", "knock", "\x1b[2J", *DECK] * 150)
    out = arena("play", "simple", "--rules", "matchplay", "--seed", "a", input=flailing).stdout
    assert "You do not hold" in out and "forfeit" not in out and "\x1b" not in out
    assert "simple draws, discards" in out and not re.search(r"simple draws \w", out)
    points = re.findall(r"(?:Knock|Undercut|Gin): (\d+) to simple", out)
    assert re.search(rf"Winner: simple, {sum(map(int, points))} to \d+\. Play chips won: 1\.\n$", out)
    assert not (arena.home / "arena.db").exists()


def test_the_person_has_no_clock_and_ctrl_c_leaves_no_bot(arena):
    with arena.start("play", "simple", "--move-time", "0.3", stdin=subprocess.PIPE) as game:
        shown = ""
        while not shown.endswith("(p)> "):
            shown += game.stdout.read(1) or f"\nEnded: {game.stderr.read()}(p)> "
        children = psutil.Process(game.pid).children(recursive=True)
        assert children and not psutil.wait_procs(children, timeout=1)[0], shown
        game.send_signal(signal.SIGINT)
        assert game.wait(60) == 130 and "Traceback" not in game.stderr.read()
    assert not psutil.wait_procs(children, timeout=30)[1]


def test_the_end_of_input_leaves_the_table(arena):
    assert arena("play", "random", input="help\n").stdout.endswith("You left the table.\n")


def test_a_bot_that_fails_forfeits_and_shows_why(arena):
    out = arena("play", arena.bot("shaky", sdk_bot("1 / 0")), input="p\n").stdout
    assert "shaky resigned: ZeroDivisionError" in out and "Traceback" in out
    assert out.endswith("Winner: you, by forfeit.\n")


def test_a_bot_that_cannot_start_is_an_error(arena):
    error = arena("play", arena.bot("broken", "import no_such_module"), code=1).stderr
    assert "broken could not start" in error and "no_such_module" in error


@pytest.mark.slow
def test_a_person_can_have_their_own_moves_reviewed(arena):
    flailing = "\n".join(["p", "d", *DECK] * 50)
    out = arena("play", "simple", "--rules", "first-to-knock", "--seed", "a", "--review", input=flailing).stdout
    review = out.partition("Winner: simple")[2]
    assert "luck gave you" in review and "You gave away" in review and "Better: " in review
    assert not arena.home.joinpath("reviews").exists()
