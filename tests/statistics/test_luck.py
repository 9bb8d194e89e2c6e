from random import Random
from statistics import fmean, stdev, variance

import pytest

from arena.results.luck import luck_of, points_of, without_luck
from arena.rules import PRESETS, parse_cards
from arena.rules.moves import DRAW, PASS
from arena.rules.record import HandRecord
from arena.statistics.luck import REACH, WEIGHTS, add_hand, game_luck, importance
from benchmarks.in_process import play_pairs

RULES = PRESETS["first-to-knock"]


@pytest.fixture(scope="module")
def pairs():
    return play_pairs("simple", "patient", 120, "test", RULES.name)


def until(hand, moves, deck):
    return hand._replace(deck=bytes(deck), actions=hand.actions[:moves], cards=hand.cards[:moves])


@pytest.mark.parametrize("before", [0, REACH - 0.02, 0.05 - REACH])
def test_over_every_card_that_could_be_drawn_luck_adds_exactly_nothing(pairs, before):
    moved = 0
    for hand in [legs[1].hands[0] for legs in pairs[:4]]:
        draws = [at for at, action in enumerate(hand.actions) if action == DRAW]
        for top, move in enumerate(draws, 21):
            so_far, after = add_hand(before, until(hand, move, hand.deck), RULES, 1, WEIGHTS), []
            for other in range(top, 52):
                deck = bytearray(hand.deck)
                deck[top], deck[other] = deck[other], deck[top]
                after.append(add_hand(before, until(hand, move + 1, deck), RULES, 1, WEIGHTS))
            assert fmean(after) == pytest.approx(so_far, abs=1e-12)
            assert max(map(abs, after)) <= REACH + 1e-9
            moved += max(after) - min(after) > 0.01
    assert moved


@pytest.mark.parametrize("before", [0, REACH - 0.02])
def test_swapping_the_dealt_hands_reverses_the_luck_of_the_deal(before):
    random = Random(1)
    for _ in range(50):
        deck = random.sample(range(1, 53), 52)
        one, other = (
            add_hand(before, HandRecord(1, bytes(cards), b"", b"", None, None, (0, 0)), RULES, 1, WEIGHTS) - before
            for cards in (deck, deck[10:20] + deck[:10] + deck[20:])
        )
        assert one == pytest.approx(-other, abs=1e-12) and 0 < abs(one) <= REACH - before + 1e-12


def test_drawing_gin_is_lucky_and_drawing_a_king_is_not():
    def luck_of_drawing(card):
        top = parse_cards(f"Ac 2c 3c 7d 7h 7s 9s Ts Js Qd  2d 4h 6c 8c Tc Qh Kh 3s 5s 9d  5d {card}")
        deck = bytes(top + [other for other in range(1, 53) if other not in top])
        hand = HandRecord(1, deck, bytes([PASS, PASS, DRAW]), bytes(3), None, None, (0, 0))
        return add_hand(0, hand, RULES, 0.3, WEIGHTS) - add_hand(0, until(hand, 2, deck), RULES, 0.3, WEIGHTS)

    assert luck_of_drawing("4c") > 0.1 and luck_of_drawing("Kc") < 0


def test_cards_matter_most_when_the_game_is_close():
    standard = PRESETS["standard"]
    assert importance(95, 95, standard) > importance(0, 0, standard) > importance(95, 0, standard) > 0


def test_luck_averages_zero_and_takes_out_variance_on_fresh_deals(pairs):
    lucks = [luck_of(legs, RULES) for legs in pairs]
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / len(lucks) ** 0.5
    assert lucks == pytest.approx([game_luck(a.hands, RULES) - game_luck(b.hands, RULES) for a, b in pairs])
    games = [(game.half_points(game.leg) / 2, game_luck(game.hands, RULES)) for legs in pairs for game in legs]
    assert variance(won for won, _ in games) / variance(won - luck for won, luck in games) > 1.3
    assert without_luck([(points_of(legs), 0) for legs in pairs]).points == sum(map(points_of, pairs))


def test_no_luck_is_taken_from_a_whitewash():
    assert without_luck([(2, 0.5), (2, -0.2), (2, 0.4)]).points == 6
