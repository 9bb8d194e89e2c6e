import psutil
import pytest

from arena.bots.building import unsubmitted
from arena.bots.building.cache import BuildCache, BuiltBot
from arena.bots.checks.checklist import check_program
from arena.bots.checks.describe import first_stack_trace
from arena.home import Home
from arena.referee.conditions import Conditions
from arena.store import versions
from arena.store.database import Store
from tests.harness import sdk_bot

# Fails unless each game is one unbroken story in which every move of its own is one that it chose.
REMEMBERING = """
from arena.sdk import *

class Remembering(Bot):
    seen, chosen, hands = (), None, 0

    def follow(self, history):
        assert history[: len(self.seen)] == self.seen
        mine = [event for event in history[len(self.seen) :] if event.mine]
        if self.chosen:
            first = mine.pop(0)
            assert first.action is self.chosen.action and self.chosen.card in (None, first.card)
        assert not mine or (mine == [history[2]] and history[1].action is Action.PASS)

    def decide(self, view):
        assert view.hand_number == self.hands + 1
        self.follow(view.history)
        self.seen, self.chosen = view.history, view.legal[{choice}] if len(view.hand) == 10 else view.discards[0]
        return self.chosen

    def hand_ended(self, end):
        self.follow(end.history)
        self.seen, self.chosen, self.hands = (), None, self.hands + 1

run(Remembering, tables={tables})
"""


def check(arena, source, run="python bot.py", **conditions):
    steps = []
    report = check_program(BuiltBot(arena.bot("bot", source), run, arena.home), Conditions(**conditions), steps.append)
    assert [step.number for step in steps] == list(range(1, len(steps) + 1))
    assert not any("bot.py" in child.cmdline() for child in psutil.Process().children(recursive=True))
    return report, steps


@pytest.mark.parametrize(
    ("choice", "tables", "skipped"),
    [(0, 1, "The forced draw after two passes"), (1, 4, "A discard after taking the upcard")],
    ids=["always takes", "never takes"],
)
def test_a_bot_with_a_memory_that_never_knocks_passes(arena, choice, tables, skipped):
    report, steps = check(arena, REMEMBERING.format(choice=choice, tables=tables))
    assert report.passed and not report.details, report.details
    assert [step.title for step in steps if step.status != "ok"] == [skipped]
    assert report.summary.startswith(f"passed {len(steps) - 1} checks (1 skipped), thinking ")


LEAST = "min(move.deadwood for move in view.legal)"
SITUATIONS = {
    "The opening offer, as non-dealer": "view.decision is Decision.OFFER and not view.dealer",
    "The opening offer, as dealer": "view.decision is Decision.OFFER and view.dealer",
    "The forced draw after two passes": "[event.action for event in view.history] == [1, 1, 3]",
    "A draw and a discard": "view.decision is Decision.DRAW",
    "A discard after taking the upcard": "len(view.discards) == 10",
    "A knock, at the limit exactly": f"view.knocks and {LEAST} == 10",
    "No knock, one over the limit": f"view.discards and {LEAST} == 11",
    "Gin": f"view.knocks and {LEAST} == 0",
    "Big Gin": "view.legal[-1].action is Action.BIG_GIN",
    "A dead hand": "view.stock_count == 2",
    "Oklahoma: the upcard is the limit": f"view.discards and view.knock_limit < {LEAST} <= 10",
    "Oklahoma: an ace allows gin only": f"view.discards and view.knock_limit == 0 and {LEAST} == 1",
}


def test_each_situation_is_met_in_the_check_that_names_it(arena):
    diary, met = arena.folder / "diary", {}
    prelude = f"""
    diary = open({str(diary)!r}, "a", buffering=1)
    def hand_ended(self, end):
        print(end.outcome, "layoffs" * bool(end.layoffs), sep="\\n", file=diary)
    Bot.__init_subclass__ = classmethod(lambda cls: setattr(cls, "hand_ended", hand_ended))
    """
    noting = "\n".join(f"if {test}: print({title!r}, file=diary)" for title, test in SITUATIONS.items())

    def read_diary(step):
        met[step.title] = set(diary.read_text().splitlines())
        diary.write_text("")

    folder = arena.bot("spy", sdk_bot(noting, prelude, tables=2))
    assert check_program(BuiltBot(folder, "python bot.py", arena.home), Conditions(), read_diary).passed
    assert [title for title in SITUATIONS if title not in met[title]] == []
    assert "dead" in met["A dead hand"]
    assert {"knock", "layoffs", "undercut", "gin", "big_gin"} <= met["Notices of hands and games that end"]


def test_an_exception_at_the_end_of_a_hand_fails_with_its_traceback(arena):
    choking = "Bot.__init_subclass__ = classmethod(lambda cls: setattr(cls, 'hand_ended', lambda self, end: 1 / 0))"
    report, steps = check(arena, sdk_bot(prelude=choking))
    assert not report.passed and steps[-1].status == "FAILED"
    assert report.summary.startswith("failed check 7 (A knock, at the limit exactly): it resigned: ZeroDivisionError")
    assert "Told of: the end of a hand" in report.details and 'bot.py", line' in report.details


