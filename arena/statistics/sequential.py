"""A sequential test, by betting: its result may be looked at after every pair of games.

To test that the mean edge is at most m, start with 1 and multiply by 1 + stake * (edge - m) after each pair, with
the stake chosen from earlier pairs. If the claim is true the game is fair or worse, so by Ville's inequality wealth
ever reaches 1/a with probability at most a. The m that survive form an interval that is valid at any stopping time.
This is the betting confidence sequence of Waudby-Smith and Ramdas; the stakes are tuned for the margin.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, inf, log, sqrt

_MOST_AT_RISK = 0.95  # The share of its wealth that a bet may lose on one pair.
_FIRST_VARIANCE = 0.1  # In units of the reach, squared: a guess that counts as one pair.
_CAUTION = 1.5  # Standard errors taken off the observed edge before betting on it.
_LUCK_SHARES = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Plan:
    margin: float = 0.02
    alpha: float = 0.05
    """The chance of ever saying `better` of a bot that is not, plus that of saying `worse` of one that is not."""
    beta: float = 0.05
    """The chance of ever saying `equal` when the edge is at least the margin."""
    reach: float = 0.5
    """No edge is further than this from zero."""
    luck_reach: float = 0.0
    """No pair's luck is further than this from zero."""
    most_pairs: float = inf
    """When the test will be given up. A short test bets harder, on the smallest edge that it has time to find."""


