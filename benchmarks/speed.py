"""Whole commands, sandboxed and stored, beside the same commands of the first release."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

from arena import compiled
from arena.bots import kits
from arena.bots.building import toolchains
from benchmarks.bench import TERMS, Bench, timed
from tests.harness import ROOT, Arena, field_of_bots

RELEASE = ROOT / ".venv-release" / "bin" / "python"
KEPT = ROOT / "build" / "bench"  # Homes whose builds are kept from run to run, since the kits take minutes to build.
ROUNDS = int(os.environ.get("ROUNDS", "1"))
KITS = {"go": (6000, 5), "rust": (6000, 5), "cpp": (6000, 5), "java": (1000, 3), "stdio": (200, 8), "eaai": (120, 15)}
"""Each kit's games and target. Fewer games, which the release's slowness calls for, weigh start-up against today's."""


def both(folder: Path) -> tuple[Arena, Arena]:
    """Today's arena and the release."""
    return Arena(folder / "today"), Arena(folder / "release", program=(str(RELEASE), "-P", "-m", "arena"))


def emptied(arena: Arena) -> Arena:
    for old in arena.home.glob("arena.db*"):
        old.unlink()
    return arena


def race(bench: Bench, release: Arena, ours: Sequence[tuple[str, Arena, float]], games: int, *command: object) -> None:
    """Ours run before and after each run of the release, and every run is set against its neighbours."""
    seconds: list[list[float]] = [[] for _ in ours]
    theirs, peak = [], 0.0
    for turn in range(ROUNDS + 1):
        for times, (_, arena, _) in zip(seconds, ours, strict=True):
            run = timed(emptied(arena), *command, *TERMS, "--seed", "bench")
            times.append(run.seconds)
            peak = max(peak, run.megabytes)
        if turn < ROUNDS:
            theirs.append(timed(emptied(release), *command, *TERMS, "--seed", "bench").seconds)
    for times, (what, _, target) in zip(seconds, ours, strict=True):
        pace = f"{games / median(times):,.0f} games a second" if games else f"{median(times):.1f} s"
        ratios = [other / mine for at, other in enumerate(theirs) for mine in times[at : at + 2]]
        bench.show_ratios(f"{what}: {pace}", ratios, target)
    if peak > 150:
        bench.show(f"{ours[0][0]}: the largest of the arena's processes, MB", peak, most=150)


def forfeits(arena: Arena) -> int:
    return sum(game["ending"] not in ("played", "capped") for game in arena.games())


def speed(bench: Bench) -> None:
    """times the games a second of release 358ca7b"""
    today, release = both(KEPT)
    interpreted = replace(bench.arena("interpreted"), env={compiled.SWITCH: "0"})
    ours = [("simple", today, 2.5), ("simple, interpreted", interpreted, 0.8)]
    race(bench, release, ours, 6000, "match", "simple", "simple", "--games", 6000)
    race(bench, release, [("compare patient simple", today, 2)], 0, "compare", "patient", "simple")
    for language, (games, target) in KITS.items():
        if lacking := toolchains.lacking(kits.kit(language).tools):
            print(f"  The {language} kit is left out, for want of: {lacking}")
            continue
        name = f"{language}-kit"
        for arena in (today, release):
            shutil.rmtree(arena.folder / name, ignore_errors=True)
            emptied(arena)("new", name, "--lang", language)
            if language == "eaai":
                shutil.copytree(ROOT / "tests/kits/eaai_standin", arena.folder / name / "player", dirs_exist_ok=True)
            arena("match", f"./{name}", "random", "--games", 2, *TERMS, timeout=1500)  # Builds it.
        race(
            bench,
            release,
            [(f"the {language} kit", today, target)],
            games,
            "match",
            *[f"./{name}"] * 2,
            "--games",
            games,
        )
        assert forfeits(today) == forfeits(release) == 0, f"the {language} kit forfeited"


def field(bench: Bench) -> None:
    """the same for 30 copies of `simple` at 100 games a pairing, with a deal's legs kept apart"""
    today, release = both(bench.folder / "field")
    race(bench, release, [("30 bots", today, 1.5)], 43_500, "tournament", *field_of_bots(today, 30), "--games", 100)
