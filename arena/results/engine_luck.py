"""How much of a game was the cards, by the engine's values with both hands known.

The terms are those of `arena.statistics.luck`, and have a mean of exactly zero for the same reason: the worth of every
card that might come, and how far the term is shrunk, are settled before looking at the one that did.
"""

from statistics import fmean

from arena import engine
from arena.referee.records import unpack_hands
from arena.results.replays.positions import deals, turns
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DRAW, OFFER, PASS
from arena.rules.presets import Rules
from arena.rules.record import HandRecord
from arena.statistics.luck import REACH

_DEAL_WEIGHT, _DRAW_WEIGHT = 1.25, 0.75
"""By least squares, on games used for nothing else. Bots seldom make of a draw all that the engine would."""


def pair_luck(first_leg: bytes, second_leg: bytes, rules: Rules) -> float:
    """That of the bot which has seat 0 in the first leg. Each leg is its packed hands."""
    if first_leg == second_leg:
        return 0.0  # The same game twice, from each seat: it cancels without being worked out.
    return game_luck(first_leg, rules) - game_luck(second_leg, rules)


def game_luck(packed_hands: bytes, rules: Rules, reach: float = REACH) -> float:
    """Seat 0's luck, in games won, and never further than `reach` from zero. Seat 1's is its negative."""
    luck = 0.0
    for game, hand, played in deals(unpack_hands(packed_hands), rules):
        room = reach - abs(luck)
        luck += max(-room, min(room, luck_of_deal(game, played)))
        for turn in turns(game, hand, played):
            forces_a_draw = turn.action == PASS and hand.turn == hand.dealer
            if turn.action == DRAW or forces_a_draw:
                luck += luck_of_draws(game, hand, luck, reach)[hand.stock[0]]
    return luck


def luck_of_deal(game: Game, played: HandRecord) -> float:
    """Seat 0's. The two hands were as likely to be dealt the other way round, which gives the negative."""
    deck = played.deck
    swapped = deck[10:20] + deck[:10] + deck[20:]
    real, other = (engine.value_of_hand(game, Hand(game.rules, cards, played.dealer), 0) for cards in (deck, swapped))
    return _DEAL_WEIGHT * (real - other) / 2


def luck_of_draws(game: Game, hand: Hand, so_far: float, reach: float) -> dict[int, float]:
    """What each card of the stock would add to seat 0's luck, if it were the next drawn."""
    drawer = 1 - hand.dealer if hand.phase == OFFER else hand.turn
    stock = sorted(hand.stock)
    values = engine.values_of_draws(game, hand, stock)
    mean, sign = fmean(values), 1 - 2 * drawer
    gains = [_DRAW_WEIGHT * sign * (value - mean) for value in values]
    # Shrink the whole term if any card could carry the sum out of reach. Clipping the result would bias it.
    shrunk = min(1.0, (reach - so_far) / (max(gains) + 1e-9), (reach + so_far) / (1e-9 - min(gains)))
    return {card: shrunk * gain for card, gain in zip(stock, gains, strict=True)}
