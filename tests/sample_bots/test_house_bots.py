from arena.sdk import Action, Move, View
from sample_bots.patient.bot import PatientBot
from sample_bots.random.bot import RandomBot
from sample_bots.simple.bot import SimpleBot


def choices(bot, hand, **position):
    return {str(bot().decide(View.from_text(hand, seed=seed, **position))) for seed in range(40)}


def test_random_makes_every_legal_move():
    hand = "As 2s 3s 4s Kc Kd Kh 7d 8d 9d Qs"
    assert choices(RandomBot, hand) == set(map(str, View.from_text(hand).legal))


def test_simple_takes_only_a_card_that_melds():
    hand = "As 2s 5c 9c Kc Kd Jh 7d 8d Qs"
    assert choices(SimpleBot, hand, pile="9d") == {"take 9d"}
    assert choices(SimpleBot, hand, pile="Ah") == {"draw"}
    assert choices(SimpleBot, hand, pile="Ah", offer=True) == {"pass"}


def test_simple_breaks_ties_at_random_and_never_repeats_a_pair():
    hand = "As 2s 3s 5c 9c Kc Jh 7d 8d 9d 4h"
    assert choices(SimpleBot, hand, taken="9d") == {"discard Kc", "discard Jh"}
    assert choices(SimpleBot, hand, taken="9d", history="me take 9d, me discard Kc") == {"discard Jh"}


def test_simple_knocks_at_once_where_patient_holds_out():
    hand = "As 2s 3s Kc Kd Kh 7d 8d 9d 9c Qs"
    assert choices(SimpleBot, hand) == {"knock Qs"}
    assert choices(PatientBot, hand) == {"discard Qs"}
    assert PatientBot().decide(View.from_text(hand, stock_count=6)).action is Action.KNOCK


def test_patient_keeps_a_near_meld():
    assert choices(PatientBot, "As 2s 3s Tc Jc 9h 2d 4h 6s 7d Ah", stock_count=28) == {"discard 9h"}


def test_patient_does_not_feed_the_opponent():
    hand = "As 2s 3s Kc 9h 2d 4h 6s 7d Ah 5c"
    assert PatientBot().decide(View.from_text(hand)) == Move.discard("Kc")
    history = "opponent take Kd, opponent discard 3c, opponent take Kh, opponent discard 3d"
    assert PatientBot().decide(View.from_text(hand, history=history)) == Move.discard("9h")
