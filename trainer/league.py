"""The rules that the networks learn under, and the opponents that they meet besides themselves."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

from arena.engine.options import Options
from arena.rules import PRESETS, Rules
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.legal import LegalMoves
from arena.rules.moves import DISCARDING, KNOCK
from arena.rules.quick_policy import quick_move

Style = Callable[[Options, Game, Hand, Random], None]
"""Makes a move, or a take and the move after it."""

_EAAI = PRESETS["eaai"]
RULES: list[Rules] = [
    *[_EAAI] * 36,
    *[PRESETS["standard"]] * 8,
    *[PRESETS[name] for name in ("oklahoma", "matchplay", "first-to-knock")] * 3,
    replace(PRESETS["oklahoma"], spade_doubles=True, target=150),
    replace(_EAAI, gin_bonus=20, undercut_bonus=10),
    replace(_EAAI, gin_bonus=0, undercut_bonus=0, dead_stock=0),
    replace(_EAAI, gin_bonus=100, undercut_bonus=50, target=250),
    replace(_EAAI, knock_limit=0, dead_stock=6),
    replace(_EAAI, knock_limit=30, max_hands=3),
    replace(_EAAI, knock_limit=100, undercut_bonus=5, dead_stock=14, target=1000, max_hands=8),
]
_LEGAL = LegalMoves()


def quick(options: Options, game: Game, hand: Hand, rng: Random) -> None:
    quick_move(hand, _LEGAL)


def shedder(options: Options, game: Game, hand: Hand, rng: Random, *, knocks_at: int, takes_for: int) -> None:
    """Thinks only of its deadwood, and takes any upcard that saves it `takes_for`, whether it melds or not."""
    hand.list_moves(_LEGAL)
    actions, cards, left = _LEGAL.columns()
    if hand.phase != DISCARDING:
        best = int(left[1] - left[0] < takes_for)
    else:
        allowed = [at for at, action in enumerate(actions) if action < KNOCK or left[at] <= knocks_at]
        best = min(allowed, key=lambda at: (left[at], -actions[at], rng.random()))
    hand.play(actions[best], cards[best])


def leaning(options: Options, game: Game, hand: Hand, rng: Random, *, to_knock: float, noise: float) -> None:
    """The player itself, with a worth of `to_knock` added to each knock short of gin, and noise to every option."""
    options.look(game, hand)
    best = 0
    if options.sensible > 1:
        options.believe()
        leans = [
            to_knock * (action == KNOCK) + rng.gauss(0, noise) for action in options.moves.actions[: options.sensible]
        ]
        best = max(range(options.sensible), key=lambda option: options.rate(option) + leans[option])
    options.moves.play(hand, best)


LEAGUE: list[Style] = [
    quick,
    partial(shedder, knocks_at=10, takes_for=4),
    partial(shedder, knocks_at=3, takes_for=9),
    partial(leaning, to_knock=-100, noise=0),  # Waits for gin.
    partial(leaning, to_knock=-0.3, noise=0.02),
    partial(leaning, to_knock=100, noise=0),  # Knocks at once.
    partial(leaning, to_knock=0.3, noise=0.02),
    partial(leaning, to_knock=0, noise=0.1),
]
