"""Fits the weights of arena.statistics.luck, on deals that no other study uses: `python -m benchmarks.fit_luck`.

Least squares, with a hand as the observation: the change in seat 0's chance of winning, on the hand's luck by each
feature alone.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from arena.referee.records import GameRecord
from arena.rules import PRESETS
from arena.statistics import luck
from benchmarks.in_process import play_pairs

RULES = PRESETS["standard"]
MATCHES = (("simple", "patient", 600), ("tweaked", "simple", 300))
SIZE = len(luck.Weights._fields)
TINY = 1e-4  # So that no term is shrunk to stay within reach, and luck is linear in the weights.
UNITS = [luck.Weights(*(TINY * (at == one) for at in range(SIZE))) for one in range(SIZE)]


def observations(game: GameRecord) -> Iterator[list[float]]:
    scores, hands = (0, 0), game.hands
    for hand in hands:
        scale, before = luck.importance(*scores, RULES), luck.win_chance(*scores, RULES.target)
        scores = scores[0] + hand.points[0], scores[1] + hand.points[1]
        after = game.half_points(game.leg) / 2 if hand is hands[-1] else luck.win_chance(*scores, RULES.target)
        yield [*(luck.add_hand(0, hand, RULES, scale, unit) / TINY for unit in UNITS), after - before]


def least_squares(rows: list[list[float]]) -> list[float]:
    """Each row is the features and then the target. Solves the normal equations by elimination."""
    matrix = [[sum(row[i] * row[j] for row in rows) for j in range(SIZE + 1)] for i in range(SIZE)]
    for i in range(SIZE):
        pivot = [value / matrix[i][i] for value in matrix[i]]
        matrix = [[value - row[i] * by for value, by in zip(row, pivot, strict=True)] for row in matrix]
        matrix[i] = pivot
    return [row[-1] for row in matrix]


def main(cache: Path | None = None) -> None:
    games = [game for match in MATCHES for pair in play_pairs(*match, "fit", cache=cache) for game in pair]
    weights = least_squares([row for game in games for row in observations(game)])
    print(f"WEIGHTS = Weights({', '.join(f'{weight:.3g}' for weight in weights)})")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
