"""What the opponent probably holds and wants, from what it has taken, passed and discarded in this hand."""

from itertools import pairwise
from typing import NamedTuple

from masks import (
    ENDS,
    EVERY_CARD,
    INDEX,
    ONE_AWAY,
    RUNS,
    SAME_RANK,
    THREE_AWAY,
    TRIPLES,
    TRIPLES_WITH,
    TWO_AWAY,
    VALUE,
    each,
    mask_of,
    up_to,
    value_of,
)
from network import CARD, OPPONENT, logistic

from arena.sdk import Action, View


def _completions(pair: int) -> int:
    return sum([meld ^ pair for meld in TRIPLES_WITH[pair.bit_length() - 1] if meld & pair == pair])


_RUN_PAIRS = [
    [(pair := run ^ 1 << card, _completions(pair)) for run in TRIPLES_WITH[card] if run in RUNS] for card in range(52)
]
"""For each card, the pairs that it would make into a run, each with all the cards that would."""


class Evidence:
    """The hand's public record, as masks."""

    def __init__(self, view: View, hand: int) -> None:
        self.shown = 0  # Cards we took from the pile.
        self.known = self.thrown = self.passed = 0  # Cards it took and still holds; discarded; would not take.
        self.discards: list[int] = []  # The values it discarded, oldest first.
        self.draws_since_take = self.takes_thrown_back = 0
        refusals = [0, 0, 0]  # What it passed and threw, turn by turn. The last is the turn to come.
        offered = 1 << INDEX[view.first_upcard]
        for event in view.history:
            bit = 1 << INDEX[event.card] if event.card else 0
            if event.mine:
                if event.action is Action.TAKE:
                    self.shown |= bit
                elif event.action is Action.DISCARD:
                    offered = bit
            elif event.action is Action.TAKE:
                self.known |= bit
                self.draws_since_take = 0
            elif event.action is Action.DISCARD:
                self.takes_thrown_back += bool(self.known & bit)
                self.known &= ~bit
                self.thrown |= bit
                self.discards.append(value_of(bit))
                refusals[-1] |= bit
                refusals.append(0)
            else:
                self.draws_since_take += event.action is Action.DRAW
                self.passed |= offered
                refusals[-1] |= offered
        self.refused = self.thrown | self.passed
        self.just_refused = refusals[-3] | refusals[-2]
        self.unseen = EVERY_CARD & ~(hand | mask_of(view.pile) | self.known)
        self.possible = self.unseen | self.known  # Every card that it could be holding.
        self.turns = min(len(self.discards), 20) / 10
        self.last_discards = [*self.discards[::-1], 10, 10, 10, 10][:4]


class Threat(NamedTuple):
    """How far on the opponent is: its expected deadwood, then chances."""

    deadwood: float
    within_4: float
    within_10: float
    within_20: float
    knocks_next_turn: float


class Odds(NamedTuple):
    """Chances for one card. The first two are for an unseen card, the last two for one of ours."""

    held: float
    discarded_next: float
    makes_their_meld: float
    extends_their_meld: float


class Reading:
    def __init__(self, view: View, hand: int) -> None:
        self.seen = Evidence(view, hand)
        self._hand = hand
        self._hidden_share = 1 - view.stock_count / self.seen.unseen.bit_count() if self.seen.unseen else 0
        share, *chances = map(logistic, OPPONENT(_progress_features(self.seen, view)))
        self.threat = Threat(80 * share, *chances)
        self._inside, self._beside = _explain_takes(self.seen)
        self._odds: dict[int, Odds] = {}

    def odds(self, card: int) -> Odds:
        if card not in self._odds:
            self._odds[card] = Odds(*map(logistic, CARD(self._card_features(card))))
        return self._odds[card]

    def _card_features(self, card: int) -> list[float]:
        seen, value, rank = self.seen, VALUE[card], card // 4
        neighbours = same, one_away, two_away = SAME_RANK[card], ONE_AWAY[card], TWO_AWAY[card]
        runs = unrefuted = half_known = known = 0
        for pair, completions in _RUN_PAIRS[card]:
            if pair & seen.possible == pair:
                runs += 1
                unrefuted += not completions & seen.refused
                half_known += pair & seen.known != 0
                known += pair & seen.known == pair
        last, second, third, _ = seen.last_discards
        return [
            # The card itself.
            value / 10,
            rank / 12,
            min(rank, 12 - rank, 2) / 2,
            # What became of its neighbours.
            *[
                (cards & near).bit_count() / 2
                for cards in (seen.thrown, seen.passed, seen.known, seen.possible)
                for near in neighbours
            ],
            (seen.just_refused & same).bit_count(),
            (seen.just_refused & (one_away | two_away)).bit_count(),
            (seen.known & THREE_AWAY[card]).bit_count(),
            # The melds that it could be part of.
            runs / 2,
            unrefuted / 2,
            half_known,
            known,
            self._inside[card],
            self._beside[card],
            # Someone who sheds lower cards is seldom holding this one loose.
            ((last < value) + (second < value) + (third < value)) / 2,
            last < value,
            # The state of the hand.
            seen.turns,
            self._hidden_share * 2,
            self.threat.deadwood / 40,
            self.threat.within_10,
            seen.refused >> card & 1,
            self._hand >> card & 1,
        ]


def _progress_features(seen: Evidence, view: View) -> list[float]:
    known, unseen, discards = seen.known, seen.unseen, seen.discards
    return [
        seen.turns,
        view.stock_count / 30,
        min(view.knock_limit, 30) / 10,
        # What it took.
        known.bit_count() / 3,
        value_of(known) / 20,
        (known & up_to(3)).bit_count() / 2,
        sum([known & (SAME_RANK[card] | ONE_AWAY[card] | TWO_AWAY[card]) != 0 for card in each(known)]) / 3,
        # How low its discards have become.
        *[1 - value / 10 for value in seen.last_discards],
        1 - sum(discards) / (10 * len(discards)) if discards else 0,
        1 - min(discards, default=10) / 10,
        min(sum([value <= 5 for value in discards]), 9) / 3,
        min(seen.draws_since_take, 10) / 5,
        bool(discards) and not seen.draws_since_take,
        min(seen.takes_thrown_back, 3),
        # What is left for it to hold.
        value_of(unseen) / max(unseen.bit_count(), 1) / 3 - 2,
        (unseen & up_to(2)).bit_count() / 4,
        (unseen & up_to(4)).bit_count() / 8,
        sum([meld & seen.possible == meld for meld in TRIPLES]) / 30,
        # A discard well above the one before is a useless draw, or a pair given up.
        min(sum([then > first + 1 for first, then in pairwise(discards)]), 6) / 3,
    ]


def _explain_takes(seen: Evidence) -> tuple[list[float], list[float]]:
    """Share each take among the melds that could explain it. Returns each card's share inside and beside them."""
    inside, beside = [0.0] * 52, [0.0] * 52
    for taken in each(seen.known):
        weights = {
            meld: 4 ** ((meld & seen.known).bit_count() - 1) * (0.25 if ENDS[meld] & seen.refused else 1)
            for meld in TRIPLES_WITH[taken]
            if meld & seen.possible == meld
        }
        total = sum(weights.values()) + 0.3  # It may have been taken for no meld at all.
        for meld, weight in weights.items():
            for card in each(meld):
                inside[card] += weight / total
            for card in each(ENDS[meld]):
                beside[card] += weight / total
    return inside, beside
