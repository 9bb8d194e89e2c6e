"""What a person types at the table, read forgivingly."""

import re
from collections.abc import Callable

from arena.rules.cards import Card
from arena.sdk.moves import Action, Decision, Move
from arena.sdk.view import View

HELP = """\
  t, take        take the upcard (or name it)
  d, draw        draw from the stock
  p, pass        pass at the opening offer
  7h, 10S, qd    discard that card: its rank (A, 2-10, J, Q, K), then its suit (c, d, h, s)
  k 7h           knock, discarding that card
  knock, gin     knock with the least deadwood
  big gin        declare Big Gin
  pile, rules    show the discard pile, or the rules
  help, quit"""

_WORDS = {
    **{"ace": "a", "jack": "j", "queen": "q", "king": "k", "ten": "t", "of": ""},
    **{word + ending: word[0] for word in ("club", "diamond", "heart", "spade") for ending in ("", "s")},
}
_ASIDES = {"h": "help", "?": "help", "q": "quit", "exit": "quit"}


class SlipError(Exception):
    """What was typed is no legal move. The message says what would be."""


def aside(text: str, view: View) -> str | None:
    """`help`, `quit`, `pile` or `rules`, if that is what was typed."""
    word = text.strip().lower()
    if word == "q" and view.decision is Decision.DISCARD and any(card.rank == 12 for card in view.hand):
        return None  # It may be a queen typed without its suit, which must not quit the game.
    word = _ASIDES.get(word, word)
    return word if word in ("help", "quit", "pile", "rules") else None


def read_move(text: str, view: View, show: Callable[[Card], str] = str) -> Move:
    """A legal move, or SlipError. `show` writes a card as the table does; nothing typed is repeated."""
    typed = "".join(_WORDS.get(word, word) for word in re.split(r"[\s,._\ufe0f-]+", text.lower()))
    return (_end_of_turn if view.decision is Decision.DISCARD else _start_of_turn)(typed, view, show)


def _start_of_turn(typed: str, view: View, show: Callable[[Card], str]) -> Move:
    take, decline = view.legal
    offer = view.decision is Decision.OFFER
    if typed in ("t", "take", "y", "yes") or view.upcard in (_card(typed), _card(re.sub("^(take|t)", "", typed))):
        return take
    if typed in ("n", "no", *(("p", "pass") if offer else ("d", "draw", "s", "stock"))):
        return decline
    if offer:
        raise SlipError(f"This is the opening offer: type t to take {show(view.upcard)}, or p to pass.")
    raise SlipError(f"A turn begins with a card: type t to take {show(view.upcard)}, or d to draw from the stock.")


def _end_of_turn(typed: str, view: View, show: Callable[[Card], str]) -> Move:
    if typed == "biggin":
        if view.legal[-1].action is not Action.BIG_GIN:
            raise SlipError("Big Gin melds all eleven cards." if view.rules.big_gin else "These rules have no Big Gin.")
        return view.legal[-1]
    if typed in ("knock", "gin"):
        least = min(move.deadwood for move in view.legal)
        if least > (0 if typed == "gin" else view.knock_limit):
            needed = "gin leaves none" if typed == "gin" else f"the knock limit is {view.knock_limit}"
            raise SlipError(f"Your best discard leaves {least} deadwood, and {needed}.")
        return view.knocks[0]
    verb, card = "", _card(typed)  # First, since `kd` is a king.
    if card is None and (found := re.fullmatch("(knock|k|gin|discard|d)(?:with)?(.+)", typed)):
        verb, card = found[1], _card(found[2])
    if card is None:
        example = view.discards[-1].card
        knock = f" To knock, put k before it, as in k {view.knocks[-1].card}." if view.knocks else ""
        raise SlipError(f"Type a card to discard, rank and suit, as in {example}.{knock} Or type help, or quit.")
    if card not in view.hand:
        raise SlipError(f"You do not hold {show(card)}.")
    discard = next((move for move in view.discards if move.card == card), None)
    if discard is None:
        raise SlipError(f"You have just taken {show(card)}, so you may not discard it this turn.")
    if verb not in ("knock", "k", "gin"):
        return discard
    if discard.deadwood > (0 if verb == "gin" else view.knock_limit):
        needed = "gin leaves none" if verb == "gin" else f"the knock limit is {view.knock_limit}"
        raise SlipError(f"Discarding {show(card)} leaves {discard.deadwood} deadwood, and {needed}.")
    return Move.knock(card)


def _card(typed: str) -> Card | None:
    try:
        return Card(typed)
    except ValueError:
        return None
