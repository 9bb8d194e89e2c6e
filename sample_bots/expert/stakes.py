"""What a hand's points are worth. Only the game counts: at 95, a cheap knock is as good as gin."""

from math import sqrt

from network import logistic

from arena.sdk import View

_FAR = 150  # A target further off than this makes no difference to how a hand is played.


def chance_to_win(my_need: int, their_need: int) -> float:
    """From the points that each side still needs: a lead counts for more as the end nears."""
    if min(my_need, their_need) <= 0:
        return float(my_need <= 0)
    length = my_need + their_need + 32
    return logistic((0.28 * (their_need - my_need) + 0.04 * length) / sqrt(length))


class Stakes:
    def __init__(self, view: View) -> None:
        self._rules = rules = view.rules
        self._mine, self._theirs = mine, theirs = [max(1, min(rules.target - score, _FAR)) for score in view.scores]
        self._doubling = 2 if rules.spade_doubles and view.first_upcard.suit == "s" else 1
        self._now = chance_to_win(mine, theirs)
        self._unit = (chance_to_win(mine - 40, theirs) - chance_to_win(mine, theirs - 40)) / 2.5

    def worth(self, points: int) -> float:
        """Of winning the hand by `points`, or losing it if they are negative. An ordinary hand is worth about 1."""
        if self._rules.first_knock_wins:
            return 1 if points > 0 else -1
        points *= self._doubling
        then = chance_to_win(self._mine - max(points, 0), self._theirs + min(points, 0))
        return max(-4, min(4, (then - self._now) / self._unit))

    def features(self) -> list[float]:
        """The worth of typical endings: our knocks and gin, theirs, then an undercut each way."""
        gin = self._rules.gin_bonus
        undercut = -1 if self._rules.first_knock_wins else self._rules.undercut_bonus + 3
        return [
            self.worth(points) for points in (4, 10, 20, gin + 15, -5, -12, -25, -gin - 12, -60, undercut, -undercut)
        ]

    def knock_features(self, margin: int) -> list[float]:
        """For a knock expected to win by `margin`: its worth, its worth beside gin's, and whether it ends the game."""
        knock, gin = self.worth(margin), self.worth(max(margin, self._rules.gin_bonus + 15))
        return [knock, 2 * knock / gin, max(0, min(20, margin + 5 - self._mine)) / 10]
