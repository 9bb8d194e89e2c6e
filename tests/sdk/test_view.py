from random import Random

import pytest

from arena.protocol import codec
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules import PRESETS
from arena.rules.cards import CARDS, format_cards, numbers_in
from arena.rules.hand import Hand
from arena.rules.moves import DISCARDING, OFFER, WORDS
from arena.sdk import Action, Bot, Card, Decision, Move, View, parse_cards, tables
from arena.sdk.from_text import prompt_from_text

TEN = "As 2s 3s 4s Kc Kd Kh 7d 8d Qs"


def test_a_typed_in_draw_lists_the_deadwood_of_both_choices():
    view = View.from_text(TEN, pile="2c 9d")
    assert (view.decision, view.upcard, view.drawn) == (Decision.DRAW, Card("9d"), None)
    assert [(str(move), move.deadwood) for move in view.legal] == [("take 9d", 0), ("draw", 25)]
    assert View.from_text(TEN, pile="9d", offer=True).legal[1].action is Action.PASS
    assert view.discards == view.knocks == view.best_discards == []


def test_a_typed_in_discard_knows_what_was_taken():
    view = View.from_text(f"{TEN} 9d", taken="9d", knock_limit=0)
    assert view.knocks == [Move.knock("Qs")] and view.best_discards == [Move.discard("Qs")]
    assert view.taken == Card("9d") and Move.discard("9d") not in view.legal and len(view.discards) == 10


def test_best_discards_lists_every_tie_and_no_knock():
    assert str(View.from_text("As 2s 3s Kc Kd Kh 7d 8d 9d 5c 5h").best_discards) == "[discard 5c, discard 5h]"


def test_big_gin_is_the_best_knock():
    assert View.from_text("As 2s 3s 4s Kc Kd Kh 7d 8d 9d Td").knocks[0].action is Action.BIG_GIN


def test_the_history_tells_what_the_opponent_holds():
    history = "opponent take 5c, opponent discard Jh, me draw 6c, me discard 6c, opponent take 6c, opponent discard 5c"
    view = View.from_text(TEN, pile="Jh 5c", history=history)
    assert view.opponent_cards == (Card("6c"),)
    assert len(view.unseen) == 39 and not set(view.unseen) & set(parse_cards(f"{TEN} Jh 5c 6c"))


@pytest.mark.parametrize(
    ("hand", "options", "message"),
    [
        ("As 2s", {}, "ten cards"),
        (TEN, {}, "give an upcard"),
        (TEN, {"pile": "As"}, "As appears twice"),
        (f"{TEN} 9d", {"taken": "2c"}, "one of the eleven"),
        (TEN, {"pile": "2c", "history": "bob take 2h"}, "not a move"),
    ],
)
def test_an_impossible_position_is_refused(hand, options, message):
    with pytest.raises(ValueError, match=message):
        View.from_text(hand, **options)


def answers_of(bot, count=3, **update):
    prompts = [prompt_from_text(f"{TEN} 9d", "", None, False, "", 10, True) for _ in range(count)]
    for number, prompt in enumerate(prompts, 1):
        prompt.id = prompt.table = prompt.seed = number
    replies = tables.Tables(bot, PRESETS["standard"]).replies(pb.Update(prompts=prompts, **update))
    return [list(codec.read_reply(reply)) for reply in replies]


def test_an_exception_resigns_one_game_and_logs_its_traceback(capsys):
    class Flaky(Bot):
        def discard(self, view):
            return {1: Move.knock("Qs", ["Kc Kd Kh", "7d 8d 9d"]), 3: "Qs"}[view.seed]

    first, second, third = [answer for reply in answers_of(Flaky) for answer in reply]
    assert (first.action, first.card, len(first.melds)) == (pb.ACTION_KNOCK, pb.CARD_QS, 2)
    assert (second.action, second.reason) == (pb.ACTION_RESIGN, "KeyError: 2")
    assert third.action == pb.ACTION_RESIGN and "not a Move" in third.reason
    assert "Traceback" in capsys.readouterr().err


def test_each_game_has_its_own_object_which_hears_its_notices():
    class Listener(Bot):
        points = 0

        def hand_ended(self, end):
            self.points = end.points[0]

        def discard(self, view):
            return Move.discard("As" if self.points else "Qs")

    replies = answers_of(Listener, hand_ends=[pb.HandEnd(table=2, outcome=pb.OUTCOME_GIN, my_points=30)])
    assert [str(Card(answer.card)) for reply in replies for answer in reply] == ["Qs", "As", "Qs"]


