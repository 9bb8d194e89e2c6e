"""`make bench`, or `make bench ONLY="speed growth"`. Use a quiet machine. See docs/reference/performance.md."""

import sys
import tempfile
from pathlib import Path

from arena.bots.runtime import sandbox
from benchmarks import environments, ladder, large_ladder, scale, speed
from benchmarks.bench import Bench

PARTS = {
    "speed": speed.speed,
    "kits": speed.starter_kits,
    "field": speed.field,
    "rounds": ladder.rounds_beside_the_release,
    "growth": scale.growth,
    "store": scale.store,
    "cluster": scale.cluster,
    "environments": environments.environments,
    "ladder": ladder.ladder,
    "troubled": ladder.troubled,
    "large": large_ladder.large,
    "larger": large_ladder.larger_still,
    "history": large_ladder.history,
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
    print(f"\nFailed: {'; '.join(bench.failed)}." if bench.failed else "\nEvery figure is within its limit.")
    sys.exit(bool(bench.failed))


main(sys.argv[1:])
