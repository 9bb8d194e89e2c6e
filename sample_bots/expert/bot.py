"""The top of the house ladder: reads the opponent, looks one draw ahead, and plays for the game, not the hand.

Every sensible choice is described in numbers (position.py) and rated by a small fitted network (network.py).
Nothing is remembered between decisions and nothing is random. docs/improving.md has the method and the figures.
"""

from masks import INDEX, mask_of
from network import KEEP, KNOCK
from position import Position

from arena.sdk import Bot, Card, Decision, Move, View, makes_meld, run

WORTH_A_LOOK = 10  # A discard that leaves this much more deadwood than the least is still rated.


class ExpertBot(Bot):
    def wants_upcard(self, view: View) -> bool:
        take, decline = view.legal
        if settles_it(take, view):
            return True
        upcard = view.upcard
        useful = take.deadwood < decline.deadwood and (upcard.value <= 4 or take.deadwood <= view.knock_limit + 5)
        if not (useful or makes_meld(upcard, view.hand)):
            return False
        ratings = rate(view, (*view.hand, upcard), upcard)
        return max(ratings, key=ratings.__getitem__).card != upcard

    def discard(self, view: View) -> Move:
        knocks = view.knocks
        if knocks and settles_it(knocks[0], view):
            return knocks[0]
        ratings = rate(view, view.hand, view.taken)
        return max(ratings, key=ratings.__getitem__)


def settles_it(move: Move, view: View) -> bool:
    """Gin needs no thought, nor does a knock when the first one wins the game."""
    return move.deadwood <= (view.knock_limit if view.rules.first_knock_wins else 0)


def rate(view: View, cards: tuple[Card, ...], taken: Card | None) -> dict[Move, float]:
    """Rate the ways to end a turn with these eleven cards. Before the draw, discarding `taken` means not taking it."""
    position = Position(view, mask_of(cards), INDEX[taken] if taken else None)
    layouts = {card: position.shape.without(INDEX[card]) for card in cards}
    least = min([kept.deadwood for card, kept in layouts.items() if card != taken])
    ratings = {}
    for card, kept in layouts.items():
        declining = card == taken and view.decision is not Decision.DISCARD
        if declining or (card != taken and kept.deadwood <= least + WORTH_A_LOOK):
            features = position.features(INDEX[card], kept)
            rating = ratings[Move.discard(card)] = KEEP(features)[0]
            if not declining and kept.deadwood == least <= view.knock_limit:
                ratings[Move.knock(card)] = rating + KNOCK(features)[0]
    return ratings


if __name__ == "__main__":
    run(ExpertBot)
