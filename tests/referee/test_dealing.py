import hashlib
from collections import Counter
from random import Random

import pytest

from arena.referee.dealing import Deals, commitment, new_secret, pairing_key
from arena.referee.records import pack_hands, unpack_hands
from arena.rules import PRESETS
from arena.rules.cards import format_cards
from arena.rules.game import Game
from arena.rules.record import HandRecord
from tests.rules.slow import hand_after, meld_rich_deck

SECRET = new_secret("example")


def test_the_deck_is_the_one_the_docs_describe():
    secret = hashlib.sha256(b"gin-arena seed\nexample").digest()
    stream = hashlib.shake_256(secret + b"alice/bob\n3\ndeck\n2\n1\n0").digest(208)
    expected = sorted(range(1, 53), key=lambda card: stream[4 * card - 4 : 4 * card])
    assert list(Deals(SECRET, pairing_key("bob", "alice"), 3).deck(2, 1)) == expected
    assert commitment(SECRET) == hashlib.sha256(secret).hexdigest()


@pytest.mark.parametrize("first_bytes", [[0], [255], [0, 1, 254, 255], range(256)])
def test_cards_are_sorted_by_their_whole_keys_and_a_tie_is_dealt_again(first_bytes):
    rng = Random(1)

    class Fixed(Deals):
        def _stream(self, purpose, size):
            return b"".join(tied if purpose.endswith("0") else keys)

    for _ in range(50):
        keys = [bytes([rng.choice(first_bytes), rng.randrange(2), *divmod(n, 256)]) for n in rng.sample(range(600), 52)]
        tied, (one, other) = keys[::-1], rng.sample(range(52), 2)
        tied[one] = tied[other]
        assert list(Fixed(SECRET, "a/b", 0).deck(0, 0)) == sorted(range(1, 53), key=lambda card: keys[card - 1])


def test_deals_never_change_between_releases():
    assert format_cards(Deals(SECRET, "alice/bob", 0).deck(0, 0)[:10]) == "Td 7d Kc Tc Ks Qd 6h 9h Jd Ah"


def test_every_input_changes_the_deck():
    decks = {
        Deals(secret, key, pair).deck(scored, redeals)
        for secret in (SECRET, new_secret(), new_secret())
        for key in ("a/b", "a/c")
        for pair in (1, 11)
        for scored in (0, 1)
        for redeals in (0, 1)
    }
    assert len(decks) == 48


def test_every_card_is_as_likely_in_every_place():
    decks = 5200
    counts = Counter(place for pair in range(decks) for place in enumerate(Deals(SECRET, "a/b", pair).deck(0, 0)))
    chi_square = sum((counts[at, card] - 100) ** 2 / 100 for at in range(52) for card in range(1, 53))
    assert abs(chi_square - 52 * 51) < 4 * 73  # Its mean and standard deviation.


def test_seeds_differ_by_seat_and_extend_without_changing():
    deals = Deals(SECRET, "a/b", 0)
    assert deals.seeds(0, 0, 0, 64).startswith(deals.seeds(0, 0, 0, 32))
    assert deals.seeds(0, 0, 0, 1) != deals.seeds(0, 0, 1, 1)


def test_stored_hands_unpack_to_what_was_played():
    rng, game, records = Random(2), Game(PRESETS["standard"]), []
    for number in range(150):
        hand = game.deal(meld_rich_deck(rng))
        while hand.result is None and (number or len(hand.actions) < 2):
            view = hand.view(game.standing(hand, hand.turn))
            moves = list(zip(view.legal_actions, view.legal_cards, strict=True))
            hand.play(*(moves[-1] if len(moves) > 11 else rng.choice(moves)))
        records.append(HandRecord.of(hand))
    records.append(HandRecord.of(hand_after("take, big_gin", first="As 2s 3s 4s Kc Kd Kh 7d 8d 9d", upcard="5s")))
    unpacked = list(unpack_hands(pack_hands(records)))
    assert [(hand.to_json(), hand.outcome) for hand in unpacked] == [(r.to_json(), r.outcome) for r in records]
    assert {hand.outcome for hand in records} == {None, "dead", "knock", "undercut", "gin", "big_gin"}
