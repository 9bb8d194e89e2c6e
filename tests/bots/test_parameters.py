import pytest

from arena.bots import parameters
from arena.bots.manifest import read_manifest
from arena.errors import InputError
from tests.harness import sdk_bot

DECLARED = """
knock = { default = 10, min = 0, max = 10 }
risk-level = { default = 1, min = 0.5, max = 2 }
style = { default = "bold", choices = ["bold", "shy"] }
bluff = { default = false }
"""


def declare(folder, lines, top='run = "python bot.py"'):
    (folder / "bot.toml").write_text(f"{top}\n[parameters]\n{lines}")
    return read_manifest(folder).parameters


def test_values_have_one_spelling_and_every_parameter_reaches_the_bot(tmp_path):
    declared = declare(tmp_path, DECLARED)
    typed = " Style = SHY, risk_level=2, knock=10.0, bluff=True,"
    assert parameters.written(declared, parameters.given(declared, typed)) == "bluff=true,risk-level=2.0,style=shy"
    assert parameters.variables(declared, "knock=07") == {
        "ARENA_PARAM_KNOCK": "7",
        "ARENA_PARAM_RISK_LEVEL": "1.0",
        "ARENA_PARAM_STYLE": "bold",
        "ARENA_PARAM_BLUFF": "false",
    }


def test_a_choice_is_found_however_its_accent_was_typed(tmp_path):
    declared = declare(tmp_path, r'a = { default = "x", choices = ["x", "cafe\u0301"] }')
    assert parameters.given(declared, "a=caf\u00e9") == {"a": "cafe\u0301"}


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("knock=11", "whole number from 0 to 10"),
        ("knock=1.5", "whole number"),
        ("risk-level=nan", "number from 0.5 to 2.0"),
        ("risk-level=0,7", "from 0.5"),
        ("style=mad", "one of bold, shy"),
        ("knok=3", "Did you mean 'knock'"),
        ("knock=1,KNOCK=2", "twice"),
        ("knock=1,shy", "not NAME=VALUE"),
    ],
)
def test_bad_values_are_refused(tmp_path, typed, said):
    with pytest.raises(InputError, match=said):
        parameters.given(declare(tmp_path, DECLARED), typed)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("a = 3", "must be written like"),
        ("a = { min = 0, max = 1 }", "needs a default"),
        ("a = { default = 2, min = 0, max = 1 }", "min <= default <= max"),
        ('a = { default = "1", min = 0, max = 1 }', "without quotes"),
        ("a = { default = 1, min = 0, max = nan }", "numbers"),
        ("a = { default = 1, min = 0, max = inf }", "between -9e15 and 9e15"),
        ("a = { default = 1, min = -1e308, max = 1e308 }", "between -9e15 and 9e15"),
        ("a = { default = 1, min = 0, max = 10_000_000_000_000_000 }", "between -9e15 and 9e15"),
        ("a = { default = 1, min = 0, max = 2, log = true }", "above 0"),
        ("a = { default = 1, choice = [1] }", "Did you mean 'choices'"),
        ("a = { default = 3, choices = [1, 2] }", "not among"),
        ('a = { default = 1, choices = [1, "1"] }', "twice"),
        ('a = { default = "x", choices = ["x", "a@b"] }', "without @"),
        ("a = { default = true }\nA = { default = true }", "two spellings"),
        ('"a b" = { default = true }', "another name"),
        ('build = "make"', "Move it above"),
    ],
)
def test_a_bad_declaration_is_refused(tmp_path, line, said):
    with pytest.raises(InputError, match=said):
        declare(tmp_path, line)


@pytest.mark.slow
def test_values_make_an_entrant_of_their_own_from_one_copy_and_one_build(arena):
    bot = arena.bot("mine", sdk_bot(prelude='print("knock is", os.environ["ARENA_PARAM_KNOCK"])'))
    declare(bot, DECLARED, 'run = "python bot.py"\nbuild = "touch built"')
    arena("tournament", bot, f"{bot}:knock=3", "--games", 2)
    arena("tournament", "mine:knock=3@1", "mine@1:knock=4", "--games", 2)
    names = {"mine", "mine:knock=3", "mine:knock=4"}
    assert {row["bot"] for row in arena.json("ratings")} == names
    assert {row["bot"] for row in arena.json("standings", "--tournament", 1, "--tournament", 2)} == names
    assert {label for row in arena.json("verify") for label in row["bots"]} == {f"{name}@1" for name in names}
    assert "knock is 4" in arena("logs", "mine:KNOCK=4").stdout
    assert "knock is 10" in arena("logs", "mine:knock=10").stdout
    assert len(list(arena.home.glob("bots/*"))) == len(list(arena.home.glob("builds/*/built"))) == 1
    assert [row["bot"] for row in arena.json("bots") if not row["house"]] == ["mine"]
    assert "entered twice" in arena.refuses("tournament", "mine", "mine:knock=10")
    assert "write BOT:knock=7" in arena.refuses("match", f"{bot}:knock", "simple")
    assert "make them the defaults" in arena.refuses("submit", f"{bot}:knock=3")
    arena("disqualify", "mine", "--reason", "copied")
    assert "disqualified" in arena.refuses("tournament", "mine:knock=5", "simple")


def test_a_name_that_only_looks_like_values_is_still_a_name(arena):
    bot = arena.bot("odd:a=1", sdk_bot())
    (bot / "bot.toml").write_text('name = "odd:a=1"\nrun = "python bot.py"')
    arena("tournament", bot, "random", "--games", 2)
    assert arena.json("stats", "odd:a=1")
    assert "has no parameters" in arena.refuses("match", "random:a=1", "random")
