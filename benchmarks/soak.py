"""`make soak`: a 30-bot tournament, killed 20 times and its files damaged each time, must end as an undisturbed one."""

import os
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random

import psutil

from arena.bots.intake import content_hash
from arena.home import Home
from arena.store import tournaments
from arena.store.database import Store
from tests.harness import Arena, field_of_bots, wait_for

BOTS, KILLS, GAMES = 30, 20, 10
TOTAL = BOTS * (BOTS - 1) // 2 * GAMES
DAMAGE = {
    "emptied": lambda file: file.write_bytes(b""),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "cut short": lambda file: os.truncate(file, file.stat().st_size // 2),
    "deleted": Path.unlink,
    "lost with its folder": lambda file: shutil.rmtree(file.parent),
}


def field(arena: Arena) -> list[Path]:
    """Every other bot runs what its build makes."""
    bots = field_of_bots(arena, BOTS)
    for bot in bots[::2]:
        (bot / "bot.toml").write_text('run = "python built.py"\nbuild = "cp bot.py built.py"\n')
    return bots


def stored(arena: Arena) -> int:
    with Store(Home(arena.home), missing_ok=True) as store:
        return sum(tournament.stored for tournament in tournaments.every(store))


def play_and_kill(arena: Arena, command: Sequence[object], games: float, rng: Random) -> str:
    """Kill it soon after it has stored `games`, or now and then while it starts and rebuilds."""
    number = rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
    with arena.start(*command, start_new_session=True) as process:
        if command[0] == "resume" and rng.random() < 0.25:
            time.sleep(rng.uniform(0.2, 2))
        else:
            wait_for(lambda: stored(arena) >= games or process.poll() is not None, seconds=600)
            time.sleep(rng.uniform(0, 0.5))
        assert process.poll() is None, f"it ended before it was killed: {process.stderr.read()}"
        family = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, number)
    alive = psutil.wait_procs(family, timeout=5)[1]
    assert not [one for one in alive if one.is_running() and one.status() != psutil.STATUS_ZOMBIE]
    return number.name


def damage(file: Path, rng: Random) -> str:
    DAMAGE[how := rng.choice(list(DAMAGE))](file)
    return f"{file.name} {how}"


def damage_a_source(arena: Arena, bot: Path, rng: Random) -> str:
    """The run must refuse to go on until the bot is sent again."""
    how = damage(arena.home / "bots" / content_hash(bot) / rng.choice(["bot.py", "bot.toml"]), rng)
    before = stored(arena)
    assert f"files of {bot.name} are missing or damaged" in arena("resume", code=1).stderr and stored(arena) == before
    assert "repaired" in arena("submit", bot).stdout
    return f"{bot.name}'s frozen {how}"


def main(seed: str) -> None:
    rng = Random(seed)
    with tempfile.TemporaryDirectory() as folder:
        calm, stormy = Arena(Path(folder, "calm")), Arena(Path(folder, "stormy"))
        bots = field(calm)
        command = ("tournament", *bots, "--games", GAMES, "--rules", "matchplay", "--seed", seed)
        expected = calm.json(*command, timeout=None)
        for kill in range(1, KILLS + 1):
            by = play_and_kill(stormy, command if kill == 1 else ["resume"], 0.8 * TOTAL * kill / KILLS, rng)
            done = [f"a build's {damage(rng.choice(sorted(stormy.home.glob('builds/*/built.py'))), rng)}"]
            if kill % 4 == 0:
                rng.choice(sorted(stormy.home.glob("builds/*.json"))).write_bytes(b"")
                done.append("a build's record emptied")
            if kill % 3 == 0:
                done.append(damage_a_source(stormy, rng.choice(bots), rng))
            print(f"kill {kill:2} by {by} at {stored(stormy):,} games: {', '.join(done)}", flush=True)
        ratings = stormy.json("resume", timeout=None)
        assert ratings == expected, "the ratings differ"
        assert stormy("export").stdout == calm("export").stdout, "the games differ"
        assert stormy.json("standings") == calm.json("standings"), "the standings differ"
        assert [game["ending"] for game in stormy.games()] == ["played"] * TOTAL
        assert sum(row["games"] for row in ratings) == 2 * TOTAL
        replayed = stormy("verify", timeout=None).stdout
        assert f"{TOTAL:,}" in replayed, replayed
        print(f"Identical after {KILLS} kills: {TOTAL:,} games in the table and the export.\n{replayed}")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "soak")
