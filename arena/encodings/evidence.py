"""What the opponent's takes, passes and discards say of its hand, for the `choices-1` encoding."""

from arena.encodings.encoding import Seen, Sheet
from arena.rules.cards import bit_of, lowest_card
from arena.rules.hand import ENTRY, Hand
from arena.rules.melds import above, below, melds_with, same_rank, size_of
from arena.rules.moves import DISCARD, DRAW, TAKE
from arena.rules.solver import all_runs, value_of

PER_CARD = _PER_CARD = 32
_ONE = 16
_CLUBS = (1 << 14) - 2


class Evidence:
    def __init__(self) -> None:
        self._seen = Seen()
        self.turns = 0
        self.latest = bytearray(4)
        """The values of its last discards, the newest first. 10 stands for none."""
        self._thrown_at = bytearray(13)  # The turn at which it last discarded each rank.
        self._rises = self._thrown_back = self._draws_since_take = self._just_refused = 0
        self._inside, self._beside = bytearray(53), bytearray(53)

    def read(self, hand: Hand, seat: int, seen: Seen) -> None:
        """`seen` must have read the same hand."""
        self._seen = seen
        log, latest, taken, top, this_turn, last_turn = hand.log, self.latest, 0, bit_of(hand.first_upcard), 0, 0
        self.turns = self._rises = self._thrown_back = self._draws_since_take = self._just_refused = 0
        latest[0] = latest[1] = latest[2] = latest[3] = 10
        for rank in range(13):
            self._thrown_at[rank] = 0
        for move in range(hand.moves):
            action, card = log[move * ENTRY], log[move * ENTRY + 2 + 2 * seat]
            bit = bit_of(card)
            if log[move * ENTRY + 1 + 2 * seat]:  # This seat's own move.
                top = bit if action == DISCARD else top
            elif action == TAKE:
                taken, self._draws_since_take = taken | bit, 0
            elif action == DISCARD:
                self.turns += 1
                self._thrown_at[(card - 1) % 13] = min(self.turns, 255)
                self._rises += value_of(bit) > latest[0] + 1
                self._thrown_back += taken & bit != 0
                latest[0], latest[1], latest[2], latest[3] = value_of(bit), latest[0], latest[1], latest[2]
                self._just_refused, last_turn, this_turn = last_turn | this_turn | bit, this_turn | bit, 0
            else:
                this_turn |= top
                self._draws_since_take += action == DRAW
        self._explain_takes()

    def _explain_takes(self) -> None:
        """Shares each take among the melds that could explain it, and notes the cards inside and beside those."""
        for card in range(53):
            self._inside[card] = self._beside[card] = 0
        todo = self._seen.known
        while todo:
            bit, total = todo & ~(todo - 1), 1  # It may have been taken for no meld at all.
            todo ^= bit
            for way in range(7):
                total += self._likelihood(_meld_with(bit, way))
            for way in range(7):
                meld = _meld_with(bit, way)
                share = 2 * _ONE * self._likelihood(meld) // total
                if share:
                    _add(self._inside, meld, share)
                    _add(self._beside, ends_of(meld), share)

    def _likelihood(self, meld: int) -> int:
        seen = self._seen
        if not meld or meld & ~(seen.unseen | seen.known):
            return 0
        return (1 if ends_of(meld) & (seen.thrown | seen.passed) else 4) << 2 * (size_of(meld & seen.known) - 1)

    def progress(self, sheet: Sheet) -> None:
        """Twelve numbers on how far the opponent's hand has come."""
        seen = self._seen
        for at in range(1, 4):
            sheet.put(2 * (10 - self.latest[at]))
        sheet.put(4 * (10 * size_of(seen.thrown) - value_of(seen.thrown)) // max(size_of(seen.thrown), 1))
        sheet.put(6 * size_of(seen.thrown & up_to(5)))
        sheet.put(8 * size_of(seen.known & up_to(3)))
        sheet.put(value_of(seen.known))
        sheet.put(3 * min(self._draws_since_take, 10))
        sheet.put(_ONE * min(self._thrown_back, 3))
        sheet.put(6 * min(self._rises, 6))
        sheet.put(4 * size_of(seen.unseen & up_to(2)))
        sheet.put(2 * size_of(seen.unseen & up_to(4)))

    def card(self, card: int, stock: int, sheet: Sheet) -> None:
        """Whether the opponent holds a card, or wants it."""
        seen, bit = self._seen, bit_of(card)
        if seen.pile & bit:
            sheet.at += _PER_CARD
            return
        rank, near = same_rank(bit) ^ bit, above(bit) | below(bit)
        further, value = above(above(bit)) | below(below(bit)), value_of(bit)
        possible, thrown_at = seen.unseen | seen.known, self._thrown_at[(card - 1) % 13]
        sheet.put(_ONE * (seen.unseen & bit != 0))
        sheet.put(_ONE * (seen.known & bit != 0))
        sheet.put(2 * value)
        sheet.put(2 * self.turns)
        sheet.put(stock // 2)
        sheet.put(6 * size_of(seen.known))
        sheet.put(8 * size_of(possible & rank))
        sheet.put(8 * runs_through(bit, possible))
        sheet.put(_ONE * melds_with(bit, seen.known))
        sheet.put(_ONE * (seen.passed & bit != 0))
        sheet.put(_ONE * size_of(seen.known & rank))
        sheet.put(_ONE * size_of(seen.known & near))
        sheet.put(_ONE * size_of(seen.known & further & (above(possible & near) | below(possible & near))))
        sheet.put(_ONE * size_of(seen.thrown & rank))
        sheet.put(_ONE * size_of(seen.thrown & near))
        sheet.put(_ONE * size_of(seen.thrown & further))
        sheet.put(_ONE * size_of(seen.passed & rank))
        sheet.put(_ONE * size_of(seen.passed & near))
        sheet.put(_ONE * size_of(seen.passed & further))
        sheet.put(2 * (self.turns - thrown_at) if thrown_at else 0)
        sheet.put(6 * size_of(seen.thrown & up_to(value - 1)))
        sheet.put(2 * self.latest[0])
        sheet.put(8 * _other_uses(rank & seen.known, near & seen.known, possible))
        sheet.put(4 * _other_uses(rank & seen.unseen, near & seen.unseen, possible))
        sheet.put(self._inside[card])
        sheet.put(self._beside[card])
        sheet.put(_ONE * size_of(self._just_refused & rank))
        sheet.put(_ONE * size_of(self._just_refused & (near | further)))
        sheet.put(8 * ((self.latest[0] < value) + (self.latest[1] < value) + (self.latest[2] < value)))
        sheet.put(8 * (2 - min((card - 1) % 13, 12 - (card - 1) % 13, 2)))
        sheet.put(2 * self._open_melds(bit, 0, 3))
        sheet.put(2 * self._open_melds(bit, 3, 7))

    def _open_melds(self, bit: int, first: int, last: int) -> int:
        """Counts the pairs that the opponent may hold for it: more if one is known, less if it refused a third."""
        seen, total = self._seen, 0
        for way in range(first, last):
            pair = _meld_with(bit, way) & ~bit
            if pair and not pair & ~(seen.unseen | seen.known):
                thirds = bit if way == 1 else bit | ends_of(pair | bit) & ~(above(bit) | below(bit))
                total += (1 if thirds & (seen.thrown | seen.passed) else 4) << size_of(pair & seen.known)
        return total


def _meld_with(bit: int, way: int) -> int:
    """Ways 0 to 2 are the runs of three that a card is in, and 3 to 6 the sets that lack each suit. Or 0."""
    if way >= 3:
        meld = same_rank(bit) & ~(_CLUBS << 13 * (way - 3))
        return meld if meld & bit else 0
    middle = below(bit) if way == 0 else bit if way == 1 else above(bit)
    return below(middle) | middle | above(middle) if below(middle) and above(middle) else 0


def _add(totals: bytearray, cards: int, amount: int) -> None:
    while cards:
        card = lowest_card(cards)
        totals[card], cards = min(totals[card] + amount, 255), cards & cards - 1


def _other_uses(same: int, near: int, possible: int) -> int:
    """How many of a card's partners could be melded another way: those of its rank in runs, the others in sets."""
    uses = size_of(same & all_runs(possible))
    while near:
        uses += size_of(same_rank(near & ~(near - 1)) & possible) >= 3
        near &= near - 1
    return uses


def up_to(value: int) -> int:
    """The cards that are worth no more than this, which is under 10."""
    return same_rank(bit_of(value + 1) - 2) if value > 0 else 0


def runs_through(bit: int, cards: int) -> int:
    """How many runs of three a card could make with two of these."""
    up, down = above(bit) & cards, below(bit) & cards
    return (up != 0 and down != 0) + (above(up) & cards != 0) + (below(down) & cards != 0)


def ends_of(melded: int) -> int:
    """The cards that would extend a meld."""
    runs = all_runs(melded)
    return (above(runs) | below(runs) | same_rank(melded ^ runs)) & ~melded
