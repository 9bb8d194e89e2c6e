"""Plays a check's positions and games: the bot over its stream, and its opponent here."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.bots.checks import positions
from arena.bots.checks.describe import answer_text
from arena.bots.checks.positions import Length, StackedDeals, StackedPosition
from arena.bots.checks.prompter import Exchange, Prompter
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import Fault
from arena.referee.table import ScheduledGame, Seat, Table
from arena.rules.moves import DISCARDING, DRAWING, parse_move
from arena.rules.view import SeatView

_SECRET = new_secret("arena check")  # The same deals every time, so that a failure can be met again.


class FaultError(Exception):
    """The bot did something that would forfeit a game."""

    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange.fault)
        self.exchange = exchange


class Effort(NamedTuple):
    """What a whole game took of the bot."""

    seconds: float
    decisions: int


class CheckGames:
    """The games that a check plays with one process of a bot. The bot's first fault raises FaultError."""

    def __init__(self, prompter: Prompter) -> None:
        self._prompter = prompter
        self._opened = 0
        self._games = 0

    async def play_position(self, position: StackedPosition) -> str | None:
        """Returns the bot's last move in the position, or None if it never got into the situation."""
        for _ in range(position.tries):
            seat = int(position.dealer)
            table = self._open(StackedDeals(_SECRET, "scene", self._opened, position), seat)
            hand = table.hand
            move = await self._first_hand(table, seat, position)
            if hand.result is not None and self._catch_up(table, seat):
                await self._ask([table])  # A bot that chokes on the hand's end shows it at its next prompt.
            _resign(table, 1 - seat)
            if position.reached(hand):
                return move
        return None

    async def play_games(self, whole: int, partial: int = 0, rounds: int = 0) -> list[Effort]:
        """Play games side by side, the partial ones for only some rounds. Returns what the whole ones took."""
        games = []
        for number in range(self._games, self._games + whole + partial):
            games.append((self._open(Deals(_SECRET, "game", number), number % 2), number % 2))
        self._games += len(games)
        while due := [table for table, seat in games if self._catch_up(table, seat)]:
            await self._ask(due)
            rounds -= 1
            if rounds == 0:
                for table, seat in games[whole:]:
                    _resign(table, 1 - seat)
        records = [(table.record, seat) for table, seat in games[:whole] if table.record]
        return [Effort(record.think_ms[seat] / 1000, record.decisions[seat]) for record, seat in records]

    async def _first_hand(self, table: Table, seat: int, position: StackedPosition) -> str:
        hand, script, move = table.hand, list(position.script), ""
        while hand.result is None and position.length is not Length.NOTHING:
            if hand.turn != seat:
                _play(table, *(parse_move(script.pop(0)) if script else positions.stall(hand, _view(table))))
                continue
            asked = hand.phase
            if asked == DRAWING and position.length is Length.HAND:
                positions.starve(hand)
            move = answer_text((await self._ask([table]))[0].answer)
            turn_over = asked == DISCARDING or not position.reached(hand)  # Any other discard is for another check.
            if position.length is Length.DECISION or (position.length is Length.TURN and turn_over):
                break
        return move

    def _open(self, deals: Deals, seat: int) -> Table:
        self._opened += 1
        bot, opponent = self._prompter.seat, Seat(0, [])
        seats = (opponent, bot) if seat else (bot, opponent)
        return Table(self._opened, self._prompter.rules, ScheduledGame(0, 0, 0, deals), seats)

    def _catch_up(self, table: Table, seat: int) -> bool:
        """Play the opponent's moves. Returns whether the game goes on, with the bot to move."""
        while table.record is None and table.hand.turn != seat:
            _play(table, *positions.compete(_view(table)))
        return table.record is None

    async def _ask(self, tables: Sequence[Table]) -> list[Exchange]:
        exchanges = await self._prompter.ask(tables)
        for exchange in reversed(exchanges):  # Of several faults, the last is the one that the log ends with.
            if exchange.fault is not None:
                raise FaultError(exchange)
        return exchanges


def _view(table: Table) -> SeatView:
    return table.hand.view(table.game.standing(table.hand, table.hand.turn))


def _play(table: Table, action: int, card: int) -> None:
    table.answer(pb.Answer(action=pb.Action.ValueType(action), card=pb.Card.ValueType(card)), 0)
    assert table.record is None or not table.record.reason, table.record


def _resign(table: Table, seat: int) -> None:
    if table.record is None:
        table.forfeit(seat, Fault("resigned", "resigned"))
