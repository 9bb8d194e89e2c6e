from dataclasses import replace

import pytest

from arena.bots.building.cache import BuiltBot
from arena.bots.checks import positions
from arena.bots.checks.checklist import check_program
from arena.bots.checks.stuck import where
from arena.bots.runtime import sandbox
from arena.referee.conditions import Conditions
from arena.rules.presets import PRESETS, Rules
from arena.sdk import View
from tests.harness import sdk_bot

BOT = """from arena.sdk import Bot, Move, run

class Mine(Bot):
    def wants_upcard(self, view):
        return False

    def discard(self, view):
        return (view.knocks or view.best_discards)[0]

run(Mine)
"""
TAKING, DISCARDING = "return False", "return (view.knocks or view.best_discards)[0]"
HOOK = "\n    def {}(self, end):\n        pass\n\nrun("


def check(arena, source, files=None, rules=None, **conditions):
    steps = []
    built = BuiltBot(arena.bot("mine", source, **files or {}), "python bot.py", arena.home)
    report = check_program(built, Conditions(sandboxed=not sandbox.problem(), **conditions), steps.append, rules)
    return report, steps


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("old", "new", "cure"),
    [
        ("run(Mine)", "", "never calls run. Import run from arena.sdk, and end bot.py with the line: run(Mine)"),
        ("from arena", "import no_such_package\nfrom arena", "add the line no_such_package to a requirements.txt"),
        (TAKING, "return input('take? ') == 'y'", "remove the call to input()"),
        ("def wants_upcard", "def want_upcard", "want_upcard (bot.py, line 4) is never called. If the arena should"),
        slow("run(Mine)", "if __name__ == 'main':\n    run(Mine)", "ended without reaching run(Mine)"),
        slow("run(Mine)", "def main():\n    run(Mine)", "ended without reaching run(Mine)"),
        slow("run(Mine)", "run(Mine.discard(1))", "discard takes self and exactly one more"),
        slow("from arena", "import Random\nfrom arena", "Write: import random"),
        slow("from arena.sdk", "from arena", "Write: from arena.sdk import Bot"),
        slow("Move, run", "Moves, run", "Did you mean 'Move'?"),
        slow("Move, run", "Move", "from arena.sdk import run"),
        slow("Mine(Bot)", "Mine", "Derive the class from Bot"),
        slow("    def discard(self, view):\n        ", "def discard(self, view):\n    ", "Indent it one step"),
        slow("discard(self, view)", "discard(view)", "def discard(self, view):"),
        slow("def discard", "async def discard", "in place of async def"),
        slow("Bot):\n", "Bot):\n    def __init__(self, name): pass\n", "no arguments"),
        slow(
            "Bot):\n", "Bot):\n    def _init_(self): pass\n    def decide(self, view): self.seen\n", "two underscores"
        ),
        slow(TAKING, "return view.up_card in view.hand", "Did you mean 'upcard'?"),
        slow(TAKING, "return view.upcard.points < 4", "A Card has no points"),
        slow(TAKING, "return len(view.hand()) > 3", "not methods"),
        slow(TAKING, "view.hand.sort()", "list(view.hand)"),
        slow(TAKING, "open('weights.txt')", "sees only its own folder"),
        slow(TAKING, "exit()", "must not exit"),
        slow(TAKING, "breakpoint(); return False", "Remove breakpoint()"),
        slow(TAKING, "return self.wants_upcard(view)", "calls itself without end"),
        slow(TAKING, "x = 1\n\treturn False", "no tabs"),
        slow(DISCARDING, "view.discards[0]", "must end with return"),
        slow(DISCARDING, "return view.hand[0]", "Move.discard(card) or"),
        slow(DISCARDING, "return view.discards", "one move, not a list"),
        slow(DISCARDING, "return view.knocks[0]", "if view.knocks:"),
    ],
)
def test_a_beginners_mistake_gets_its_cure(arena, old, new, cure):
    report, _ = check(arena, BOT.replace(old, new))
    assert not report.passed and cure in report.details, report.details


@pytest.mark.parametrize("name", ["random", slow("queue"), slow("arena"), slow("enum")])
def test_a_file_that_hides_a_module_is_named(arena, name):
    report, _ = check(arena, BOT, {f"{name}.py": "def pick(cards):\n    return cards[0]\n"})
    assert f"Your {name}.py hides the module {name}" in report.details, report.details


def test_an_endless_loop_is_shown_where_it_was(arena):
    source = "import helper\n" + BOT.replace(TAKING, "return helper.think()")
    report, _ = check(arena, source, {"helper.py": "def think():\n    while True: pass\n"}, move_time=0.3)
    assert "bot.py, line 6, in wants_upcard: return helper.think()\n" in report.details, report.details
    assert "helper.py, line 2, in think: while True: pass\n\nTo mend it: Look for a loop" in report.details
    assert "Fatal" not in report.details


@pytest.mark.slow
def test_so_is_one_before_hello(arena):
    report, _ = check(arena, "while True: pass\n" + BOT, start_time=1)
    assert "bot.py, line 1, in <module>: while True: pass" in report.details, report.details


def test_only_the_bots_own_files_are_quoted(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "other.py").write_text("private")
    assert where('File "/bot/../other.py", line 1 in f', tmp_path / "bot") == []


def test_slips_that_cost_no_game_are_warned_of_once(arena):
    source = BOT.replace(TAKING, "return 'draw' if view.upcard.value < 2 else None")
    report, _ = check(arena, "import psutil\n" + source.replace("\nrun(", HOOK.format("on_hand_end")))
    assert report.passed
    for warning in (
        "returned None, which counts as False",
        "returned 'draw', which counts as True",
        "rename it hand_ended",
        "Add the line psutil to requirements.txt",
    ):
        assert report.details.count(warning) == 1, report.details


@pytest.mark.slow
def test_a_helper_with_a_name_like_a_hooks_is_no_slip(arena):
    source = BOT.replace(TAKING, "self.hand_end(0); return 0").replace("\nrun(", HOOK.format("hand_end"))
    report, _ = check(arena, source)
    assert report.passed and not report.details, report.details


@pytest.mark.parametrize(
    "rules",
    [
        PRESETS["eaai"],
        *map(slow, (PRESETS["oklahoma"], PRESETS["first-to-knock"], PRESETS["matchplay"])),
        *(slow(Rules(knock_limit=limit, target=20)) for limit in (0, 1, 5, 100)),
        slow(Rules(dead_stock=30, max_takes=1, max_dead_hands=1, max_hands=1)),
    ],
)
def test_a_check_is_played_under_the_chosen_rules_alone(arena, rules):
    source = sdk_bot(f"assert view.rules == Rules(**{vars(rules)})", tables=2)
    report, steps = check(arena, source, rules=rules)
    assert report.passed and not report.details, report.details
    assert ("Big Gin" in [step.title for step in steps]) == rules.big_gin


@pytest.mark.parametrize("limit", [2, 5, 7, 10, 12])
def test_the_limit_is_tried_wherever_it_lies(limit):
    topics = {topic.title: topic for topic in positions.topics_for(replace(PRESETS["standard"], knock_limit=limit))}
    for title, expected in (("A knock, at the limit exactly", limit), ("No knock, one over the limit", limit + 1)):
        (position,) = topics[title].positions
        for card in (position.upcard, position.draw):
            view = View.from_text(f"{position.hand} {card}")
            assert min(move.deadwood for move in view.legal) == expected
