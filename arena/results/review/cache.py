"""What the engine has said of a game, kept in the home so that it is asked once.

A file is named for the game's cards and rules, in a folder named for the engine and the method. So nothing kept can be
out of date, and any of it may be deleted at any time.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from time import time
from typing import Any, Generic, TypeVar

import msgspec

from arena import engine
from arena.files import replacing
from arena.home import Home
from arena.referee.records import GameRecord
from arena.results.review.findings import Flow, GameReview, SeatReview
from arena.results.review.flow import flow_of
from arena.results.review.judging import judge_seat
from arena.results.thinkers import Thinkers
from arena.rules.presets import Rules

_METHOD = 1  # Goes up with any change to this package that changes what is kept.
JUDGE = f"{engine.VERSION}-{_METHOD}"
"""Names all that an answer depends on, besides the game."""
_T = TypeVar("_T")


@dataclass(frozen=True)
class Question(Generic[_T]):
    function: Callable[..., _T]
    arguments: tuple[Any, ...]
    answer_type: type[_T]

    def file(self, home: Home) -> Path:
        name = sha256(repr((self.function.__name__, self.arguments)).encode()).hexdigest()[:32]
        return home.reviews / JUDGE / f"{name}.json"


def about_seat(record: GameRecord, rules: Rules, seat: int) -> Question[SeatReview]:
    return Question(judge_seat, (record.packed_hands, rules, seat), SeatReview)


def about_flow(record: GameRecord, rules: Rules) -> Question[Flow]:
    return Question(flow_of, (record.packed_hands, rules, record.winner), Flow)


def kept(home: Home, question: Question[_T]) -> _T | None:
    try:
        return msgspec.json.decode(question.file(home).read_bytes(), type=question.answer_type)
    except (OSError, msgspec.DecodeError):
        return None


def kept_review(home: Home, record: GameRecord, rules: Rules, seats: Sequence[int]) -> GameReview | None:
    """With those of these seats that have been reviewed, if any has. It never asks the engine."""
    found = {seat: review for seat in seats if (review := kept(home, about_seat(record, rules, seat)))}
    flow = kept(home, about_flow(record, rules)) if found else None
    return GameReview(flow, found) if flow else None


def answers(home: Home, questions: Sequence[Question[_T]], thinkers: Thinkers, *, keep: bool = True) -> Iterator[_T]:
    """In order, each as soon as it is known. The questions must be of one sort."""
    known = [kept(home, question) for question in questions]
    calls = [question.arguments for question, answer in zip(questions, known, strict=True) if answer is None]
    fresh = thinkers.map(questions[0].function, calls) if calls else iter(())
    for question, answer in zip(questions, known, strict=True):
        if answer is None:
            answer = next(fresh)
            if keep:
                _keep(home, question, answer)
        yield answer


def _keep(home: Home, question: Question[_T], answer: _T) -> None:
    """A review is no reason to make a home, nor to fail in one that is full or cannot be written."""
    if home.database.exists():
        path = question.file(home)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(msgspec.json.encode(answer))


def forget_older_than(home: Home, seconds: float) -> None:
    for path in home.reviews.glob("*/*.json"):
        with suppress(OSError):
            if time() - path.stat().st_mtime > seconds:
                path.unlink()
