# cython: binding=False, auto_pickle=False
"""Deals hands that the opponent might really hold.

Cards picked one by one, even by their true chances, make hands with too few melds. So a hand is drafted meld by meld
from the reader's beliefs. A network, the sifter, has learnt to tell true hands from such drafts, and its odds are the
weights by which the drafts are then picked: sampling with importance resampling.
"""

from math import exp, isqrt

from arena.encodings.evidence import ends_of, up_to
from arena.engine import layers
from arena.engine.layers import Network, new_values
from arena.engine.options import CONTEXT, FACTS, Options
from arena.engine.prospects import completing, partners
from arena.rules.cards import DECK, bit_of, lowest_card, mask_of
from arena.rules.melds import same_rank, size_of
from arena.rules.solver import all_runs, highest_value, loose_cards, value_of

SIFTER_INPUTS = 80
DRAFTS_EACH, SPARE_DRAFTS = 4, 64
_CONTEXT, _FACTS = CONTEXT, FACTS
_MODULUS = 2**31 - 1
_TRIES = 24
_RUNS = [mask_of(DECK[at : at + 3]) for at in range(52) if at % 13 < 11]
_MELDS = _RUNS + [same_rank(bit_of(card)) ^ bit_of(card) for card in DECK]
_BYTES = [bytes([number]) for number in range(len(_MELDS))]


