"""An encoding that describes each sensible choice, so that one small network can rate them all.

docs/authors/training.md gives the layout. Numbers are scaled so that 16 is a typical size.
"""

from arena.encodings.choice_list import ROWS, ChoiceList
from arena.encodings.encoding import Encoding, Sheet
from arena.encodings.evidence import PER_CARD, Evidence, ends_of, runs_through, up_to
from arena.rules.cards import WHOLE_DECK, bit_of, lowest_card
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.melds import arrange, best_layoffs, melds_with, same_rank, size_of
from arena.rules.moves import DISCARD, KNOCK, OVER, PASS
from arena.rules.solver import after_best_discard, all_runs, highest_value, least_deadwood, loose_cards, value_of

_ONE = 16
_CONTEXT, _PER_CHOICE, _LINKS = 40, 32, 10
_TRUTHS, _HIDDEN_PER_CHOICE = 5, 12
_NEEDS = bytes([4, 10, 20, 35, 55])
_VALUES = bytes([value_of(bit_of(card)) for card in range(53)])


class Choices(Encoding):
    def __init__(self) -> None:
        size = _CONTEXT + 52 * PER_CARD + ROWS * (_PER_CHOICE + _LINKS * 52)
        Encoding.__init__(self, size, ROWS, _TRUTHS * 52 + ROWS * _HIDDEN_PER_CHOICE)
        self._list, self._evidence = ChoiceList(), Evidence()
        self._shown = 0
        self._outs = 0
        """The unseen cards that would meld with those kept by the choice that was last written."""

    def is_forced(self, hand: Hand) -> bool:
        self._list.fill(hand)
        return self._list.count == 1

    def allow(self, hand: Hand, sheet: Sheet) -> None:
        self._list.fill(hand)
        for row in range(ROWS):
            sheet.put(row < self._list.count)

    def play(self, hand: Hand, action: int) -> None:
        self._list.fill(hand)
        self._list.play(hand, action)

    def observe(self, game: Game, hand: Hand, seat: int, sheet: Sheet) -> None:
        """Before a draw, all is written as if the upcard had been taken, so that taking it changes no rating."""
        seen, choices, end = self.seen, self._list, sheet.at + self.size
        seen.read(hand, seat)
        choices.count = 0
        if seat == hand.turn and hand.phase != OVER:
            choices.fill(hand)
            seen.pile &= ~choices.eleven
        self._shown = seen.shown | choices.eleven ^ seen.mine if choices.count else seen.shown
        self._evidence.read(hand, seat, seen)
        self._context(game, hand, seat, sheet)
        self._evidence.progress(sheet)
        for card in range(1, 53):
            self._evidence.card(card, len(hand.stock), sheet)
        for row in range(choices.count):
            self._choice(hand, row, sheet)
        sheet.at = end

    def _context(self, game: Game, hand: Hand, seat: int, sheet: Sheet) -> None:
        rules, seen = hand.rules, self.seen
        draws = len(hand.stock) - rules.dead_stock
        sheet.put(draws)
        for few in range(3):
            sheet.put(_ONE * (draws <= few))
        sheet.put(2 * (8 - draws))
        sheet.put(2 * self._evidence.turns)
        sheet.put(min(hand.knock_limit, 30) * 2)
        sheet.put(6 * size_of(seen.known))
        sheet.put(_ONE * (seat == hand.dealer))
        sheet.put(_ONE * game.doubles(hand))
        sheet.put(_ONE * rules.first_knock_wins)
        sheet.put(min(rules.gin_bonus, 60) // 2)
        sheet.put(min(rules.undercut_bonus, 60) // 2)
        sheet.put(2 * self._evidence.latest[0])
        sheet.put(value_of(seen.unseen) // 10)
        sheet.put(6 * size_of(self._shown))
        for side in range(2):
            needs = game.needs(seat ^ side)
            sheet.put(min(needs, 120) // 4)
            for at in range(len(_NEEDS)):  # Each rises from 0 to 16 as the end of the game comes that near.
                sheet.put(min(_ONE, _ONE * (2 * _NEEDS[at] - needs) // _NEEDS[at]))

    def _choice(self, hand: Hand, row: int, sheet: Sheet) -> None:
        seen, choices, start = self.seen, self._list, sheet.at
        action, deadwood, limit = choices.actions[row], choices.deadwood[row], hand.knock_limit
        gone = bit_of(choices.cards[row])
        kept = choices.eleven & ~gone
        loose, taken = loose_cards(kept), bit_of(choices.taken) & kept
        top, count, ends = highest_value(loose), size_of(loose), ends_of(kept ^ loose)
        sheet.put(_ONE * (action >= KNOCK))
        sheet.put(_ONE * (action < DISCARD))
        sheet.put(_ONE * (action == PASS))
        sheet.put(_ONE * (taken != 0))
        sheet.put(_ONE * (taken & loose != 0))
        sheet.put(6 * size_of(self._shown & kept))
        sheet.put(deadwood // 2)
        sheet.put(2 * min(deadwood, 14))
        sheet.put(_ONE * (deadwood <= limit))
        sheet.put(4 * count)
        for few in range(1, 5):
            sheet.put(_ONE * (count == few))
        sheet.put(2 * top)
        sheet.put(2 * value_of(gone))
        sheet.put(6 * self._ways(gone))
        sheet.put(6 * size_of(ends & seen.unseen))
        self._next_draw(kept, loose, limit, start + _PER_CHOICE, sheet)
        sheet.put(3 * size_of(all_runs(kept ^ loose)))
        sheet.put(6 * size_of(loose & up_to(3)))
        bit = 1
        for card in range(1, 53):
            bit, at = bit << 1, start + _PER_CHOICE + card - 1
            if bit & gone:
                sheet.data[at] = _ONE
            elif bit & loose:
                sheet.data[at + 52], sheet.data[at + 2 * 52] = 4, _VALUES[card]
            elif not bit & (kept | seen.pile):
                sheet.data[at + 3 * 52] = 2 * _VALUES[card] * (bit & ends != 0)
                sheet.data[at + 4 * 52] = (_VALUES[card] + 1) // 2
        sheet.at = start + _PER_CHOICE + _LINKS * 52

    def _next_draw(self, kept: int, loose: int, limit: int, links: int, sheet: Sheet) -> None:
        """What each unseen card would make of ten kept ones: twelve numbers, and the last five planes of links."""
        deadwood, top, todo, data = value_of(loose), highest_value(loose), self.seen.unseen, sheet.data
        outs = knocks = gins = shed = once = twice = thrice = ways = 0
        while todo:
            card = lowest_card(todo)
            bit, at = todo & ~(todo - 1), links + card - 1
            todo ^= bit
            after = deadwood - max(0, top - _VALUES[card])
            shed += deadwood - after
            if melds_with(bit, kept) and (least := after_best_discard(kept | bit, 0)) < after:
                after, left = least, loose_cards(kept | bit)
                melded, outs = loose & ~left, outs | bit
                once, twice, thrice = once | melded, twice | once & melded, thrice | twice & melded
                data[at + 5 * 52], data[at + 6 * 52] = 4, min((deadwood - after + 1) // 3, 255)
                if 2 <= size_of(left) <= 3:  # After a discard, gin is one or two cards away.
                    data[at + 7 * 52] = (
                        (2 + size_of(ends_of(kept ^ bit ^ left) & self.seen.unseen)) * (7 - 2 * size_of(left)) // 2
                    )
            if after <= limit:
                data[at + 8 * 52], knocks = 2 + (limit - after) // 3, knocks + 1
            if after == 0:
                data[at + 9 * 52], gins = 8, gins + 1
        todo = loose
        while todo:
            ways += self._ways(todo & ~(todo - 1))
            todo &= todo - 1
        self._outs = outs
        sheet.put(3 * size_of(outs))
        sheet.put(2 * knocks)
        sheet.put(8 * gins)
        sheet.put(shed // 4)
        sheet.put(2 * ways)
        sheet.put(value_of(loose & ~once))
        sheet.put(6 * size_of(loose & ~once))
        sheet.put(2 * highest_value(loose & ~once))
        sheet.put(value_of(loose & ~twice))
        sheet.put(4 * size_of(loose & ~twice))
        sheet.put(value_of(loose & ~thrice))
        sheet.put(4 * size_of(loose & ~thrice))

    def _ways(self, bit: int) -> int:
        """How many melds a card could make with two unseen ones."""
        same = size_of(same_rank(bit) & self.seen.unseen)
        return same * (same - 1) // 2 + runs_through(bit, self.seen.unseen)

    def reveal(self, hand: Hand, sheet: Sheet) -> None:
        end = sheet.at + self.hidden_size
        self._study(hand, hand.other)
        sheet.plane(self._theirs)
        sheet.plane(self._their_loose)
        sheet.plane(self._wanted)
        sheet.plane(self._their_ends)
        sheet.plane(self._spare)
        for row in range(self._list.count):
            self._secrets(hand, row, sheet)
        sheet.at = end

    def _study(self, hand: Hand, theirs: int) -> None:
        """What the opponent's hand is, and what one more card could make of it."""
        loose, deadwood = loose_cards(theirs), least_deadwood(theirs)
        todo, wanted, top = WHOLE_DECK & ~(theirs | self.seen.pile), 0, highest_value(loose)
        spare = loose & ~up_to(top - 4)
        self._their_outs = self._their_knocks = self._their_gins = 0
        while todo:
            bit = todo & ~(todo - 1)
            todo ^= bit
            after = deadwood - max(0, top - value_of(bit))
            if melds_with(bit, theirs) and (least := after_best_discard(theirs | bit, 0)) < after:
                after, wanted = least, wanted | bit
                spare &= loose_cards(theirs | bit)
            if bit & self.seen.unseen:
                self._their_outs += bit & wanted != 0
                self._their_knocks += after <= hand.knock_limit
                self._their_gins += after == 0
        self._theirs, self._their_loose, self._their_deadwood = theirs, loose, deadwood
        self._their_melds, self._their_ends = arrange(theirs), ends_of(theirs ^ loose) & ~theirs
        self._wanted, self._spare = wanted, spare

    def _secrets(self, hand: Hand, row: int, sheet: Sheet) -> None:
        """Twelve numbers on how a choice fares against the hand that was studied."""
        theirs, deadwood, choices = self._theirs, self._their_deadwood, self._list
        gone = bit_of(choices.cards[row])
        kept, fed, margin = choices.eleven & ~gone, after_best_discard(theirs | gone, gone), 0
        if choices.deadwood[row] <= hand.knock_limit:
            margin = least_deadwood(theirs ^ best_layoffs(theirs, arrange(kept))) - choices.deadwood[row]
        sheet.put(min(deadwood, 14) * 2)
        sheet.put(4 * size_of(self._their_loose))
        sheet.put(3 * self._their_outs)
        sheet.put(2 * self._their_knocks)
        sheet.put(8 * self._their_gins)
        sheet.put(deadwood - fed)
        sheet.put(_ONE * (fed <= hand.knock_limit))
        sheet.put(2 * _ONE * (fed == 0))
        sheet.put(margin)
        sheet.put(_ONE * (margin > 0))
        sheet.put(2 * _ONE * (margin <= 0 and choices.actions[row] == KNOCK))
        sheet.put(least_deadwood(kept ^ best_layoffs(kept, self._their_melds) if kept & self._their_ends else kept))
