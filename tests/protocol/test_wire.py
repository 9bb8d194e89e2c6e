"""The hand-written encoder against protobuf's own."""

from dataclasses import replace
from random import Random

import pytest

from arena.protocol import codec, packed, wire
from arena.protocol.v1 import referee_pb2 as pb
from arena.protocol.writer import Writer
from arena.rules import PRESETS
from arena.rules.cards import DECK, numbers_in
from arena.rules.game import Game
from arena.rules.moves import KNOCK


def obvious_hand_end(table, seat, standing, history, result):
    sides = {}
    for prefix, side in (("my", seat), ("opponent", 1 - seat)):
        sides[f"{prefix}_hand"] = numbers_in(result.hands[side])
        sides[f"{prefix}_melds"] = [{"cards": numbers_in(meld)} for meld in result.melds[side]]
        sides[f"{prefix}_deadwood"] = result.deadwood[side]
        sides[f"{prefix}_points"] = result.points[side]
        sides[f"{prefix}_score"] = getattr(standing, f"{prefix}_score") + result.points[side]
    return pb.HandEnd(
        table=table,
        hand_number=standing.hand_number,
        outcome=f"OUTCOME_{result.outcome.upper()}",
        knocker=result.knocker == seat,
        layoffs=numbers_in(result.layoffs),
        dealer=standing.dealer,
        first_upcard=standing.first_upcard,
        **dict(zip(("history_mine", "history_actions", "history_cards"), history, strict=True)),
        **sides,
    )


def as_lists(prompt):
    values = [getattr(prompt, field.name) for field in pb.Prompt.DESCRIPTOR.fields]
    return [value if isinstance(value, int) else list(value) for value in values]


def test_prompts_and_hand_ends_parse_to_what_protobuf_would_build():
    rng, longest, layoffs, read_packed = Random(3), 0, 0, packed.response_reader()
    writer = Writer()
    game = Game(replace(PRESETS["standard"], knock_limit=60, target=100_000, max_hands=30, undercut_bonus=9_000))
    while game.result is None:
        hand, may_knock = game.deal(rng.sample(DECK, 52)), game.hands_played % 2
        standings = [game.standing(hand, seat) for seat in (0, 1)]
        while hand.result is None:
            view, seed = hand.view(standings[hand.turn]), rng.getrandbits(32)
            numbers = {key: rng.getrandbits(rng.choice([5, 32])) for key in ("id", "table", "time_left_ms")}
            fields = view._asdict()
            fields |= fields.pop("standing")._asdict()
            expected = pb.Prompt(**fields, **numbers, seed=seed)
            sent = wire.update([], [wire.prompt(view, *numbers.values(), seed)] * 2)
            for _ in range(2):
                writer.prompt(hand, Writer().standing(view.standing), *numbers.values(), seed)
            assert wire.update([], [writer.take()]) == sent
            assert pb.PlayResponse.FromString(sent) == pb.PlayResponse(update={"prompts": [expected] * 2})
            assert as_lists(read_packed(sent).update.prompts[1]) == as_lists(expected)
            longest = max(longest, len(view.history_mine))
            moves = zip(view.legal_actions, view.legal_cards, strict=True)
            hand.play(*rng.choice([move for move in moves if may_knock or move[0] < KNOCK]))
        for seat in (0, 1):
            facts = 7, seat, standings[seat], hand.history(seat), hand.result
            sent = wire.update([wire.hand_end(*facts)], [])
            assert writer.hand_end(7, seat, standings[seat], hand, hand.result) == wire.hand_end(*facts)
            assert list(pb.PlayResponse.FromString(sent).update.hand_ends) == [obvious_hand_end(*facts)]
        layoffs += bool(hand.result.layoffs)
        game.score(hand.result)
    assert longest > 127 and max(game.scores) > 127 and layoffs, "lengths and values of two bytes must be covered"


@pytest.mark.parametrize("number", [1, 127, 128, 16_383, 16_384, 2**21, 2**32 - 1])
def test_a_varint_is_protobufs(number):
    assert b"\x10" + wire.varint(number) == pb.Hello(tables=number).SerializeToString()


def test_answers_parse_to_what_protobuf_would_build():
    answers = [(1, 3, 0), (2**32 - 1, 4, 52)] * 10
    expected = [pb.Answer(prompt_id=number, action=action, card=card) for number, action, card in answers]
    assert list(codec.read_reply(wire.reply([wire.answer(*answer) for answer in answers]))) == expected


@pytest.mark.parametrize("name", PRESETS)
def test_rules_survive_the_wire(name):
    rules = replace(PRESETS[name], first_move="loser")
    received = pb.PlayResponse.FromString(codec.welcome(rules, 1, 2, 3)).welcome.rules
    assert codec.rules_from(received) == rules
    assert (received.name, received.first_move) == (name, pb.FIRST_MOVE_LOSER)
    assert pb.Payout.Name(received.payout) == f"PAYOUT_{rules.payout.upper()}"
    assert pb.Lines.Name(received.lines) == f"LINES_{rules.lines.upper()}"


def test_cards_and_endings_are_numbered_as_in_the_proto():
    assert [pb.Card.Name(card) for card in DECK] == [f"CARD_{str(card).upper()}" for card in DECK]
    assert [f"ENDING_{ending.upper()}" for ending in codec.ENDINGS] == pb.Ending.keys()[1:]
