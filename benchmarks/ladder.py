"""The hosted ladder's waits, its answers under a rush, and what it uses when idle and over a long season."""

import itertools
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, quantiles
from tempfile import TemporaryDirectory
from threading import Barrier, Event, Thread
from types import SimpleNamespace
from typing import Any

import psutil

from arena.bots import registry
from arena.bots.intake import stage
from arena.bots.kits import KITS
from arena.ladder import hosting, playing
from arena.ladder.scheduler import Scheduler
from arena.runs.playing.unit import Done, Played, Unit, WorkerEvent
from arena.runs.scheduling.pairings import round_robin
from arena.store import rounds, teams, versions
from arena.store.rounds import Purpose
from benchmarks.bench import Bench
from benchmarks.speed import NO_SLOWER, both
from tests.harness import Arena, field_of_bots, sdk_bot, wait_for
from tests.ladder.hosted import SIMPLE, Server, accepted, archive, decided, only_house_bot, serving
from tests.ladder.simulated import BARE, InBulk, Simulation

KIT = (KITS / "python" / "bot.py").read_text()
# It thinks for a hundredth of what is left of its clock at each decision, and so uses most of it in a game.
THINKER = sdk_bot("""
    until = time.monotonic() + view.time_left / 100
    while time.monotonic() < until:
        pass
""")
HANGER = sdk_bot("time.sleep(1000)")
SLOW_STARTER = f"import time\ntime.sleep(50)\n{SIMPLE}"
FILLER = 'run = "python bot.py"\nbuild = "while :; do head -c 10000000 /dev/zero >> big; sleep 0.1; done"'


def ladder(bench: Bench, field: int = 30, crowd: int = 200, tournaments: int = 10_000) -> None:
    """`arena serve`: waits among 30 teams, 200 uploads at once, an idle server, and 10,000 short tournaments"""
    with serving(settled_field(bench.arena("ladder"), field)) as server:
        waits(bench, server)
        rush(bench, server, crowd)
    with serving(only_house_bot(bench.arena("ladder-idle")), "ladder-games = 2") as server:
        accepted(server.members("ann")["ann"], archive())
        server.wait_until_idle(2, teams=2)
        time.sleep(2)
        before = cpu_seconds(server)
        time.sleep(10)
        bench.show("An idle ladder, % of a core", 10 * (cpu_seconds(server) - before), most=2)
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        early, late = fresh.submit(long_season, bench.folder / "ladder-long", tournaments).result()
    bench.show(f"Memory after {tournaments:,} tournaments ({late:.0f} MB), against a fifth", late / early, most=1.05)


