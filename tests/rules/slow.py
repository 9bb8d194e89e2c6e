"""Slow, obvious twins of the engine's tuned code, and helpers to set up positions."""

from functools import cache
from itertools import combinations

from arena.rules import PRESETS, parse_cards
from arena.rules.cards import DECK
from arena.rules.hand import Hand
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, DRAW, KNOCK, OFFER, PASS, TAKE, parse_move


def is_meld(cards):
    ranks = sorted(card.rank for card in cards)
    is_run = len({card.suit for card in cards}) == 1 and ranks == list(range(ranks[0], ranks[0] + len(ranks)))
    return len(cards) >= 3 and (is_run or len(set(ranks)) == 1)


@cache
def deadwood(cards: frozenset):
    """The lowest card is either deadwood or in some meld: try every way."""
    if not cards:
        return 0
    first = min(cards)
    rest = cards - {first}
    related = [card for card in rest if card.rank == first.rank or card.suit == first.suit]
    melds = [more for size in (2, 3, 4) for more in combinations(related, size) if is_meld((first, *more))]
    return min([first.value + deadwood(rest)] + [deadwood(rest - set(more)) for more in melds])


def legal_moves(decision, hand: frozenset, card, knock_limit, big_gin):
    """As (action, card, deadwood), in the protocol's order."""
    if decision != DISCARDING:
        after = min(deadwood(hand - {other} | {card}) for other in hand)
        return [(TAKE, card, after), (PASS if decision == OFFER else DRAW, 0, deadwood(hand))]
    discards = [(DISCARD, other, deadwood(hand - {other})) for other in sorted(hand) if other != card]
    knocks = [(KNOCK, other, left) for _, other, left in discards if left <= knock_limit]
    return discards + knocks + ([(BIG_GIN, 0, 0)] if big_gin and deadwood(hand) == 0 else [])


def stacked(first="", second="", upcard="", stock=""):
    """A deck in which the named cards come first in each part, and the lowest unused cards fill the gaps."""
    parts = [parse_cards(text) for text in (first, second, upcard, stock)]
    spare = [card for card in DECK if all(card not in part for part in parts)]
    deck = []
    for part, size in zip(parts, (10, 10, 1, 31), strict=True):
        deck += part + [spare.pop(0) for _ in range(size - len(part))]
    return deck


def hand_after(moves, rules="standard", **parts):
    """Seat 0 is the non-dealer. `moves` are decisions, separated by commas."""
    hand = Hand(PRESETS[rules] if isinstance(rules, str) else rules, stacked(**parts), dealer=1)
    for move in filter(None, moves.split(", ")):
        hand.play(*parse_move(move))
    return hand


def meld_rich_deck(rng):
    """A shuffled deck whose first cards come from a few neighbouring ranks, so that sets and runs compete."""
    low = rng.randint(1, 8)
    near = [card for card in DECK if low <= card.rank < low + 6]
    far = [card for card in DECK if card not in near]
    return rng.sample(near, len(near)) + rng.sample(far, len(far))
