"""`python -m trainer FOLDER --minutes 4` trains a bot from nothing, and writes it to the folder."""

import json
import shutil
from math import cos, pi
from pathlib import Path
from time import monotonic
from typing import Annotated

import jax
import numpy as np
import typer

import sample_bots
from arena import compiled
from trainer.learning import new_learner
from trainer.networks import Weights, new_weights
from trainer.self_play import SelfPlay

MASTER = Path(sample_bots.__file__).parent / "master"
RATE = 0.002
REPORT_SECONDS = 60


def write_bot(folder: Path, weights: Weights) -> None:
    """`master`'s program with these weights, in 1,024ths. Each layer is a row for each input, then the biases."""
    folder.mkdir(parents=True, exist_ok=True)
    for source in MASTER.glob("*.py"):
        if not (folder / source.name).exists():
            shutil.copy(source, folder)
    rounded = {
        name: [np.round(1024 * np.vstack(layer)).astype(int).tolist() for layer in weights[name]]
        for name in ("reader", "player")
    }
    (folder / "weights.json").write_text(json.dumps(rounded, separators=(",", ":")).replace("],", "],\n") + "\n")


def main(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Where to write the bot, once a minute.")],
    minutes: Annotated[float, typer.Option(min=0.01, help="How long to train.")] = 4,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="For the deals and the first weights.")] = 1,
) -> None:
    if not compiled.in_use():
        print(f"The core is interpreted, so this will learn far less in the time. {compiled.why_not()}", flush=True)
    began, (first, later) = monotonic(), jax.random.split(jax.random.key(seed))
    games = SelfPlay(new_learner(new_weights(first), later), seed)
    report_at, done = began + REPORT_SECONDS, 0.0
    while done < 1:
        losses = games.play(RATE * (0.02 + 0.49 * (1 + cos(pi * done))))
        done = (monotonic() - began) / 60 / minutes
        if done >= 1 or monotonic() > report_at:
            report_at += REPORT_SECONDS
            write_bot(folder, games.learner.average)
            player, critic, reader = losses.tolist()
            errors = f"player {player:.3f}, critic {critic:.3f}, reader {reader:.3f}"
            print(f"{min(done, 1):4.0%}  {games.hands:>10,} hands  losses: {errors}", flush=True)
    print(f"Try it: arena match {folder.resolve()} simple --games 1000")


typer.run(main)
