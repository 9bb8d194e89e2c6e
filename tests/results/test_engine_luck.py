"""The engine's luck has a mean of zero, term by term, and stays within the reach that the sequential test relies on."""

from statistics import correlation

import pytest

from arena.results.engine_luck import game_luck, luck_of_deal, luck_of_draws
from arena.results.replays.positions import deals, every_turn
from arena.rules import PRESETS
from arena.rules.moves import DRAWING, OFFER
from arena.statistics.luck import REACH
from tests.results.recorded import recorded_game

RULES = PRESETS["first-to-knock"]
GAMES = [recorded_game(RULES, number)[1] for number in range(20)]


@pytest.mark.parametrize("so_far", [0, 0.7, -REACH])
def test_a_draws_luck_averages_zero_whichever_card_comes_and_stays_within_reach(so_far):
    spread = 0
    for game, hand, _, _ in every_turn(GAMES[0].hands, RULES):
        if hand.phase == DRAWING or (hand.phase == OFFER and hand.turn == hand.dealer):
            lucks = luck_of_draws(game, hand, so_far, REACH)
            reordered = hand.copy()
            reordered.stock.reverse()
            assert luck_of_draws(game, reordered, so_far, REACH) == lucks and set(lucks) == set(hand.stock)
            assert sum(lucks.values()) == pytest.approx(0, abs=1e-12)
            assert all(abs(so_far + luck) <= REACH for luck in lucks.values())
            spread += max(lucks.values())
    assert (spread > 0.01) == (so_far > -REACH)


def test_swapping_the_dealt_hands_reverses_the_luck_of_the_deal():
    game, _, played = next(deals(GAMES[0].hands, RULES))
    swapped = played._replace(deck=played.deck[10:20] + played.deck[:10] + played.deck[20:])
    assert luck_of_deal(game, played) == -luck_of_deal(game, swapped) != 0


def test_the_luckier_seat_mostly_wins():
    lucks = [game_luck(game.packed_hands, RULES) for game in GAMES]
    assert correlation(lucks, [game.winner == 0 for game in GAMES]) > 0.5
