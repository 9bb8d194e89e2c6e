"""How alike two bots' answers are. `python -m benchmarks.similar` measures what these limits let through."""

from collections.abc import Sequence
from itertools import product
from statistics import fmean

from arena.course.questions import Question, Sheet
from arena.rules.moves import DISCARDING

ALIKE = 0.95
"""A pair is listed from this figure up."""
ALIKE_IF_PLAIN = 0.98
"""The figure for a bot that just sheds deadwood, as many do that were written apart."""
_STEADY = 0.6


def likeness(first: Sequence[Sheet], second: Sequence[Sheet]) -> float:
    """The share of positions answered alike, over the share in which each bot agrees with itself at two sittings.

    So a copy of a bot that breaks ties by chance is near 1 too.
    """
    across = fmean(_agreement(sheet, other) for sheet, other in product(_distinct(first), _distinct(second)))
    return min(1, across / fmean([_agreement(*first), _agreement(*second)]))


def can_be_judged(sheets: Sequence[Sheet]) -> bool:
    """Whether a bot agrees with itself often enough to be compared by play.

    One that mostly fails, or plays by chance, does not: any two such bots would look alike.
    """
    return _agreement(*sheets) >= _STEADY


def limit(sheet: Sheet, asked: Sequence[Question]) -> float:
    """The figure from which a pair with this bot in it is listed."""
    return ALIKE_IF_PLAIN if is_plain(sheet, asked) else ALIKE


def is_plain(sheet: Sheet, asked: Sequence[Question]) -> bool:
    """Whether it nearly always discards for the least deadwood, as many bots do that were written apart."""
    least = [
        min(left for card, left in zip(view.legal_cards, view.legal_deadwood, strict=True) if card == answer[1])
        == min(view.legal_deadwood)
        for answer, view in zip(sheet, (question.view for question in asked), strict=True)
        if answer and view.decision == DISCARDING
    ]
    return sum(least) >= ALIKE * len(least)


def _distinct(sheets: Sequence[Sheet]) -> Sequence[Sheet]:
    return sheets[:1] if sheets[0] is sheets[1] else sheets


def _agreement(first: Sheet, second: Sheet) -> float:
    return sum(answer is not None and answer == other for answer, other in zip(first, second, strict=True)) / len(first)
