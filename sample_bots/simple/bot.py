"""The baseline policy of the EAAI-21 challenge: meld what is offered, shed deadwood, knock at once."""

from itertools import pairwise

from arena.sdk import Action, Bot, Card, Move, View, makes_meld, run


class SimpleBot(Bot):
    def wants_upcard(self, view: View) -> bool:
        return makes_meld(view.upcard, view.hand)

    def discard(self, view: View) -> Move:
        if view.legal[-1].action is Action.BIG_GIN:
            return view.legal[-1]
        moves = view.discards
        if len(moves) == 10:  # Only a card taken from the pile can have been drawn before.
            tried = discarded_after_drawing(view)
            moves = [move for move in moves if move.card not in tried] or moves
        least = min([move.deadwood for move in moves])
        best = [move for move in moves if move.deadwood == least]
        move = best[view.seed % len(best)]
        return Move(Action.KNOCK, move.card) if least <= view.knock_limit else move


def discarded_after_drawing(view: View) -> set[Card | None]:
    """What we discarded on earlier turns that began with the same card. Repeating a pair could loop for ever."""
    drawn = view.drawn
    return {
        then.card
        for first, then in pairwise(view.history)
        if first.card is drawn and first.mine and first.action is not Action.DISCARD
    }


if __name__ == "__main__":
    run(SimpleBot)
