"""What the encodings hold, and that a bot is given the same numbers as a learner."""

import hashlib
from random import Random

import numpy as np
import pytest
import rlcard
from rlcard.games.gin_rummy.utils import utils as rlcard_cards

from arena.encodings import ENCODINGS
from arena.env import BatchEnv, env
from arena.rules import PRESETS
from arena.sdk import DECK, Action, Card, Decision, Move, Simulator, View, decode, encode, parse_cards
from arena.sdk.position import view_of
from tests.sdk.positions import views


def cards(plane):
    return {card for card, bit in zip(DECK, plane, strict=True) if bit}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_bot_is_given_what_the_learner_was_and_makes_the_same_move(encoding):
    """A view holds no hidden card, so neither does an observation that can be made from it."""
    batch, rng = BatchEnv(6, list(PRESETS), episode="game", encoding=encoding, hidden=True), Random(1)
    step, hands = batch.reset(1), 0
    while hands < 8:
        tables = [(table.game, table.hand, table.hand.moves) for table in batch._episodes.tables]
        seen = [view_of(game, hand, hand.turn, 0) for game, hand, _ in tables]
        for view, observation, mask in zip(seen, step.observation, step.action_mask, strict=True):
            assert encode(view, encoding) == (observation.tobytes(), mask.tobytes())
        actions = [rng.choice(mask.nonzero()[0]) for mask in step.action_mask]
        step = batch.step(actions)
        for view, action, (_, hand, at) in zip(seen, actions, tables, strict=True):
            move = decode(view, action, encoding)
            assert move.action == hand.actions[at]
            assert move.action is Action.DRAW or (move.card or 0) == hand.cards_moved()[at]
        hands += step.hand_ended.sum()


def test_the_planes_are_as_documented():
    history = "me take 4s, me discard Kd, opponent draw, opponent discard 8h, me draw 2c, me discard 9d, "
    history += "opponent take 9d, opponent discard 5c"
    hand = "Ac 2c 3c 7d 7h 7s Qc Qh Ks 4s"
    view = View.from_text(hand, pile="Kd 8h 5c", history=history, scores=(30, 45), stock_count=29)
    observation, mask = encode(view)
    planes = [cards(observation[at : at + 52]) for at in range(0, 364, 52)]
    assert planes == [set(parse_cards(text)) for text in (hand, "5c", "Kd 8h", "9d", "4s", "8h 5c", "Kd")]
    assert list(observation[364:]) == [0, 1, 0, 0, 0, 29, 10, 34, 70, 55, 0, 0]
    assert [str(decode(view, action)) for action in range(108) if mask[action]] == ["take 5c", "draw"]


def test_the_default_actions_are_exactly_the_legal_moves():
    big_gin = View.from_text("Ac 2c 3c 4c 7d 7h 7s Qc Qh Qs Qd", pile="9d")
    for view in [big_gin, *[view for view, _ in views(2, 6)]]:
        mask = encode(view)[1]
        assert [decode(view, action) for action in range(108) if mask[action]] == sorted(
            view.legal, key=lambda move: move.action
        )
    assert (decode(big_gin, 3), decode(big_gin, 55)) == (Move.discard("Ac"), Move.knock("Ac"))
    assert decode(big_gin, 107).action is Action.BIG_GIN
    with pytest.raises(ValueError, match="action 2 is not legal"):
        decode(big_gin, 2)


