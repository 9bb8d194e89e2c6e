import csv
import random
import shlex
from math import inf
from threading import Event

import pytest

from arena.api import Arena, ArenaError, InputError, StoppedError
from arena.bots.parameters import Parameter
from arena.runs.tuning import sampler
from arena.statistics import halving
from tests.harness import sdk_bot

# The further `care` is from 3, the more often it throws a card at random. It never reads `hat`.
BLUNDERS = """
if view.decision is Decision.DISCARD and view.seed % 100 < 40 * abs(int(os.environ["ARENA_PARAM_CARE"]) - 3):
    return view.discards[view.seed // 100 % len(view.discards)]
"""
CARE, HAT = "care = { default = 1, min = 1, max = 4 }", 'hat = { default = "red", choices = ["blue", "red"] }'
QUICK = {"against": ["simple"], "seed": "tune", "rules": "first-to-knock", "jobs": 1}


def planted(arena, *lines, source=None):
    bot = arena.bot("planted", source or sdk_bot(BLUNDERS))
    (bot / "bot.toml").write_text("\n".join(['run = "python bot.py"', "[parameters]", *lines]))
    return bot


@pytest.mark.slow
def test_it_finds_a_planted_value_after_an_interruption_and_confirms_it_on_fresh_deals(arena):
    home, stop = Arena(arena.home), Event()

    def interrupt(progress):
        if "heat 2" in progress.detail:
            stop.set()

    with pytest.raises(StoppedError, match="arena resume 1"):
        home.tune(planted(arena, CARE), max_games=2000, stop=stop, on_progress=interrupt, **QUICK)
    result = home.resume(jobs=1)
    assert result.best == {"care": 3} and result.improved and 0 < result.interval_low < result.gain
    assert [one.heats for one in result.trials] == [2, 2, 1, 1] and 1900 < result.games <= 2000
    stages = home.tournaments()
    assert len({one.secret for one in stages}) == len(stages) == 3 and stages[-1].verdict == "improved"
    assert len({(game.pair, game.hands[0]["deck"][:60]) for game in home.games(1)}) == stages[0].games // 8
    fresh = [(game.bots[game.leg], game.winner) for game in home.games(3) if game.leg == 0]
    assert {bot.partition("@")[0] for bot, _ in fresh} == {"planted", "planted:care=3"}
    assert home.resume() is None and home.resume(2) == result
    assert [row["checked"] for row in arena.json("verify")] == ["all"] * 3


def test_a_parameter_that_does_nothing_gains_nothing(arena):
    bot, flags = planted(arena, CARE, HAT), ["--max-games", 100, "--rules", "first-to-knock", "--plot", "tuned.svg"]
    result = arena.json("tune", f"{bot}:care=3", "--against", "simple", *flags)
    assert result["best"] == {"care": 3, "hat": "red"} and result["searched"] == ["hat"]
    assert (result["improved"], result["gain"]) == (False, 0)
    assert "No gain" in (arena.folder / "tuned.svg").read_text()
    assert "was not written" in arena("resume", "--plot", "again.svg").stderr
    assert arena.json("resume", 1, "--plot", "again.svg") == result
    assert "No gain" in (arena.folder / "again.svg").read_text()


@pytest.mark.slow
def test_it_searches_a_space_too_large_to_list(arena):
    bot = planted(arena, CARE, HAT, "rate = { default = 0.1, min = 0.001, max = 1, log = true }")
    result = Arena(arena.home).tune(bot, trials=14, max_games=5000, **QUICK)
    assert result.best["care"] == 3 and result.improved
    assert len({str(one.values) for one in result.trials}) == 14


def test_the_winner_can_be_pasted_into_a_shell(arena):
    resigns = 'if os.environ["ARENA_PARAM_WAY"] == "quit":\n    return Move(Action.RESIGN)'
    bot = planted(arena, 'way = { default = "quit", choices = ["quit", "play; $on"] }', source=sdk_bot(resigns))
    result = Arena(arena.home).tune(bot, max_games=200, **QUICK)
    assert result.best == {"way": "play; $on"}
    assert shlex.split(result.summary.partition("Play it as ")[2]) == [result.bot]


def test_a_bot_that_never_plays_is_not_said_to_gain_nothing(arena):
    home, bot = Arena(arena.home), planted(arena, HAT, source=sdk_bot('os.environ["ARENA_PARAM_CAP"]'))
    with pytest.raises(ArenaError, match=r"every game was forfeited.*ARENA_PARAM_CAP"):
        home.tune(bot, max_games=40, **QUICK)
    assert home.tournaments()[-1].verdict == "undecided" and home.resume() is None


def test_the_standings_of_a_heat_against_the_bot_itself_lose_no_column(arena):
    flags = ["--max-games", 40, "--rules", "first-to-knock", "--jobs", 1]
    table = arena("tune", planted(arena, "shy = { default = false }", source=sdk_bot()), *flags).stdout
    assert "true" in table and "True" not in table
    rows = list(csv.DictReader(arena("standings", "--tournament", 1, "--format", "csv").stdout.splitlines()))
    assert sum(key.startswith("vs ") for key in rows[0]) == len(rows) == 3
    assert sum(bool(row[key]) for row in rows for key in row if key.startswith("vs ")) == 4


def test_a_tuning_that_cannot_be_done_stores_nothing(arena):
    home = Arena(arena.home)
    with pytest.raises(InputError, match="no parameter to search"):
        home.tune("simple")
    with pytest.raises(InputError, match="at least 22 for 4 trials"):
        home.tune(planted(arena, CARE), max_games=20, trials=4)
    assert not arena.home.exists()


def test_proposals_are_new_and_move_towards_the_best_scores():
    space, scored = (Parameter("x", 0.0, (), 0.0, 10.0),), []
    for seed in range(4):
        batch = sampler.propose(space, scored, 12, seed)
        scored += [(values, -abs(values["x"] - 7)) for values in batch]
    assert len({values["x"] for values, _ in scored}) == 48
    at_random = (7**2 + 3**2) / 20  # The mean distance from 7 of a uniform draw.
    assert -sum(score for _, score in scored[-12:]) / 12 < at_random / 2


def test_combinations_are_counted_however_many_they_are():
    wide = tuple(Parameter(f"x{at}", 0, (), 0, 10**9) for at in range(40))
    assert sampler.combinations((*wide, Parameter("y", 0.0, (), 0.0, 1.0))) == inf
    assert sampler.combinations((Parameter("x", 0, (), 0, 6), Parameter("y", "a", ("a", "b")))) == 14


def test_every_budget_that_is_allowed_gives_each_trial_a_pair_and_is_kept():
    for trials in range(2, 200):
        for pairs in range(halving.least_pairs(trials), halving.least_pairs(trials) + 20):
            budget = halving.share_out(pairs, trials)
            assert min(*budget.pairs, budget.confirming) >= 1
            assert sum(map(int.__mul__, budget.trials, budget.pairs)) + 2 * budget.confirming <= pairs


@pytest.mark.parametrize("pairs", [1, 5, 30, 200])
def test_equal_bots_are_seldom_confirmed(pairs):
    chance = random.Random(pairs)
    runs = [chance.choices([-1, -0.5, 0, 0.5, 1], [1, 4, 6, 4, 1], k=pairs) for _ in range(2000)]
    assert sum(halving.gain_interval(run)[1] > 0 for run in runs) / len(runs) < 0.035