class Sampler:
    """Call `prepare` once `options` has believed a position."""

    def __init__(self, options: Options, sifter: Network) -> None:
        self._options, self._sifter = options, sifter
        self.inputs = new_values(SIFTER_INPUTS)
        self._meld_urn, self._loose_urn = bytearray(), bytearray()
        """Places in `_MELDS`, and cards, each repeated in proportion to its chance."""
        self._state, self._at, self._expected_melded, self._expected_deadwood = 1, 0, 0, 0

    def prepare(self, seed: int) -> None:
        """`seed` should be 31 random bits."""
        options = self._options
        known, unseen = options.seen.known, options.seen.unseen
        self._state = seed % (_MODULUS - 1) + 1
        self._meld_urn, self._loose_urn = bytearray(), bytearray()
        self._expected_melded = self._expected_deadwood = 0
        for card in range(1, 53):
            if bit_of(card) & (known | unseen):
                loose = layers.get(options.beliefs, card * _FACTS + 1)
                self._expected_melded += self._melded_chance(card)
                self._expected_deadwood += loose * value_of(bit_of(card))
                if bit_of(card) & unseen:
                    self._loose_urn += _BYTES[card] * (1 + loose)
        for place in range(len(_MELDS)):
            meld = _MELDS[place]
            if not meld & ~(known | unseen):
                product, todo = 1, meld
                while todo:
                    product *= self._melded_chance(lowest_card(todo))
                    todo &= todo - 1
                root = isqrt(product)
                self._meld_urn += _BYTES[place] * (1 + root * (1 + 3 * size_of(meld & known)) // 4)
        layers.widen(options.context.data, 0, _CONTEXT, self.inputs, 0)

    def hands(self, count: int) -> dict[int, int]:
        """So many hands as masks, each with the number of times that it was picked."""
        drafts = [self.draft() for _ in range(SPARE_DRAFTS + DRAFTS_EACH * count)]
        weights = [round(65536 * exp(min(self.sift(draft), 20))) + 1 for draft in drafts]
        # Picks at even steps along the weights vary less than independent ones.
        total = sum(weights)
        picked: dict[int, int] = {}
        reached = total * self._below(65536) >> 16
        for draft, weight in zip(drafts, weights, strict=True):
            times, reached = divmod(reached + weight * count, total)
            if times:
                picked[draft] = picked.get(draft, 0) + times
        return picked

    def draft(self) -> int:
        """Ten cards, with all those that the opponent is known to hold."""
        known, unseen = self._options.seen.known, self._options.seen.unseen
        melded, todo = 0, known
        while todo:
            card = lowest_card(todo)
            todo &= todo - 1
            if not bit_of(card) & melded and self._below(256) < self._melded_chance(card):
                melded |= bit_of(card) if bit_of(card) & ends_of(melded) else self._meld(melded, bit_of(card))
        goal = (self._expected_melded + self._below(1280) + self._below(512)) // 256 - 3
        while size_of(melded) < min(goal, 9):
            gap = goal - size_of(melded)
            if size_of(melded) <= 6 and (gap >= 3 or (gap == 2 and self._below(3))):
                more = self._meld(melded, 0)
            else:
                more = self._extension(melded, ends_of(melded) & (known | unseen))
            if not more:
                break
            melded |= more
        hand = known | melded
        while size_of(hand) < 10:
            hand |= bit_of(self._loose_urn[self._below(len(self._loose_urn))])
        return hand

    def _meld(self, melded: int, through: int) -> int:
        """Another meld that there is room for, with the card `through` if one is given. Or 0."""
        known = self._options.seen.known
        for _ in range(_TRIES if len(self._meld_urn) else 0):
            meld = _MELDS[self._meld_urn[self._below(len(self._meld_urn))]]
            if not meld & melded and meld & through == through and size_of(known | melded | meld) <= 10:
                return meld
        return 0

    def _extension(self, melded: int, ends: int) -> int:
        """One of `ends`, or 0. The likelier they are to be melded, the likelier it is one."""
        if size_of(self._options.seen.known | melded) == 10:
            return 0
        ticket = self._below(160)
        while ends:
            card = lowest_card(ends)
            ticket -= 16 + self._melded_chance(card)
            if ticket < 0:
                return bit_of(card)
            ends &= ends - 1
        return 0

    def _melded_chance(self, card: int) -> int:
        beliefs = self._options.beliefs
        return max(2, layers.get(beliefs, card * _FACTS) - layers.get(beliefs, card * _FACTS + 1))

    def _below(self, limit: int) -> int:
        """Park and Miller's generator, which gives the same numbers compiled and interpreted."""
        self._state = self._state * 48271 % _MODULUS
        return self._state * limit >> 31

    def sift(self, hand: int) -> float:
        """The log of how much likelier a hand is to be held than to be drafted, but for a constant."""
        seen, evidence = self._options.seen, self._options._evidence
        loose = loose_cards(hand)
        melded, deadwood = hand ^ loose, value_of(loose)
        ends, wanted = ends_of(melded) & ~hand, completing(loose) & ~hand
        lonely = loose & ~partners(loose)
        self._at = _CONTEXT
        self._put(deadwood * 8)
        self._put(min(deadwood, 14) * 32)
        self._put(256 * (deadwood <= self._options._hand.knock_limit))
        self._put(256 * (deadwood == 0))
        self._put((256 * deadwood - self._expected_deadwood) // 16)
        self._put((256 * size_of(melded) - self._expected_melded) // 2)
        for size in range(3, 10):
            self._put(256 * (size_of(melded) == size))
        self._put(64 * size_of(all_runs(melded)))
        self._put(64 * size_of(loose))
        self._put(32 * highest_value(loose))
        self._put(32 * highest_value(lonely))
        self._put(96 * size_of(lonely))
        self._put(16 * value_of(lonely))
        for at in range(2):  # Cards that it would sooner have let go than its last discards.
            dearer = ~up_to(evidence.latest[at]) if evidence.latest[at] < 10 else 0
            self._put(128 * size_of(loose & dearer))
            self._put(128 * size_of(lonely & dearer))
        self._put(256 * size_of(seen.known & loose))
        self._put(48 * value_of(seen.known & loose))
        self._put_refusals(wanted)
        self._put_refusals(ends)
        self._put(128 * size_of(partners(loose) & seen.thrown))
        self._put(128 * size_of(partners(loose) & evidence._just_refused))
        self._put(64 * size_of(wanted & seen.pile))
        self._put_odds(melded & seen.unseen)
        self._put_odds(loose & seen.unseen)
        return layers.get(layers.run(self._sifter, self.inputs), 0) / 256.0

    def _put_refusals(self, cards: int) -> None:
        seen = self._options.seen
        self._put(256 * size_of(cards & seen.thrown))
        self._put(256 * size_of(cards & seen.passed))
        self._put(256 * size_of(cards & self._options._evidence._just_refused))
        self._put(64 * size_of(cards & seen.unseen))

    def _put_odds(self, cards: int) -> None:
        """What the reader makes of these cards: as held, and as held loose."""
        held = loose = 0
        while cards:
            at = lowest_card(cards) * _FACTS
            held += layers.get(self._options.odds, at) + 256
            loose += layers.get(self._options.odds, at + 1) + 512
            cards &= cards - 1
        self._put(held // 2)
        self._put(loose // 4)

    def _put(self, number: int) -> None:
        layers.put(self.inputs, self._at, number)
        self._at += 1
