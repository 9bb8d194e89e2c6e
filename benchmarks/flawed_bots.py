"""Bots for the studies of review: good ones with a blunder planted, and twenty of varied styles."""

from collections.abc import Callable
from random import Random

from arena import engine
from arena.results.review.findings import Kind
from arena.sdk import Action, Bot, Card, Decision, Move, View, makes_meld
from sample_bots.kits.python.bot import partners
from sample_bots.patient.bot import NEAR, danger, loose_cards

Blunder = Callable[[View, Move], Move | None]
"""Given the good move, the bad one to play in its place, if this is an occasion for it."""


def refuse_knock(view: View, good: Move) -> Move | None:
    return view.best_discards[0] if good.action in (Action.KNOCK, Action.BIG_GIN) else None


def knock_high_and_late(view: View, good: Move) -> Move | None:
    risky = view.knocks and view.knocks[0].deadwood >= 5 and view.stock_count <= 18
    return view.knocks[0] if risky and good.action is Action.DISCARD else None


def take_stranger(view: View, good: Move) -> Move | None:
    if good.action not in (Action.DRAW, Action.PASS) or view.upcard.value < 7:
        return None
    return view.legal[0] if _is_alone(view.upcard, view) else None


def throw_beside_their_take(view: View, good: Move) -> Move | None:
    def matches(card: Card | None) -> bool:
        return any(partners(card, (taken,)) for taken in view.opponent_cards)

    if good.action is not Action.DISCARD or matches(good.card):
        return None
    return next((move for move in _loose_discards(view) if matches(move.card)), None)


def break_meld(view: View, good: Move) -> Move | None:
    if good.action is not Action.DISCARD:
        return None
    loose = loose_cards(view.hand)
    return next((move for move in view.discards if move.card not in loose and move.deadwood > good.deadwood + 15), None)


def keep_high_card(view: View, good: Move) -> Move | None:
    if good.action is not Action.DISCARD or good.card.value < 9 or not _is_alone(good.card, view):
        return None
    return next((move for move in _loose_discards(view) if move.card.value <= 3), None)


def _loose_discards(view: View) -> list[Move]:
    loose = loose_cards(view.hand)
    return [move for move in view.discards if move.card in loose]


def _is_alone(card: Card, view: View) -> bool:
    return set(view.hand).isdisjoint(NEAR[card])


BLUNDERS: dict[Kind, tuple[Blunder, float]] = {
    Kind.KNOCKS_LATE: (refuse_knock, 0.5),
    Kind.KNOCKS_INTO_UNDERCUTS: (knock_high_and_late, 1),
    Kind.TAKES_USELESS_UPCARDS: (take_stranger, 0.5),
    Kind.FEEDS_OPPONENT: (throw_beside_their_take, 1),
    Kind.BREAKS_MELDS: (break_meld, 0.1),
    Kind.KEEPS_HIGH_CARDS: (keep_high_card, 0.7),
}
"""Each with the share of its occasions on which it is made."""


def with_blunder(kind: Kind, planted: list[tuple[int, int]]) -> type[Bot]:
    """The engine without search, but for this blunder. It adds the hand and the move of each to `planted`."""
    blunder, share = BLUNDERS[kind]

    class Blunderer(Bot):
        def decide(self, view: View) -> Move:
            good = engine.best_move(view, 0)
            if view.rng.random() < share and (bad := blunder(view, good)):
                planted.append((view.hand_number, len(view.history) + 1))
                return bad
            return good

    return Blunderer


def styled(number: int) -> type[Bot]:
    """A bot whose thresholds, caution and slips follow from its number. One in four often asks the engine."""
    rng = Random(f"style {number}")
    worth_taking, worth_keeping = rng.choice((1, 4, 7, 10, None, None)), rng.choice((0, 1, 2, 4, 7))
    knock_at, caution = rng.choice((0, 2, 5, 10, 10)), rng.choice((0, 0, 6))
    slips, advice = rng.choice((0, 0, 0.03, 0.1)), 0 if number % 4 else rng.choice((0.5, 0.8, 1))

    class Styled(Bot):
        def decide(self, view: View) -> Move:
            if view.rng.random() < advice:
                return engine.best_move(view, 0)
            if view.decision is Decision.DISCARD and not view.knocks and view.rng.random() < slips:
                return view.rng.choice(view.discards)
            return super().decide(view)

        def wants_upcard(self, view: View) -> bool:
            take, decline = view.legal
            if worth_taking is None:
                return take.deadwood < decline.deadwood and makes_meld(view.upcard, view.hand)
            return decline.deadwood - take.deadwood >= worth_taking

        def discard(self, view: View) -> Move:
            if view.knocks and view.knocks[0].deadwood <= knock_at:
                return view.knocks[0]
            shown = view.opponent_cards if caution else ()

            def cost(move: Move) -> float:
                risk = caution * danger(move.card, shown) if shown else 0
                return move.deadwood + worth_keeping * partners(move.card, view.hand) + risk

            return min(view.discards, key=cost)

    return Styled