class SequentialTest:
    """Feed it rounds in schedule order until `verdict` is set."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.verdict: str | None = None
        self.count = 0
        self._edge = self._luck = self._edge_squared = self._luck_squared = self._product = 0.0
        self._rounds: list[tuple[float, float, list[float]]] = []  # The stake, the reach, the edges less luck.
        # Bets that the mean is above 0, below 0, above -margin and below +margin.
        self._claims = ((1, 0.0), (-1, 0.0), (1, -plan.margin), (-1, -plan.margin))
        self._goals = (2 / plan.alpha, 2 / plan.alpha, 1 / plan.beta, 1 / plan.beta)
        self._wealth = [1.0] * 4
        self._proved = [False] * 4
        self._bet, self._bet_until = (0.0, 0.0), 0

    def add(self, results: Sequence[tuple[float, float]]) -> None:
        """Take in a round: an edge and its luck, whose mean must be zero, for each of some independent pairs.

        The pairs may have different means, and the test is then of their average. That holds because they share one
        stake: a product of factors is at most the power of their mean.
        """
        if self.count >= self._bet_until:  # The best bet changes ever more slowly.
            self._bet, self._bet_until = self._next_bet(), self.count + self.count // 32
        stake, share = self._bet
        reach = self.plan.reach + share * self.plan.luck_reach
        edges = [edge - share * luck for edge, luck in results]
        self._rounds.append((stake, reach, edges))
        for at, (sign, floor) in enumerate(self._claims):
            if not self._proved[at]:  # A claim once proved stays proved.
                self._wealth[at] *= _gain(stake, reach, edges, sign, floor)
                self._proved[at] = self._wealth[at] >= self._goals[at]
        for edge, luck in results:
            self.count += 1
            self._edge += edge
            self._luck += luck
            self._edge_squared += edge * edge
            self._luck_squared += luck * luck
            self._product += edge * luck
        better, worse, above, below = self._proved
        if better:
            self.verdict = "better"
        elif worse:
            self.verdict = "worse"
        elif above and below:
            self.verdict = "equal"
        else:
            self.verdict = None

    def mean(self, share: float) -> float:
        """The mean edge, less this share of the luck."""
        return (self._edge - share * self._luck) / max(1, self.count)

    def estimate(self) -> float:
        """The mean edge, less the share of the luck that the test is now betting with."""
        return min(self.plan.reach, max(-self.plan.reach, self.mean(self._next_bet()[1])))

    def luck_saving(self) -> float:
        """How many times less the edges vary with that share of the luck taken out."""
        return self._variance(0) / self._variance(self._next_bet()[1])

    def drop_luck(self) -> None:
        """Bet on raw edges from now on. Like a stake, this may be chosen by looking at the past."""
        self.plan, self._bet_until = replace(self.plan, luck_reach=0.0), 0

    @property
    def confidence(self) -> float:
        """The confidence level of `interval`. Equality is two one-sided claims, of which only one can be false."""
        return 1 - 2 * self.plan.beta if self.verdict == "equal" else 1 - self.plan.alpha

    def interval(self) -> tuple[float, float]:
        """The means that no bet has ever refuted, widened if need be to hold the estimates."""
        goal, means = 2 / (1 - self.confidence), (self.mean(0), self.estimate())
        return min(*means, self._bound(1, goal)), max(*means, -self._bound(-1, goal))

    def progress(self) -> float:
        """How near the nearest verdict is, from 0 to 1."""
        better, worse, above, below = (
            log(max(1.0, wealth)) / log(goal) for wealth, goal in zip(self._wealth, self._goals, strict=True)
        )
        return min(1.0, max(better, worse, min(above, below)))

    def still_needed(self) -> int:
        """About how many more pairs a verdict would take, if the edge and variance seen so far are the true ones."""
        share = self._next_bet()[1]
        mean, variance = self.mean(share), self._variance(share)
        reach = self.plan.reach + share * self.plan.luck_reach
        stake = max(abs(mean), self.plan.margin) / (variance + mean**2)  # Where the stake is heading.
        waits = []
        for (sign, floor), wealth, goal in zip(self._claims, self._wealth, self._goals, strict=True):
            bet, gap = min(stake, _MOST_AT_RISK / (reach + floor)), sign * mean - floor
            growth = log(1 + bet * gap) - bet**2 * variance / (2 * (1 + bet * gap) ** 2) if gap > 0 else 0.0
            # Noise alone carries a bet to its goal or away in about this long, which bounds a drift near zero.
            distance = max(0.0, log(goal / max(wealth, 1e-300)))
            by_chance = max(distance, log(goal)) ** 2 / (bet**2 * variance)
            if growth > 0:
                waits.append(min(distance / growth, by_chance))
            else:
                waits.append(by_chance if distance else 0.0)
        return max(1, ceil(min(waits[0], waits[1], max(waits[2:]))))

    def _variance(self, share: float) -> float:
        squares = self._edge_squared - 2 * share * self._product + share * share * self._luck_squared
        total = self._edge - share * self._luck
        spread = max(0.0, squares - total * total / max(1, self.count))
        return (spread + _FIRST_VARIANCE * 4 * self.plan.reach**2) / (self.count + 1)

    def _next_bet(self) -> tuple[float, float]:
        """The stake, and the share of luck to subtract, that would make wealth grow fastest.

        It bets on the edge seen so far, or the margin if that is more. Subtracting luck lowers the variance but
        widens the worst case, which caps the stake, so between very different or very like bots less is subtracted.
        """
        plan, count = self.plan, self.count + 1
        best = (-1.0, 0.0, 0.0)
        for share in _LUCK_SHARES if plan.luck_reach else (0.0,):
            variance = self._variance(share)
            if not share:
                seen = abs(self._edge) / count - _CAUTION * sqrt(variance / count)
                edge = max(plan.margin, seen, sqrt(2 * log(self._goals[0]) * variance / plan.most_pairs))
            square = variance + edge * edge
            stake = edge / square
            bet = min(stake, _MOST_AT_RISK / (plan.reach + share * plan.luck_reach))
            growth = bet * edge - bet * bet * square / 2
            if growth > best[0]:
                best = growth, stake, share
        return best[1:]

    def _bound(self, sign: int, goal: float) -> float:
        """The highest floor under sign * mean that has been refuted. Wealth falls as the floor rises."""
        low, high = -self.plan.reach, self.plan.reach
        for _ in range(24):
            floor, wealth = (low + high) / 2, 1.0
            for stake, reach, edges in self._rounds:
                wealth *= _gain(stake, reach, edges, sign, floor)
                if wealth >= goal:
                    break
            low, high = (floor, high) if wealth >= goal else (low, floor)
        return low


def _gain(stake: float, reach: float, edges: Sequence[float], sign: int, floor: float) -> float:
    """What a round multiplies wealth by, in a bet that sign * mean is above `floor`."""
    stake = min(stake, _MOST_AT_RISK / (reach + floor))
    gain = 1.0
    for edge in edges:
        gain *= 1 + stake * (sign * edge - floor)
    return gain
