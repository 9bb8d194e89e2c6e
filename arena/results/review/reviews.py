"""The review of a bot over many games, and of one game."""

import json
from collections import defaultdict
from collections.abc import Sequence
from math import hypot, sqrt
from pathlib import Path
from statistics import fmean

from arena.bots.resolve import resolve
from arena.bots.runtime.quota import machine_cores
from arena.context import Context, Reviewed
from arena.errors import InputError, StoppedError
from arena.home import Home
from arena.referee.records import GameRecord
from arena.results.replays.finding import ViewedGame
from arena.results.replays.steps import replay_game
from arena.results.review import cache
from arena.results.review.choosing import USUAL_GAMES, Played, choose
from arena.results.review.findings import GameReview, Habit, Kind, Mistake, Review, SeatReview
from arena.results.thinkers import Thinkers
from arena.results.visibility import ORGANISER
from arena.rules.presets import Rules
from arena.settings import in_range
from arena.statistics.intervals import Z_95, student_95
from arena.store import games, tallies, tournaments
from arena.store.database import Store
from arena.store.tallies import PairingSide
from arena.store.tournaments import Named

HOUSE_FIGURES = Path(__file__).with_name("house.json")
"""Written by `python -m benchmarks.review house`."""
_MOST_GAMES = 10_000


def review_bot(context: Context, bot: str, tournament: Named = None, most: int | None = None) -> Review:
    """Of the newest version that `bot` means and that has games, in these runs or in any."""
    most = USUAL_GAMES if most is None else in_range("--games", most, 1, _MOST_GAMES)
    with context.store() as store, store.reading():
        meaning, runs = resolve(store, bot), [run.id for run in tournaments.named(store, tournament)]
        for version in reversed(meaning.stored_versions()):
            if chosen := choose(store, _sides(store, version.id, runs), most, ORGANISER):
                break
        else:
            raise InputError(
                f"{bot} has no games to review{' there' if runs else ''}: none that was played to its end in a"
                f" finished run. Play some with: arena match {bot} patient"
            )
        if meaning.is_path and version not in meaning.stored_versions(unedited=True):
            context.warn(f"{bot} has changed since these games. To review it as it is now, play it again first.")
        for game in chosen:
            with games.replaying(store, game.id):
                replay_game(game.record, game.rules)
    with Thinkers(machine_cores()) as thinkers:
        return review_games(context, version.title, chosen, thinkers)


def _sides(store: Store, version: int, runs: Sequence[int]) -> list[PairingSide]:
    if not runs:
        return tallies.of_version(store, version)
    return [side for run in runs for side in tallies.of_version_in(store, version, run)]


def review_seat(context: Context, found: ViewedGame, bot: str | None) -> Review:
    """One game, from this bot's seat or else the loser's."""
    record = found.game.record
    seat = int(record.winner == 0) if bot is None else found.seat_of(bot)
    played = Played(found.game.id, record, found.replay.rules, seat)
    return review_games(context, found.bots[seat].title, [played], Thinkers(1))


def review_games(context: Context, bot: str, chosen: Sequence[Played], thinkers: Thinkers) -> Review:
    return summed_up(bot, chosen, judge_games(context, chosen, thinkers))


def judge_games(context: Context, chosen: Sequence[Played], thinkers: Thinkers) -> list[SeatReview]:
    questions = [cache.about_seat(game.record, game.rules, game.seat) for game in chosen]
    judged: list[SeatReview] = []
    try:
        for answer in cache.answers(context.home, questions, thinkers):
            judged.append(answer)
            context.report(Reviewed(len(judged), len(chosen)))
            if context.stop.is_set():
                raise StoppedError("Interrupted. The games reviewed so far will not be reviewed again.")
    finally:
        context.report(Reviewed(len(chosen), len(chosen)))
    return judged


def review_game(
    home: Home, record: GameRecord, rules: Rules, seats: Sequence[int] = (0, 1), *, keep: bool = True
) -> GameReview:
    """All that a replay shows."""
    here = Thinkers(1)
    (flow,) = cache.answers(home, [cache.about_flow(record, rules)], here, keep=keep)
    judged = cache.answers(home, [cache.about_seat(record, rules, seat) for seat in seats], here, keep=keep)
    return GameReview(flow, dict(zip(seats, judged, strict=True)))


def summed_up(bot: str, chosen: Sequence[Played], judged: Sequence[SeatReview]) -> Review:
    mistakes = [
        Mistake(**vars(mark), game=game.id, seat=game.seat)
        for game, seat in zip(chosen, judged, strict=True)
        for mark in seat.marks
    ]
    mistakes.sort(key=lambda mistake: -mistake.loss)
    loss, reach = fmean(seat.loss for seat in judged), _reach(chosen, judged)
    return Review(
        bot=bot,
        games=len(chosen),
        decisions=sum(len(seat.chances) for seat in judged),
        loss_per_game=loss,
        interval_low=max(0.0, loss - reach),
        interval_high=loss + reach,
        habits=_habits(mistakes, len(chosen)),
        mistakes=mistakes,
        house=json.loads(HOUSE_FIGURES.read_bytes())["loss_per_game"],
        engine=cache.JUDGE,
    )


def _habits(mistakes: Sequence[Mistake], game_count: int) -> list[Habit]:
    by_kind: dict[Kind, list[Mistake]] = defaultdict(list)
    for mistake in mistakes:
        by_kind[mistake.kind].append(mistake)
    habits = []
    for kind, made in by_kind.items():
        clearest = max(made, key=lambda mistake: mistake.loss - Z_95 * mistake.error)
        habits.append(Habit(kind, len(made), sum(mistake.loss for mistake in made) / game_count, clearest))
    return sorted(habits, key=lambda habit: -habit.loss_per_game)


def _reach(chosen: Sequence[Played], judged: Sequence[SeatReview]) -> float:
    """Half the width of the mean loss's 95% interval. The legs of a pair share their cards, so they count as one.

    One pair shows no spread, so its interval is only that of the engine's sampling.
    """
    mean = fmean(seat.loss for seat in judged)
    over_mean: dict[int, float] = defaultdict(float)
    for game, seat in zip(chosen, judged, strict=True):
        over_mean[game.id - game.record.leg] += seat.loss - mean
    pairs = len(over_mean)
    if pairs == 1:
        return Z_95 * hypot(*(seat.error for seat in judged)) / len(judged)
    return student_95(pairs - 1) * sqrt(pairs / (pairs - 1)) * hypot(*over_mean.values()) / len(judged)
