"""Everything a Python bot needs. docs/authors/writing-a-bot.md is the guide."""

from arena.rules.cards import DECK, Card, parse_cards
from arena.rules.melds import best_melds, deadwood, makes_meld
from arena.rules.presets import Rules
from arena.sdk.bot import Bot
from arena.sdk.client import run
from arena.sdk.encoding import decode, encode
from arena.sdk.moves import Action, Decision, Event, Move
from arena.sdk.notices import GameEnd, HandEnd
from arena.sdk.simulator import Simulator
from arena.sdk.view import View

__all__ = [
    "DECK",
    "Action",
    "Bot",
    "Card",
    "Decision",
    "Event",
    "GameEnd",
    "HandEnd",
    "Move",
    "Rules",
    "Simulator",
    "View",
    "best_melds",
    "deadwood",
    "decode",
    "encode",
    "makes_meld",
    "parse_cards",
    "run",
]
