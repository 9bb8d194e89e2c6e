from dataclasses import asdict
from random import Random

import pytest

from arena.referee.conditions import Conditions
from arena.rules import PRESETS
from arena.runs import verdict as module
from arena.runs.verdict import Comparison, ComparisonSettings
from arena.settings import LuckBy
from arena.store.tournaments import Terms
from tests.results.contests import dictated


def comparison(**settings):
    common = {"rules": PRESETS["standard"], "conditions": Conditions(), "secret": b"", "seeded": False}
    return Comparison(Terms(kind="compare", pairs=20_000, options=asdict(ComparisonSettings(**settings)), **common))


def test_the_order_in_which_games_finish_changes_nothing():
    random = Random(1)
    games = dictated(0, " ".join(random.choices(("WW", "WL", "LL"), (3, 6, 1), k=400)))
    found = set()
    for order in (games, sorted(games, key=lambda game: game.half_points(0)), random.sample(games, len(games))):
        rule = comparison()
        keep = next(keep for game in order if (keep := rule([game])))
        found.add((keep, rule.outcome()))
    ((keep, outcome),) = found
    assert outcome.verdict == "better" and outcome.games == 2 * keep < len(games)
    assert outcome.raw == pytest.approx(sum(game.half_points(0) for game in games[: 2 * keep]) / 4 / keep)


def test_against_a_field_only_the_difference_on_the_same_deals_counts():
    random, rule = Random(2), comparison(opponents=2)
    strong, weak = (" ".join(random.choices(("WW", "WL", "LL"), odds, k=200)) for odds in ((1, 2, 3), (5, 2, 1)))
    keep = rule([game for at, text in enumerate((strong, strong, weak, weak)) for game in dictated(at, text)])
    outcome = rule.outcome()
    assert (outcome.verdict, outcome.raw, outcome.games) == ("equal", 0, 8 * keep) and keep < 100


def test_against_a_field_new_is_the_first_of_each_two_pairings():
    rule = comparison(opponents=1)
    rule(dictated(0, "WL " * 50) + dictated(1, "WW " * 50))
    assert (rule.outcome().verdict, rule.outcome().raw) == ("worse", -0.5)


def test_too_few_games_leave_it_undecided_with_an_estimate():
    rule = comparison()
    assert rule(dictated(0, "WW WL LL WL WL")) is None
    outcome = rule.outcome()
    assert outcome.verdict == "undecided" and 500 < outcome.games_needed < 20_000


@pytest.mark.parametrize(
    ("asked", "telling", "worked_out"), [(None, False, 200), (None, True, 300), (True, False, 300), (False, True, 0)]
)
def test_by_default_luck_is_worked_out_only_while_it_pays(monkeypatch, asked, telling, worked_out):
    calls = []

    def luck_of(legs, rules):
        calls.append(legs)
        return 0.5 * (module.points_of(legs) - 1) * telling

    monkeypatch.setattr(module, "luck_of", luck_of)
    rule = comparison(luck=asked, margin=0.005)
    rule(dictated(0, "WW LL WL " * 100))
    assert len(calls) == worked_out
    assert (rule.outcome().adjusted is not None) == (worked_out == 300)


@pytest.mark.parametrize(("think_ms", "by_engine"), [(2, 0), (900, 22)])
def test_without_a_seed_the_engine_takes_over_once_the_stored_games_show_slow_bots(monkeypatch, think_ms, by_engine):
    asked = []

    def engine_luck_of(pairs, rules, thinkers):
        asked.extend(legs[0].pair for legs in pairs)
        return iter([0.1 * (module.points_of(legs) - 1) for legs in pairs])

    monkeypatch.setattr(module, "engine_luck_of", engine_luck_of)
    games = [game._replace(think_ms=(think_ms, think_ms)) for game in dictated(0, "WW LL WL " * 10)]
    outcomes = set()
    for batches in ([games], [[game] for game in Random(1).sample(games, len(games))]):
        asked.clear()
        rule = comparison(luck_by="auto")
        for batch in batches:
            rule(batch)
        assert asked == list(range(30 - by_engine, 30))
        outcomes.add(rule.outcome())
    assert len(outcomes) == 1


def test_with_a_seed_no_clock_chooses_how_luck_is_worked_out():
    assert [module.luck_method(LuckBy.AUTO, seeded=seeded) for seeded in (True, False)] == ["features", "auto"]
    assert module.luck_method(LuckBy.ENGINE, seeded=True) == "engine"
