"""The engine, through its public names."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from random import Random
from statistics import fmean, pstdev

import pytest

from arena import compiled, engine
from arena.rules import PRESETS, deadwood
from arena.rules.cards import DECK, mask_of, numbers_in
from arena.rules.game import Game
from arena.rules.moves import DRAW, DRAWING, PASS
from arena.sdk import Action, Card, Move, Simulator, View
from arena.sdk.position import view_of
from sample_bots.master import bot as master
from sample_bots.patient.bot import PatientBot
from tests.harness import ROOT
from tests.sdk.positions import views

EAAI = PRESETS["eaai"]
NINE = "As 2s 3s Kc Kd Kh 7d 8d 9d"
HOUSE_RULES = [
    replace(EAAI, target=1, dead_stock=30),
    replace(EAAI, target=100_000, gin_bonus=10_000, knock_limit=100),
    replace(EAAI, knock_limit=0, dead_stock=0, max_takes=1),
    replace(PRESETS["oklahoma"], spade_doubles=True, max_hands=1, max_dead_hands=1),
]


def by_move(view, samples=engine.SAMPLES):
    return {str(found.move): found for found in engine.evaluate(view, samples)}


def played(decide, hands, rules=EAAI):
    """Each position of some hands in which both seats play so."""
    rng = Random(1)
    for _ in range(hands):
        game = Game(rules)
        hand = game.deal(rng.sample(DECK, 52))
        while hand.result is None:
            view = view_of(game, hand, hand.turn, rng.getrandbits(32))
            yield view, game, hand
            move = decide(view)
            hand.play(move.action, move.card or 0)


@pytest.mark.parametrize("samples", [0, 3])
def test_every_legal_move_has_a_chance_and_the_best_is_first(samples):
    odd = [view for rules in HOUSE_RULES for view, _, _ in islice(played(PatientBot().decide, 2, rules), 8)]
    for view in [*(view for view, _ in islice(views(1, 4), 0, None, 3)), *odd]:
        found = engine.evaluate(view, samples)
        assert sorted(str(one.move) for one in found) == sorted(map(str, view.legal))
        assert all(0 <= one.chance <= 1 and one.error >= 0 for one in found)
        assert [one.loss for one in found] == pytest.approx([found[0].chance - one.chance for one in found], abs=1e-9)
        assert found[0].loss == found[0].loss_error == 0
        assert engine.best_move(view, samples) in view.legal


def test_reshuffling_the_hidden_cards_changes_no_answer():
    """The judge is handed the whole of a hand in training and in studies, so it is the one that must not look."""
    judge, rng = engine.Engine()._judge(), Random(2)
    for view, game, hand in islice(played(PatientBot().decide, 2), 0, None, 5):
        twin, hidden = hand.copy(), rng.sample(view.unseen, len(view.unseen))
        twin.other = mask_of([*view.opponent_cards, *hidden[len(hand.stock) :]])
        twin.stock = bytearray(hidden[: len(hand.stock)])
        answers = [
            (judge.findings(game, one, 4, 1), judge.choose(game, one, 4, 1), judge.beliefs(game, one))
            for one in (hand, twin)
        ]
        assert answers[0] == answers[1]
        assert judge.hidden_hand(game, hand, 7) == judge.hidden_hand(game, twin, 7)
        assert [one.chance for one in engine.evaluate(view, 4, seed=1)] == [
            judge.options.stakes.chance(one.worth) for one in answers[0][0]
        ]


ANSWERS = """
from itertools import islice
from arena import engine
from tests.sdk.positions import views
for view, _ in islice(views(3, 12), 0, 40, 4):
    world = engine.sample(view)
    print(engine.evaluate(view, 3), engine.beliefs(view), world.hands, world.stock, engine.value(world))
