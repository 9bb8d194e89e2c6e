"""The part of a team's report that says what to change: its bot's costliest habits."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from arena.bots.runtime.quota import machine_cores
from arena.context import Context
from arena.course.feedback import Feedback
from arena.results.review.findings import Review, points
from arena.results.review.reviews import judge_games, summed_up
from arena.results.thinkers import Thinkers
from arena.text import plural

_HABITS = 3


def review_teams(context: Context, teams: Sequence[Feedback]) -> dict[int, Review]:
    """Review each team's games with the engine. Returns the reviews by team id, for the teams that have games."""
    with Thinkers(machine_cores()) as thinkers:
        judged = iter(judge_games(context, [game for team in teams for game in team.to_review], thinkers))
    return {
        team.team.id: summed_up(team.team.name, team.to_review, [next(judged) for _ in team.to_review])
        for team in teams
        if team.to_review
    }


def example_games(review: Review | None) -> list[int]:
    return [habit.example.game for habit in review.habits[:_HABITS]] if review else []


def lines(review: Review, pages: Mapping[int, Path], folder: Path) -> Iterator[str]:
    """The report's lines on a bot's habits. `pages` has the replay of each of `example_games`, within `folder`."""
    interval = f"95% interval {points(review.interval_low)}-{points(review.interval_high)}"
    yield (
        f"In {plural(review.games, 'game')}, its moves gave away {points(review.loss_per_game)} points of win chance"
        f" a game ({interval})."
    )
    yield "That is the engine's advice, and has no part in your place."
    for habit in review.habits[:_HABITS]:
        example = habit.example
        yield f"\n{habit.kind.words}: {points(habit.loss_per_game)} points a game, {plural(habit.count, 'time')}."
        yield f"    {habit.kind.cure}"
        yield f"    In hand {example.hand}, move {example.move} of {pages[example.game].relative_to(folder)}"
        yield f"    it played {example.played}, and {example.best} was better by {points(example.loss)} points."
    if not review.habits:
        yield "No move was clearly a mistake."
