"""A ladder of a thousand teams: the real scheduler, store and pages, with each pairing's result drawn at once.

True strengths have a standard deviation of 0.5 in log-odds. One bot in twenty beats its neighbours more than it should.
"""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from math import comb, log
from multiprocessing import get_context
from pathlib import Path
from statistics import correlation, linear_regression, mean, median, stdev
from typing import NamedTuple

import numpy

from arena.ladder import table
from arena.ladder.field import Field
from arena.ladder.scheduler import Scheduler
from arena.results import corrections, stages
from arena.store import season, tournaments
from arena.store.database import Store
from arena.web.app import create_app
from benchmarks.bench import Bench
from tests.harness import wait_for
from tests.ladder.simulated import InBulk

GAMES = 200


class TimedScheduler(Scheduler):
    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.steps: list[float] = []
        self.idle_steps = 0

    def step(self, store: Store, bots: Field) -> None:
        began = time.thread_time()
        super().step(store, bots)
        self.steps.append(1000 * (time.thread_time() - began))
        self.idle_steps = 0 if self._lanes else self.idle_steps + 1

    def wait_until_idle(self) -> None:
        self.idle_steps = 0
        wait_for(lambda: self.idle_steps > 4, 3600)


class Season(NamedTuple):
    games_a_team: float
    most_games: int
    correlation: float
    in_range: float
    bullies_gain: float
    """Over an endless round robin, in places as a share of the field."""
    step: float
    """This and the next two are milliseconds of CPU, at worst."""
    step_after_void: float
    page: float
    slowest_page: str
    seconds: float
    megabytes: float


def ranks(values: list[float]) -> list[int]:
    """The greatest has rank 1."""
    return [int(rank) + 1 for rank in numpy.argsort(numpy.argsort(values)[::-1])]


def season_of(folder: Path, teams: int, generations: int = 1) -> Season:
    """Every team uploads once in each generation, and the ladder plays until it idles."""
    ladder, began = InBulk(folder), time.process_time()
    with ladder.scheduled(2, TimedScheduler) as scheduler:
        for _ in range(generations):
            strengths = {f"team {number}": ladder.rng.gauss(0, 0.5) for number in range(teams)}
            entered = ladder.enter_all(strengths)
            ladder.bullies = set(list(entered.values())[::20])
            scheduler.wait_until_idle()
        seconds, steps = time.process_time() - began, len(scheduler.steps)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
        with ladder.context.store() as store:
            table.refit(store)
            games, last_round = sum(run.stored for run in tournaments.every(store)), tournaments.newest(store).id
        rows = list(ladder.table().values())
        pages = page_times(
            ladder, entered["team 1"], last_round, lambda: corrections.void(ladder.context, last_round - 10, "a test")
        )
        corrections.disqualify(ladder.context, "team 2", "a test")
        scheduler.wait_until_idle()
    true = ranks([strengths[row.bot] for row in rows])
    field = [entered[row.bot] for row in rows]
    against_all = ranks([sum(ladder.chance(bot, other) for other in field) for bot in field])
    gains = [rank - row.rank for row, rank in zip(rows, against_all, strict=True) if entered[row.bot] in ladder.bullies]
    return Season(
        games_a_team=games / teams / generations,
        most_games=max(row.games for row in rows),
        correlation=correlation([row.rank for row in rows], true),
        in_range=mean(row.best_rank <= rank <= row.worst_rank for row, rank in zip(rows, true, strict=True)),
        bullies_gain=mean(gains) / teams,
        step=float(numpy.percentile(scheduler.steps[:steps], 99.9)),
        step_after_void=max(scheduler.steps[steps:]),
        page=max(pages.values()),
        slowest_page=max(pages, key=pages.get),
        seconds=seconds,
        megabytes=megabytes,
    )


def page_times(ladder: InBulk, version: int, run: int, void: Callable[[], object]) -> dict[str, float]:
    """Milliseconds of CPU just after a void, as the median of three visits."""
    client, token = create_app(ladder.context.home, ladder=ladder.ladder).test_client(), ladder.join("team 1")
    client.set_cookie("arena_token", token)
    paths = ["/", "/?page=2", "/?team=7", "/team", "/teams/2", "/queue", "/contest", "/tournaments"]
    paths += [f"/tournaments/{run}", f"/bots/{version}"]
    # The list of a team's games is left out: with only totals stored, it would search every pairing for its fifty.
    paths += [f"/api/v1/{path}" for path in ("leaderboard", "team", "queue", "season", "health")]

    def visit(path: str) -> float:
        began = time.thread_time()
        assert client.get(path, headers={"Authorization": f"Bearer {token}"}).status_code == 200, path
        return 1000 * (time.thread_time() - began)

    for path in paths:  # The first visit compiles its template.
        visit(path)
    void()
    return {path: median(visit(path) for _ in range(3)) for path in paths}


def in_a_fresh_process(*arguments: object) -> Season:
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        return fresh.submit(season_of, *arguments).result()


