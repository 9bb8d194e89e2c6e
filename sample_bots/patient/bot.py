"""Keeps near-melds, avoids feeding the opponent, and holds out for a low knock or gin."""

from arena.sdk import DECK, Bot, Card, Move, View, best_melds, makes_meld, run

NEAR = {card: [other for other in DECK if other != card and (
    other.rank == card.rank or (other.suit == card.suit and abs(other.rank - card.rank) <= 2)
)] for card in DECK}  # fmt: skip
"""The cards that could share a meld of three with each card."""

OUT_WORTH = 2.0  # Points of deadwood worth carrying, early in a hand, for each card that would complete a meld.
FEED_COST = 6.0  # Points of deadwood worth carrying so as not to complete a meld that the opponent has shown.
LOW_KNOCK = 5
LATE_STOCK = 10


class PatientBot(Bot):
    def wants_upcard(self, view: View) -> bool:
        take, decline = view.legal
        if take.deadwood >= decline.deadwood:
            return False
        return take.deadwood <= LOW_KNOCK or view.upcard not in loose_cards((*view.hand, view.upcard))

    def discard(self, view: View) -> Move:
        knocks = view.knocks
        if knocks and (
            knocks[0].deadwood <= LOW_KNOCK or view.stock_count <= LATE_STOCK or view.rules.first_knock_wins
        ):
            return knocks[0]
        loose, unseen, shown = loose_cards(view.hand), set(view.unseen), view.opponent_cards
        patience = OUT_WORTH * min(1, view.stock_count / 24)

        def cost(move: Move) -> float:
            assert move.card is not None
            lost = outs(move.card, loose, unseen) if move.card in loose else 3
            return move.deadwood + patience * lost + FEED_COST * danger(move.card, shown)

        return min(view.discards, key=cost)


def loose_cards(cards: tuple[Card, ...]) -> set[Card]:
    return set(cards).difference(*best_melds(cards))


def outs(card: Card, loose: set[Card], unseen: set[Card]) -> int:
    """How many unseen cards would make a meld of `card` and another loose card."""
    partners = loose.intersection(NEAR[card])
    return sum(any(makes_meld(out, (card, partner)) for partner in partners) for out in unseen.intersection(NEAR[card]))


def danger(card: Card, shown: tuple[Card, ...]) -> float:
    """1 if `card` melds with cards the opponent took, a half if it is near one, else 0."""
    if makes_meld(card, shown):
        return 1
    return 0.5 if any(other in NEAR[card] for other in shown) else 0


if __name__ == "__main__":
    run(PatientBot)
