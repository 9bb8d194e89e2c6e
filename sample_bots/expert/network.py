"""The four small neural networks in weights.json. docs/improving.md says how they were fitted.

This is the hot path; the tests check it against the obvious version. Numbers are whole 1,024ths, and a layer's
outputs lie side by side in the 32-bit lanes of one big integer, so one multiplication serves a whole row of weights.
"""

import json
from collections.abc import Iterable, Sequence
from itertools import compress, repeat
from math import exp, floor
from operator import mul
from pathlib import Path
from struct import Struct

_ONE = 1024
_ZERO = 1 << 31  # Added to each lane, so that a negative sum never borrows from its neighbour.


def _pack(numbers: Iterable[int]) -> int:
    return sum([number << 32 * lane for lane, number in enumerate(numbers)])


class _Layer:
    def __init__(self, rows: list[list[int]]) -> None:
        """A row of weights for each input, then a row of biases."""
        *weights, biases = rows
        self.weights = [_pack(row) for row in weights]
        self._biases = _pack(bias * _ONE + _ZERO for bias in biases)
        self._ones = _pack(1 for _ in biases)
        self._lanes = Struct(f"<{len(biases)}I")

    def outputs(self, inputs: Sequence[int], *, rectified: bool) -> tuple[int, ...]:
        """Rectified, they are 1,024ths with the negative ones made zero. Otherwise they are the raw lanes."""
        lanes = sum(map(mul, filter(None, inputs), compress(self.weights, inputs)), self._biases)
        if rectified:
            positive = lanes >> 31 & self._ones
            lanes = lanes >> 10 & positive * (_ZERO // _ONE - 1)
        return self._lanes.unpack(lanes.to_bytes(self._lanes.size, "little"))


class Network:
    """Fully connected layers, with a rectifier between them."""

    def __init__(self, layers: list[list[list[int]]]) -> None:
        *self._hidden, self._last = [_Layer(rows) for rows in layers]
        self._width = len(self._hidden[0].weights)

    def __call__(self, features: Sequence[float]) -> list[float]:
        if len(features) != self._width:
            raise ValueError(f"the weights were fitted to {self._width} features, not {len(features)}")
        signals: Sequence[int] = list(map(floor, map(mul, features, repeat(float(_ONE)))))
        for layer in self._hidden:
            signals = layer.outputs(signals, rectified=True)
        return [(lane - _ZERO) / (_ONE * _ONE) for lane in self._last.outputs(signals, rectified=False)]


def logistic(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds)) if log_odds > -50 else 0


_WEIGHTS = json.loads(Path(__file__).with_name("weights.json").read_text())
OPPONENT, CARD, KEEP, KNOCK = (Network(_WEIGHTS[name]) for name in ("opponent", "card", "keep", "knock"))
