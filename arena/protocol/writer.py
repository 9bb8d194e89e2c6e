"""Prompts and hand ends, written byte by byte into one buffer, straight from the engine.

Compiled, this is several times quicker than `wire`, and interpreted several times slower, so a table uses whichever
suits. tests/protocol/test_wire.py holds the two to the same bytes.
"""

from arena.rules.cards import lowest_card
from arena.rules.hand import ENTRY, Hand
from arena.rules.legal import LegalMoves
from arena.rules.melds import size_of
from arena.rules.scoring import OUTCOMES, HandResult
from arena.rules.view import Standing

_FIXED_SIZE = 24  # Of a prompt's first six fields.
_ROOM = 400  # More than a message needs, apart from its history.
_VALUE, _SIZED = 0, 2  # Protobuf's wire types.


class Writer:
    """Entries of an Update, one after another."""

    def __init__(self) -> None:
        self.legal = LegalMoves()
        self._data = bytearray(512)
        self._size = 0

    def take(self) -> bytes:
        """All that was written since it was last taken."""
        size, self._size = self._size, 0
        return bytes(self._data[:size])

    def add(self, entry: bytes) -> None:
        """One that is already encoded."""
        self._data[self._size : self._size + len(entry)] = entry
        self._size += len(entry)

    def standing(self, standing: Standing) -> bytes:
        """The fields of a prompt that hold for a whole hand. Nothing else may be waiting in the buffer."""
        for at, value in enumerate(standing):
            self._field(15 + at, _VALUE, value)
        return self.take()

    def prompt(self, hand: Hand, standing: bytes, prompt_id: int, table: int, time_left_ms: int, seed: int) -> None:
        """For the seat to move. It reads no card but that seat's own, the pile, and that seat's part of the log."""
        legal, pile, moves = self.legal, len(hand.pile), hand.moves
        hand.list_moves(legal)
        self._make_room(hand)
        lists = 2 + size_of(hand.held) + 2 + pile + 3 * (2 + legal.count) + 3 * (2 + (moves > 127) + moves)
        self._field(3, _SIZED, _FIXED_SIZE + lists + len(standing))
        self._fixed(1, prompt_id)
        self._fixed(2, table)
        self._fixed(13, time_left_ms)
        self._fixed(14, seed)
        self._field(3, _VALUE, hand.phase)
        self._field(12, _VALUE, len(hand.stock))
        self._cards(4, hand.held)
        self._column(5, hand.pile, 0, 1, pile)
        self._column(6, legal.actions, 0, 1, legal.count)
        self._column(7, legal.cards, 0, 1, legal.count)
        self._column(8, legal.deadwood, 0, 1, legal.count)
        self._history(9, hand, hand.turn)
        data, at, count = self._data, self._size, len(standing)
        for index in range(count):
            data[at + index] = standing[index]
        self._size = at + count

    def hand_end(self, table: int, seat: int, standing: Standing, hand: Hand, result: HandResult) -> bytes:
        """The entry for one seat, from its standing at the deal. Nothing else may be waiting in the buffer."""
        outcome, knocker, _, points, deadwood, hands, melds, layoffs = result
        number, dealer, first_upcard, _, my_score, opponent_score, _, _ = standing
        self._make_room(hand)
        self._fixed(1, table)
        self._field(2, _VALUE, number)
        self._field(3, _VALUE, OUTCOMES.index(outcome) + 1)
        self._field(4, _VALUE, knocker == seat)
        for side in range(2):
            self._cards(5 + side, hands[seat ^ side])
        for side in range(2):
            for meld in melds[seat ^ side]:
                self._field(7 + side, _SIZED, 2 + size_of(meld))
                self._cards(1, meld)
        self._cards(9, layoffs)
        for side in range(2):
            self._field(10 + side, _VALUE, deadwood[seat ^ side])
        for side in range(2):
            self._field(12 + side, _VALUE, points[seat ^ side])
        self._field(14, _VALUE, my_score + points[seat])
        self._field(15, _VALUE, opponent_score + points[1 - seat])
        self._history(16, hand, seat)
        self._field(19, _VALUE, dealer)
        self._field(20, _VALUE, first_upcard)
        body = self.take()
        self._field(1, _SIZED, len(body))
        return self.take() + body

    def _make_room(self, hand: Hand) -> None:
        needed = self._size + _ROOM + 3 * hand.moves
        while len(self._data) < needed:
            self._data *= 2

    def _varint(self, number: int) -> None:
        data, at = self._data, self._size
        while number > 127:
            data[at] = number & 127 | 128
            number, at = number >> 7, at + 1
        data[at] = number
        self._size = at + 1

    def _field(self, field: int, kind: int, number: int) -> None:
        """A field's tag, then its value or the size of what follows."""
        data, at = self._data, self._size
        if field < 16 and number < 128:
            data[at], data[at + 1], self._size = field << 3 | kind, number, at + 2
        else:
            self._varint(field << 3 | kind)
            self._varint(number)

    def _fixed(self, field: int, number: int) -> None:
        data, at = self._data, self._size
        data[at] = field << 3 | 5
        for index in range(4):
            data[at + 1 + index] = number >> 8 * index & 255
        self._size = at + 5

    def _cards(self, field: int, mask: int) -> None:
        self._field(field, _SIZED, size_of(mask))
        data, at = self._data, self._size
        while mask:
            data[at] = lowest_card(mask)
            mask, at = mask & mask - 1, at + 1
        self._size = at

    def _history(self, field: int, hand: Hand, seat: int) -> None:
        self._column(field, hand.log, 1 + 2 * seat, ENTRY, hand.moves)
        self._column(field + 1, hand.log, 0, ENTRY, hand.moves)
        self._column(field + 2, hand.log, 2 + 2 * seat, ENTRY, hand.moves)

    def _column(self, field: int, source: bytearray, start: int, step: int, count: int) -> None:
        self._field(field, _SIZED, count)
        data, at = self._data, self._size
        for index in range(count):
            data[at + index] = source[start + index * step]
        self._size = at + count
