"""The few sensible ways to end a turn, for an encoding that describes each of them."""

from arena.rules.cards import bit_of
from arena.rules.hand import Hand
from arena.rules.legal import LegalMoves
from arena.rules.melds import melds_with
from arena.rules.moves import DISCARD, DISCARDING, DRAW, KNOCK, OFFER, PASS, TAKE
from arena.rules.solver import highest_value, least_deadwood

ROWS = 8
_DISCARDS = 6
_MOST = 24  # Eleven discards, as many knocks, Big Gin, and leaving the upcard.
_WORTH_A_LOOK = 10  # A discard that leaves this much more deadwood than the least is still listed.


class ChoiceList:
    """Each choice lets go of one of `eleven` cards. Before a draw these include the upcard: the last choice then leaves
    it on the pile, and each of the others takes it and goes on to discard or knock.
    """

    def __init__(self) -> None:
        self.count = 0
        self.actions, self.cards, self.deadwood = bytearray(_MOST), bytearray(_MOST), bytearray(_MOST)
        self.eleven = 0
        self.taken = 0
        """The card that came, or would come, from the pile. 0 after a draw from the stock."""
        self._legal = LegalMoves()

    def fill(self, hand: Hand) -> None:
        rules, legal, drawing = hand.rules, self._legal, hand.phase != DISCARDING
        self.count, self.taken = 0, hand.pile[-1] if drawing else hand.taken
        self.eleven = hand.held | bit_of(self.taken) if drawing else hand.held
        legal.before_discard(self.eleven, self.taken, hand.knock_limit, rules.big_gin)
        best = 0
        for at in range(legal.count):
            if legal.deadwood[at] <= legal.deadwood[best]:  # A knock wins a tie, and Big Gin wins over that.
                best = at
        least = legal.deadwood[best]
        knocks, now = legal.actions[best] != DISCARD, least_deadwood(hand.held)
        if knocks and (least == 0 or rules.first_knock_wins):
            self._add(legal.actions[best], legal.cards[best], least)
            return
        if not drawing or self._worth_taking(hand, least, now):
            if knocks:
                self._add(legal.actions[best], legal.cards[best], least)
            self._add_discards(least)
        if drawing:
            self._add(PASS if hand.phase == OFFER else DRAW, self.taken, now)

    def add_the_rest(self, hand: Hand) -> None:
        """After `fill`, list every other way to end the turn too."""
        legal, listed, leaves_upcard = self._legal, self.count, self.actions[self.count - 1] < DISCARD
        for at in range(legal.count):
            for row in range(listed):
                if self.actions[row] == legal.actions[at] and self.cards[row] == legal.cards[at]:
                    break
            else:
                self._add(legal.actions[at], legal.cards[at], legal.deadwood[at])
        if hand.phase != DISCARDING and not leaves_upcard:
            self._add(PASS if hand.phase == OFFER else DRAW, self.taken, least_deadwood(hand.held))

    def play(self, hand: Hand, row: int) -> None:
        action = self.actions[row]
        if hand.phase != DISCARDING and action >= DISCARD:
            hand.play(TAKE)
        hand.play(action, self.cards[row])

    def _worth_taking(self, hand: Hand, after: int, now: int) -> bool:
        upcard = bit_of(self.taken)
        useful = after < now and (highest_value(upcard) <= 4 or after <= hand.knock_limit + 6)
        return useful or melds_with(upcard, hand.held)

    def _add_discards(self, least: int) -> None:
        legal, most = self._legal, self.count + _DISCARDS
        for left in range(least, least + _WORTH_A_LOOK + 1):
            for at in range(legal.count):
                if legal.deadwood[at] == left and legal.actions[at] < KNOCK and self.count < most:
                    self._add(DISCARD, legal.cards[at], left)

    def _add(self, action: int, card: int, deadwood: int) -> None:
        at = self.count
        self.actions[at], self.cards[at], self.deadwood[at], self.count = action, card, deadwood, at + 1
