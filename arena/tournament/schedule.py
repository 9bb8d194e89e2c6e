"""Cuts a tournament's games into units of work. Pure: it holds ranges of pair numbers, never games.

A unit is one leg of the pairings among a few bots, so a process is started once for several opponents and
never meets a deal twice. Which unit a game falls in changes nothing about the game.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from arena.tournament.packing import circles

_LONGEST_UNIT = 30.0  # Seconds. Long enough to make starting the bots cheap.
_SHORTEST_UNIT = 2.0  # Applies unless a worker would otherwise be idle.
_FEWEST_GAMES = 8
_REFEREE_SECONDS = 0.006  # Guesses at a game's cost, until there are games to measure.
_THINK_SECONDS = 0.003
_FIRST_LOOK = 32  # Pairs in the first units of an in-order schedule, which may be stopped early.


class Matchup(NamedTuple):
    """A pairing, as far as scheduling cares. The bots are version ids."""

    bots: tuple[int, int]
    deal_key: str


class Run(NamedTuple):
    """Games of one leg of one pairing."""

    pairing: int
    leg: int
    pairs: range


def games_in(runs: Iterable[Run]) -> int:
    return sum(len(run.pairs) for run in runs)


def without(runs: Iterable[Run], played: set[tuple[int, int, int]]) -> Iterator[Run]:
    """The parts of `runs` whose pairing, leg and pair are not in `played`."""
    for run in runs:
        left = [pair for pair in run.pairs if (run.pairing, run.leg, pair) not in played]
        for _, stretch in groupby(enumerate(left), key=lambda item: item[1] - item[0]):
            pairs = [pair for _, pair in stretch]
            yield run._replace(pairs=range(pairs[0], pairs[-1] + 1))


def _blocks_of(matchups: Sequence[Matchup], most_bots: int) -> dict[int, tuple[int, int]]:
    """A label for each pairing, shared by those that may share processes. Those that share deals never do."""
    layers: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    uses: Counter[str] = Counter()
    for pairing, (bots, key) in enumerate(matchups):
        uses[key] += 1
        layers[uses[key]][pairing] = bots
    blocks: dict[int, tuple[int, int]] = {}
    for layer, pairings in layers.items():
        circle_of = circles(pairings.values(), most_bots)
        blocks |= {pairing: (layer, circle_of[frozenset(bots)]) for pairing, bots in pairings.items()}
    return blocks


class Schedule:
    """The games still to be handed out.

    With `in_order`, units follow pair numbers and start small. With `whole`, everything is one unit.
    """

    def __init__(
        self, matchups: Sequence[Matchup], *, most_bots: int = 6, in_order: bool = False, whole: bool = False
    ) -> None:
        self._matchups = matchups
        self._in_order = in_order
        self._whole = whole
        self._blocks: dict[object, list[Run]] = defaultdict(list)
        self._games: Counter[int] = Counter()
        self._thought: dict[int, float] = defaultdict(float)
        self._block_of = _blocks_of(matchups, most_bots)

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def add(self, runs: Iterable[Run]) -> None:
        for run in runs:
            self._blocks[None if self._whole else (self._block_of[run.pairing], run.leg)].append(run)

    def observe(self, bot: int, seconds: float, games: int = 1) -> None:
        """Learn how long a bot thinks."""
        self._games[bot] += games
        self._thought[bot] += seconds

    def game_cost(self, pairing: int) -> float:
        """Estimated seconds for one game."""
        bots = self._matchups[pairing].bots
        return _REFEREE_SECONDS + sum((self._thought[bot] + _THINK_SECONDS) / (self._games[bot] + 1) for bot in bots)

    def cost(self, runs: Iterable[Run]) -> float:
        return sum(len(run.pairs) * self.game_cost(run.pairing) for run in runs)

    def pending_cost(self) -> float:
        return sum(map(self.cost, self._blocks.values()))

    def take(self, workers: int, idle: int, cost_in_hand: float) -> list[Run]:
        """The next unit: from the costliest block, and no more than a worker's share of all that is left."""
        costs = {block: self.cost(runs) for block, runs in self._blocks.items()}
        if self._in_order:
            block = min(costs, key=lambda block: min(run.pairs.start for run in self._blocks[block]))
        else:
            block = max(costs, key=costs.__getitem__)
        runs = self._blocks.pop(block)
        if self._whole:
            return runs
        share = min(_LONGEST_UNIT, (sum(costs.values()) + cost_in_hand) / workers)
        if idle == 1:
            share = max(share, _SHORTEST_UNIT)
        fraction = max(share / costs[block], _FEWEST_GAMES / games_in(runs))
        start = min(run.pairs.start for run in runs)
        most = max(_FIRST_LOOK, start // max(2, workers)) if self._in_order else games_in(runs)
        taken = []
        for run in runs:
            count = min(most, len(run.pairs) if fraction > 0.8 else ceil(len(run.pairs) * fraction))
            taken.append(run._replace(pairs=run.pairs[:count]))
            if count < len(run.pairs):
                self._blocks[block].append(run._replace(pairs=run.pairs[count:]))
        return taken
