"""Cuts a tournament's games into units of work. Pure: it holds ranges of pair numbers, never games.

A unit is one game of each pair, for the pairings among a few bots. So a process is started once for several opponents
and never meets a deal twice. Which unit a game falls in changes nothing about the game.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import groupby
from math import ceil
from typing import NamedTuple

from arena.referee.dealing import half_of, swap_point
from arena.runs.scheduling.packing import circles

_LONGEST_UNIT = 30.0  # Seconds. Long enough to make starting the bots cheap.
_SHORTEST_UNIT = 2.0  # Applies unless a worker would otherwise be idle.
_FEWEST_GAMES = 8
_FEWEST_PAIRS = 32  # In a unit of an in-order schedule.
_SORTED_A_TAKE = 32  # The queue is sorted just often enough to cost this many blocks for each `take`.

_Label = tuple[int, int, int]
_REFEREE_SECONDS = 0.006  # Guesses at a game's cost, until there are games to measure.
_THINK_SECONDS = 0.003


class Costs:
    """Estimates how long games take, from how long each bot has been seen to think."""

    def __init__(self) -> None:
        self._games: Counter[int] = Counter()
        self._thought: dict[int, float] = defaultdict(float)

    def observe(self, bot: int, seconds: float, games: int = 1) -> None:
        self._games[bot] += games
        self._thought[bot] += seconds

    def of(self, seats: Counter[int]) -> float:
        """Seconds for some games, given how many seats each bot fills in them."""
        return sum(count * self._of_one_seat(bot) for bot, count in seats.items())

    def _of_one_seat(self, bot: int) -> float:
        thinking = (self._thought[bot] + _THINK_SECONDS) / (self._games[bot] + 1)  # The guess counts as one game.
        return _REFEREE_SECONDS / 2 + thinking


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


def _circles_of(matchups: Sequence[Matchup], most_bots: int) -> dict[int, tuple[int, int]]:
    """A label for each pairing. Pairings with the same label may share bots' processes.

    Two pairings that have the same deals never get the same label.
    """
    layers: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    uses: Counter[str] = Counter()
    for pairing, (bots, key) in enumerate(matchups):
        uses[key] += 1
        layers[uses[key]][pairing] = bots
    labels: dict[int, tuple[int, int]] = {}
    for layer, pairings in layers.items():
        circle_of = circles(pairings.values(), most_bots)
        labels |= {pairing: (layer, circle_of[frozenset(bots)]) for pairing, bots in pairings.items()}
    return labels


class _Block:
    """Games that may share processes."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.seats: Counter[int] = Counter()


