"""A view turned back into the engine's position, and the reverse."""

from arena.protocol import wire
from arena.protocol.v1 import referee_pb2 as pb
from arena.rules.cards import DECK, mask_of
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DISCARDING, DRAWING
from arena.sdk.view import View

_ANY_DECK = bytes(DECK)


def position_of(view: View) -> tuple[Game, Hand]:
    """The viewer has seat 0. The opponent has no cards, and those of the stock are 0."""
    prompt, game = view._prompt, Game(view.rules)
    game.scores, game.hands_won, game.hands_played = list(view.scores), list(view.hands_won), view.hand_number - 1
    hand = Hand(view.rules, _ANY_DECK, 0 if view.dealer else 1)
    hand.turn, hand.phase, hand.held, hand.other = 0, prompt.decision, mask_of(prompt.hand), 0
    if not prompt.legal_actions:  # The viewer is waiting.
        hand.turn, hand.held, hand.other = 1, 0, hand.held
    hand.pile, hand.stock = bytearray(prompt.pile), bytearray(view.stock_count)
    hand.first_upcard, hand.knock_limit = prompt.first_upcard, view.knock_limit
    seats = bytes([not mine for mine in prompt.history_mine])
    hand.set_history(seats, bytes(prompt.history_actions), bytes(prompt.history_cards))
    return game, hand


def view_of(game: Game, hand: Hand, seat: int, seed: int) -> View:
    """A seat that is waiting has no legal moves, and its next decision is a draw."""
    standing = game.standing(hand, seat)
    if seat == hand.turn:
        seen = hand.view(standing)
    else:
        waiting = hand.copy()
        waiting.turn, waiting.held, waiting.phase = seat, hand.other, DISCARDING
        seen = waiting.view(standing)._replace(decision=DRAWING, legal_actions=b"", legal_cards=b"", legal_deadwood=b"")
    return View(pb.Update.FromString(wire.prompt(seen, 1, 1, 0, seed)).prompts[0], game.rules)