def test_taking_the_upcard_changes_nothing_in_the_choices_but_that_it_can_no_longer_be_left():
    could_knock, takes = View.from_text("4c 5c 6c 6d 2h 3h 4h 6h As 6s", pile="5d"), 0
    for before in [could_knock, *(view for view, _ in views(4, 40) if view.decision is not Decision.DISCARD)]:
        first, first_mask = encode(before, "choices-1")
        moves = [decode(before, row, "choices-1") for row in range(sum(first_mask))]
        if count := moves.count(before.legal[0]):
            world, takes = Simulator(before), takes + 1
            world.play(moves[0])
            second, second_mask = encode(world.view(), "choices-1")
            assert sum(second_mask) == count and moves[count:] in ([], [before.legal[1]])
            assert first[: 40 + 52 * 32 + count * 552] == second[: 40 + 52 * 32 + count * 552]
    assert takes > 100


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_waiting_seats_view_is_encoded_as_the_waiting_agents_observation(encoding):
    aec, rng = env(encoding=encoding), Random(2)
    for seed in range(6):
        aec.reset(seed)
        table = aec._episodes.tables[0]
        while not table.over:
            seat = 1 - table.hand.turn
            seen = aec.observe(f"player_{seat}")
            assert encode(view_of(table.game, table.hand, seat, 0), encoding) == tuple(map(bytes, seen.values()))
            aec.step(rng.choice(aec.last()[0]["action_mask"].nonzero()[0]))


@pytest.mark.parametrize(
    ("encoding", "digest"),
    [("planes-1", "b5aafac41dd1af39"), ("choices-1", "07704f98232370f9"), ("rlcard", "80b8e20d5228bf50")],
)
def test_a_released_encoding_never_changes(encoding, digest):
    """Trained weights depend on every byte. To change one, add an encoding with another name."""
    written = b"".join(b"".join(encode(view, encoding)) for view, _ in views(3, 60))
    assert hashlib.sha256(written).hexdigest()[:16] == digest


def ours(card):
    return Card(card.rank + card.suit)


def test_rlcards_numbering_is_rlcards_own():
    env, rng, kinds = rlcard.make("gin-rummy", config={"seed": 1}), Random(1), set()
    for _ in range(25):
        state, _ = env.reset()
        taken = None
        while (legal := set(state["legal_actions"])) & {2, 5, *range(6, 110)}:
            play = env.game.round
            me, them = play.get_current_player(), play.players[1 - play.current_player_id]
            view = View.from_text(
                " ".join(str(ours(card)) for card in me.hand),
                pile=" ".join(str(ours(card)) for card in play.dealer.discard_pile),
                history=", ".join(f"opponent take {ours(card)}" for card in them.known_cards),
                taken=taken,
                rules="eaai",
            )
            observation, mask = encode(view, "rlcard")
            assert list(observation) == state["obs"].ravel().tolist()
            allowed = set(np.frombuffer(mask, np.uint8).nonzero()[0].tolist())
            if taken:  # RLCard lets a knock throw back the card just taken, and these rules do not.
                legal.discard(58 + rlcard_cards.get_card_id(me.hand[-1]))
            assert allowed == legal or (taken and legal == {5})
            moves = {action: decode(view, action, "rlcard") for action in allowed & legal}
            for action, move in moves.items():
                assert action < 6 or move.card == ours(env.game.decode_action(action).card)
                kinds.add((action if action < 6 else (action - 6) // 52 + 6, move.action))
            action = min(
                sorted(moves), key=lambda one: moves[one].deadwood + 3 * rng.random() + 5 * (one >= 58), default=5
            )
            taken = str(view.upcard) if action == 3 else None
            state, _ = env.step(action)
    assert kinds == {(2, Action.DRAW), (3, Action.TAKE), (5, Action.KNOCK), (6, Action.DISCARD), (7, Action.KNOCK)}


def test_a_taken_card_points_to_the_melds_that_are_still_open():
    """The opponent took the seven of hearts. Two other sevens and the six of hearts are ours, which leaves one run."""
    history = "me draw 2c, me discard 7h, opponent take 7h, opponent discard Kd"
    view = View.from_text("Ac 2c 3c 7d 7s 6h Qc Qh Ks 4s", pile="Kd", history=history)
    evidence = np.frombuffer(encode(view, "choices-1")[0], np.uint8)[40 : 40 + 52 * 32].reshape(52, 32)
    assert cards(evidence[:, 1]) == {Card("7h")}
    assert cards(evidence[:, 24]) == set(parse_cards("7h 8h 9h"))
    assert cards(evidence[:, 25]) == set(parse_cards("6h Th"))
