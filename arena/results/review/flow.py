"""The chance of winning through a game, and its luck, with all cards known."""

from math import inf

from arena import engine
from arena.referee.records import unpack_hands
from arena.results.engine_luck import game_luck
from arena.results.replays.positions import deals, turns
from arena.results.review.findings import Flow
from arena.rules.presets import Rules


def flow_of(packed_hands: bytes, rules: Rules, winner: int | None) -> Flow:
    chances = []
    for game, hand, played in deals(unpack_hands(packed_hands), rules):
        steps: list[float] = []
        for _ in turns(game, hand, played):
            _note(steps, hand.moves, engine.value_of_hand(game, hand, 0))
        _note(steps, hand.moves, engine.value_of_hand(game, hand, 0))
        chances.append([*steps, steps[-1]])
    chances[-1][-1] = 0.5 if winner is None else float(winner == 0)  # A forfeit ends the game whatever the chance.
    return Flow(chances, game_luck(packed_hands, rules, reach=inf))


def _note(steps: list[float], moves_made: int, chance: float) -> None:
    """The second pass and the draw that it forces are made as one, and the pass changes nothing."""
    if len(steps) < moves_made:
        steps.append(steps[-1])
    steps.append(round(chance, 4))
