"""Your strategy. Each game gets a MyBot of its own, and an exception resigns that game only."""

from arena.sdk import Bot, Card, HandEnd, Move, View, run

WORTH_TAKING = 7  # The deadwood that an upcard must save. Taking it shows your hand and gives up a draw.
WORTH_KEEPING = 1  # The deadwood worth carrying for each card that another could meld with.


class MyBot(Bot):
    def wants_upcard(self, view: View) -> bool:
        """True takes view.upcard. False draws from the stock, or passes at the opening offer."""
        take, decline = view.legal  # Each legal move comes with the least deadwood that it leaves.
        return take.deadwood <= view.knock_limit or decline.deadwood - take.deadwood >= WORTH_TAKING

    def discard(self, view: View) -> Move:
        """End the turn with one of view.knocks or view.discards."""
        if view.knocks:  # Best first. Is it always wise to knock at once?
            return view.knocks[0]
        # view.opponent_cards and view.unseen tell which discards are safe, and which melds can still be made.
        return min(view.discards, key=lambda move: move.deadwood + WORTH_KEEPING * partners(move.card, view.hand))

    def hand_ended(self, end: HandEnd) -> None:
        """Both hands are shown here: a chance to learn how this opponent plays."""


def partners(card: Card | None, hand: tuple[Card, ...]) -> int:
    """How many cards of the hand have the rank of `card`, or are next to it in its suit."""
    assert card is not None  # Every discard names a card.
    return sum(abs(other.rank - card.rank) == (1 if other.suit == card.suit else 0) for other in hand)


if __name__ == "__main__":
    run(MyBot)