def cpu_seconds(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(sum(one.cpu_times()[:2]) for one in (process, *process.children(recursive=True)))


def settled_field(arena: Arena, count: int) -> Arena:
    """Kit bots that have all met, in made-up games. They have many more to play, so the server is never idle."""
    start = Simulation(arena.home, ladder_games=10)
    hosting.prepare(start.context, start.terms)
    with start.context.store() as store, TemporaryDirectory() as workspace:
        for name in (f"team {number:02}" for number in range(count)):
            bot = stage(arena.bot(name, f"{KIT}# {name}\n"), arena.folder / workspace)
            registry.admit(store, bot, as_entry=True, team=teams.ensure(store, name).id)
        start.strength, start.think = (dict.fromkeys(versions.by_id(store), value) for value in (0, 0.02))
    start.rounds()
    return arena


def waits(bench: Bench, server: Server, repeats: int = 2) -> None:
    members, marks = server.members("team 00", "thinker"), itertools.count()

    def wait() -> float:
        """From the upload until the table shows it, which it does once it has 400 games against eight bots."""
        began = time.perf_counter()
        version = accepted(members["team 00"], archive(KIT, next(marks)))["version"]
        while server.table()["team 00"]["version"] != version:
            time.sleep(0.25)
        return time.perf_counter() - began

    usual = [wait() for _ in range(repeats)]
    bench.show("Seconds until a new upload is listed, at worst", max(usual), most=60)
    accepted(members["thinker"], archive(THINKER))
    wait_for(lambda: any(one["team"] == "thinker" for one in members["thinker"].get("queue").json()["play"]))
    slowed = [wait() for _ in range(repeats)]
    bench.show("That wait beside a bot that uses its clock, as a multiple", mean(slowed) / mean(usual), most=2)


def troubled(bench: Bench, field: int = 100) -> None:
    """`arena serve`: from upload to table among 100 real teams, of which some hang, start slowly or fill the disk"""
    arena = bench.arena("troubled")
    start = InBulk(arena.home)
    hosting.prepare(start.context, start.terms)

    def admit(name: str, source: str, build: str = "") -> None:
        folder = arena.bot(name, f"{source}# {name}\n")
        (folder / "bot.toml").write_text(f'run = "python bot.py"\nstart-time = 120\n{build}')
        with start.context.store() as store, TemporaryDirectory() as workspace:
            registry.admit(store, stage(folder, Path(workspace)), as_entry=True, team=teams.ensure(store, name).id)
            start.strength = dict.fromkeys(versions.by_id(store), 0)

    for number in range(field):
        admit(f"team {number:02}", KIT)
    start.rounds()
    # These have seemed quick in a first pair of games. They have the fewest, so they are the first choice of opponent.
    admit("hanger", HANGER), admit("slow starter", SLOW_STARTER), admit("gone", KIT, 'build = "false"\n')
    start.rounds(most=3)
    with serving(arena, "team-disk = '200M'") as server:
        members = server.members("team 00", "team 01", "filler", "slow upload")
        members["filler"].post("submissions", content=archive(manifest=FILLER))
        members["slow upload"].post(
            "submissions", content=archive(SLOW_STARTER, manifest='run = "python bot.py"\nstart-time = 120')
        )
        for team in ("team 00", "team 01"):
            began = time.perf_counter()
            version = accepted(members[team], archive(KIT, team))["version"]
            taken = time.perf_counter()
            while (row := server.table()[team])["version"] != version:
                time.sleep(0.5)
            bench.show(
                f"Seconds from accepted to listed, on {row['games']} games", time.perf_counter() - taken, most=60
            )
            bench.show("The same from the upload", time.perf_counter() - began, most=60)
            assert row["games"] >= 400
        assert "disk quota" in decided(members["filler"], 1)["summary"]
        wait_for(lambda: "gone" in members["filler"].get("health").raise_for_status().json().get("set_aside", ()), 600)


def rounds_beside_the_release(bench: Bench, field: int = 6) -> None:
    """times the games a second of the last release, for a new ladder of 6 copies of `simple` at 200 games a pairing"""

    ready = Barrier(2)  # They play at the same time, and so under the same load.

    def seconds(arena: Arena) -> float:
        arena("retire", "expert", "patient", "random")
        for folder in field_of_bots(arena, field - 1):
            arena("submit", folder)
        ready.wait()
        with serving(arena, "rules = 'eaai'") as server:
            began = time.perf_counter()
            while sum(row["games"] for row in server.table().values()) < 200 * field * (field - 1):
                time.sleep(0.5)
            return time.perf_counter() - began

    with ThreadPoolExecutor(2) as pool:
        ours, theirs = pool.map(seconds, both(bench.folder / "rounds"))
    bench.show(f"{100 * field * (field - 1) / ours:,.0f} games a second", theirs / ours, least=NO_SLOWER)


def rush(bench: Bench, server: Server, count: int, seconds: float = 20) -> None:
    """The uploads all come within a third of the minute, while games are played and someone reloads the pages."""
    members, began = server.members(*(f"crowd {number}" for number in range(count))), time.perf_counter()

    def timed(request: Callable[[], Any], status: int) -> float:
        sent = time.perf_counter()
        assert request().status_code == status
        return time.perf_counter() - sent

    def upload(number: int, member: Any) -> float:
        time.sleep(max(0, began + seconds * number / count - time.perf_counter()))
        return timed(lambda: member.post("submissions", content=archive(KIT, f"crowd {number}")), 202)

    with ThreadPoolExecutor(count) as pool, server.api() as visitor:
        uploads, pages = [pool.submit(upload, *one) for one in enumerate(members.values())], []
        while not all(one.done() for one in uploads):
            pages += [timed(lambda path=path: visitor.get(server.url + path), 200) for path in ("", "queue")]
            time.sleep(0.25)
    answers = [one.result() for one in uploads]
    bench.show(f"Seconds to a 202 for {count} teams, 95th percentile", quantiles(answers, n=20)[-1], most=1)
    bench.show("Seconds for a page meanwhile, at worst", max(pages), most=2)


class InstantGames:
    """An executor whose games are over at once. Workers are other processes, and starting bots would take hours."""

    most_bots = 6

    def __init__(self, *_: object) -> None:
        self._events = []

    def capacity(self) -> tuple[int, int]:
        return 1, int(not self._events)

    def submit(self, ticket: int, unit: Unit) -> None:
        games = [BARE._replace(pairing=run.pairing, pair=pair, leg=run.leg) for run in unit.runs for pair in run.pairs]
        self._events += [(ticket, Played(games)), (ticket, Done())]

    def events(self, timeout: float) -> list[tuple[int, WorkerEvent]]:
        events, self._events = self._events, []
        return events

    def close(self) -> None:
        pass


def long_season(folder: Path, count: int) -> list[float]:
    """The real scheduler, coordinator, store and table. Returns the megabytes held after a fifth, and at the end."""
    season, stop = Simulation(folder, ladder_games=2), Event()
    replaced = [season.enter(name) for name in "ab"]
    for name in "abcd":
        season.enter(name)
    machines = SimpleNamespace(scheduler="none", endpoint=None, executor=InstantGames)
    scheduler = Scheduler(
        replace(season.context, stop=stop),
        2,
        lambda context, number, without: playing.play(context, number, machines, without),
    )
    (thread := Thread(target=scheduler.run, daemon=True)).start()
    held = []
    with season.context.store() as store:
        for number in range(1, count + 1):
            playing.create(store, Purpose.ROUND, replaced[number % 2].team, round_robin(replaced), 2, mirrored=False)
            if number % 100 == 0:
                season.enter("c")
            while number % 10 == 0 and len(rounds.unfinished(store)) > 5:
                time.sleep(0.02)
            if number in (count // 5, count):
                held.append(psutil.Process().memory_info().rss / 1e6)
    stop.set()
    thread.join()
    return held
