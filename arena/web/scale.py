"""An axis for a chart."""

from collections.abc import Collection
from dataclasses import dataclass
from math import ceil, floor

_STEPS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50)


@dataclass(frozen=True)
class Scale:
    ticks: tuple[float, ...]

    @classmethod
    def covering(cls, values: Collection[float]) -> "Scale":
        low, high = min(values), max(values)
        step = next((step for step in _STEPS if (high - low) / step <= 6), 100)
        first = floor(low / step)
        return cls(tuple(step * number for number in range(first, max(first + 1, ceil(high / step)) + 1)))

    def __call__(self, value: float) -> float:
        """How far along the axis a value lies, in percent."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)
