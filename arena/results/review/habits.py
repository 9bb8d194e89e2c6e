"""Which sort of mistake a move was. Like its loss, that follows from what the bot could see, not from how it ended."""

from collections.abc import Sequence
from statistics import fmean

from arena import engine
from arena.engine import Evaluation
from arena.results.review.findings import Kind
from arena.rules.cards import Card, bit_of, mask_of
from arena.rules.melds import melds_with
from arena.rules.solver import least_deadwood
from arena.sdk import Action, Decision, Move, View

_WORLDS = 24
_UNDERCUT_RISK = 0.2
"""A knock that is undercut in this share of the opponent's likely hands is a knock into an undercut."""
_PLAINLY_FEEDS, _FEEDS = 0.4, 0.15
"""How much more likely the opponent is to meld the card played than the better one."""
_MUCH_HIGHER, _HIGHER = 4, 2
"""How much more deadwood the card played leaves than the better one."""


def kind_of(view: View, played: Evaluation, ranked: Sequence[Evaluation]) -> Kind:
    """`ranked` is every legal move, best first."""
    move = played.move
    if view.decision is not Decision.DISCARD:
        return Kind.TAKES_USELESS_UPCARDS if move.action is Action.TAKE else Kind.LEAVES_USEFUL_UPCARDS
    # A turn's end is two choices: whether to knock, and which card. The blame goes to the one that lost more.
    best_alike = next(found for found in ranked if _knocks(found.move) == _knocks(move))
    wrong_card = best_alike.loss < played.loss / 2
    if not _knocks(move):
        return _kind_of_discard(view, move, best_alike.move) if wrong_card else Kind.KNOCKS_LATE
    if wrong_card:
        return Kind.KNOCKS_WITH_WRONG_CARD
    return Kind.KNOCKS_INTO_UNDERCUTS if _undercut_risk(view, move) >= _UNDERCUT_RISK else Kind.KNOCKS_EARLY


def _knocks(move: Move) -> bool:
    return move.action is not Action.DISCARD


def _undercut_risk(view: View, knock: Move) -> float:
    worlds = [engine.sample(view) for _ in range(_WORLDS)]
    for world in worlds:
        world.play(knock)
    return fmean(world.points[1] > 0 for world in worlds)


def _kind_of_discard(view: View, played: Move, better: Move) -> Kind:
    assert played.card and better.card
    extra_deadwood = played.deadwood - better.deadwood
    if _breaks_a_meld(view, played) and not _breaks_a_meld(view, better):
        return Kind.BREAKS_MELDS
    their_hands = [mask_of(engine.sample(view).hands[1]) for _ in range(_WORLDS)]
    extra_danger = _chance_melded(played.card, their_hands) - _chance_melded(better.card, their_hands)
    if extra_danger >= _PLAINLY_FEEDS:
        return Kind.FEEDS_OPPONENT
    if extra_deadwood >= _MUCH_HIGHER:
        return Kind.KEEPS_HIGH_CARDS
    if _outs(view, played.card) > _outs(view, better.card):
        return Kind.BREAKS_NEAR_MELDS
    if extra_danger >= _FEEDS:
        return Kind.FEEDS_OPPONENT
    return Kind.KEEPS_HIGH_CARDS if extra_deadwood >= _HIGHER else Kind.OTHER_DISCARDS


def _breaks_a_meld(view: View, discard: Move) -> bool:
    """Whether other cards fall out of a meld with it, or it leaves one while a card outside any could go."""
    assert discard.card
    before = least_deadwood(mask_of(view.hand))
    return discard.deadwood >= before > 0


def _chance_melded(card: Card, their_hands: Sequence[int]) -> float:
    return fmean(least_deadwood(hand | bit_of(card)) < least_deadwood(hand) + card.value for hand in their_hands)


def _outs(view: View, card: Card) -> int:
    """How many unseen cards would put this one in a meld."""
    others = mask_of(view.hand) ^ bit_of(card)
    return sum(melds_with(bit_of(card), others | bit_of(out)) for out in view.unseen)
