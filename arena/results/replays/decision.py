"""Rebuilds one decision of a stored game, and asks any bot for its move there."""

from dataclasses import dataclass
from itertools import islice

from arena.background import run_async
from arena.bots.checks.prompter import Exchange, prompting
from arena.errors import ArenaError
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.client import Client
from arena.referee.conditions import Conditions
from arena.referee.dealing import Deals
from arena.referee.records import GameRecord
from arena.referee.table import ScheduledGame, Seat, Table
from arena.rules.hand import Melds
from arena.rules.moves import DISCARD, KNOCK
from arena.rules.presets import Rules
from arena.rules.record import replay_moves


@dataclass(frozen=True)
class StoredDecision:
    """The decision that was due before a move. Hands and moves are numbered as in a replay."""

    record: GameRecord
    rules: Rules
    deals: Deals
    hand: int
    move: int
    seat: int

    def table(self, asked: Seat) -> Table:
        """The game played again up to the decision, so that the prompt, its seed and its notices are the same."""
        seats = (Seat(0, []), asked) if self.seat else (asked, Seat(0, []))
        table = Table(1, self.rules, ScheduledGame(0, 0, 0, self.deals), seats)

        def play(action: int, card: int, melds: Melds) -> None:
            if table.hand.turn == self.seat:
                asked.notices.clear()  # They went out with this earlier prompt.
            declared = [pb.Meld(cards=map(pb.Card.ValueType, meld)) for meld in melds if action >= KNOCK]
            named = pb.Card.ValueType(card if action in (DISCARD, KNOCK) else 0)
            table.answer(pb.Answer(action=pb.Action.ValueType(action), card=named, melds=declared), 0)

        for number, played in enumerate(self.record.hands[: self.hand], 1):
            if table.hand.deck_as_drawn()[:21] != played.deck[:21]:
                raise ArenaError(f"Hand {number} does not follow from the tournament's secret. Run `arena verify`.")
            moves = islice(played.moves, self.move - 1 if number == self.hand else None)
            for _ in replay_moves(table.hand, moves, played.knocker_melds, play):
                assert table.record is None, table.record
        return table

    def prompt(self) -> pb.Prompt:
        return pb.Update.FromString(self.table(Seat(0, [])).prompt(1)).prompts[0]

    def ask(self, client: Client, conditions: Conditions) -> Exchange:
        """The bot has a full clock, as the time left then is not stored. Raises BotFailedError if it cannot start."""

        async def put() -> Exchange:
            async with prompting(client, self.rules, conditions) as prompter:
                exchanges = await prompter.ask([self.table(prompter.seat)])
                prompter.seat.notices.clear()  # What its answer would have led to did not happen.
                return exchanges[0]

        return run_async(put())
