"""`python -m trainer FOLDER --minutes 4` trains the engine's networks, and writes a bot that plays by them."""

import json
from math import cos, pi
from pathlib import Path
from time import monotonic
from typing import Annotated

import numpy as np
import typer

from arena import compiled
from arena.files import replacing
from trainer.learning import learn, new_learner
from trainer.networks import Weights, from_stored, new_weights, to_stored
from trainer.self_play import SelfPlay

HANDS_A_ROUND, STEPS_A_ROUND = 256, 6
RATES = {"reader": 0.002, "player": 0.002, "critic": 0.002, "sifter": 0.004}
RATES_GOING_ON = {"reader": 0.001, "player": 0.001, "critic": 0.0012, "sifter": 0.003}
REPORT_SECONDS = 60
BOT = '''"""Plays by the weights beside it."""

from pathlib import Path

from arena.engine import Engine
from arena.sdk import Bot, Move, View, run

ENGINE = Engine(Path(__file__).with_name("weights.json"))


class TrainedBot(Bot):
    def decide(self, view: View) -> Move:
        return ENGINE.best_move(view, samples=0)


if __name__ == "__main__":
    run(TrainedBot)
'''


def write_bot(folder: Path, weights: Weights) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "bot.py").exists():
        (folder / "bot.py").write_text(BOT)
    with replacing(folder / "weights.json") as file:
        file.write_text(json.dumps(to_stored(weights), separators=(",", ":")).replace("],", "],\n") + "\n")


def read_weights(file: Path, seed: int) -> Weights:
    try:
        return from_stored(json.loads(file.read_bytes()), seed)
    except (ValueError, KeyError, TypeError):
        raise typer.BadParameter(f"{file} is not a weights.json that this trainer wrote.") from None


def main(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Where to write the bot, once a minute.")],
    minutes: Annotated[float, typer.Option(min=0.01, help="How long to train.")] = 4,
    hands: Annotated[int | None, typer.Option(min=1, help="Train for so many hands, however long they take.")] = None,
    start: Annotated[Path | None, typer.Option(exists=True, dir_okay=False, help="Weights to go on from.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="For the deals and the first weights.")] = 1,
) -> None:
    if not compiled.in_use():
        print(f"The core is interpreted, so this will learn far less in the time. {compiled.why_not()}", flush=True)
    learner = new_learner(read_weights(start, seed) if start else new_weights(seed))
    full_rates = RATES_GOING_ON if start else RATES
    games, rng = SelfPlay(seed), np.random.default_rng(seed)
    began = monotonic()
    report_at, done = began + REPORT_SECONDS, 0.0
    while done < 1:
        games.play(to_stored(learner.weights), HANDS_A_ROUND)
        rates = {name: rate * (0.02 + 0.49 * (1 + cos(pi * done))) for name, rate in full_rates.items()}
        for _ in range(STEPS_A_ROUND):
            batches = {name: lessons.batch(rng) for name, lessons in games.lessons.items()}
            learner, losses = learn(learner, batches, rates)
        done = games.hands / hands if hands else (monotonic() - began) / 60 / minutes
        if done >= 1 or monotonic() > report_at:
            report_at += REPORT_SECONDS
            write_bot(folder, learner.average)
            errors = ", ".join(f"{name} {loss:.3f}" for name, loss in losses.items())
            print(f"{min(done, 1):4.0%}  {games.hands:>10,} hands  losses: {errors}", flush=True)
    print(f"Try it: arena match {folder.resolve()} simple --games 1000")


typer.run(main)
