"""Values that are not quite cards, which must get the same answers compiled and interpreted."""

import copy
import pickle

import numpy as np
import pytest

from arena.rules import IllegalMoveError
from arena.sdk import DECK, Action, Card, Move, Simulator, View, best_melds, deadwood, makes_meld, parse_cards

TEXT = "As 2s 3s 7h 7d 7c Jh Qh Kh 4d"
HAND = parse_cards(TEXT)


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int32, np.int64, np.uint64])
def test_numpy_integers_count_as_cards(kind):
    cards = np.array(HAND, kind)
    assert deadwood(cards) == 4 and best_melds(cards) == best_melds(HAND)
    assert makes_meld(kind(Card("4s")), cards) is True and makes_meld(kind(Card("5s")), cards) is False
    world = Simulator(View.from_text(TEXT + " Ks"))
    world.play(Move(Action.KNOCK, kind(Card("Ks")), melds=tuple(cards[:9].reshape(3, 3))))
    assert world.over and set(world.hands[0]) == set(HAND)


@pytest.mark.parametrize("cards", [TEXT, TEXT.split(), [*HAND[:3], *TEXT.split()[3:7], *map(int, HAND[7:])]])
def test_text_counts_as_the_cards_that_it_names(cards):
    assert deadwood(cards) == 4 and best_melds(cards) == best_melds(HAND)
    assert makes_meld("7s", cards) and makes_meld(Card("4s"), cards) and not makes_meld("5s", cards)
    assert Move.knock("Ks", [cards]).melds == (tuple(HAND),)


@pytest.mark.parametrize("other", [None, 0, -1, 53, 2**70, 5.5, 5.0, True, np.True_, "", "7x", "7h 8h", [5], b"7h"])
@pytest.mark.parametrize(
    "use",
    [
        Card,
        Move.discard,
        Move.knock,
        lambda other: Move.knock("Ks", [[*HAND[:2], other]]),
        lambda other: deadwood([*HAND, other]),
        lambda other: best_melds([*HAND, other]),
        lambda other: makes_meld(other, HAND),
        lambda other: makes_meld("4s", [*HAND, other]),
    ],
)
def test_what_is_no_card_is_refused(use, other):
    with pytest.raises(ValueError, match="is not a card"):
        use(other)


@pytest.mark.parametrize("helper", [deadwood, best_melds])
def test_a_card_is_in_a_hand_only_once(helper):
    with pytest.raises(ValueError, match="7h appears twice"):
        helper([*HAND, "7H"])


@pytest.mark.parametrize(("helper", "answer"), [(deadwood, 0), (lambda cards: len(best_melds(cards)), 3)])
def test_more_cards_than_can_be_arranged_quickly_are_refused(helper, answer):
    assert helper(DECK[:31]) == answer
    with pytest.raises(ValueError, match="32 cards are too many"):
        helper(DECK[:32])  # Quick even if the refusal is lost.


def test_a_discard_of_nothing_is_illegal():
    with pytest.raises(IllegalMoveError, match="needs a card"):
        Simulator(View.from_text(TEXT + " Ks")).play(Move(Action.DISCARD))


def test_a_simulator_can_be_copied_and_pickled():
    world = Simulator(View.from_text(TEXT, pile="9c"))
    twins = copy.deepcopy(world), pickle.loads(pickle.dumps(world))
    assert [twin.play_out() for twin in twins] == [world.play_out()] * 2
