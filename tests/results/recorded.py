"""Games played at a real table with no processes, with every update that each seat would have been sent."""

from random import Random

from arena.bots.checks.positions import compete
from arena.protocol import wire
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import Fault
from arena.referee.table import ScheduledGame, Seat, Table


def recorded_game(rules, number, forfeit_after=None, loser=None):
    """Returns the deals, the record, and for each (hand, move) asked, its seat and its update."""
    deals, rng = Deals(new_secret("recorded"), "a/b", number), Random(number)
    seats = Seat(0, []), Seat(0, [])
    table, asked = Table(1, rules, ScheduledGame(0, number, 0, deals), seats), {}
    while table.record is None:
        hand, seat = table.hand, table.hand.turn
        update = wire.update(seats[seat].notices, [table.prompt(1)])
        seats[seat].notices.clear()
        asked[table.game.hands_played + 1, len(hand.actions) + 1] = seat, update
        if len(asked) - 1 == forfeit_after:
            table.forfeit(seat if loser is None else loser, Fault("crash", "exited with status 3"))
            break
        view = hand.view(table.game.standing(hand, seat))
        moves = list(zip(view.legal_actions, view.legal_cards, strict=True))
        action, card = rng.choice(moves) if rng.random() < 0.1 else compete(view)
        table.answer(pb.Answer(action=action, card=card), 0)
    return deals, table.record, asked
