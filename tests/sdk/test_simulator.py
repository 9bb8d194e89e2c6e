"""The simulator that a bot can use at play time."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest

from arena.rules import IllegalMoveError, replay_hand
from arena.rules.cards import format_cards
from arena.sdk import DECK, Action, Bot, Card, Move, Simulator, View, parse_cards
from tests.sdk.positions import facts, views

HAND = "Ac 2c 3c 7d 7h 7s Qc Qh Ks 4s"


def chi_squared(counts, expected):
    return sum((counts[key] - mean) ** 2 / mean for key, mean in expected.items())


def test_every_sample_gives_back_the_same_view_and_uses_each_card_once():
    for view, _ in views(1, 12):
        world = Simulator(view)
        assert facts(world.view()) == facts(view) and world.legal == view.legal
        assert sorted([*world.hands[0], *world.hands[1], *world.stock, *view.pile]) == list(DECK)
        assert set(view.opponent_cards) <= set(world.hands[1])


def test_the_opponents_view_tells_of_a_hand_that_could_have_been_played():
    for number, (view, _) in enumerate(views(2, 12)):
        world = Simulator(view, rng=Random(number))
        theirs, dealt, draws = world.view(1), [set(hand) for hand in world.hands], []
        assert (theirs.hand, theirs.legal, theirs.knocks, theirs.scores) == (world.hands[1], (), [], view.scores[::-1])
        events = [one if one.mine else other for one, other in zip(view.history, theirs.history, strict=True)]
        for seen, event in reversed(list(zip(view.history, events, strict=True))):
            dealt[not seen.mine] ^= {event.card} - {None}
            draws += [event.card] if event.action is Action.DRAW else []
        deck = [*dealt[view.dealer], *dealt[not view.dealer], view.first_upcard, *draws[::-1], *world.stock]
        moves = [f"discard {one.card}" if one.action is Action.DISCARD else one.action.name.lower() for one in events]
        record = {"deck": format_cards(deck), "moves": moves, "dealer": int(not view.dealer)}
        assert replay_hand(record, view.rules).hands == world._hand.hands


def test_sampling_is_uniform():
    """Each limit is passed by chance once in a thousand times."""
    view, rng = (
        View.from_text(HAND, pile="9d", history="opponent take 8h, opponent discard 9d", stock_count=31),
        Random(3),
    )
    worlds, watched = [Simulator(view, rng=rng) for _ in range(3000)], view.unseen[:3]
    held = Counter(card for world in worlds for card in world.hands[1])
    assert held.pop(Card("8h")) == 3000
    assert chi_squared(held, dict.fromkeys(view.unseen, 3000 * 9 / 40)) * 39 / 31 < 72.1
    for place in (0, 30):
        assert chi_squared(Counter(world.stock[place] for world in worlds), dict.fromkeys(view.unseen, 75)) < 72.1
    together = Counter(sum(card in world.hands[1] for card in watched) for world in worlds)
    ways = Counter(sum(at < 9 for at in places) for places in combinations(range(40), 3))
    assert chi_squared(together, {count: 3000 * ways[count] / ways.total() for count in ways}) < 16.3


def test_weights_pick_the_opponents_cards_in_proportion():
    view, rng = View.from_text(HAND, pile="9d"), Random(4)
    sure, (light, heavy) = view.unseen[:9], view.unseen[9:11]
    weights = dict.fromkeys(view.unseen, 0) | dict.fromkeys(sure, 1e12) | {light: 1, heavy: 3}
    held = Counter(card for _ in range(1000) for card in Simulator(view, weights=weights, rng=rng).hands[1])
    assert set(held) == {*sure, light, heavy} and 705 < held[heavy] < 795


@pytest.mark.parametrize("weights", [dict.fromkeys(DECK, 0), {Card("5d"): -1}, {Card("5d"): float("nan")}, {"5d": 1}])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        Simulator(View.from_text(HAND, pile="9d"), weights=weights)


def test_given_the_true_cards_it_plays_on_as_the_referee_does():
    for view, hand in list((view, hand.copy()) for view, hand in views(5, 6))[::7]:  # noqa: C400
        world, mover = Simulator(view, weights={card: hand.other >> card & 1 for card in DECK}), hand.turn
        hand.stock, rng = bytearray(world.stock), Random(view.seed)
        while not world.over:
            move = rng.choice(world.legal)
            world.play(move)
            hand.play(move.action, move.card or 0)
        assert world.points == hand.result.points[:: 1 - 2 * mover] and world.legal == ()


def test_a_copy_plays_out_alone_and_alike():
    world = Simulator(View.from_text(HAND + " 2d", pile="9d"))
    before, first, second = facts(world.view()), world.copy(), world.copy()
    assert first.play_out() == second.play_out() != (0, 0)
    assert first.over and not world.over and facts(world.view()) == before


def test_the_quick_policy_goes_gin_when_it_can():
    world = Simulator(View.from_text("Ac 2c 3c 7d 7h 7s Qc Qh Qs Ks", pile="4c"))
    assert world.play_out()[0] >= 25 and world.hands[0] == tuple(sorted(parse_cards("Ac 2c 3c 4c 7d 7h 7s Qc Qh Qs")))


def test_an_illegal_move_changes_nothing():
    world = Simulator(View.from_text(HAND + " 2d", pile="9d"))
    before = facts(world.view())
    with pytest.raises(IllegalMoveError, match="knock limit"):
        world.play(Move.knock("Ks"))
    assert facts(world.view()) == before


def test_a_world_has_the_cards_that_it_is_given():
    view = View.from_text("As 2s 3s Kc Kd Kh 7d 8d 9d 9c", pile="Qd", history="opponent take 5h, opponent discard Qd")
    world = Simulator(view, opponent="5c 5d Ac 2c 3c 4c Jh Js Jd", stock=["Td", "2h"])
    assert set(world.hands[1]) == set(parse_cards("5h 5c 5d Ac 2c 3c 4c Jh Js Jd"))
    assert list(world.stock[:2]) == parse_cards("Td 2h") and len(world.stock) == view.stock_count
    assert set(parse_cards("5h 5c")) < set(Simulator(view, opponent="5h 5c").hands[1])
    wrong = {
        "has As elsewhere": {"opponent": "As"},
        "has 5h elsewhere": {"stock": "5h"},
        "5c appears twice": {"opponent": "5c", "stock": "5c"},
        "these make 11, with the 5h": {"opponent": "5c 5d Ac 2c 3c 4c Jh Js Jd Jc"},
        "the stock has 20 cards": {"stock": view.unseen[:21]},
    }
    for message, cards in wrong.items():
        with pytest.raises(ValueError, match=message):
            Simulator(view, **cards)


def test_a_play_out_follows_each_seats_policy():
    view = View.from_text("As 2s 3s Kc Kd Kh 7d 8d 9d 4c Qs")
    seen = []

    def never_knock(view):
        seen.append(view.dealer)
        return view.best_discards[0] if view.discards else view.legal[1]

    assert Simulator(view).play_out(never_knock) == (0, 0) and set(seen) == {False, True}
    assert Simulator(view).play_out(opponent=never_knock)[0] > 0
    seen.clear()
    Simulator(view).play_out(never_knock, lambda view: view.legal[-1])
    assert set(seen) == {view.dealer}
    with pytest.raises(TypeError, match=r"MyBot\(\).decide"):
        Simulator(view).play_out(Bot)
