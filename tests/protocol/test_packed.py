"""The SDK's quick reader against protobuf's own."""

from dataclasses import replace
from random import Random

from arena.protocol import wire
from arena.protocol.packed import response_reader
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules import PRESETS
from arena.rules.cards import DECK, numbers_in
from arena.rules.game import Game
from arena.rules.moves import DISCARD, KNOCK, TAKE
from arena.sdk import View

PARTS = [name for name, part in vars(View).items() if isinstance(part, property) and name != "rng"]


def seen(view):
    """As text, since moves are equal whatever their deadwood."""
    parts = {name: getattr(view, name) for name in PARTS if name != "upcard" or view.pile}
    moves = [move.deadwood for name in ("legal", "discards", "best_discards", "knocks") for move in parts[name]]
    return repr((view.decision, parts, moves))


def assert_as_in_the_engine(view, position, hand):
    def numbers(moves):
        return [(move.action, move.card or 0, move.deadwood) for move in moves]

    legal = list(zip(position.legal_actions, position.legal_cards, position.legal_deadwood, strict=True))
    assert numbers(view.legal) == legal
    assert numbers(view.discards) == [move for move in legal if move[0] == DISCARD]
    assert sorted(numbers(view.knocks)) == [move for move in legal if move[0] >= KNOCK]
    past = list(zip(position.history_mine, position.history_actions, position.history_cards, strict=True))
    assert [(event.mine, event.action, event.card or 0) for event in view.history] == past
    last = {card: (mine, action) for mine, action, card in past if card}
    assert list(view.opponent_cards) == sorted(card for card, move in last.items() if move == (False, TAKE))
    assert sorted(view.unseen + view.opponent_cards) == sorted(numbers_in(hand.other) + hand.stock)


def test_a_view_is_the_same_through_either_reader():
    rng, read, longest, knocks = Random(5), response_reader(), 0, 0
    game = Game(replace(PRESETS["standard"], knock_limit=60, target=100_000, max_hands=12))
    while game.result is None:
        hand, may_knock = game.deal(rng.sample(DECK, 52)), game.hands_played % 2
        while hand.result is None:
            position = hand.view(game.standing(hand, hand.turn))
            sent = wire.update([], [wire.prompt(position, 1, 2, 3, rng.getrandbits(32))])
            readers = read, pb.PlayResponse.FromString
            quick, obvious = (View(reader(sent).update.prompts[0], game.rules) for reader in readers)
            assert seen(quick) == seen(obvious)
            assert_as_in_the_engine(quick, position, hand)
            least = min((move.deadwood for move in obvious.discards), default=None)
            assert quick.best_discards == [move for move in obvious.discards if move.deadwood == least]
            longest, knocks = max(longest, len(quick.history)), knocks + bool(quick.knocks)
            move = rng.choice([move for move in quick.legal if may_knock or move.action < KNOCK])
            hand.play(move.action, move.card or 0)
        game.score(hand.result)
    assert longest > 127 and knocks, "lengths of two bytes, and knocks, must be covered"
