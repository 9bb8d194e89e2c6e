"""Estimates how long games take, from how long each bot has been seen to think."""

from collections import Counter, defaultdict

_REFEREE_SECONDS = 0.006  # Guesses at a game's cost, until there are games to measure.
_THINK_SECONDS = 0.003


class Costs:
    def __init__(self) -> None:
        self._games: Counter[int] = Counter()
        self._thought: dict[int, float] = defaultdict(float)

    def observe(self, bot: int, seconds: float, games: int = 1) -> None:
        self._games[bot] += games
        self._thought[bot] += seconds

    def of(self, seats: Counter[int]) -> float:
        """Seconds for some games, given how many seats each bot fills in them."""
        return sum(
            count * (_REFEREE_SECONDS / 2 + (self._thought[bot] + _THINK_SECONDS) / (self._games[bot] + 1))
            for bot, count in seats.items()
        )
