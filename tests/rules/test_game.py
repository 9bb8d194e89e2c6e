from dataclasses import replace

import pytest

from arena.errors import InputError
from arena.rules import PRESETS
from arena.rules.game import Game
from arena.rules.presets import house_rules
from arena.rules.scoring import HandResult, forfeited_game

DEAD = HandResult("dead", None, None, (0, 0), (0, 0), (0, 0), ((), ()), 0)


def won(seat, points, undercut=False):
    scored = (0, points) if seat else (points, 0)
    return DEAD._replace(
        outcome="undercut" if undercut else "knock", knocker=seat ^ undercut, winner=seat, points=scored
    )


def played(rules, *hands):
    game = Game(PRESETS[rules] if isinstance(rules, str) else rules)
    for hand in hands:
        assert game.result is None
        game.score(hand)
    return game


@pytest.mark.parametrize(("changes", "payout"), [({}, 141), ({"buy_in": 100}, 100), ({"stake": 3}, 423)])
def test_moneyplay_pays_the_margin_up_to_the_buy_in(changes, payout):
    result = played(replace(PRESETS["moneyplay"], **changes), won(0, 90), won(1, 84), won(0, 10)).result
    assert (result.winner, result.totals, result.payout) == (0, (225, 84), payout)


def test_the_finisher_can_lose():
    result = played("standard", *[won(1, 16)] * 5, won(1, 19), won(0, 100)).result
    assert (result.winner, result.scores, result.totals) == (1, (100, 99), (225, 249))


def test_the_finisher_wins_a_tie():
    result = played("standard", *[won(0, 12)] * 5, won(0, 15), won(1, 100)).result
    assert (result.winner, result.totals) == (1, (225, 225))


def test_a_shutout_doubles_before_bonuses_and_survives_a_dead_hand():
    assert played("standard", won(0, 60), DEAD, won(0, 50)).result.totals == (110 * 2 + 50 + 100, 0)


def test_a_game_won_by_an_undercut_gives_the_bonus_to_the_defender():
    result = played("standard", won(0, 10), won(1, 80), won(1, 27, undercut=True)).result
    assert (result.winner, result.totals) == (1, (35, 107 + 50 + 100))


def test_matchplay_and_eaai_have_no_bonuses():
    assert played("matchplay", won(1, 50)).result[2:] == ((0, 50), (0, 50), 1)
    assert played("eaai", won(1, 50), won(1, 50)).result[2:] == ((0, 100), (0, 100), 0)


def test_the_first_knocker_wins_even_when_undercut():
    result = played("first-to-knock", DEAD, won(1, 30, undercut=True)).result
    assert (result.winner, result.scores, result.payout) == (0, (0, 30), 1)


def test_caps_go_to_the_leader_without_bonuses():
    by_dead_hands = played("standard", *[DEAD] * 9, won(1, 5), *[DEAD] * 10).result
    assert (by_dead_hands.winner, by_dead_hands.capped, by_dead_hands.totals) == (1, True, (0, 5))
    by_length = played("standard", *[won(0, 1), DEAD, won(1, 1), DEAD] * 50).result
    assert (by_length.winner, by_length.capped, by_length.totals) == (None, True, (50, 50))


@pytest.mark.parametrize(("rule", "dealers"), [("alternate", [0, 0, 1]), ("winner", [1, 1, 0]), ("loser", [0, 0, 1])])
def test_who_deals_next(rule, dealers):
    rules, hands = house_rules({"first_move": rule}), [won(0, 1), DEAD, won(1, 1)]
    assert [played(rules, *hands[:count]).dealer for count in (1, 2, 3)] == dealers


def test_a_forfeit_is_never_cheaper_than_playing_on():
    assert forfeited_game(PRESETS["moneyplay"], [90, 0], loser=0).payout == PRESETS["moneyplay"].buy_in


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"preset": "oklahomma"}, "Did you mean 'oklahoma'"),
        ({}, "no settings"),
        ({"knock_limt": 5}, "Did you mean 'knock_limit'"),
        ({"target": 0}, "target must be a whole number from 1"),
        ({"target": True}, "target must be a whole number"),
        ({"target": "100"}, "without quotes"),
        ({"big_gin": "yes"}, "true or false"),
        ({"first_move": "looser"}, "Did you mean 'loser'"),
        ({"stake": 5}, "needs a payout"),
    ],
)
def test_bad_house_rules_name_the_cure(settings, message):
    with pytest.raises(InputError, match=message):
        house_rules(settings)


def test_house_rules_that_change_nothing_equal_their_preset():
    assert house_rules({"preset": "EAAI", "target": 100}, "club") == PRESETS["eaai"] != PRESETS["standard"]
