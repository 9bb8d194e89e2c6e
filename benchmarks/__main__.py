"""`make bench`, or `make bench ONLY="speed growth"`. docs/performance.md gives the methods. Use a quiet machine."""

import sys
import tempfile
from pathlib import Path

from arena.bots.runtime import sandbox
from benchmarks import environments, ladder, scale, speed
from benchmarks.bench import Bench

PARTS = {
    "speed": speed.speed,
    "field": speed.field,
    "growth": scale.growth,
    "store": scale.store,
    "cluster": scale.cluster,
    "environments": environments.environments,
    "ladder": ladder.ladder,
}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(PARTS):
        sys.exit(f"No benchmark is called {', '.join(unknown)}. Choose from: {', '.join(PARTS)}.")
    if why := sandbox.problem():
        sys.exit(f"The benchmarks are of sandboxed play, but {why}.")
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        bench = Bench(Path(folder))
        for name in names or PARTS:
            print(f"\n{name}: {PARTS[name].__doc__}", flush=True)
            PARTS[name](bench)
    print(f"\nMissed: {'; '.join(bench.missed)}." if bench.missed else "\nEvery target was met.")
    sys.exit(bool(bench.missed))


main(sys.argv[1:])
