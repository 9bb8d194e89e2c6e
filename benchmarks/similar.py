"""What `arena similar` lists in error, and what it misses: `python -m benchmarks.similar`.

The bots are drawn at random from the choices that a student has. They stand in for a class, and are not real students'.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random
from statistics import median
from typing import NamedTuple

from arena.course.likeness import can_be_judged, likeness, limit
from arena.course.questions import questions
from arena.rules import PRESETS
from arena.rules.cards import CARDS
from arena.rules.moves import DISCARD, DISCARDING, KNOCK, TAKE
from arena.rules.view import SeatView

CHOICES = {
    "take": (1, 3, 5, 7, 9, 11),
    "knock": (10, 10, 10, 7, 5, 3, 0),
    "keep": (0, 0, 0.5, 1, 2, 4),
    "near": (1, 2),
    "live": (False, True),
    "safe": (0, 0, 1, 3),
    "ties": ("first", "last", "high", "chance"),
}


@dataclass(frozen=True)
class Design:
    take: int
    """The deadwood that an upcard must save."""
    knock: int
    keep: float
    """What each partner of a card is worth."""
    near: int
    """How far apart in a suit partners may be."""
    live: bool
    """Whether a card counts for less when its partners are in the pile."""
    safe: float
    """What it costs to discard near a card that the opponent took."""
    ties: str

    def answer(self, view: SeatView, random: Random) -> tuple[int, int]:
        moves = list(zip(view.legal_actions, view.legal_cards, view.legal_deadwood, strict=True))
        if view.decision != DISCARDING:
            return moves[0 if moves[1][2] - moves[0][2] >= self.take else 1][0], 0
        if knocks := [move for move in moves if move[0] >= KNOCK and move[2] <= self.knock]:
            return min(knocks, key=lambda move: move[2])[:2]
        history = zip(view.history_mine, view.history_actions, view.history_cards, strict=True)
        shown = [card for mine, action, card in history if action == TAKE and not mine]

        def cost(card: int, left: int) -> float:
            partners = self.partners(card, view.hand) - self.live * self.partners(card, view.pile) / 2
            return left + self.keep * max(0, partners) + self.safe * self.partners(card, shown)

        costs = {card: cost(card, left) for action, card, left in moves if action == DISCARD}
        best = [card for card in costs if costs[card] == min(costs.values())]
        high = max(best, key=lambda card: CARDS[card].rank)
        return DISCARD, {"first": best[0], "last": best[-1], "high": high, "chance": random.choice(best)}[self.ties]

    def partners(self, number: int, others: Iterable[int]) -> int:
        card = CARDS[number]
        gaps = [(abs(CARDS[one].rank - card.rank), CARDS[one].suit == card.suit) for one in others if one != number]
        return sum(gap <= (self.near if same_suit else 0) for gap, same_suit in gaps)


class Listed(NamedTuple):
    """Whether each pair would be listed."""

    baseline: float
    independent: list[bool]
    copies: list[bool]
    changed_copies: list[bool]


def study(bots: int, seed: int = 2) -> Listed:
    """The limits were chosen on seed 1."""
    random, asked = Random(seed), questions(PRESETS["standard"])

    def sheets(design: Design) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        first = [design.answer(one.view, random) for one in asked]
        return first, [design.answer(one.view, random) for one in asked] if design.ties == "chance" else first

    def changed(design: Design) -> Design:
        name = random.choice(["take", "knock", "keep", "safe", "ties"])
        return replace(design, **{name: random.choice([one for one in CHOICES[name] if one != getattr(design, name)])})

    designs = [Design(**{name: random.choice(some) for name, some in CHOICES.items()}) for _ in range(bots)]
    judged = [(design, found) for design in designs if can_be_judged(found := sheets(design))]
    limits = [limit(found[0], asked) for _, found in judged]
    pairs = [(likeness(judged[a][1], judged[b][1]), limits[a]) for a, b in combinations(range(len(judged)), 2)]
    with_limits = list(zip(judged, limits, strict=True))
    return Listed(
        median(figure for figure, _ in pairs),
        [figure >= least for figure, least in pairs],
        [likeness(found, sheets(design)) >= least for (design, found), least in with_limits],
        [likeness(found, sheets(changed(design))) >= least for (design, found), least in with_limits],
    )


if __name__ == "__main__":
    baseline, *parts = study(200)
    print(f"Baseline: {baseline:.1%}")
    for name, listed in zip(("Independent pairs", "Copies", "Copies with one choice changed"), parts, strict=True):
        print(f"{name}: {sum(listed)} of {len(listed):,} listed")
