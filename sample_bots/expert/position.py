"""Describes a choice in numbers: the ten cards that it keeps, the card that it lets go, and the state of the game.

The weights were fitted to these features in this order, and each is scaled to be near 1.
"""

from masks import TOP, TRIPLES_WITH, VALUE, each, up_to, value_of
from reading import Reading
from shape import Layout, Shape
from stakes import Stakes

from arena.sdk import Decision, View


class Position:
    """Eleven cards, one of which must go. `taken` is the one that came, or would come, from the pile."""

    def __init__(self, view: View, hand: int, taken: int | None) -> None:
        self._reading = Reading(view, hand)
        self._unseen = self._reading.seen.unseen
        self._stakes = Stakes(view)
        self.shape = Shape(hand, self._unseen)
        self._taken = taken
        self._limit = view.knock_limit
        self._stock = max(view.stock_count, 4)
        self._offer = view.decision is Decision.OFFER
        self._context = self._context_features(view)
        # How many melds each card could still make with two unseen ones.
        self._reach = {
            card: sum([meld & self._unseen == meld ^ 1 << card for meld in TRIPLES_WITH[card]]) for card in each(hand)
        }

    def features(self, discard: int, kept: Layout) -> list[float]:
        """Letting the `taken` card go stands for leaving it on the pile."""
        return [
            *self._context,
            *self._hand_features(kept),
            *self._draw_features(discard, kept),
            *self._opponent_features(discard, kept),
        ]

    def _context_features(self, view: View) -> list[float]:
        draws_left = view.stock_count - view.rules.dead_stock
        deadwood, *chances = self._reading.threat
        return [
            draws_left / 15,
            draws_left <= 0,
            draws_left <= 1,
            draws_left <= 2,
            max(0, 8 - draws_left) / 8,
            self._reading.seen.turns,
            min(self._limit, 30) / 10,
            self._reading.seen.known.bit_count() / 3,
            deadwood * 3 / 80,
            *[chance * 2 for chance in chances],
            *self._stakes.features(),
        ]

    def _hand_features(self, kept: Layout) -> list[float]:
        """The ten cards as they stand."""
        deadwood, loose, _ = kept
        count, length = loose.bit_count(), loose.bit_length()
        return [
            deadwood / 30,
            min(deadwood, 12) / 10,
            deadwood <= self._limit,
            count / 4,
            *[count == few for few in (1, 2, 3, 4)],
            TOP[length] / 10,
            TOP[(loose ^ 1 << length >> 1).bit_length()] / 10,
        ]

    def _draw_features(self, discard: int, kept: Layout) -> list[float]:
        """What the next card can make of them. Each out counts by its chance of arriving, from stock or pile."""
        unseen, loose = self._unseen, kept.loose
        outs = gain = new_melds = knocks = low_knocks = gins = gin_draws = two_loose = growth = gifts = 0.0
        once = twice = thrice = 0  # The loose cards that so many outs would meld.
        for draw, (deadwood, still_loose, ends) in self.shape.outs(discard, kept).items():
            odds = self._reading.odds(draw)
            chance = 5 * ((1 - odds.held) / self._stock + odds.discarded_next)
            left, extensions = still_loose.bit_count() - 1, (ends & unseen & ~(1 << draw)).bit_count() / 3
            outs += chance
            gifts += 5 * odds.discarded_next
            gain += chance * (kept.deadwood - deadwood) / 15
            knocks += chance * (deadwood <= self._limit)
            low_knocks += chance * (deadwood <= 4)
            gins += 2 * chance * (deadwood == 0)
            gin_draws += chance * (left == 1) * extensions
            two_loose += chance * (left == 2)
            if loose.bit_count() - left >= 3:
                new_melds += chance
                growth += chance * extensions
            melded = loose & ~still_loose
            once, twice, thrice = once | melded, twice | once & melded, thrice | twice & melded
        features = [outs, gain, new_melds, knocks, low_knocks, gins, gin_draws, two_loose, growth, gifts]
        for served in (once, twice, thrice):
            features += value_of(loose & ~served) / 20, (loose & ~served).bit_count() / 3
        top, draws = TOP[loose.bit_length()], max(unseen.bit_count(), 1)
        lower = unseen & up_to(top - 1)
        return [
            *features,
            TOP[(loose & ~once).bit_length()] / 10,
            # A draw that melds nothing may still replace the costliest card, and may allow a knock.
            (top * lower.bit_count() - value_of(lower)) / (3 * draws),
            2 * (unseen & up_to(self._limit - kept.deadwood + top)).bit_count() / draws,
            (kept.ends & unseen).bit_count() / 3,
        ]

    def _opponent_features(self, discard: int, kept: Layout) -> list[float]:
        """What the choice gives the opponent, now and later, and what a knock would be worth."""
        reading, taken = self._reading, self._taken
        their_layoffs = value_of(kept.ends & reading.seen.known) + sum(
            [reading.odds(card).held * VALUE[card] for card in each(kept.ends & self._unseen)]
        )
        our_layoffs = danger = reach = 0.0
        safest = 1.0
        for card in each(kept.loose):
            _, _, makes, extends = reading.odds(card)
            our_layoffs += extends * VALUE[card]
            danger += makes
            safest = min(safest, makes + extends)
            reach += self._reach[card]
        _, _, makes, extends = reading.odds(discard)
        taken_bit, declined = 0 if taken is None else 1 << taken, discard == taken
        margin = int(max(1, reading.threat.deadwood - kept.deadwood - their_layoffs / 2))
        return [
            their_layoffs / 10,
            # The card that goes.
            VALUE[discard] / 10,
            makes * 4,
            extends * 4,
            makes * VALUE[discard] / 2,
            self._reach[discard] / 3,
            # The loose cards that stay.
            our_layoffs / 5,
            danger * 2,
            safest * 2,
            reach / 10,
            # Taking from the pile costs a draw and shows a card.
            declined,
            declined and self._offer,
            taken is not None and not declined,
            ((reading.seen.shown | taken_bit) & self.shape.hand & ~(1 << discard)).bit_count() / 3,
            kept.loose & taken_bit != 0,
            *(self._stakes.knock_features(margin) if kept.deadwood <= self._limit else (0, 0, 0)),
        ]
