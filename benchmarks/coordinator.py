"""What a cluster costs its coordinator and its scheduler, in CPU time, and so how many cores they can feed.

A real scheduler and worker play a rated tournament of the two quickest sensible bots, the worst case for a
coordinator. This process is the coordinator. What passes with time and not with games is measured apart.
"""

import asyncio
import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, process_time
from types import SimpleNamespace

import psutil

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.home import Home
from arena.referee.conditions import Conditions
from arena.referee.dealing import new_secret
from arena.rules.presets import PRESETS
from arena.runs.cluster import dask_client, worker_agent
from arena.runs.cluster.executor import ClusterExecutor, bots_to_run
from arena.runs.playing.coordinator import Coordinator
from arena.runs.scheduling import pairings
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Kind, Terms
from tests.cluster import Cluster, Node
from tests.harness import wait_for

GAMES = 1000
_REQUESTS = 200
_IDLE_SECONDS = 8


def measure() -> dict[str, float]:
    with TemporaryDirectory(prefix="arena-") as name, Cluster(Path(name), settings={}) as cluster:
        (worker,) = cluster.ready(cluster.worker("worker"))
        poll = asyncio.run(_cost_of_a_request(cluster, worker))
        game, playing = _cost_of_a_game(cluster, worker)
    figures = {"worker, ms a game": 1000 * playing}
    for who, a_poll, a_game in zip(("coordinator", "scheduler"), poll, game, strict=True):
        figures[f"{who}, ms a game"] = 1000 * a_game
        figures[f"{who}, ms a poll"] = 1000 * a_poll
    for threads in (1, 16):
        load = max(
            a_poll / worker_agent.POLL_SECONDS + threads * a_game / playing
            for a_poll, a_game in zip(poll, game, strict=True)
        )
        figures[f"{threads}-thread workers fed"] = 1 / load
    # getrusage would count what the process that started this one had held.
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return figures | {"coordinator, MB": int(peak) * 1024 / 1e6}


def _note(text: str) -> None:
    print(text, file=sys.stderr)


def _cpu(cluster: Cluster) -> tuple[float, float]:
    """Seconds used so far by the coordinator and by the scheduler."""
    return process_time(), sum(psutil.Process(cluster.scheduler.process.pid).cpu_times()[:2])


def _each(cluster: Cluster, before: tuple[float, float], count: float) -> list[float]:
    return [(now - then) / count for now, then in zip(_cpu(cluster), before, strict=True)]


async def _cost_of_a_request(cluster: Cluster, worker: Node) -> list[float]:
    """A poll is one request, and a wait that costs nothing."""
    async with dask_client.connect(cluster.address) as line:
        await line.ask(worker.address, "bench", "open")
        before = _cpu(cluster)
        for _ in range(_REQUESTS):
            await line.ask(worker.address, "bench", "lacking", [])
        return _each(cluster, before, _REQUESTS)


def _cost_of_a_game(cluster: Cluster, worker: Node) -> tuple[list[float], float]:
    """To the coordinator and the scheduler; and to the worker's referee and bots."""
    with Store(Home(cluster.folder / "home"), create=True) as store:
        found = [resolve(store, name).entrant(cluster.folder) for name in ("simple", "patient")]
        bots = [registry.admit(store, entry, as_entry=True) for entry in found]
        terms = Terms(
            kind=Kind.TOURNAMENT,
            rules=PRESETS["standard"],
            conditions=Conditions(),  # Unsandboxed, since bubblewrap hides its children's CPU time.
            secret=new_secret("bench"),
            seeded=True,
            pairs=GAMES // 2,
        )
        tournament = tournaments.create(store, terms, pairings.round_robin(bots))
        executor = ClusterExecutor(cluster.address, bots_to_run(store, tournament), [], _note)
        wait_for(lambda: executor.events(0.2) or executor.capacity()[1])
        before, began = _cpu(cluster), monotonic()
        while monotonic() - began < _IDLE_SECONDS:
            executor.events(0.2)
        idle = _each(cluster, before, monotonic() - began)
        before, began = _cpu(cluster), monotonic()
        Coordinator(store, tournament, executor, SimpleNamespace(progress=lambda *_: None, note=_note)).run()
        busy, seconds = _each(cluster, before, GAMES), monotonic() - began
    process = psutil.Process(worker.process.pid)
    wait_for(lambda: not process.children())
    costs = [max(0.0, one - rate * seconds / GAMES) for one, rate in zip(busy, idle, strict=True)]
    return costs, sum(process.cpu_times()[2:4]) / GAMES


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
