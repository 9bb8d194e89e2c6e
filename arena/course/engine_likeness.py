"""Whether a bot's answers are the engine's, with whatever effort and seed it may have been called."""

from collections.abc import Sequence

from arena import engine
from arena.course.questions import Question, Sheet
from arena.referee.table import Seat
from arena.rules.presets import Rules
from arena.sdk.moves import Move
from arena.sdk.position import view_of
from arena.sdk.view import View

_WORTH_SEARCHING = 0.8  # Search changes fewer of the engine's moves than this leaves room for.


class EngineAnswers:
    def __init__(self, asked: Sequence[Question], rules: Rules) -> None:
        tables = [question.table(1, rules, Seat(0, [])) for question in asked]
        self._views = [view_of(table.game, table.hand, table.hand.turn, 1) for table in tables]
        self._unsearched = [engine.best_move(view, 0) for view in self._views]

    def likeness(self, sheet: Sheet) -> float:
        """The share of answers that are the engine's move without search, or that its search could have chosen."""
        others = [
            (view, answer)
            for view, answer, move in zip(self._views, sheet, self._unsearched, strict=True)
            if not _is(move, answer)
        ]
        if 1 - len(others) / len(sheet) >= _WORTH_SEARCHING:
            others = [(view, answer) for view, answer in others if not _search_could_choose(view, answer)]
        return 1 - len(others) / len(sheet)


def _search_could_choose(view: View, answer: tuple[int, int] | None) -> bool:
    return any(_is(found.move, answer) and found.loss <= 2 * found.loss_error for found in engine.evaluate(view))


def _is(move: Move, answer: tuple[int, int] | None) -> bool:
    """An answer names no card for a take."""
    return answer is not None and move.action == answer[0] and answer[1] in (0, move.card)
