"""Steps a second with random legal moves and an observation at each, beside OpenSpiel and RLCard."""

from collections.abc import Callable, Iterator
from random import Random
from statistics import median
from time import process_time

import numpy as np
import pyspiel
import rlcard

import arena.env
from benchmarks.bench import Bench

TABLES, ROUNDS, SECONDS = 1024, 5, 1.0


def batched() -> Iterator[int]:
    env, rng = arena.env.BatchEnv(TABLES), np.random.default_rng(1)
    step = env.reset(1)
    while True:
        mask = step.action_mask
        legal = np.flatnonzero(mask)
        bounds = legal.searchsorted(np.arange(TABLES + 1) * mask.shape[1])  # Where each table's moves begin.
        step = env.step(legal[rng.integers(bounds[:-1], bounds[1:])] % mask.shape[1])
        yield TABLES


def aec() -> Iterator[int]:
    env, rng = arena.env.env(), Random(1)
    while True:
        env.reset()
        while not (last := env.last())[2]:
            env.step(rng.choice(last[0]["action_mask"].nonzero()[0]))
            yield 1


def openspiel() -> Iterator[int]:
    """Its deals and draws are chance moves, which are made but not counted."""
    game, rng = pyspiel.load_game("gin_rummy"), Random(1)
    while True:
        state = game.new_initial_state()
        while not state.is_terminal():
            if decision := not state.is_chance_node():
                state.observation_tensor()
            state.apply_action(rng.choice(state.legal_actions()))
            yield decision


def rlcards() -> Iterator[int]:
    env, rng = rlcard.make("gin-rummy", config={"seed": 1}), Random(1)
    while True:
        state, _ = env.reset()
        while not env.is_over():
            state, _ = env.step(rng.choice(list(state["legal_actions"])))
            yield 1


def rate(steps: Iterator[int]) -> float:
    began, count = process_time(), 0
    while (spent := process_time() - began) < SECONDS:
        count += next(steps)
    return count / spent


def environments(bench: Bench) -> None:
    """steps a second of one process's CPU time"""
    pairs: list[tuple[str, Callable[[], Iterator[int]], str, Callable[[], Iterator[int]], int]] = [
        ("BatchEnv", batched, "OpenSpiel", openspiel, 20),
        ("the AEC environment", aec, "RLCard", rlcards, 6),
    ]
    for name, ours, other, theirs, least in pairs:
        runs = ours(), theirs()
        rounds = [(rate(runs[0]), rate(runs[1])) for _ in range(ROUNDS)]
        bench.show(name, median(one for one, _ in rounds))
        bench.show(other, median(one for _, one in rounds))
        bench.show_ratios(f"{name}, times {other}", [one / yardstick for one, yardstick in rounds], least)
