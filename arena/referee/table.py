"""One game in play: its cards, its two clocks, its record, and the bytes that each seat is sent."""

from typing import NamedTuple

from arena.protocol import codec, wire
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.dealing import Deals
from arena.referee.records import Fault, GameRecord, pack_hands
from arena.rules.game import Game
from arena.rules.moves import RESIGN, IllegalMoveError, format_move
from arena.rules.presets import Rules
from arena.rules.record import HandRecord
from arena.rules.scoring import GameResult, HandResult, forfeited_game
from arena.text import one_line


class Fixture(NamedTuple):
    """A game to be played."""

    pairing: int
    pair: int
    leg: int
    deals: Deals


class Seat(NamedTuple):
    """What a table needs of the bot in a seat: its clock (0 for none) and where to leave it notices."""

    clock: float
    notices: list[bytes]


class Table:
    """A game from its first deal until `record` is set. The seat to move is `hand.turn`."""

    def __init__(self, number: int, rules: Rules, fixture: Fixture, seats: tuple[Seat, Seat]) -> None:
        self.number = number
        self.game = Game(rules)
        self.record: GameRecord | None = None
        self._fixture = fixture
        self._seats = seats
        self._thought = [0.0, 0.0]
        self._decisions = [0, 0]
        self._hands: list[HandRecord] = []
        self._deal()

    def prompt(self, prompt_id: int) -> bytes:
        """The decision now due. Asking again gives the same position and seed."""
        seat = self.hand.turn
        at = 4 * (self._decisions[seat] - self._decisions_at_deal[seat])
        if at >= len(self._seeds[seat]):
            self._seeds[seat] = self._fixture.deals.seeds(self.game.hands_scored, self.game.redeals, seat, at + 32)
        clock = self._seats[seat].clock
        left_ms = max(1, int((clock - self._thought[seat]) * 1000)) if clock else 0
        view = self.hand.view(self._standings[seat])
        return wire.prompt(view, prompt_id, self.number, left_ms, self._seeds[seat][at : at + 4])

    def time_left(self) -> float:
        """On the clock of the seat to move."""
        return self._seats[self.hand.turn].clock - self._thought[self.hand.turn]

    def charge(self, seat: int, seconds: float) -> None:
        """Take time from a seat's clock. A spent clock is noticed at the seat's next answer."""
        self._thought[seat] += seconds

    def answer(self, answer: pb.Answer, seconds: float) -> None:
        """Play the answer to the prompt, or end the game with the fault in it."""
        hand = self.hand
        seat = hand.turn
        self._decisions[seat] += 1
        self._thought[seat] += seconds
        if self._thought[seat] > self._seats[seat].clock > 0:
            return self.forfeit(seat, spent_clock(self._seats[seat].clock))
        if answer.action == RESIGN:
            why = one_line(answer.reason[:200], 200)
            return self.forfeit(seat, Fault("resigned", f"resigned: {why}" if why else "resigned"))
        try:
            action, card, melds = codec.read_move(answer)
            hand.play(action, card, melds)
        except codec.MalformedError as error:
            return self.forfeit(seat, Fault("protocol_error", str(error)))
        except IllegalMoveError as error:
            return self.forfeit(seat, Fault("illegal_move", f"played '{format_move(action, card)}', but {error}"))
        if hand.result is not None:
            self._end_hand(hand.result)
        return None

    def forfeit(self, seat: int, fault: Fault) -> None:
        self._hands.append(HandRecord.of(self.hand))
        self._end_game(forfeited_game(self.game.rules, self.game.scores, seat), *fault)

    def _deal(self) -> None:
        game = self.game
        self.hand = game.deal(self._fixture.deals.deck(game.hands_scored, game.redeals), two_ended=True)
        self._standings = game.standing(self.hand, 0), game.standing(self.hand, 1)
        self._decisions_at_deal = tuple(self._decisions)
        self._seeds = [b"", b""]

    def _end_hand(self, result: HandResult) -> None:
        self._hands.append(HandRecord.of(self.hand))
        for seat in (0, 1):
            notice = codec.hand_end(self.number, seat, self._standings[seat], self.hand.history(seat), result)
            self._seats[seat].notices.append(notice)
        self.game.score(result)
        if self.game.result is None:
            self._deal()
        else:
            self._end_game(self.game.result, "capped" if self.game.result.capped else "played", "")

    def _end_game(self, result: GameResult, ending: str, reason: str) -> None:
        for seat in (0, 1):
            self._seats[seat].notices.append(codec.game_end(self.number, seat, result, ending, reason))
        self.record = GameRecord(
            pairing=self._fixture.pairing,
            pair=self._fixture.pair,
            leg=self._fixture.leg,
            winner=result.winner,
            ending=ending,
            reason=reason,
            scores=result.scores,
            totals=result.totals,
            payout=result.payout,
            decisions=(self._decisions[0], self._decisions[1]),
            think_ms=(round(self._thought[0] * 1000), round(self._thought[1] * 1000)),
            packed_hands=pack_hands(self._hands),
        )


def spent_clock(clock: float) -> Fault:
    return Fault("timeout", f"spent its {clock:g} s clock")