def test_slow_thought_is_flushed_in_parts(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(tables, "monotonic", lambda: now[0])

    class Slow(Bot):
        def discard(self, view):
            now[0] += 0.03
            return view.discards[0]

    assert [len(reply) for reply in answers_of(Slow, count=5)] == [2, 2, 1]


@pytest.mark.parametrize(
    ("hand", "options", "message"),
    [
        (TEN, {"history": "opponent take As"}, "As in the opponent's hand, but it is in your hand"),
        (TEN, {"history": "opponent take 2c"}, "2c in the opponent's hand, but it is in the pile"),
        (TEN, {"history": "opponent draw, opponent discard As"}, "As in the pile, but it is in your hand"),
        (TEN, {"history": "me draw 5h"}, "5h in your hand, but it is not"),
        (TEN, {"history": "me draw As, me discard 5h, opponent take As"}, "then in your hand"),
        (f"{TEN} 9d", {"history": "opponent discard 9d"}, "'me draw 9d' is impossible"),
        (TEN, {"history": "opponent take 2c, opponent discard 2c"}, "just taken"),
        (TEN, {"history": "opponent draw, opponent knock 2c"}, "ends the hand"),
        (TEN, {"history": "opponent draw, opponent discard 2c, me pass"}, "too late"),
        (TEN, {"history": ", ".join(f"opponent take {rank}h" for rank in "A23456789TJ")}, "11 cards"),
        (TEN, {"offer": True, "pile": "2c 3c"}, "opening offer"),
        (f"{TEN} 9d", {"offer": True}, "opening offer"),
        (TEN, {"taken": "As"}, "eleven cards"),
        (TEN, {"stock_count": 2}, "from 3 to 31"),
        (TEN, {"stock_count": 32}, "from 3 to 31"),
        (TEN, {"scores": (100, 0)}, "from 0 to 99"),
        (TEN, {"scores": (0, -1)}, "from 0 to 99"),
        (TEN, {"scores": (5,)}, "yours and then"),
        (TEN, {"knock_limit": -1}, "knock_limit"),
        (TEN, {"seed": "1"}, "seed"),
    ],
)
def test_a_position_that_contradicts_itself_is_refused(hand, options, message):
    with pytest.raises(ValueError, match=message):
        View.from_text(hand, **{"pile": "2c", **options})


@pytest.mark.parametrize("rules", PRESETS)
def test_every_position_of_real_play_can_be_typed(rules):
    random = Random(1)
    for _ in range(8):
        hand = Hand(PRESETS[rules], random.sample(range(1, 53), 52), 1)
        while hand.result is None:
            moves = [
                f"{'me' if mine else 'opponent'} {WORDS[action]} {CARDS.get(card, '')}"
                for mine, action, card in zip(*hand.history(hand.turn), strict=True)
            ]
            cards, taken = format_cards(numbers_in(hand.hands[hand.turn])), None
            if hand.phase == DISCARDING:
                _, word, last = moves.pop().split()
                cards, taken = f"{cards.replace(last, '')} {last}", last if word == "take" else None
            typed = {"pile": format_cards(hand.pile), "history": ",".join(moves), "stock_count": len(hand.stock)}
            view = View.from_text(cards, taken=taken, offer=hand.phase == OFFER, rules=rules, **typed)
            assert len(view.unseen) + len(view.opponent_cards) == len(hand.stock) + 10
            move = random.choice(view.discards or view.legal)
            hand.play(move.action, move.card or 0)


def test_a_typed_history_may_end_with_this_turns_first_move():
    drawn = View.from_text(f"9d {TEN}", history="me draw 9d")
    taken = View.from_text(f"9d {TEN}", history="opponent discard 9d, me take 9d")
    assert (drawn.drawn, drawn.taken, len(drawn.history)) == (Card("9d"), None, 1)
    assert (taken.taken, len(taken.history)) == (Card("9d"), 2)
    with pytest.raises(ValueError, match="the move before it put that card in the opponent's hand"):
        View.from_text(TEN, pile="2c", history="opponent take 5h, opponent take 5h")
