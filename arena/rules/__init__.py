"""The rules of Gin Rummy. They have no I/O, clock or randomness: they are handed their cards."""

from arena.rules.cards import Card, parse_cards
from arena.rules.melds import deadwood
from arena.rules.moves import IllegalMoveError
from arena.rules.presets import PRESETS, Rules
from arena.rules.record import replay_hand

__all__ = ["PRESETS", "Card", "IllegalMoveError", "Rules", "deadwood", "parse_cards", "replay_hand"]
