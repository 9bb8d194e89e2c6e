import json
import random
from dataclasses import replace
from importlib import import_module

import pytest

from arena.bots.registry import SAMPLES
from arena.referee.dealing import Deals, new_secret
from arena.referee.table import ScheduledGame
from arena.rules import PRESETS
from arena.rules.presets import house_rules
from arena.sdk import DECK, Action, Card, Decision, View, deadwood, makes_meld, parse_cards
from benchmarks.in_process import bot_class, play_game
from tests.duel import duel

Expert, Simple, Patient, Random = map(bot_class, ("expert", "simple", "patient", "random"))
masks, network, reading, shape, stakes = map(import_module, ("masks", "network", "reading", "shape", "stakes"))

HOUSE_RULES = [
    {"knock_limit": 0, "target": 20, "dead_stock": 0, "max_hands": 3},
    {"knock_limit": 100, "target": 100_000, "max_hands": 6},
    {"gin_bonus": 10_000, "undercut_bonus": 10_000, "big_gin_bonus": 10_000, "target": 100_000, "max_hands": 3},
    {"gin_bonus": 0, "undercut_bonus": 0, "target": 1, "first_move": "winner"},
    {"preset": "oklahoma", "spade_doubles": True, "first_knock_wins": True, "max_takes": 1},
    {"dead_stock": 30, "max_dead_hands": 3},
]


def play(bots, rules, pair=0):
    return play_game(bots, rules, ScheduledGame(0, pair, 0, Deals(new_secret("expert"), "test", pair)))


def choice(hand, **position):
    return str(Expert().decide(View.from_text(hand, **{"rules": "eaai", **position})))


def read(hand, **position):
    view = View.from_text(hand, **position)
    return reading.Reading(view, masks.mask_of(view.hand))


def index(card):
    return masks.INDEX[Card(card)]


@pytest.fixture(scope="module")
def decisions():
    """Every view of four hands against itself, in order, with the move that was made."""
    made = []

    class Watched(Expert):
        def decide(self, view):
            made.append((view, super().decide(view)))
            return made[-1][1]

    assert not play([Watched, Watched], replace(PRESETS["standard"], max_hands=4)).reason
    return made


@pytest.mark.parametrize("preset", PRESETS)
def test_plays_every_preset(preset):
    assert play([Patient, Expert], PRESETS[preset]).ending == "played"


@pytest.mark.parametrize("settings", HOUSE_RULES, ids=str)
def test_plays_extreme_house_rules(settings):
    for bots in ([Expert, Expert], [Random, Expert]):
        game = play(bots, house_rules(settings))
        assert game.ending in ("played", "capped"), game.reason


def test_plays_as_a_program(tmp_path):
    (tmp_path / "expert").symlink_to(SAMPLES / "expert")
    assert not duel(tmp_path / "expert").faults


def test_outscores_simple():
    """A coarse guard: these are 80 hands, where docs/authors/improving.md measures 4,000 games."""
    rules = replace(PRESETS["eaai"], target=10_000, max_hands=40)
    first, second = play([Expert, Simple], rules).scores, play([Simple, Expert], rules).scores
    assert first[0] + second[1] > 1.3 * (first[1] + second[0])


def test_a_new_bot_repeats_any_decision_without_the_ones_before(decisions):
    assert len(decisions) > 50
    for view, move in reversed(decisions):
        assert Expert().decide(view) == move


def test_its_evidence_agrees_with_the_view(decisions):
    assert any(view.opponent_cards for view, _ in decisions)
    for view, _ in decisions:
        seen = reading.Evidence(view, masks.mask_of(view.hand))
        assert (seen.unseen, seen.known) == (masks.mask_of(view.unseen), masks.mask_of(view.opponent_cards))


def test_layouts_and_outs_agree_with_the_referees_solver():
    rng, outs_seen = random.Random(1), 0
    for _ in range(25):
        low = rng.randrange(1, 8)
        cards = [card for card in DECK if low <= card.rank < low + 7]  # Few ranks, so melds overlap.
        rng.shuffle(cards)
        hand, unseen = cards[:11], cards[11:]
        eleven = shape.Shape(masks.mask_of(hand), masks.mask_of(unseen))
        left = {card: deadwood(set(hand) - {card}) for card in hand}
        assert {card: eleven.without(index(card)).deadwood for card in hand} == left
        discard = min(hand, key=left.get)
        kept = set(hand) - {discard}
        outs = eleven.outs(index(discard), eleven.without(index(discard)))
        for draw in unseen:
            if index(draw) in outs:
                outs_seen += 1
                assert makes_meld(draw, kept)
                assert outs[index(draw)][0] == min(deadwood({*kept, draw} - {card}) for card in {*kept, draw})
    assert outs_seen > 100


def test_outs_are_the_unseen_cards_that_meld():
    hand = parse_cards("As 2s 3s 7h 8h 8d Kc Qd 5c 2h Js")
    eleven = shape.Shape(masks.mask_of(hand), masks.mask_of(set(DECK) - {*hand, Card("6h")}))
    outs = eleven.outs(index("Kc"), eleven.without(index("Kc")))
    assert set(outs) == set(map(index, ["4s", "9h", "8c", "8s"]))


