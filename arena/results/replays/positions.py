"""A stored game's decisions, as the objects of `arena.rules` that the engine takes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.presets import Rules
from arena.rules.record import HandRecord


class Turn(NamedTuple):
    """The position before a move, and that move. `hand.moves` is how many were made before it."""

    game: Game
    hand: Hand
    action: int
    card: int


def deals(hands: Iterable[HandRecord], rules: Rules) -> Iterator[tuple[Game, Hand, HandRecord]]:
    """Each hand as it was dealt. Play it out with `turns` before taking the next, so that it can be scored."""
    game = Game(rules)
    for played in hands:
        hand = Hand(rules, played.deck, played.dealer)
        yield game, hand, played
        if hand.result is not None:
            game.score(hand.result)


def turns(game: Game, hand: Hand, played: HandRecord) -> Iterator[Turn]:
    """Plays `hand` out, stopping before each move that a bot was asked for."""
    for index, (action, card) in enumerate(played.moves):
        if index == hand.moves:  # If not, it is the draw after two passes, which has been made.
            yield Turn(game, hand, action, card)
            hand.play(action, card, played.knocker_melds or ())


def every_turn(hands: Iterable[HandRecord], rules: Rules) -> Iterator[Turn]:
    for dealt in deals(hands, rules):
        yield from turns(*dealt)
