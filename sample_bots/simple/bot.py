"""The baseline policy of the EAAI-21 challenge: meld what is offered, shed deadwood, knock at once."""

from itertools import pairwise

from arena.sdk import Action, Bot, Card, Move, View, makes_meld, run


class SimpleBot(Bot):
    def wants_upcard(self, view: View) -> bool:
        return makes_meld(view.upcard, view.hand)

    def discard(self, view: View) -> Move:
        best = view.best_discards
        # Repeating a drawn-and-discarded pair could loop for ever. Only a taken card can have been drawn before.
        if view.taken and (tried := discarded_after(view.taken, view)):
            moves = [move for move in view.discards if move.card not in tried] or best
            least = min(move.deadwood for move in moves)
            best = [move for move in moves if move.deadwood == least]
        move = best[view.seed % len(best)]
        if move.deadwood > view.knock_limit:
            return move
        knock = view.knocks[0]
        return knock if knock.action is Action.BIG_GIN else Move(Action.KNOCK, move.card)


def discarded_after(card: Card, view: View) -> list[Card | None]:
    """What we discarded on earlier turns that began by drawing or taking `card`."""
    return [
        then.card
        for first, then in pairwise(view.history)
        if first.card is card and first.mine and first.action is not Action.DISCARD
    ]


if __name__ == "__main__":
    run(SimpleBot, tables=512)  # It thinks so little that fewer, fuller messages save a tenth of the time.