def large(bench: Bench) -> None:
    """1,000 simulated teams: games, accuracy and CPU; habits of uploading; and the staged final"""
    found = in_a_fresh_process(bench.folder / "1000", 1000)
    bench.show("Games for each team, until the ladder idles", found.games_a_team, most=2000)
    bench.show("The most games that a team took part in", found.most_games, most=2000)
    bench.show("Rank correlation with the true strengths, %", 100 * found.correlation, least=98)
    bench.show("Teams whose true rank is in their range, %", 100 * found.in_range, least=95)
    bench.show("Gain of a bot that beats its neighbours, % of the field", 100 * found.bullies_gain)
    show_times(bench, found, 50)
    habits(bench)
    finals(bench)


def larger_still(bench: Bench) -> None:
    """3,000 simulated teams, against 1,000"""
    found, larger = (in_a_fresh_process(bench.folder / f"teams-{teams}", teams) for teams in (1000, 3000))
    bench.show(f"3,000 teams: CPU, against 1,000 ({found.seconds:.0f} s)", larger.seconds / found.seconds, most=4)
    bench.show(
        f"3,000 teams: memory, against 1,000 ({found.megabytes:.0f} MB)", larger.megabytes / found.megabytes, most=3
    )
    show_times(bench, larger, 150)


def history(bench: Bench, teams: int = 100) -> None:
    """100 simulated teams that each upload ten times, against once"""
    short, long = (in_a_fresh_process(bench.folder / f"history-{count}", teams, count) for count in (1, 10))
    bench.show("Ten times the history: CPU, as a multiple", long.seconds / short.seconds, most=12)
    bench.show("Ten times the history: memory, as a multiple", long.megabytes / short.megabytes, most=2)
    show_times(bench, long, 50)


def show_times(bench: Bench, found: Season, most: float) -> None:
    bench.show("CPU of a scheduling step, 99.9th percentile, ms", found.step, most=most)
    bench.show("CPU of the costliest step after a void and a disqualification, ms", found.step_after_void, most=most)
    bench.show(f"CPU of the costliest page after a void ({found.slowest_page}), ms", found.page, most=most)


def habits(bench: Bench, teams: int = 240, weeks: int = 4) -> None:
    """`never` sends one bot at the start, and `often` sends it again every week.

    `early` replaces a weak bot in the second week, and `late` in the last.
    """
    ladder = InBulk(bench.folder / "habits")
    habit_of = {f"team {number}": ("never", "early", "late", "often")[number % 4] for number in range(teams)}
    strengths = {team: ladder.rng.gauss(0, 0.5) for team in habit_of}
    with ladder.scheduled(2, TimedScheduler) as scheduler:
        ladder.enter_all({team: strengths[team] - (habit in ("early", "late")) for team, habit in habit_of.items()})
        for week in range(1, weeks):
            scheduler.wait_until_idle()
            uploading = {"often", "early" if week == 1 else "late" if week == weeks - 1 else ""}
            ladder.enter_all({team: strengths[team] for team, habit in habit_of.items() if habit in uploading})
        scheduler.wait_until_idle()
    with ladder.context.store() as store:
        table.refit(store)
        assert set(season.listed(store).values()) == season.active(store).keys()
    ratings = {row.bot: row.rating for row in ladder.table().values()}
    slope, intercept = linear_regression(list(strengths.values()), [ratings[team] for team in strengths])
    for habit in dict.fromkeys(habit_of.values()):
        own = [team for team in habit_of if habit_of[team] == habit]
        gains = [25 * ((ratings[team] - intercept) / slope - strengths[team]) for team in own]  # Points of win rate.
        noise = stdev(gains) / len(gains) ** 0.5
        bench.show(
            f"Gain from uploading {habit}: {mean(gains):+.2f} ± {noise:.2f} points, in errors",
            abs(mean(gains)) / noise,
            most=3,
        )


def finals(bench: Bench, teams: int = 1000, seasons: int = 400) -> None:
    """The pure staging code, with groups dealt at random. The best bot wins 52% of its games against the next."""
    rng, won = numpy.random.default_rng(1), 0
    for _ in range(seasons):
        strengths = rng.normal(0, 0.5, teams)
        best, runner_up = numpy.argsort(strengths)[::-1][:2]
        strengths[best] = strengths[runner_up] + log(52 / 48)
        left, stage, played = list(range(teams)), 0, 0
        while len(left) > 1:
            stage += 1
            groups = stages.deal_out(left, stages.group_count(stage, len(left)), {})
            games, rates = stages.games_in(stage, len(groups), GAMES), {}
            for group in groups:
                lead = strengths[group][:, None] - strengths[group]
                upper = rng.binomial(games, 1 / (1 + numpy.exp(-lead)))
                wins = numpy.triu(upper, 1).sum(1) + numpy.triu(games - upper, 1).sum(0)
                in_order = sorted(zip(wins / (len(group) - 1), group, strict=True), reverse=True)
                rates |= {bot: rate for rate, bot in (stages.going_on(in_order) if len(groups) > 1 else in_order[:1])}
                played += games * comb(len(group), 2)
            left = sorted(rates, key=rates.get, reverse=True)
        won += left == [best]
    bench.show(f"Finals that the best bot wins, % of {seasons}", 100 * won / seasons, least=90)
    bench.show(f"A final's {played:,} games, % of a round robin's", 100 * played / (GAMES * comb(teams, 2)), most=5)
