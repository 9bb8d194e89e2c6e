"""Real misbehaving bots. Each loses for the right reason, and harms only itself."""

import gc
import sys
import time

import psutil
import pytest

from arena.referee.conditions import MIB
from arena.rules import Card
from tests.duel import RAW, duel
from tests.harness import Arena, sdk_bot

NEVER = 100_000  # A time limit that would outlast the test, so that only noticing the fault can end it.


@pytest.mark.parametrize(
    ("misdeed", "ending", "words"),
    [
        ("send(reply(*prompts, action=pb.ACTION_BIG_GIN))", "illegal_move", "played 'big_gin', but the opening offer"),
        ("send(reply(*prompts, action=99))", "protocol_error", "action number 99"),
        ("send(reply(*prompts, action=pb.ACTION_DISCARD, card=77))", "protocol_error", "card number 77"),
        (
            "send(reply(*prompts, action=pb.ACTION_RESIGN, reason='\\x1b[2J\\nbye'))",
            "resigned",
            "resigned: \\x1b[2J bye",
        ),
        ("send(b'\\xff nonsense')", "protocol_error", "not a PlayRequest"),
        ("send(reply())", "protocol_error", "no answers"),
        ("send(pb.PlayRequest(hello={}))", "protocol_error", "sent a hello where a reply was due"),
        ("send(reply(*prompts, prompt_id=999))", "protocol_error", "a prompt that was not open"),
        ("send(reply(*prompts, *prompts))", "protocol_error", "answered a prompt twice"),
        ("while True: send(reply(*prompts)); time.sleep(0.0001)", "protocol_error", "not open"),
        ("send(reply(*prompts, reason='x' * 2_000_000))", "resource_limit", "message of more than 1 MiB"),
        ("os._exit(3)", "crash", "exited with status 3"),
        ("os.kill(os.getpid(), signal.SIGSEGV)", "crash", "killed by signal 11"),
        ("kept = b'x' * 400_000_000; time.sleep(1000)", "resource_limit", "more than 200 MiB of memory"),
        ("os.system('for i in $(seq 150); do sleep 1000 & done; wait')", "resource_limit", "more than 100 processes"),
    ],
)
def test_a_fault_is_noticed_at_once_and_named(arena, misdeed, ending, words):
    bot = arena.bot("bad", RAW % misdeed)
    result = duel(bot, games=1, move_time=NEVER, clock=NEVER, memory=200 * MIB, processes=100)
    assert result.faults == {ending: 1}
    assert words in result.reason


@pytest.mark.parametrize("misdeed", ["time.sleep(1000)", "while True: pass", "os.kill(os.getpid(), signal.SIGSTOP)"])
def test_silence_is_a_timeout(arena, misdeed):
    result = duel(arena.bot("bad", RAW % misdeed), games=1, move_time=0.5)
    assert (result.faults, result.reason) == ({"timeout": 1}, "was silent for 0.5 s with a prompt open")


def test_a_bot_that_never_reads_times_out(arena):
    source = "import time\nfrom arena.sdk.client import connect\nwith connect(128) as held:\n    time.sleep(1000)"
    result = duel(arena.bot("deaf", source), games=1, move_time=0.5)
    assert (result.faults, result.reason) == ({"timeout": 1}, "was silent for 0.5 s with a prompt open")


def test_a_spent_clock_is_a_timeout(arena):
    result = duel(arena.bot("slow", sdk_bot("time.sleep(0.3)")), games=1, rules="eaai", clock=0.7)
    assert (result.faults, result.reason) == ({"timeout": 1}, "spent its 0.7 s clock")


def test_a_wait_is_split_among_the_answers_that_end_it(arena):
    one_long_wait = "time.sleep(waits.pop() if waits and len(prompts) >= 10 else 0); send(reply(*prompts))"
    result = duel(arena.bot("batched", "waits = [2]" + RAW % one_long_wait), games=100, clock=1.5)
    assert not result.faults and sum(game.think_ms[0] >= 50 for game in result.games) >= 10


def test_prompts_may_be_answered_one_at_a_time_in_any_order(arena):
    assert not duel(arena.bot("piecemeal", RAW % "[send(reply(p)) for p in reversed(prompts)]"), games=8).faults


def test_an_exception_resigns_with_its_traceback_and_prints_in_the_log(arena):
    result = duel(arena.bot("bad", sdk_bot("print('hello'); 1 / 0")))
    assert (result.faults, result.reason) == ({"resigned": 2}, "resigned: ZeroDivisionError: division by zero")
    assert result.log.startswith("hello\nTraceback") and 'bot.py", line' in result.log


def without_times(game):
    return game._replace(think_ms=None)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return duel(Arena(tmp_path_factory.mktemp("sound")).bot("sound", sdk_bot()), games=128).games


