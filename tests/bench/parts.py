"""The benchmarks. Each ratio comes from two measurements of one run."""

import random
import subprocess
import time
from contextlib import suppress
from functools import cached_property
from statistics import median
from typing import NamedTuple

import psutil

from arena.home import Home
from arena.store import tallies
from arena.store.database import Store
from tests import synthetic
from tests.bench import coordinator, referee_cost, web
from tests.bench import kits as kit_speeds
from tests.harness import Arena, field_of_bots

TERMS = ("--rules", "eaai", "--sandbox", "require")


class Timed(NamedTuple):
    seconds: float
    megabytes: float
    """The most that any one of the arena's own processes held."""


def timed(arena, *args, poll=0.25):
    """Run a whole command, start-up and all."""
    peak, began = 0, time.perf_counter()
    with arena.start(*args, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        coordinator = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.Error):
                peak = max(peak, *(one.memory_info().rss for one in (coordinator, *coordinator.children())))
            with suppress(subprocess.TimeoutExpired):
                process.wait(poll)
    assert process.returncode == 0, args
    return Timed(time.perf_counter() - began, peak / 1e6)


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.missed = []

    def arena(self, name):
        return Arena(self.folder / name)

    @cached_property
    def match(self):
        return timed(self.arena("match"), "match", "simple", "simple", "--games", 2000, *TERMS)

    def show(self, what, value, *, least=None, most=None):
        met = (least is None or value >= least) and (most is None or value <= most)
        target = f"at least {least}" if least else f"at most {most}" if most else ""
        print(f"  {what:<58}{value:>10,.2f}  {target}{'' if met else '  MISSED'}", flush=True)
        if not met:
            self.missed.append(what)


def openspiel_hands_a_second(*, reuse_bots, hands=400):
    """Making its bots takes longer than playing a hand, so the figure depends on whether they are reused."""
    import pyspiel

    game, rng, bots = pyspiel.load_game("gin_rummy"), random.Random(1), []
    began = time.perf_counter()
    for _ in range(hands):
        if not (bots and reuse_bots):
            bots = [pyspiel.make_simple_gin_rummy_bot(game.get_parameters(), seat) for seat in (0, 1)]
        pyspiel.evaluate_bots(game.new_initial_state(), bots, rng.getrandbits(31))
    return hands / (time.perf_counter() - began)


def speed(bench):
    """`match simple simple --games 2000`, sandboxed and stored, beside OpenSpiel's simple bot playing itself"""
    seconds = bench.match.seconds
    with Store(Home(bench.arena("match").home)) as stored:
        tally = tallies.of_tournament(stored, 1)[0].mine
    bench.show("games a second", tally.games / seconds)
    bench.show("hands a second", tally.hands / seconds)
    for reuse_bots, how in ((False, "new bots each hand"), (True, "its bots reused")):
        theirs = openspiel_hands_a_second(reuse_bots=reuse_bots)
        bench.show(f"OpenSpiel's hands a second, {how}", theirs)
        bench.show(f"times OpenSpiel's, {how}", tally.hands / seconds / theirs, least=15)


def referee(bench):
    """the referee's CPU time, all threads, for each decision"""
    bench.show("microseconds at 128 tables", referee_cost.per_decision(bench.folder, 128, games=1000), most=50)
    rounds = [(referee_cost.per_decision(bench.folder, 1, games=12), referee_cost.per_echo()) for _ in range(3)]
    bench.show("microseconds at one table", median(ours for ours, _ in rounds))
    bench.show("microseconds for a bare gRPC echo", median(echo for _, echo in rounds))
    bench.show("one table, times the echo", median(ours / echo for ours, echo in rounds), most=1.3)


def field(bench):
    """30 copies of `simple` at 100 games a pairing"""
    arena = bench.arena("field")
    run = timed(arena, "tournament", *field_of_bots(arena, 30), "--games", 100, *TERMS, poll=1)
    bench.show("games a second", 43_500 / run.seconds)
    bench.show("share of the two-bot rate", 43_500 / run.seconds / (2000 / bench.match.seconds), least=0.6)
    bench.show("the largest of the arena's processes, MB", run.megabytes, most=150)


def growth(bench):
    """the same match with 20,000 games"""
    arena = bench.arena("growth")
    run = timed(arena, "match", "simple", "simple", "--games", 20_000, *TERMS)
    bench.show("ten times the games, times the time", run.seconds / bench.match.seconds, most=11)
    bench.show("ten times the games, times the memory", run.megabytes / bench.match.megabytes, most=1.2)
    bench.show("the largest of the arena's processes, MB", run.megabytes, most=150)
    bench.show("KB for each stored game", (arena.home / "arena.db").stat().st_size / 20_000 / 1000, most=2)


def store(bench):
    """reading a store of 500,000 games"""
    small, huge = bench.arena("small"), bench.arena("huge")
    synthetic.fill(Home(small.home), bots=3, games=100)
    synthetic.fill(Home(huge.home), bots=30, games=500_000)
    times = [[timed(arena, "ratings", poll=0.002).seconds for arena in (small, huge)] for _ in range(9)]
    bench.show("`ratings`, seconds", median(slow for _, slow in times))
    bench.show("`ratings`, times what it takes with 100 games", median(slow / quick for quick, slow in times), most=1.5)
    export = timed(huge, "export")
    bench.show("`export`, games a second", 500_000 / export.seconds)
    bench.show("`export`, MB", export.megabytes, most=150)
    for page, milliseconds in web.measure(Home(huge.home)).items():
        bench.show(f"{page}, ms", milliseconds, most=200)


def kits(bench):
    """each starter kit against itself"""
    for kit, rate in kit_speeds.measure(bench.arena("kits")).items():
        bench.show(f"{kit}, games a second", rate)


def cluster(bench):
    """what a game costs the coordinator of a cluster"""
    for what, value in coordinator.measure().items():
        bench.show(what, value)
