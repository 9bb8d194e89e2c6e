"""What every encoding has: the cards that a seat has seen, and a place to write."""

from arena.rules.cards import WHOLE_DECK, bit_of, lowest_card
from arena.rules.game import Game
from arena.rules.hand import ENTRY, Hand
from arena.rules.legal import LegalMoves
from arena.rules.moves import DISCARD, DRAW, KNOCK, PASS, TAKE


class Seen:
    """A seat's knowledge of a hand, as masks, from its own cards, the pile and the moves that both seats saw."""

    def __init__(self) -> None:
        self.mine = self.pile = self.upcard = self.unseen = 0
        self.known = self.shown = 0
        """What the opponent, and this seat, took from the pile and still holds."""
        self.thrown = self.passed = 0
        """What the opponent has discarded, and what it has left on the pile when it could have taken it."""
        self._hand: Hand | None = None
        self._moves = self._seat = self._top = self._my_thrown = self._my_passed = 0

    def read(self, hand: Hand, seat: int) -> None:
        """Only the moves that are new are gone through, if it is the same hand as last time."""
        if hand is not self._hand:
            self._hand, self._moves, self._top = hand, 0, bit_of(hand.first_upcard)
            self.known = self.shown = self.thrown = self.passed = self._my_thrown = self._my_passed = 0
        for move in range(self._moves, hand.moves):
            at = move * ENTRY
            self._turn_to(hand.log[at + 1])  # To the seat that watched the move.
            self._watch(hand.log[at], bit_of(hand.log[at + 2 + 2 * self._seat]))
        self._moves, self.upcard, self.pile = hand.moves, 0, 0
        self._turn_to(seat)
        for at in range(len(hand.pile)):
            self.upcard = bit_of(hand.pile[at])
            self.pile |= self.upcard
        self.mine = hand.held if seat == hand.turn else hand.other
        self.unseen = WHOLE_DECK & ~(self.mine | self.pile | self.known)

    def _turn_to(self, seat: int) -> None:
        if seat != self._seat:
            self._seat, self.known, self.shown = seat, self.shown, self.known
            self.thrown, self._my_thrown = self._my_thrown, self.thrown
            self.passed, self._my_passed = self._my_passed, self.passed

    def _watch(self, action: int, card: int) -> None:
        if action in (DISCARD, KNOCK):
            self.known, self.thrown, self._top = self.known & ~card, self.thrown | card, card
        elif action == TAKE:
            self.known |= card
        elif action in (PASS, DRAW):
            self.passed |= self._top


class Sheet:
    """Bytes that are written from left to right over zeros."""

    def __init__(self, size: int) -> None:
        self.data = bytearray(size)
        self.at = 0
        self._zeros = bytes(size)

    def clear(self) -> None:
        self.at = 0
        memoryview(self.data)[:] = self._zeros

    def put(self, number: int) -> None:
        self.data[self.at] = max(0, min(number, 255))
        self.at += 1

    def plane(self, cards: int) -> None:
        """A byte for each of the 52 cards, which is 1 for these."""
        while cards:
            self.data[self.at + lowest_card(cards) - 1] = 1
            cards &= cards - 1
        self.at += 52


class Encoding:
    """One object serves one thread, since it keeps scratch space."""

    def __init__(self, size: int, actions: int, hidden_size: int) -> None:
        self.size, self.actions, self.hidden_size = size, actions, hidden_size
        self.seen, self.legal = Seen(), LegalMoves()

    def observe(self, game: Game, hand: Hand, seat: int, sheet: Sheet) -> None:
        """Write `size` bytes of what this seat may know."""
        raise NotImplementedError

    def allow(self, hand: Hand, sheet: Sheet) -> None:
        """Write the action mask of the seat to move: `actions` bytes."""
        raise NotImplementedError

    def reveal(self, hand: Hand, sheet: Sheet) -> None:
        """Write `hidden_size` bytes of what the seat to move may not know. This follows `observe` for that seat."""
        sheet.plane(hand.other)

    def play(self, hand: Hand, action: int) -> None:
        """Make the moves that an allowed action stands for."""
        raise NotImplementedError

    def is_forced(self, hand: Hand) -> bool:
        """Whether action 0 is all that is allowed, so that an environment need not ask."""
        return False