@pytest.mark.parametrize(("misdeed", "ending"), [("os._exit(1)", "crash"), ("time.sleep(1000)", "timeout")])
def test_one_rare_position_costs_one_game_of_128(arena, undisturbed, misdeed, ending):
    hand = next(game for game in undisturbed[40:] if len(game.hands[0].actions) > 20).hands[0]
    rare = f"len(view.history) in (12, 13, 14, 15) and {[*hand.deck[20:21]]} == [view.first_upcard]"
    rare += f" and len(set(view.hand) & {set(hand.deck[:10])}) > 5"
    result = duel(arena.bot("flaky", sdk_bot(f"if {rare}: {misdeed}")), games=128, move_time=1)
    assert result.faults == {ending: 1}
    for game, sound in zip(result.games, undisturbed, strict=True):
        if game.reason:
            assert sound.hands[0] == hand and hand.actions.startswith(game.hands[0].actions)
        else:
            assert without_times(game) == without_times(sound)


def test_crashing_on_purpose_changes_no_deal_and_no_result(arena, undisturbed):
    bot = arena.bot("sly", sdk_bot("if next(calls) == 700: os._exit(1)", "import itertools; calls = itertools.count()"))
    result = duel(bot, games=64)
    assert "".join(game.reason for game in result.games) == ""
    assert list(map(without_times, result.games)) == list(map(without_times, undisturbed[:64]))


def test_a_bot_that_keeps_dying_forfeits_the_rest_without_more_restarts(arena):
    result = duel(arena.bot("doomed", sdk_bot("os._exit(1)", "print('born')")), games=300)
    assert result.faults == {"crash": 300}
    assert result.log.count("born") == 5 and "kept failing" in result.games[-1].reason


def test_two_bots_that_both_keep_dying_do_not_wait_on_each_other(arena):
    source = sdk_bot("if len(view.history) > 3 and view.first_upcard.suit == '%s': os._exit(1)")
    games = duel(arena.bot("one", source % "c"), arena.bot("two", source % "d"), games=16).games
    for game in games:
        suit = Card(game.hands[0].deck[20]).suit
        assert (game.winner if game.reason else None) == {"c": 1, "d": 0}.get(suit)


@pytest.mark.parametrize(
    ("run", "ending", "words"),
    [
        ("no-such-program", "crash", "status 127 (command not found) before it said hello"),
        ("sleep 1000", "timeout", "did not say hello within 3 s"),
        ("ARENA_TOKEN=guess python bot.py", "protocol_error", "wrong or used token"),
    ],
)
def test_a_bot_that_cannot_start_forfeits_everything(arena, run, ending, words):
    result = duel(arena.bot("dud", sdk_bot(), run), games=200, start_time=3)
    assert result.faults == {ending: 200} and words in result.reason


def test_a_token_seats_once(arena):
    again = "os.system('python again.py') if prompts[0].id == 1 else 0; send(reply(*prompts))"
    result = duel(arena.bot("twin", RAW % again, **{"again.py": sdk_bot("print('seated')")}))
    assert not result.faults and "wrong or used token" in result.log and "seated" not in result.log


def test_starting_slowly_costs_no_thinking_time(arena):
    source = sdk_bot("if not view.history: print(view.time_left)", "time.sleep(8)")
    result = duel(arena.bot("sleepy", source), games=1, clock=5, move_time=5)
    assert not result.faults and result.log == "5.0\n"


def test_a_spinning_opponent_cannot_run_down_an_honest_clock(arena):
    # 16 sessions of their own, so that no scheduler groups them, against a bot that computes for a third of its clock.
    spin = "import subprocess\nfor _ in range(16):\n"
    spin += "    subprocess.Popen('while :; do :; done', shell=True, start_new_session=True)"
    think = "while time.process_time() < began + 0.5: pass"
    honest = arena.bot("honest", sdk_bot(f"began = time.process_time()\nif not view.history:\n    {think}"))
    (game,) = duel(honest, arena.bot("hog", sdk_bot(prelude=spin)), games=1, clock=1.5, move_time=1.5).games
    assert game.winner == 0 or not game.reason
    assert game.think_ms[0] >= 400


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux reports queueing")
def test_queueing_that_delays_no_answer_does_not_pay_for_sleep(arena, monkeypatch):
    # As on a crowded machine, some thread or other of the referee's is always waiting for a core.
    monkeypatch.setattr("arena.bots.runtime.launch.own_queueing", time.monotonic)
    result = duel(arena.bot("slow", sdk_bot("time.sleep(0.3)")), games=1, rules="eaai", clock=1)
    assert (result.faults, result.reason) == ({"timeout": 1}, "spent its 1 s clock")


def test_keepalive_pings_are_no_fault(arena):
    pinging = """
    from arena.sdk import client
    client._OPTIONS += [("grpc.keepalive_time_ms", 100), ("grpc.http2.max_pings_without_data", 0)]
    naps = [6]  # By default, a server has had enough after five seconds of this.
    """
    result = duel(arena.bot("pinging", sdk_bot("time.sleep(naps.pop() if naps else 0)", pinging)), games=1)
    assert not result.faults and not result.log


def test_a_unit_leaves_no_lock_open(arena):
    gc.disable()  # A worker seldom collects.
    try:
        duel(arena.bot("crashing", RAW % "os._exit(3)"), games=1)
        held = [file.path for file in psutil.Process().open_files() if file.path.startswith(str(arena.folder))]
    finally:
        gc.enable()
    assert not held