@pytest.mark.parametrize("name", ["opponent", "card", "keep", "knock"])
def test_the_packed_network_agrees_with_the_obvious_one(name):
    layers, rng = json.loads((SAMPLES / "expert" / "weights.json").read_text())[name], random.Random(1)
    for _ in range(10):
        signals = features = [rng.choice([0, rng.randint(-4096, 4096) / 1024]) for _ in layers[0][1:]]
        for rows in layers:
            sums = [
                sum(x * w for x, w in zip([*signals, 1], column, strict=True)) / 1024
                for column in zip(*rows, strict=True)
            ]
            signals = [max(0, total) for total in sums]
        assert network.Network(layers)(features) == pytest.approx(sums, abs=0.02)


def test_a_feature_added_without_weights_is_an_error():
    with pytest.raises(ValueError, match="fitted to 72 features, not 73"):
        network.KEEP([0] * 73)


def test_reads_takes_and_discards():
    hand, then = "As 2s 3s Kc 9h 2d 4h 6s 5d Ah 5c", "opponent discard Qd, opponent draw, opponent discard 3c"
    plain = read(hand, pile="Qd 3c", history=f"opponent draw, {then}", stock_count=28)
    took = read(hand, pile="Qd 3c", history=f"opponent take 7h, {then}", stock_count=29)
    assert took.odds(index("7s")).held > 1.3 * plain.odds(index("7s")).held
    assert took.odds(index("9h")).extends_their_meld > 2 * plain.odds(index("9h")).extends_their_meld
    assert took.threat.deadwood < plain.threat.deadwood
    assert plain.odds(index("Qc")).held < plain.odds(index("8c")).held


def test_the_last_points_of_a_game_are_worth_no_more_than_the_game():
    def worth(points, scores):
        return stakes.Stakes(View.from_text("As 2s 3s Kc 9h 2d 4h 6s 5d Ah 5c", scores=scores)).worth(points)

    assert worth(40, (0, 0)) > 3 * worth(5, (0, 0)) > 0 > worth(-5, (0, 0))
    assert worth(40, (95, 50)) == worth(5, (95, 50))


def test_takes_a_card_that_melds_and_leaves_one_that_does_not():
    hand = "As 2s 5c 9c Kc Kd Jh 7d 8d Qs"
    assert choice(hand, pile="9d", stock_count=29) == "take 9d"
    assert choice(hand, pile="Th", stock_count=29) == "draw"
    assert choice(hand, pile="Th", stock_count=31, offer=True) == "pass"


def test_does_not_feed_the_opponent():
    hand, quiet = "As 2s 3s Kc Th 2d 4h 6s 7d Ah 5c", "opponent discard Qs, opponent {}, opponent discard 8c"
    for taken, safe in (("K", "Th"), ("T", "Kc")):
        history = f"opponent take {taken}d, " + quiet.format(f"take {taken}s")
        assert choice(hand, pile="Qs 8c", history=history, stock_count=28) == f"discard {safe}"


def after_turns(count):
    discards = ["Ks", "Qh", "Kd", "Qs", "Js", "Jh", "Th", "9c", "9s"][:count]
    history = ", ".join(f"opponent draw, opponent discard {card}" for card in discards)
    return {"pile": " ".join(discards), "history": history, "stock_count": 31 - 2 * count}


def test_holds_out_for_a_likely_gin_unless_the_first_knock_wins():
    hand = "3s 4s 5s 6h 7h 8h 8d 9d Td 2c Kc"
    assert choice(hand, **after_turns(4)) == "discard Kc"
    assert choice(hand, **after_turns(4), rules="first-to-knock") == "knock Kc"


def test_gives_up_that_gin_when_a_knock_would_end_the_game():
    hand = "3s 4s 5s 6h 7h 8h 8d 9d Td 2c Kc"
    assert choice(hand, **after_turns(1)) == "discard Kc"
    assert choice(hand, **after_turns(1), scores=(95, 60)) == "knock Kc"


def test_knocks_with_ten_early_and_fears_the_undercut_late():
    hand = "3s 4s 5s 6h 7h 8h Ad 2c 3d 4c Kc"
    assert choice(hand, **after_turns(1)) == "knock Kc"
    assert choice(hand, **after_turns(9)) == "discard Kc"


def test_always_declares_gin_and_big_gin():
    assert choice("3s 4s 5s 6h 7h 8h 8d 9d Td Jd Kc") == "knock Kc"
    assert choice("3s 4s 5s 6h 7h 8h 8d 9d Td Kc", pile="Jd") == "take Jd"
    view = View.from_text("3s 4s 5s 6h 7h 8h 8d 9d Td Jd Qd", rules="standard")
    assert view.decision is Decision.DISCARD and Expert().decide(view).action is Action.BIG_GIN