class Schedule:
    """The games still to be handed out, of a tournament with `pairs` pairs for each pairing.

    With `in_order`, units follow pair numbers and start small. With `whole`, everything is one unit. With `apart`,
    only the games of one half are on offer, until `next_half`.
    """

    def __init__(
        self,
        matchups: Sequence[Matchup],
        pairs: int,
        *,
        most_bots: int = 6,
        mirrored: bool = True,
        apart: bool = False,
        in_order: bool = False,
        whole: bool = False,
    ) -> None:
        self.costs = Costs()
        self._matchups = matchups
        self._pairs = pairs
        self._mirrored = mirrored
        self._apart = apart
        self._in_order = in_order
        self._whole = whole
        self._circle_of = _circles_of(matchups, most_bots)
        self._half = 0
        self._blocks: dict[_Label, _Block] = {}
        self._seats: Counter[int] = Counter()  # In all the blocks.
        self._later: list[Run] = []
        self._later_seats: Counter[int] = Counter()
        self._queue: list[tuple[float, _Label]] = []
        self._takes_until_sort = 0

    def __bool__(self) -> bool:
        return bool(self._blocks or self._later)

    @property
    def on_offer(self) -> bool:
        """Whether there is a unit to `take`."""
        return bool(self._blocks)

    def add(self, runs: Iterable[Run]) -> None:
        changed = set()
        for run in self._split(runs):
            seats = self.seats([run])
            if self._apart and half_of(run.pairs.start, run.leg, self._pairs) > self._half:
                self._later.append(run)
                self._later_seats.update(seats)
                continue
            label = self._label(run)
            changed.add(label)
            block = self._blocks.setdefault(label, _Block())
            block.runs.append(run)
            block.seats.update(seats)
            self._seats.update(seats)
        for label in changed:
            heappush(self._queue, (self._priority(label), label))

    def next_half(self) -> None:
        """Put the second half on offer. Call it once every game of the first half has been played."""
        later, self._half, self._later, self._later_seats = self._later, 1, [], Counter()
        self.add(later)

    def seats(self, runs: Iterable[Run]) -> Counter[int]:
        """How many seats each bot fills in these games."""
        seats: Counter[int] = Counter()
        for run in runs:
            for bot in self._matchups[run.pairing].bots:
                seats[bot] += len(run.pairs)
        return seats

    def cost(self, runs: Iterable[Run]) -> float:
        return self.costs.of(self.seats(runs))

    def pending_cost(self) -> float:
        return self.costs.of(self._seats) + self.costs.of(self._later_seats)

    def take(self, workers: int, idle: int, cost_in_hand: float) -> list[Run]:
        """The next unit: from the costliest block, and no more than a worker's share of all that is on offer."""
        share = min(_LONGEST_UNIT, (self.costs.of(self._seats) + cost_in_hand) / workers)
        if idle == 1:
            share = max(share, _SHORTEST_UNIT)
        block = self._blocks.pop(self._first())
        self._seats.subtract(block.seats)
        runs = block.runs
        if self._whole:
            return runs
        fraction = max(share / self.costs.of(block.seats), _FEWEST_GAMES / games_in(runs))
        most = self._look_ahead(block, workers) if self._in_order else games_in(runs)
        taken, left = [], []
        for run in runs:
            count = min(most, len(run.pairs) if fraction > 0.8 else ceil(len(run.pairs) * fraction))
            taken.append(run._replace(pairs=run.pairs[:count]))
            left.append(run._replace(pairs=run.pairs[count:]))
        self.add(left)
        return taken

    def _look_ahead(self, block: _Block, workers: int) -> int:
        """How many pairs to give a unit of a run that may be stopped early.

        Quick bots get more, since starting them is most of the cost.
        """
        start = min(run.pairs.start for run in block.runs)
        pair_cost = self.costs.of(block.seats) / games_in(block.runs) * len(block.runs)
        return max(_FEWEST_PAIRS, max(start, int(2 * _SHORTEST_UNIT / pair_cost)) // max(2, workers))

    def _split(self, runs: Iterable[Run]) -> Iterator[Run]:
        """Cut each run where the halves meet, so that it lies in one half, and drop those that are empty."""
        for run in runs:
            cut = max(0, swap_point(self._pairs) - run.pairs.start) if self._apart else 0
            yield from (run._replace(pairs=pairs) for pairs in (run.pairs[:cut], run.pairs[cut:]) if pairs)

    def _label(self, run: Run) -> _Label:
        if self._whole:
            return 0, 0, 0
        meets_no_deal_twice = self._apart or not self._mirrored
        return *self._circle_of[run.pairing], 0 if meets_no_deal_twice else run.leg

    def _priority(self, label: _Label) -> float:
        block = self._blocks[label]
        return min(run.pairs.start for run in block.runs) if self._in_order else -self.costs.of(block.seats)

    def _first(self) -> _Label:
        """Pop the label of the block to play next.

        Cost estimates change with every game, so the queue is sorted again: the more blocks, the less often.
        """
        if self._takes_until_sort <= 0:
            self._queue = sorted((self._priority(label), label) for label in self._blocks)
            self._takes_until_sort = len(self._blocks) // _SORTED_A_TAKE
        self._takes_until_sort -= 1
        while (label := heappop(self._queue)[1]) not in self._blocks:  # A block that was added to is queued twice.
            pass
        return label
