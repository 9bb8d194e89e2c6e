"""Engine values to messages, and a bot's bytes to checked values."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from google.protobuf.message import DecodeError

from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import numbers_in
from arena.rules.moves import BIG_GIN, DISCARD, KNOCK, PASS
from arena.rules.presets import CHOICES, Rules
from arena.rules.scoring import OUTCOMES, GameResult, HandResult
from arena.rules.view import Standing

SERVICE = "arena.protocol.v1.RefereeService"
METHOD = "Play"
ENDINGS = ("played", "capped", "illegal_move", "resigned", "timeout", "crash", "protocol_error", "resource_limit")


class MalformedError(Exception):
    """A message that makes no sense, as opposed to a move that the rules forbid."""


def rules_message(rules: Rules) -> pb.Rules:
    values = asdict(rules)
    return pb.Rules(**values | {key: options.index(values[key]) + 1 for key, options in CHOICES.items()})


def rules_from(message: pb.Rules) -> Rules:
    values = {field.name: getattr(message, field.name) for field in fields(Rules)}
    return Rules(**values | {key: options[values[key] - 1] for key, options in CHOICES.items()})


def welcome(rules: Rules, clock_ms: int, move_time_ms: int, tables: int) -> bytes:
    terms = pb.Welcome(rules=rules_message(rules), clock_ms=clock_ms, move_time_ms=move_time_ms, tables=tables)
    return pb.PlayResponse(welcome=terms).SerializeToString()


def hand_end(table: int, seat: int, standing: Standing, history: Sequence[bytes], result: HandResult) -> bytes:
    """A notice for `wire.update`, from the seat's standing at the deal and its own history of the hand."""
    other = 1 - seat
    update: Any = pb.Update()
    notice = update.hand_ends.add(
        table=table,
        hand_number=standing.hand_number,
        outcome=OUTCOMES.index(result.outcome) + 1,
        knocker=result.knocker == seat,
        my_hand=numbers_in(result.hands[seat]),
        opponent_hand=numbers_in(result.hands[other]),
        layoffs=numbers_in(result.layoffs),
        my_deadwood=result.deadwood[seat],
        opponent_deadwood=result.deadwood[other],
        my_points=result.points[seat],
        opponent_points=result.points[other],
        my_score=standing.my_score + result.points[seat],
        opponent_score=standing.opponent_score + result.points[other],
        history_mine=history[0],
        history_actions=history[1],
        history_cards=history[2],
        dealer=standing.dealer,
        first_upcard=standing.first_upcard,
    )
    for meld in result.melds[seat]:
        notice.my_melds.add(cards=numbers_in(meld))
    for meld in result.melds[other]:
        notice.opponent_melds.add(cards=numbers_in(meld))
    return bytes(update.SerializeToString())


def game_end(table: int, seat: int, result: GameResult, ending: str, reason: str) -> bytes:
    """A notice for `wire.update`. A fault's reason may name cards, so only the seat at fault is told it."""
    won = result.winner == seat
    notice = pb.GameEnd(
        table=table,
        result=pb.GAME_RESULT_DRAW if result.winner is None else pb.GAME_RESULT_WIN if won else pb.GAME_RESULT_LOSS,
        ending=pb.Ending.ValueType(ENDINGS.index(ending) + 1),
        reason="" if won else reason,
        my_score=result.scores[seat],
        opponent_score=result.scores[1 - seat],
        my_total=result.totals[seat],
        opponent_total=result.totals[1 - seat],
        winnings=result.payout if won else -result.payout,
    )
    return pb.Update(game_ends=[notice]).SerializeToString()


def read_hello(data: bytes) -> pb.Hello:
    return _request(data, "hello").hello


def read_reply(data: bytes) -> Sequence[pb.Answer]:
    answers = _request(data, "reply").reply.answers
    if not answers:
        raise MalformedError("sent a reply with no answers")
    return answers


def read_move(answer: pb.Answer) -> tuple[int, int, Sequence[Sequence[int]]]:
    """The action, card and melds of an answer that is not a resignation. Unknown numbers parse, so look."""
    action: int = answer.action
    if not PASS <= action <= BIG_GIN:
        raise MalformedError(f"answered with action number {action}, which is not a move")
    if action < DISCARD:
        return action, 0, ()
    card = 0 if action == BIG_GIN else _card(answer.card)
    if action < KNOCK:
        return action, card, ()
    return action, card, [[_card(number) for number in meld.cards[:12]] for meld in answer.melds[:12]]


def _card(number: int) -> int:
    if not 1 <= number <= 52:
        raise MalformedError(f"answered with card number {number}, and cards are numbered 1 to 52")
    return number


def _request(data: bytes, kind: str) -> pb.PlayRequest:
    try:
        request = pb.PlayRequest.FromString(data)
    except DecodeError:
        raise MalformedError("sent bytes that are not a PlayRequest") from None
    if (found := request.WhichOneof("kind")) != kind:
        raise MalformedError(f"sent {f'a {found}' if found else 'an empty message'} where a {kind} was due")
    return request
