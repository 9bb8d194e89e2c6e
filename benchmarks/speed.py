"""Whole commands, sandboxed and stored, beside the same commands of the last release."""

import os
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import median

from arena import compiled
from arena.bots import kits
from arena.bots.building import toolchains
from benchmarks.bench import TERMS, Bench, Timed, timed
from tests.harness import ROOT, Arena, field_of_bots

RELEASE = ROOT / ".venv-release" / "bin" / "python"
KEPT = ROOT / "build" / "bench"  # Homes whose builds are kept from run to run, since the kits take minutes to build.
ROUNDS = int(os.environ.get("ROUNDS", "1"))
KITS = {"go": 6000, "rust": 6000, "cpp": 6000, "java": 1000, "stdio": 200, "eaai": 120}
"""Each kit's games."""
NO_SLOWER = 0.8
"""The least multiple of the release's speed that passes. Runs of the same code differ by nearly this much."""


def both(folder: Path) -> tuple[Arena, Arena]:
    """Today's arena and the release."""
    return Arena(folder / "today"), Arena(folder / "release", program=(str(RELEASE), "-P", "-m", "arena"))


def emptied(arena: Arena) -> Arena:
    for old in arena.home.glob("arena.db*"):
        old.unlink()
    return arena


def race(
    bench: Bench, what: str, today: Arena, release: Arena, games: int, *command: object, least: float = NO_SLOWER
) -> None:
    """Today's code runs before and after each run of the release, and every run is set against its neighbours."""

    def run(arena: Arena) -> Timed:
        return timed(emptied(arena), *command, *TERMS, "--seed", "bench")

    ours, ratios = [run(today)], []
    for _ in range(ROUNDS):
        theirs = run(release)
        ours.append(run(today))
        ratios += [theirs.seconds / neighbour.seconds for neighbour in ours[-2:]]
    seconds = median(mine.seconds for mine in ours)
    pace = f"{games / seconds:,.0f} games a second" if games else f"{seconds:.1f} s"
    bench.show_ratios(f"{what}: {pace}", ratios, least)
    if (peak := max(mine.megabytes for mine in ours)) > 150:
        bench.show(f"{what}: the largest of the arena's processes, MB", peak, most=150)


def forfeits(arena: Arena) -> int:
    return sum(game["ending"] not in ("played", "capped") for game in arena.games())


def speed(bench: Bench) -> None:
    """times the games a second of the last release"""
    today, release = both(KEPT)
    race(bench, "simple", today, release, 6000, "match", "simple", "simple", "--games", 6000)
    interpreted = [replace(arena, env={compiled.SWITCH: "0"}) for arena in (today, release)]
    race(bench, "simple, interpreted", *interpreted, 1500, "match", "simple", "simple", "--games", 1500)
    race(bench, "compare patient simple", today, release, 0, "compare", "patient", "simple")


def starter_kits(bench: Bench) -> None:
    """the same for each starter kit, playing itself"""
    today, release = both(KEPT)
    for language, games in KITS.items():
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
        race(bench, f"the {language} kit", today, release, games, "match", f"./{name}", f"./{name}", "--games", games)
        assert forfeits(today) == forfeits(release) == 0, f"the {language} kit forfeited"


def field(bench: Bench) -> None:
    """the same for 30 copies of `simple` at 100 games a pairing, with a deal's legs kept apart"""
    today, release = both(bench.folder / "field")
    race(bench, "30 bots", today, release, 43_500, "tournament", *field_of_bots(today, 30), "--games", 100)
