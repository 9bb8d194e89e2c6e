"""The chance of winning a game from its score, and so what each way of ending a hand is worth."""

from functools import lru_cache
from math import erf, sqrt
from operator import mul

from arena.rules.game import Game
from arena.rules.presets import Rules
from arena.rules.scoring import HandResult

# How the engine's hands against itself end: the share of each kind, and its mean points over any bonus.
_KNOCKS, _GINS, _UNDERCUTS = (0.64, 19.0), (0.29, 16.5), (0.07, 3.8)
_LARGEST_TABLE = 250


class Odds:
    """The chance of winning between hands under one rule set, for evenly matched players."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        wins = _ways_to_win(rules)
        self._mean = sum(points * share for points, share in wins.items())
        self._spread = sqrt(sum(points * points * share for points, share in wins.items()))
        ends_at_target = rules.max_hands * self._mean >= 3 * rules.target
        self._table = _table(rules.target, wins) if ends_at_target and rules.target <= _LARGEST_TABLE else None

    def chance(self, game: Game, seat: int) -> float:
        if game.result is not None:
            return 0.5 if game.result.winner is None else float(game.result.winner == seat)
        if self._rules.first_knock_wins:
            return 0.5
        mine, theirs = game.needs(seat), game.needs(1 - seat)
        if self._table:
            return self._table[mine][theirs]
        # Over many hands, the lead moves as a random walk.
        hands = max(1, min(self._rules.max_hands - game.hands_played, 1 + (mine + theirs) / self._mean))
        return round(0.5 + erf((theirs - mine) / (self._spread * sqrt(2 * hands))) / 2, 12)


@lru_cache(maxsize=32)
def odds_under(rules: Rules) -> Odds:
    return Odds(rules)


def _ways_to_win(rules: Rules) -> dict[int, float]:
    """The share of won hands that score each number of points. What is over the bonus falls off geometrically."""
    kinds = [(rules.gin_bonus + 1, *_GINS)]
    if rules.knock_limit or rules.oklahoma:
        kinds += [(1, *_KNOCKS), (rules.undercut_bonus, *_UNDERCUTS)]
    factors = (1, 1, 1, 2) if rules.spade_doubles else (1,)
    weights: dict[int, float] = {}
    for least, share, mean in kinds:
        weight = share / mean
        for over in range(100):
            for factor in factors:
                points = max(1, factor * (least + over))
                weights[points] = weights.get(points, 0) + weight
            weight *= 1 - 1 / mean
    total = sum(weights.values())
    return {points: weight / total for points, weight in weights.items()}


def _table(target: int, wins: dict[int, float]) -> list[list[float]]:
    """The chance of winning, by the points that each side needs. Either is as likely to win the next hand."""
    shares = [wins.get(points, 0) for points in range(1, target)]
    table = [[0.5] * (target + 1) for _ in range(target + 1)]

    def after_losing_a_hand(mine: int, theirs: int) -> float:
        return float(sum(map(mul, shares, table[mine][theirs - 1 : 0 : -1])))

    for mine in range(1, target + 1):
        for theirs in range(1, mine):
            chance = round((after_losing_a_hand(mine, theirs) + 1 - after_losing_a_hand(theirs, mine)) / 2, 12)
            table[mine][theirs], table[theirs][mine] = chance, 1 - chance
    return table


class Stakes:
    """What one hand means to one seat. A **worth** is a change in its chance, scaled so that a typical hand's is 1.

    The networks deal in worths, so that what they learn at one score serves at another.
    """

    def __init__(self, rules: Rules, scores: tuple[int, int], won: tuple[int, int], played: int, doubled: bool) -> None:
        """The seat's own figure comes first in each pair. `won` and `played` count hands."""
        self._rules, self._scores, self._won, self._played = rules, scores, won, played
        self._odds = odds_under(rules)
        self._after: dict[tuple[int | None, int | None, int], float] = {}
        self.before = self._odds.chance(self._game(), 0)
        """The seat's chance before the deal."""
        self.factor = factor = 1 + doubled
        """What the hand's points are multiplied by."""
        gin, undercut = rules.gin_bonus, rules.undercut_bonus + 3
        swings = [
            self.after(0, 0, factor * points) - self.after(1, 1, factor * points) for points in (10, 25, gin + 20)
        ]
        self.unit = max(sum(swings) / 6, 1e-9)
        """The chance that a worth of 1 stands for."""
        self.typical = [
            round(256 * self.worth(knocker, winner, factor * points))
            for winner in (0, 1)
            for knocker, points in [*((winner, won) for won in (3, 10, 20, gin + 10, gin + 35)), (1 - winner, undercut)]
        ]
        """In 256ths, the worths of three knocks, two gins and an undercut, won and then lost."""

    def after(self, knocker: int | None, winner: int | None, points: int) -> float:
        """The seat's chance once the hand has ended so. It is 0, the opponent is 1, and a dead hand has neither."""
        ending = knocker, winner, points
        if ending not in self._after:
            game = self._game()
            game.score(HandResult("", knocker, winner, (points, points), (0, 0), (0, 0), ((), ()), 0))
            self._after[ending] = self._odds.chance(game, 0)
        return self._after[ending]

    def worth(self, knocker: int | None, winner: int | None, points: int) -> float:
        return (self.after(knocker, winner, points) - self.before) / self.unit

    def chance(self, worth: float) -> float:
        return max(0.0, min(self.before + worth * self.unit, 1.0))

    def _game(self) -> Game:
        game = Game(self._rules)
        game.scores, game.hands_won, game.hands_played = list(self._scores), list(self._won), self._played
        return game


def ending_for(seat: int, result: HandResult) -> tuple[int | None, int | None, int]:
    """The knocker, the winner and the points, as that seat's `Stakes` takes them."""
    if result.knocker is None or result.winner is None:
        return None, None, 0
    return result.knocker ^ seat, result.winner ^ seat, sum(result.points)


_remembered_stakes = lru_cache(maxsize=2048)(Stakes)


def stakes_of(game: Game, seat: int, doubled: bool) -> Stakes:
    scores, won = (game.scores[seat], game.scores[1 - seat]), (game.hands_won[seat], game.hands_won[1 - seat])
    return _remembered_stakes(game.rules, scores, won, game.hands_played, doubled)
