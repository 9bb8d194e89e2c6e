"""Beliefs, values and search: what `master`, review and luck share. docs/authors/engine.md is the guide."""

from zlib import crc32

from arena.engine.front import SAMPLES, WEIGHTS, Engine, Evaluation, win_chance

_METHOD = 2  # Goes up with any change of code that changes an answer.
VERSION = f"{_METHOD}-{crc32(WEIGHTS.read_bytes().strip()):08x}"
"""Names the method and the weights. Two engines of one version give the same answers."""

_SHIPPED = Engine()
evaluate = _SHIPPED.evaluate
best_move = _SHIPPED.best_move
beliefs = _SHIPPED.beliefs
sample = _SHIPPED.sample
value = _SHIPPED.value
value_of_hand = _SHIPPED.value_of_hand
values_of_draws = _SHIPPED.values_of_draws

__all__ = [
    "SAMPLES",
    "VERSION",
    "WEIGHTS",
    "Engine",
    "Evaluation",
    "beliefs",
    "best_move",
    "evaluate",
    "sample",
    "value",
    "value_of_hand",
    "values_of_draws",
    "win_chance",
]
