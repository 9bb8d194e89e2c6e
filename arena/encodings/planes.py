"""Encodings that are planes of 52 cards: our own, and RLCard's. docs/authors/training.md gives their layouts."""

from arena.encodings.encoding import Encoding, Sheet
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, DRAW, DRAWING, KNOCK, OFFER, PASS, TAKE
from arena.rules.solver import least_deadwood


class Planes(Encoding):
    def __init__(self) -> None:
        Encoding.__init__(self, 7 * 52 + 12, 108, 52)

    def observe(self, game: Game, hand: Hand, seat: int, sheet: Sheet) -> None:
        seen, phase = self.seen, hand.phase if seat == hand.turn else 0
        seen.read(hand, seat)
        sheet.plane(seen.mine)
        sheet.plane(seen.upcard)
        sheet.plane(seen.pile ^ seen.upcard)
        sheet.plane(seen.known)
        sheet.plane(seen.shown)
        sheet.plane(seen.thrown)
        sheet.plane(seen.passed)
        sheet.put(phase == OFFER)
        sheet.put(phase == DRAWING)
        sheet.put(phase == DISCARDING)
        sheet.put(seat == hand.dealer)
        sheet.put(game.doubles(hand))
        sheet.put(len(hand.stock))
        sheet.put(hand.knock_limit)
        sheet.put(least_deadwood(seen.mine))
        sheet.put(game.needs(seat))
        sheet.put(game.needs(1 - seat))
        sheet.put(game.hands_won[seat])
        sheet.put(game.hands_won[1 - seat])

    def allow(self, hand: Hand, sheet: Sheet) -> None:
        legal = self.legal
        hand.list_moves(legal)
        for at in range(legal.count):
            action = legal.actions[at]
            if action < DISCARD:
                sheet.data[sheet.at + action - PASS] = 1
            else:
                sheet.data[sheet.at + 2 + 52 * (action - DISCARD) + max(legal.cards[at], 1)] = 1
        sheet.at += self.actions

    def play(self, hand: Hand, action: int) -> None:
        if action < 3:
            hand.play(PASS + action)
        else:
            hand.play(DISCARD + (action - 3) // 52, (action - 3) % 52 + 1)


_DRAW_ID, _TAKE_ID, _GIN_ID, _FIRST_DISCARD_ID, _FIRST_KNOCK_ID = 2, 3, 5, 6, 58


def _suits_reversed(cards: int) -> int:
    """RLCard's suits run from spades to clubs."""
    return (cards >> 1 & 8191) << 40 | (cards >> 14 & 8191) << 27 | (cards >> 27 & 8191) << 14 | cards >> 40 << 1


def _other_order(index: int) -> int:
    """A card's place from 0 to 51 in our order from its place in RLCard's, and the reverse."""
    return 39 - index // 13 * 13 + index % 13


class RLCardPlanes(Encoding):
    def __init__(self) -> None:
        Encoding.__init__(self, 5 * 52, 110, 52)

    def observe(self, game: Game, hand: Hand, seat: int, sheet: Sheet) -> None:
        seen = self.seen
        seen.read(hand, seat)
        sheet.plane(_suits_reversed(seen.mine))
        sheet.plane(_suits_reversed(seen.upcard))
        sheet.plane(_suits_reversed(seen.pile ^ seen.upcard))
        sheet.plane(_suits_reversed(seen.known))
        sheet.plane(_suits_reversed(seen.unseen))

    def reveal(self, hand: Hand, sheet: Sheet) -> None:
        sheet.plane(_suits_reversed(hand.other))

    def allow(self, hand: Hand, sheet: Sheet) -> None:
        legal, start = self.legal, sheet.at
        sheet.at += self.actions
        if hand.phase != DISCARDING:
            sheet.data[start + _DRAW_ID] = sheet.data[start + _TAKE_ID] = 1
        elif self._gin(hand) >= 0:  # RLCard allows nothing else then.
            sheet.data[start + _GIN_ID] = 1
        else:
            for at in range(legal.count):
                first = _FIRST_KNOCK_ID if legal.actions[at] == KNOCK else _FIRST_DISCARD_ID
                sheet.data[start + first + _other_order(legal.cards[at] - 1)] = 1

    def play(self, hand: Hand, action: int) -> None:
        if action == _DRAW_ID:
            hand.play(PASS if hand.phase == OFFER else DRAW)
        elif action == _TAKE_ID:
            hand.play(TAKE)
        elif action == _GIN_ID:
            at = self._gin(hand)
            hand.play(self.legal.actions[at], self.legal.cards[at])
        else:
            hand.play(
                KNOCK if action >= _FIRST_KNOCK_ID else DISCARD, _other_order((action - _FIRST_DISCARD_ID) % 52) + 1
            )

    def _gin(self, hand: Hand) -> int:
        """List the legal moves, and find Big Gin or else gin among them. -1 if there is neither."""
        legal, found = self.legal, -1
        hand.list_moves(legal)
        for at in range(legal.count):
            if legal.actions[at] in (KNOCK, BIG_GIN) and legal.deadwood[at] == 0:
                found = at
        return found
