"""What self-play has shown each network lately."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Batch = tuple[NDArray[np.int16], NDArray[np.float32]]


class Lessons:
    """Inputs and the right answers to them. Only the newest are kept."""

    def __init__(self, at_once: int) -> None:
        self._at_once, self._most = at_once, 128 * at_once
        self._new_inputs, self._new_answers = bytearray(), array("f")
        self._count = self._new = 0
        self._kept: Batch | None = None

    def add(self, inputs: bytes, answers: Sequence[float]) -> None:
        self._new_inputs += inputs
        self._new_answers.extend(answers)
        self._new += 1

    def batch(self, rng: np.random.Generator) -> Batch:
        if self._new:
            self._keep_the_new()
        assert self._kept is not None
        picked = rng.integers(min(self._count, self._most), size=self._at_once)
        return self._kept[0][picked], self._kept[1][picked]

    def _keep_the_new(self) -> None:
        inputs = np.frombuffer(self._new_inputs, np.int16).reshape(self._new, -1)
        answers = np.frombuffer(self._new_answers, np.float32).reshape(self._new, -1)
        if self._kept is None:
            room = np.zeros((self._most, inputs.shape[1]), np.int16)
            self._kept = room, np.zeros((self._most, answers.shape[1]), np.float32)
        places = (self._count + np.arange(self._new)) % self._most
        self._kept[0][places], self._kept[1][places] = inputs, answers
        self._count += self._new
        self._new_inputs, self._new_answers, self._new = bytearray(), array("f"), 0