assert "numpy" not in __import__("sys").modules
"""


def test_the_answers_are_the_same_without_a_compiler_and_need_no_numpy():
    if not compiled.in_use():
        pytest.skip("the core is not compiled")
    run = [sys.executable, "-c", ANSWERS]
    in_c, in_python = (
        subprocess.check_output(run, cwd=ROOT, env=os.environ | {compiled.SWITCH: switch}) for switch in "10"
    )
    assert in_c == in_python and in_c.count(b"\n") == 10


def test_threads_do_not_disturb_each_other():
    some = [view for view, _ in islice(views(4, 2), 16)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            found = list(pool.map(lambda view: engine.evaluate(view, 4), some))
    finally:
        sys.setswitchinterval(interval)
    assert found == [engine.evaluate(view, 4) for view in some]


@pytest.mark.parametrize("samples", [0, engine.SAMPLES])
def test_blunders_cost_much(samples):
    found = by_move(View.from_text(f"{NINE} 4c Qs", stock_count=28), samples)
    assert all(found[f"discard {card}"].loss > 0.04 for card in ("Kc", "8d"))
    assert by_move(View.from_text(f"{NINE} Qs", pile="Td"), samples)["draw"].loss > 0.03
    assert by_move(View.from_text("As 2s 3s Kc Kd Kh 2d 3h 4c Ah", pile="9d"), samples)["take 9d"].loss > 0.005
    assert by_move(View.from_text(f"{NINE} Td Qs"), samples)["discard Qs"].loss > 0.01


def test_a_move_that_settles_the_game_is_certain():
    assert by_move(View.from_text(f"{NINE} Td Qs", scores=(80, 95), rules="eaai"))["knock Qs"].chance == pytest.approx(
        1
    )
    assert by_move(View.from_text(f"{NINE} 9c Qs", rules="first-to-knock"), 0)["knock Qs"].chance == pytest.approx(1)
    dead = by_move(View.from_text(f"{NINE} Jc Qs", knock_limit=5, stock_count=2, scores=(30, 60)))
    assert [found.chance for found in dead.values()] == pytest.approx([engine.win_chance((30, 60))] * 11)


def test_the_error_says_how_much_the_answer_varies_with_the_seed():
    view = View.from_text(f"{NINE} 5c Qs", stock_count=16)
    knocks = [
        next(found for found in engine.evaluate(view, 16, seed=seed) if found.move == Move.knock("Qs"))
        for seed in range(12)
    ]
    assert 0.4 < pstdev(found.chance for found in knocks) / fmean(found.error for found in knocks) < 2


def test_beliefs_add_up_and_follow_what_the_opponent_took():
    history = "opponent take 5h, opponent discard Qd, me draw Jc, me discard Jc, opponent draw, opponent discard Qh"
    view = View.from_text(f"{NINE} 2c", pile="Qd Jc Qh", history=history, stock_count=29)
    chances = engine.beliefs(view)
    assert set(chances) == set(view.unseen) and sum(chances.values()) == pytest.approx(9)
    assert chances[Card("5c")] > 2 * chances[Card("Qc")]


def test_sampled_hands_have_about_the_true_deadwood_where_even_deals_do_not():
    late = [(view, deadwood(numbers_in(hand.other))) for view, _, hand in played(PatientBot().decide, 30)]
    late = [(view, true) for view, true in late if view.stock_count < 22][::2]
    truth = fmean(true for _, true in late)
    assert abs(fmean(deadwood(engine.sample(view).hands[1]) for view, _ in late) - truth) < 5
    assert fmean(deadwood(Simulator(view).hands[1]) for view, _ in late) > truth + 20


def test_a_sample_fits_the_view():
    for view, _ in islice(views(5, 3), 0, None, 4):
        world = engine.sample(view, Random(1))
        assert sorted([*world.hands[1], *world.stock]) == sorted([*view.unseen, *view.opponent_cards])
        assert len(world.hands[1]) == 10 and set(view.opponent_cards) <= set(world.hands[1])


def test_a_value_sees_both_hands_and_is_exact_at_the_end():
    view = View.from_text(f"{NINE} 9c Qs", rules="eaai")
    poor, ready = (
        Simulator(view, opponent=cards) for cards in ("Ac 3c 5h 7h 9h Jh Qc Ts 6s 4d", "Ac 2c 3c 4h 5h 6h Jc Jd Jh Ah")
    )
    assert engine.value(poor) > engine.value(ready) + 0.1
    ready.play(Move.knock("Qs"))
    assert engine.value(ready) == engine.win_chance((0, 33), "eaai")


def test_the_values_of_draws_do_not_depend_on_which_card_comes():
    positions = played(PatientBot().decide, 3)
    game, hand = next((game, hand) for _, game, hand in positions if hand.phase == DRAWING and hand.moves > 8)
    cards, twin = sorted(hand.stock), hand.copy()
    twin.stock.reverse()
    values = engine.values_of_draws(game, hand, cards)
    assert values == engine.values_of_draws(game, twin, cards[::-1])[::-1] and max(values) > min(values) + 0.005
    seat, card = hand.turn, hand.stock[0]
    hand.play(DRAW)
    assert engine.value_of_hand(game, hand, seat) == pytest.approx(values[cards.index(card)], abs=0.02)
    assert engine.value_of_hand(game, hand, seat) + engine.value_of_hand(game, hand, 1 - seat) == pytest.approx(1)
    with pytest.raises(ValueError, match="no draw"):
        engine.values_of_draws(game, hand, [])
    fresh = game.deal(DECK)
    fresh.play(PASS)
    assert len(engine.values_of_draws(game, fresh, fresh.stock)) == 31


@pytest.mark.parametrize("rules", [*PRESETS.values(), *HOUSE_RULES[1:]])
def test_the_chance_at_a_score_is_fair_and_grows_with_it(rules):
    scores = range(0, rules.target, rules.target // 10)
    chances = [engine.win_chance((mine, scores[4]), rules) for mine in scores]
    assert chances == sorted(chances) and chances[4] == 0.5 and (chances[0] < 0.45 or rules.first_knock_wins)
    assert engine.win_chance((scores[4], 0), rules) == pytest.approx(1 - chances[0])
    assert engine.win_chance((rules.target, 3), rules) == 1


def test_a_lead_counts_for_more_as_the_last_hand_nears():
    rules = replace(EAAI, max_hands=4)
    assert 0.5 < engine.win_chance((30, 0), rules, hands_played=1) < engine.win_chance((30, 0), rules, hands_played=3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda view: engine.evaluate(view, -1), "samples must be"),
        (lambda view: engine.best_move(view, 0.5), "samples must be"),
        (lambda view: engine.evaluate(view, seed="one"), "seed must be"),
        (lambda view: engine.evaluate(Simulator(view).view(1)), "whose turn"),
        (lambda view: engine.beliefs("As 2s"), "takes a View"),
        (lambda view: engine.value(view), "use evaluate"),
        (lambda view: engine.win_chance((1, -1)), "a score"),
        (lambda view: engine.Engine(__file__).evaluate(view), "does not hold the weights"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(View.from_text(f"{NINE} 9c Qs"))


def test_other_weights_give_other_answers(tmp_path):
    weights = json.loads(engine.WEIGHTS.read_text())
    weights["player"][-1][-1][1] += 2048
    (tmp_path / "weights.json").write_text(json.dumps(weights))
    view = View.from_text(f"{NINE} Jc Qs")
    assert engine.Engine(tmp_path / "weights.json").evaluate(view, 0)[0].chance > engine.evaluate(view, 0)[0].chance


def test_a_new_engine_is_a_new_version_of_master():
    assert master.ENGINE_VERSION == engine.VERSION
    assert master.MasterBot().decide(View.from_text(f"{NINE} Td Qs")).action is Action.KNOCK
