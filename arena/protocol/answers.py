"""A bot's answer as a move that the engine can judge. Unknown numbers parse without error, so each is looked at."""

from collections.abc import Sequence

from arena.protocol.codec import MalformedError
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.moves import BIG_GIN, DISCARD, KNOCK, PASS


class PlainReply:
    """Reads a reply's bytes with no message built, if it is written as bots commonly write one.

    That is a list of well-formed moves with no melds, each an id, an action and perhaps a card, in that order.
    All else, faults included, is for protobuf and `read_move`, which take several times as long once this is compiled.
    """

    def __init__(self, data: bytes) -> None:
        self.prompt_id = self.action = self.card = 0
        self._data = data
        self._at, size, shift = 2, 0, 0
        while self._at <= min(len(data), 5):
            size |= (data[self._at - 1] & 127) << shift
            if data[self._at - 1] < 128 or self._at == 5:
                break
            self._at, shift = self._at + 1, shift + 7
        self._first = self._at
        self.count = 0
        """How many answers it has, or 0 if it is not plain."""
        if 0 < size == len(data) - self._at and data[0] == 0x12 and data[self._at - 1] < 128:
            while self.advance():
                self.count += 1
        if self._at != len(data):
            self.count = 0
        self.rewind()

    def rewind(self) -> None:
        self._at = self._first

    def advance(self) -> bool:
        """Read the next answer into the attributes, if there is one and it is plain."""
        data, at = self._data, self._at
        if at + 9 > len(data) or data[at] != 0x0A or data[at + 2] != 0x0D or data[at + 7] != 0x10:
            return False
        size, action, card = data[at + 1], data[at + 8], 0
        if size == 9 and at + 11 <= len(data) and data[at + 9] == 0x18 and data[at + 10] <= 52:
            card = data[at + 10]
        elif size != 7:
            return False
        has_card = action in (DISCARD, KNOCK)
        if not PASS <= action <= BIG_GIN or (has_card and not card):
            return False
        top = data[at + 6]
        self.prompt_id = top << 24 | data[at + 5] << 16 | data[at + 4] << 8 | data[at + 3]
        self.action, self.card, self._at = action, card if has_card else 0, at + 2 + size
        return True


def read_move(answer: pb.Answer) -> tuple[int, int, Sequence[Sequence[int]]]:
    """The action, card and melds of an answer that is not a resignation."""
    action: int = answer.action
    if PASS <= action < DISCARD:
        return action, 0, ()
    if action == DISCARD:
        return action, _card(answer.card), ()
    if action not in (KNOCK, BIG_GIN):
        raise MalformedError(f"answered with action number {action}, which is not a move")
    card = _card(answer.card) if action == KNOCK else 0
    return action, card, [[_card(number) for number in meld.cards[:12]] for meld in answer.melds[:12]]


def _card(number: int) -> int:
    if not 1 <= number <= 52:
        raise MalformedError(f"answered with card number {number}, and cards are numbered 1 to 52")
    return number
