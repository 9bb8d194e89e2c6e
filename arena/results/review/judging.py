"""What each of a seat's moves gave away, and which were mistakes. A move is judged from its bot's View alone."""

from collections.abc import Sequence
from math import hypot

from arena import engine
from arena.engine import Evaluation
from arena.engine.stakes import stakes_of
from arena.referee.records import unpack_hands
from arena.results.replays.positions import Turn, every_turn
from arena.results.replays.steps import holding
from arena.results.review.findings import Mark, Position, SeatReview
from arena.results.review.habits import kind_of
from arena.rules.cards import format_cards, mask_of
from arena.rules.moves import DISCARD, KNOCK, format_move
from arena.rules.presets import Rules
from arena.sdk import Decision, Move, View
from arena.sdk.position import view_of

_GLANCE, _STUDY, _CLOSE_STUDY = 4, 32, 160
"""Samples for every move, for one that does not then seem the best, and for one that more samples might mark."""
_NETWORK_ERROR = 0.04
"""What the engine may be wrong by however many samples it takes, as a share of what a typical hand is worth."""
_STANDARD_ERRORS = 2
_LEAST_MARKED = 0.001  # In a game that is all but over, no move matters.


def judge_seat(packed_hands: bytes, rules: Rules, seat: int) -> SeatReview:
    loss, error, marks, chances = 0.0, 0.0, [], []
    for turn in every_turn(unpack_hands(packed_hands), rules):
        if turn.hand.turn == seat:
            played, mark = judge_move(turn)
            loss, error = loss + played.loss, hypot(error, played.loss_error)
            chances.append((turn.game.hands_played + 1, turn.hand.moves + 1, round(played.chance, 4)))
            if mark:
                marks.append(mark)
    return SeatReview(loss, error, marks, chances)


def judge_move(turn: Turn) -> tuple[Evaluation, Mark | None]:
    game, hand = turn.game, turn.hand
    hand_number, move_number = game.hands_played + 1, hand.moves + 1
    view = view_of(game, hand, hand.turn, 1000 * hand_number + move_number)
    ranked = engine.evaluate(view, _GLANCE)
    if _played(turn, ranked).loss:
        ranked = engine.evaluate(view, _STUDY)
    played, best, unit = _played(turn, ranked), ranked[0], stakes_of(game, hand.turn, game.doubles(hand)).unit
    if played.loss > _NETWORK_ERROR * unit and not _is_clear(played, unit):
        ranked = engine.evaluate(view, _CLOSE_STUDY)
        played, best = _played(turn, ranked), ranked[0]
    if not _is_clear(played, unit):
        return played, None
    return played, Mark(
        hand=hand_number,
        move=move_number,
        played=_written(played.move),
        best=_written(best.move),
        loss=played.loss,
        error=played.loss_error,
        kind=kind_of(view, played, ranked),
        played_deadwood=played.move.deadwood,
        best_deadwood=best.move.deadwood,
        position=_position(view),
    )


def _is_clear(played: Evaluation, unit: float) -> bool:
    """Whether its loss is more than the engine may be wrong by. `unit` is what a typical hand is worth."""
    return played.loss > max(_NETWORK_ERROR * unit + _STANDARD_ERRORS * played.loss_error, _LEAST_MARKED)


def _played(turn: Turn, ranked: Sequence[Evaluation]) -> Evaluation:
    same_action = (found for found in ranked if found.move.action == turn.action)
    return next(found for found in same_action if turn.action not in (DISCARD, KNOCK) or found.move.card == turn.card)


def _written(move: Move) -> str:
    return format_move(move.action, move.card or 0)


def _position(view: View) -> Position:
    held = holding(mask_of(view.hand))
    return Position(
        melds=[format_cards(meld) for meld in held.melds],
        loose=format_cards(held.loose),
        deadwood=held.deadwood,
        upcard=None if view.decision is Decision.DISCARD else str(view.upcard),
        opponent_holds=format_cards(view.opponent_cards),
        stock_count=view.stock_count,
        scores=view.scores,
    )
