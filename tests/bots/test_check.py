import psutil
import pytest

from arena.bots import trials
from arena.bots.check import check_program
from arena.bots.shelf import Program, Shelf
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
    report = check_program(Program(arena.bot("bot", source), run, arena.home), Conditions(**conditions), steps.append)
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


@pytest.mark.parametrize(
    ("situation", "title"),
    [
        ("view.decision is Decision.OFFER and view.dealer", "The opening offer, as dealer"),
        ("[event.action for event in view.history] == [1, 1, 3]", "The forced draw after two passes"),
        ("view.decision is Decision.DRAW", "A draw and a discard"),
        (f"view.knocks and {LEAST} == 10", "A knock, at the limit exactly"),
        (f"len(view.hand) == 11 and {LEAST} == 11", "No knock, one over the limit"),
        (f"view.knocks and {LEAST} == 0", "Gin"),
        ("view.legal[-1].action is Action.BIG_GIN", "Big Gin"),
        ("view.stock_count == 2", "A dead hand"),
        ("view.knock_limit == 0", "Oklahoma: an ace allows gin only"),
    ],
)
def test_each_situation_is_met_in_the_check_that_names_it(arena, situation, title):
    report, steps = check(arena, sdk_bot(f"if {situation}: raise KeyError('here')", tables=2))
    assert not report.passed and (steps[-1].title, steps[-1].status) == (title, "FAILED")
    assert report.summary == f"failed check {len(steps)} ({title}): it resigned: KeyError: 'here'"
    assert "Traceback" in report.details and "bot.py" in report.details


def test_every_kind_of_notice_is_sent(arena):
    listening = """
    told = set()
    def hand_ended(self, end):
        told.update({end.outcome, "layoffs" if end.layoffs else end.outcome})
        assert told != {"knock", "undercut", "gin", "big_gin", "dead", "layoffs"}
    Bot.__init_subclass__ = classmethod(lambda cls: setattr(cls, "hand_ended", hand_ended))
    """
    report, steps = check(arena, sdk_bot(prelude=listening))
    assert steps[-1].title == "Notices of hands and games that end" and "Told of: the end of a hand" in report.details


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
    report = check_program(Program(folder, "no-such-runtime bot.x", arena.home), Conditions())
    assert report.summary.startswith("failed check 1 ") and "needs the program 'no-such-runtime'" in report.details


def test_a_slow_game_and_a_harmless_traceback_are_warned_of(arena, monkeypatch):
    careless = """
    def game_ended(self, end):
        raise ValueError("too late to matter")
    Bot.__init_subclass__ = classmethod(lambda cls: setattr(cls, "game_ended", game_ended))
    """
    monkeypatch.setattr("arena.bots.check._THINKING_BUDGET", 0)  # Any bot is now a slow one.
    monkeypatch.setattr("arena.bots.check._NEAR_CLOCK", 0)
    report, steps = check(arena, sdk_bot(prelude=careless))
    assert report.passed and report.summary.endswith("which is close"), report
    assert "of the 30 s clock" in report.details and "too late to matter" in report.details
    remarks = {step.title: step.remark for step in steps}
    assert (remarks["Whole games"], remarks["Many tables"]) == ("one, as it is slow", "2 at once")


def test_trial_builds_do_not_pile_up(arena, monkeypatch):
    monkeypatch.setattr(trials, "MOST_KEPT", 3)
    shelf, folder = Shelf(arena.home), arena.bot("bot")
    with Store(Home(arena.home), create=True) as store:

        def tried(name, digest):
            shelf.freeze(folder, digest)
            trials.remember(store, name, digest)
            return {path.name for path in shelf.source(digest).parent.iterdir()}

        tried("alice", "a1")
        versions.submit(store, "alice", "a1")
        assert tried("alice", "a2") == {"a1", "a2"}
        assert tried("alice", "a3") == {"a1", "a3"}
        for number in range(5):
            kept = tried(f"bot {number}", f"b{number}")
        assert len(kept) == 4 and {"a1", "b4"} < kept
