"""One game in play: its cards, its two clocks, its record, and the bytes that each seat is sent."""

from typing import NamedTuple

from arena import compiled
from arena.protocol import codec, wire
from arena.protocol.answers import read_move
from arena.protocol.v1 import referee_pb2 as pb
from arena.protocol.writer import Writer
from arena.referee.dealing import Deals
from arena.referee.records import Fault, GameRecord, pack_hands
from arena.rules.game import Game
from arena.rules.hand import Melds
from arena.rules.moves import RESIGN, IllegalMoveError, format_move
from arena.rules.presets import Rules
from arena.rules.record import HandRecord
from arena.rules.scoring import GameResult, HandResult, forfeited_game
from arena.rules.view import Standing
from arena.text import one_line

_COMPILED = compiled.in_use()


class ScheduledGame(NamedTuple):
    """A game to be played."""

    pairing: int
    pair: int
    leg: int
    deals: Deals


class Seat(NamedTuple):
    """What a table needs of the bot in a seat: its clock (0 for none), and where to leave it notices and to wait."""

    clock: float
    notices: list[bytes]
    waiting: "list[Table] | None" = None


class _Side:
    """A seat's part in one game."""

    def __init__(self, seat: Seat) -> None:
        self.standing: Standing
        self.clock, self.notices = seat.clock, seat.notices
        self.waiting = [] if seat.waiting is None else seat.waiting
        self.thought = 0.0
        self.decisions = 0
        self.seeds = self.encoded_standing = b""
        self.next_seed = 0


class Table:
    """A game from its first deal until `record` is set. The seat to move is `hand.turn`."""

    def __init__(self, number: int, rules: Rules, scheduled: ScheduledGame, seats: tuple[Seat, Seat]) -> None:
        self.number = number
        self.game = Game(rules)
        self.record: GameRecord | None = None
        self._scheduled = scheduled
        self._sides = _Side(seats[0]), _Side(seats[1])
        self._hands: list[HandRecord] = []
        self._writer = Writer()
        self._deal()

    def prompt(self, prompt_id: int) -> bytes:
        """The decision now due. Asking again gives the same position and seed."""
        self.write_prompt(prompt_id, self._writer)
        return self._writer.take()

    def write_prompt(self, prompt_id: int, writer: Writer) -> None:
        hand = self.hand
        side = self._sides[hand.turn]
        at = side.next_seed
        if at >= len(side.seeds):
            side.seeds = self._scheduled.deals.seeds(self.game.hands_scored, self.game.redeals, hand.turn, at + 32)
        seeds = side.seeds
        seed = seeds[at + 3]
        seed = seed << 24 | seeds[at + 2] << 16 | seeds[at + 1] << 8 | seeds[at]
        left = (side.clock - side.thought) * 1000
        left_ms = int(left) if left >= 1 else 1 if side.clock else 0
        if _COMPILED:
            writer.prompt(hand, side.encoded_standing, prompt_id, self.number, left_ms, seed)
        else:
            writer.add(wire.prompt(hand.view(side.standing, writer.legal), prompt_id, self.number, left_ms, seed))

    def queue(self) -> "list[Table]":
        """The tables that wait on the seat to move."""
        side = self._sides[self.hand.turn]
        return side.waiting

    def time_left(self) -> float:
        """On the clock of the seat to move."""
        side = self._sides[self.hand.turn]
        return side.clock - side.thought

    def charge(self, seat: int, seconds: float) -> None:
        """Take time from a seat's clock. A spent clock is noticed at the seat's next answer."""
        side = self._sides[seat]
        side.thought += seconds

    def answer(self, answer: pb.Answer, seconds: float) -> None:
        """Play the answer to the prompt, or end the game with the fault in it."""
        try:
            action, card, melds = read_move(answer)
        except codec.MalformedError as error:
            if self._in_time(seconds):
                self.forfeit(self.hand.turn, _resignation(answer) or Fault("protocol_error", str(error)))
        else:
            self.move(action, card, melds, seconds)

    def move(self, action: int, card: int, melds: Melds, seconds: float) -> None:
        """The same, for an answer that is known to be well formed."""
        hand = self.hand
        if not self._in_time(seconds):
            return
        try:
            hand.play(action, card, melds)
        except IllegalMoveError as error:
            self.forfeit(hand.turn, Fault("illegal_move", f"played '{format_move(action, card)}', but {error}"))
        if hand.result is not None:
            self._end_hand(hand.result)

    def _in_time(self, seconds: float) -> bool:
        """Count a decision of the seat to move, which forfeits if its clock is spent."""
        side = self._sides[self.hand.turn]
        side.decisions += 1
        side.next_seed += 4
        side.thought += seconds
        if side.thought > side.clock > 0:
            self.forfeit(self.hand.turn, spent_clock(side.clock))
        return self.record is None

    def forfeit(self, seat: int, fault: Fault) -> None:
        self._hands.append(HandRecord.of(self.hand))
        self._end_game(forfeited_game(self.game.rules, self.game.scores, seat), fault.ending, fault.reason)

    def _deal(self) -> None:
        game = self.game
        self.hand = game.deal(self._scheduled.deals.deck(game.hands_scored, game.redeals), two_ended=True)
        for seat in range(2):
            side = self._sides[seat]
            side.standing, side.seeds, side.next_seed = game.standing(self.hand, seat), b"", 0
            if _COMPILED:
                side.encoded_standing = self._writer.standing(side.standing)

    def _end_hand(self, result: HandResult) -> None:
        self._hands.append(HandRecord.of(self.hand))
        for seat in range(2):
            side = self._sides[seat]
            if _COMPILED:
                notice = self._writer.hand_end(self.number, seat, side.standing, self.hand, result)
            else:
                notice = wire.hand_end(self.number, seat, side.standing, self.hand.history(seat), result)
            side.notices.append(notice)
        self.game.score(result)
        if self.game.result is None:
            self._deal()
        else:
            self._end_game(self.game.result, "capped" if self.game.result.capped else "played", "")

    def _end_game(self, result: GameResult, ending: str, reason: str) -> None:
        first, second = self._sides
        for seat in range(2):
            side = self._sides[seat]
            side.notices.append(codec.game_end(self.number, seat, result, ending, reason))
        self.record = GameRecord(
            pairing=self._scheduled.pairing,
            pair=self._scheduled.pair,
            leg=self._scheduled.leg,
            winner=result.winner,
            ending=ending,
            reason=reason,
            scores=result.scores,
            totals=result.totals,
            payout=result.payout,
            decisions=(first.decisions, second.decisions),
            think_ms=(round(first.thought * 1000), round(second.thought * 1000)),
            packed_hands=pack_hands(self._hands),
        )


def _resignation(answer: pb.Answer) -> Fault | None:
    if answer.action != RESIGN:
        return None
    why = one_line(answer.reason[:200], 200)
    return Fault("resigned", f"resigned: {why}" if why else "resigned")


def spent_clock(clock: float) -> Fault:
    return Fault("timeout", f"spent its {clock:g} s clock")
