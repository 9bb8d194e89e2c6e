"""Sends prompts to one bot process outside a tournament. A fault is the result, and nothing is retried."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from arena.protocol import wire
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.batch import Batch, read_answers
from arena.referee.client import Client
from arena.referee.conditions import Conditions
from arena.referee.connection import Connection
from arena.referee.records import FAULTS, BotFailedError, Fault
from arena.referee.table import Seat, Table
from arena.rules.presets import Rules


@dataclass(frozen=True)
class Exchange:
    """One decision and what came of it."""

    update: bytes
    """The PlayResponse that carried the prompt."""
    prompt_id: int
    answer: pb.Answer | None
    fault: Fault | None

    def read(self) -> tuple[pb.Update, pb.Prompt]:
        update = pb.PlayResponse.FromString(self.update).update
        return update, next(prompt for prompt in update.prompts if prompt.id == self.prompt_id)


class Prompter:
    """Give `seat` to the tables that the bot is to sit at, and `ask` them when it is its turn."""

    def __init__(self, connection: Connection, rules: Rules, conditions: Conditions) -> None:
        self.rules = rules
        self.tables = connection.tables
        self.seat = Seat(conditions.clock * connection.timed, [])
        self.alive = True
        self._connection = connection
        self._last_id = 0

    async def ask(self, tables: Sequence[Table]) -> list[Exchange]:
        """Ask in one update and play the answers. If the bot fails, the last exchange is one it left unanswered."""
        batch = Batch(tables, self._last_id + 1)
        self._last_id += len(tables)
        update, asked = batch.update(self.seat.notices), batch.unanswered()
        self.seat.notices.clear()
        exchanges: list[Exchange] = []
        try:
            while batch.open:
                reply, seconds = await self._connection.exchange(None if exchanges else update)
                batch.play(reply, seconds)
                answers = read_answers(reply)
                exchanges += [
                    Exchange(update, reply.prompt_id, reply, _fault_at(asked[reply.prompt_id])) for reply in answers
                ]
        except BotFailedError as error:
            self.alive = False
            exchanges.append(Exchange(update, min(batch.unanswered()), None, error.fault))
        return exchanges


@asynccontextmanager
async def prompting(client: Client, rules: Rules, conditions: Conditions) -> AsyncIterator[Prompter]:
    """Start the bot, and end it afterwards. Raises BotFailedError if it does not say hello."""
    connection, last_message = Connection(client, rules, conditions), None
    try:
        await connection.open()
        prompter = Prompter(connection, rules, conditions)
        yield prompter
        if prompter.alive:
            last_message = wire.update(prompter.seat.notices, [])
    finally:
        await connection.close(last_message)


def _fault_at(table: Table) -> Fault | None:
    record = table.record
    return Fault(record.ending, record.reason) if record is not None and record.ending in FAULTS else None
