"""The engine as its users call it: on a View, with its arguments checked."""

import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from random import Random

from arena.engine.judge import Judge
from arena.engine.stakes import odds_under
from arena.rules.cards import Card, cards_in
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DRAWING, OFFER
from arena.rules.presets import Rules, preset
from arena.sdk.from_text import check_number, check_scores
from arena.sdk.moves import Move
from arena.sdk.position import position_of
from arena.sdk.simulator import Simulator
from arena.sdk.view import View

WEIGHTS = Path(__file__).with_name("weights.json")
SAMPLES = 32
MOST_SAMPLES = 100_000


@dataclass(frozen=True)
class Evaluation:
    """A legal move. Every figure is a chance of winning the game, from 0 to 1."""

    move: Move
    chance: float
    """Of winning after this move."""
    error: float
    """The standard error of `chance` that comes from sampling."""
    loss: float
    """The best move's chance less this one's."""
    loss_error: float
    """The standard error of `loss`. All moves meet the same hands, so this is mostly far less than `error`."""


class Engine:
    """The engine with the weights in a file that the trainer wrote. Any thread may call it."""

    def __init__(self, weights: str | PathLike[str] = WEIGHTS) -> None:
        self._file = Path(weights).absolute()
        self._own = threading.local()

    def evaluate(self, view: View, samples: int = SAMPLES, *, seed: int | None = None) -> list[Evaluation]:
        """Each legal move, best first, judged against so many sampled hands. `seed` is `view.seed` by default."""
        judge = self._judge()
        findings = judge.findings(*_position(view), _effort(samples), _seed(view, seed))
        stakes, best = judge.options.stakes, findings[0]
        evaluations = []
        for finding in findings:
            chance = stakes.chance(finding.worth)
            gaps = [ahead - behind for ahead, behind in zip(best.by_hand, finding.by_hand, strict=True)]
            evaluations.append(
                Evaluation(
                    move=_listed(view, finding.action, finding.card),
                    chance=chance,
                    error=stakes.unit * judge.error(finding.by_hand),
                    loss=max(0.0, stakes.chance(best.worth) - chance),
                    loss_error=stakes.unit * judge.error(gaps),
                )
            )
        return evaluations

    def best_move(self, view: View, samples: int = SAMPLES, *, seed: int | None = None) -> Move:
        """The move to play. It is several times quicker than `evaluate`, since it searches only close calls."""
        chosen = self._judge().choose(*_position(view), _effort(samples), _seed(view, seed))
        return _listed(view, *chosen)

    def beliefs(self, view: View) -> dict[Card, float]:
        """For each of `view.unseen`, the chance that the opponent holds it."""
        return {Card(card): chance for card, chance in self._judge().beliefs(*_position(view)).items()}

    def sample(self, view: View, rng: Random | None = None) -> Simulator:
        """A world whose hidden hand is one that a real opponent might hold. `rng` is `view.rng` by default."""
        game, hand = _position(view)
        rng = rng or view.rng
        theirs = self._judge().hidden_hand(game, hand, rng.getrandbits(31))
        return Simulator(view, opponent=cards_in(theirs), rng=rng)

    def value(self, world: Simulator) -> float:
        """Seat 0's chance of winning the game, given both hands, if each seat goes on seeing only its own."""
        if not isinstance(world, Simulator):
            raise TypeError(f"value takes a Simulator, not {world!r:.60}. For a View, use evaluate.")
        return self._judge().value(world._game, world._hand, 0)

    def value_of_hand(self, game: Game, hand: Hand, seat: int) -> float:
        """`value`, for the referee's own objects. `game` must not have scored `hand` yet."""
        return self._judge().value(game, hand, seat)

    def values_of_draws(self, game: Game, hand: Hand, cards: Iterable[int]) -> list[float]:
        """The drawer's value after each of these cards of the stock, the same whichever one really comes.

        `hand` is as it is before a draw, or before the second pass, which forces one.
        """
        cards = list(cards)
        if hand.phase != DRAWING and not (hand.phase == OFFER and hand.turn == hand.dealer):
            raise ValueError("no draw from the stock can come next in this hand")
        if not set(cards) <= set(hand.stock):
            raise ValueError("only a card of the stock can be drawn")
        return self._judge().values_of_draws(game, hand, cards)

    def _judge(self) -> Judge:
        """Made when a thread first needs it, so that an import costs little."""
        if not hasattr(self._own, "judge"):
            try:
                self._own.judge = Judge(json.loads(self._file.read_bytes()))
            except (ValueError, KeyError, TypeError, OverflowError):
                raise ValueError(f"{self._file} does not hold the weights that this release's trainer writes") from None
        judge: Judge = self._own.judge
        return judge


def win_chance(scores: tuple[int, int], rules: Rules | str = "standard", *, hands_played: int = 0) -> float:
    """Your chance of winning from this score, yours first, before the next deal, against a player as good as you."""
    game = Game(preset(rules) if isinstance(rules, str) else rules)
    game.scores = list(check_scores(scores, 10**9))
    game.hands_played = check_number("hands_played", hands_played, 0, 10**9)
    if max(game.scores) >= game.rules.target or game.hands_played >= game.rules.max_hands:
        return 0.5 if game.scores[0] == game.scores[1] else float(game.scores[0] > game.scores[1])
    return odds_under(game.rules).chance(game, 0)


def _position(view: View) -> tuple[Game, Hand]:
    if not isinstance(view, View):
        raise TypeError(f"the engine takes a View, not {view!r:.60}")
    if not view.legal:
        raise ValueError("the engine needs the view of the seat whose turn it is")
    return position_of(view)


def _effort(samples: int) -> int:
    return check_number("samples", samples, 0, MOST_SAMPLES)


def _seed(view: View, seed: int | None) -> int:
    return view.seed if seed is None else check_number("seed", seed, 0, 2**64 - 1)


def _listed(view: View, action: int, card: int) -> Move:
    return next(move for move in view.legal if move.action == action and (move.card or 0) == card)
