"""The fixed positions on which bots' play is compared, and putting them to a bot.

Each comes from a scripted hand, and is one in which sensible bots may differ: on an obvious move all of them agree.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from arena.background import run_async
from arena.bots.checks.positions import compete
from arena.bots.checks.prompter import Prompter, prompting
from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.client import Client
from arena.referee.conditions import Conditions
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import BotFailedError, Fault
from arena.referee.table import ScheduledGame, Seat, Table
from arena.rules.moves import DISCARD, DISCARDING, KNOCK
from arena.rules.presets import Rules
from arena.rules.view import SeatView

QUESTIONS = 600
_SECRET = new_secret("arena similar")
_AT_ONCE = 16  # Few enough that a slow bot answers them all within its move time.
_LIVES = 3
_FIRST_REPEAT = 60

Choice = tuple[int, int]
"""An action and its card."""
Sheet = list[Choice | None]
"""An answer to each question, or None where the bot gave no legal one."""


@dataclass(frozen=True)
class Question:
    deal: int
    moves: tuple[Choice, ...]
    """Those that lead to it."""
    seat: int
    view: SeatView

    def table(self, number: int, rules: Rules, asked: Seat) -> Table:
        table = _dealt(number, rules, self.deal, (Seat(0, []), asked) if self.seat else (asked, Seat(0, [])))
        for move in self.moves:
            _play(table, move)
        return table


@cache
def questions(rules: Rules) -> tuple[Question, ...]:
    """The fixed positions, each from a different hand.

    Of every five, three are discards, one is a draw, and one is a chance to knock.
    """
    kinds = (_close_discard, _close_draw, _close_discard, _may_knock, _close_discard)
    found: list[Question] = []
    for deal in range(10 * QUESTIONS):
        seen = _scripted_hand(rules, deal)
        wanted = kinds[len(found) % len(kinds)] if deal < 5 * QUESTIONS else _close_discard  # Knocks may be barred.
        if fitting := [question for question in seen if wanted(question.view)]:
            found.append(fitting[deal // len(kinds) % len(fitting)])
        if len(found) == QUESTIONS:
            break
    return tuple(found)


def _scripted_hand(rules: Rules, deal: int) -> list[Question]:
    """Play one deal by script, and return every position in it as a question.

    Both seats shed deadwood and put off their knock, so that there are late positions too.
    """
    table = _dealt(1, rules, deal, (Seat(0, []), Seat(0, [])))
    hand, moves, seen = table.hand, list[Choice](), []
    while hand.result is None and len(moves) < 36:
        view = hand.view(table.game.standing(hand, hand.turn))
        seen.append(Question(deal, tuple(moves), hand.turn, view))
        action, card = compete(view)
        if action > DISCARD and min(view.legal_deadwood) < 4:
            break
        moves.append((min(action, DISCARD), card))
        _play(table, moves[-1])
    return seen


def _close_draw(view: SeatView) -> bool:
    return view.decision != DISCARDING and 1 <= view.legal_deadwood[1] - view.legal_deadwood[0] <= 12


def _close_discard(view: SeatView) -> bool:
    best = min(view.legal_deadwood)
    close = sum(left <= best + 2 for left in view.legal_deadwood)
    return view.decision == DISCARDING and KNOCK not in view.legal_actions and close >= 3


def _may_knock(view: SeatView) -> bool:
    return KNOCK in view.legal_actions and min(view.legal_deadwood) > 0


def _dealt(number: int, rules: Rules, deal: int, seats: tuple[Seat, Seat]) -> Table:
    return Table(number, rules, ScheduledGame(0, 0, 0, Deals(_SECRET, "question", deal)), seats)


def _play(table: Table, move: Choice) -> None:
    table.answer(pb.Answer(action=pb.Action.ValueType(move[0]), card=pb.Card.ValueType(move[1])), 0)


def sheets_of(start: Callable[[], Client], rules: Rules, conditions: Conditions) -> tuple[Sheet, Sheet]:
    """Put the questions to a bot twice, in separate processes, and return both sheets of answers.

    A bot that repeats its first few answers exactly is not asked the rest again.
    """
    asked = questions(rules)
    first = _ask(start, rules, conditions, asked)
    second = _ask(start, rules, conditions, asked[:_FIRST_REPEAT])
    if second == first[:_FIRST_REPEAT]:
        return first, first
    return first, second + _ask(start, rules, conditions, asked[_FIRST_REPEAT:])


def _ask(start: Callable[[], Client], rules: Rules, conditions: Conditions, asked: Sequence[Question]) -> Sheet:
    sheet: Sheet = []

    async def life() -> None:
        async with prompting(start(), rules, conditions) as prompter:
            while prompter.alive and (some := asked[len(sheet) : len(sheet) + min(_AT_ONCE, prompter.tables)]):
                sheet.extend(await _ask_together(prompter, some, len(sheet)))

    for _ in range(_LIVES):
        if len(sheet) < len(asked):
            with suppress(BotFailedError):
                run_async(life())
    return sheet + [None] * (len(asked) - len(sheet))


async def _ask_together(prompter: Prompter, some: Sequence[Question], before: int) -> Sheet:
    tables = [question.table(number, prompter.rules, prompter.seat) for number, question in enumerate(some, before + 1)]
    answers: dict[int, Choice] = {}
    exchanges = await prompter.ask(tables)
    table_of = {prompt.id: prompt.table for prompt in exchanges[0].read()[0].prompts}
    for exchange in exchanges:
        if (answer := exchange.answer) and not exchange.fault:
            answers[table_of[exchange.prompt_id]] = (
                answer.action,
                answer.card if answer.action in (DISCARD, KNOCK) else 0,
            )
    for table, question in zip(tables, some, strict=True):
        if table.record is None:
            table.forfeit(1 - question.seat, Fault("resigned", "resigned"))
    return [answers.get(table.number) for table in tables]