def test_discarding_the_card_just_taken_is_shown_with_its_position(arena):
    careless = """
    if view.decision is not Decision.DISCARD:
        return view.legal[not makes_meld(view.upcard, view.hand)]
    return Move.discard(min(view.hand, key=lambda card: deadwood(set(view.hand) - {card})))
    """
    report, _ = check(arena, sdk_bot(careless))
    assert "Hand:    [9c Tc Jc] [9d Td Jd] 3h 7h Jh As 5s" in report.details
    assert "Answer:  discard Jh" in report.details and "Jh was just taken from the pile" in report.details


def test_state_shared_between_games_fails_at_many_tables(arena):
    shared = """
    global held
    if view.decision is not Decision.DISCARD:
        held = view.hand
    elif not set(held) < set(view.hand):
        os._exit(3)
    """
    report, steps = check(arena, sdk_bot(shared))
    assert steps[-1].title == "Many tables"
    assert "prompts were sent together" in report.details and "it exited with status 3" in report.details


def test_silence_fails_and_the_log_cannot_command_the_terminal(arena):
    report, _ = check(arena, sdk_bot("print('\\x1b[2J', flush=True); time.sleep(60)"), move_time=0.3)
    assert "was silent for 0.3 s" in report.summary and "| \\x1b[2J" in report.details


def test_a_missing_program_is_named(arena):
    folder = arena.bot("bot", run="no-such-runtime bot.x")
    report = check_program(BuiltBot(folder, "no-such-runtime bot.x", arena.home), Conditions())
    assert report.summary.startswith("failed check 1 ") and "needs the program 'no-such-runtime'" in report.details


def test_a_slow_game_and_a_harmless_traceback_are_warned_of(arena, monkeypatch):
    careless = """
    def game_ended(self, end):
        raise ValueError("too late to matter")
    Bot.__init_subclass__ = classmethod(lambda cls: setattr(cls, "game_ended", game_ended))
    """
    monkeypatch.setattr("arena.bots.checks.checklist._THINKING_BUDGET", 0)  # Any bot is now a slow one.
    monkeypatch.setattr("arena.bots.checks.checklist._NEAR_CLOCK", -1)  # Even one that a busy machine times at zero.
    report, steps = check(arena, sdk_bot(prelude=careless))
    assert report.passed and report.summary.endswith("which a long game may spend"), report
    assert "of the 30 s clock" in report.details and "too late to matter" in report.details
    remarks = {step.title: step.remark for step in steps}
    assert (remarks["Whole games"], remarks["Many tables"]) == ("one, as it is slow", "2 at once")


def test_trial_builds_do_not_pile_up(arena, monkeypatch):
    monkeypatch.setattr(unsubmitted, "MOST_KEPT", 3)
    folder = arena.bot("bot")
    with Store(Home(arena.home), create=True) as store:

        def tried(name, digest):
            BuildCache(arena.home).freeze(folder, digest)
            unsubmitted.remember(store, name, digest)
            return {path.name for path in (arena.home / "bots").iterdir()}

        tried("alice", "a1")
        versions.submit(store, "alice", "a1")
        assert tried("alice", "a2") == {"a1", "a2"}
        assert tried("alice", "a3") == {"a1", "a3"}
        for number in range(5):
            kept = tried(f"bot {number}", f"b{number}")
        assert len(kept) == 4 and {"a1", "b4"} < kept


def test_a_stack_trace_that_the_bot_survives_is_warned_of(arena):
    trace = "java.io.FileNotFoundException: x.txt\n\tat java.base/java.io.FileInputStream.open0(Native Method)"
    report, _ = check(arena, sdk_bot(prelude=f"print({trace!r}, 'and more', *range(500), sep=chr(10))"))
    assert report.passed and "printed a stack trace" in report.details
    assert "FileNotFoundException: x.txt" in report.details


@pytest.mark.parametrize(
    "trace",
    [
        'Traceback (most recent call last):\n  File "bot.py", line 1, in <module>\nOSError: no weights',
        "java.io.IOException: no weights\r\n\tat team.Entry.<init>(Entry.java:7)\r\n",
        "System.Exception: no weights\n   at Bot.Load(String path) in /bot/Bot.cs:line 7",
        "Error: no weights\n    at load (/bot/bot.js:7:11)",
        "Error: no weights\n    at file:///bot/bot.mjs:7:11",
        "recovered: no weights\n\ngoroutine 1 [running]:\nmain.load()",
        "thread 'main' (7) panicked at src/main.rs:7:5:\nno weights",
        "bot.rb:7:in `load': no weights (RuntimeError)",
    ],
)
def test_stack_traces_of_each_language_are_told_from_other_output(trace):
    chatter = b"loaded\n  at turn 3 (of 9)\n  at 12:30:05\nError rate: 0.1\n"
    assert not first_stack_trace(chatter)
    assert b"no weights" in first_stack_trace(chatter + trace.encode())
