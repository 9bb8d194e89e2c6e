"""The JSON for the script that steps through a replay. It knows no rules: it draws the positions given here."""

from typing import Any

from arena.results.replays.steps import Arrangement, HandReplay, ReplayedMove, Showdown
from arena.results.visibility import FAULT_WORDS
from arena.rules.cards import format_cards
from arena.web.pages.replay import ReplayPage

_LONGEST, _KEPT = 40, 14


def script_data(page: ReplayPage) -> dict[str, Any]:
    forfeit = page.story.forfeit
    return {
        "command": page.command,
        "printed": [{"seat": seat, **vars(line)} for seat, lines in page.printed.items() for line in lines],
        "review": review_data(page),
        "names": page.names,
        "short": short_names(page.names),
        "forfeit": forfeit
        and {
            "seat": forfeit.seat,
            "reason": forfeit.reason,
            "kind": FAULT_WORDS[forfeit.ending],
            "asked": forfeit.on_turn,
        },
        "hands": [_hand(hand) | {"twin": page.twins.get(hand.number)} for hand in page.story.hands],
    }


def review_data(page: ReplayPage) -> dict[str, Any] | None:
    """Hands are counted from 0 here, as the script counts them."""
    if (review := page.review) is None:
        return None
    winner = page.story.winner or 0
    luck, play = review.shares(winner)
    marks = sorted((mark.hand, mark.move, seat, mark) for seat, own in review.seats.items() for mark in own.marks)
    return {
        "chances": review.chances_seen_by(None),
        "winner": winner,
        "luck": luck,
        "play": play,
        "seats": {
            seat: {"loss": own.loss, "chances": review.chances_seen_by(seat)} for seat, own in review.seats.items()
        },
        "marks": [
            {
                "seat": seat,
                "hand": hand - 1,
                "step": move,
                "best": mark.best,
                "loss": mark.loss,
                "habit": mark.kind.words,
            }
            for hand, move, seat, mark in marks
        ],
    }


def short_names(names: list[str]) -> list[str]:
    """For sentences and narrow columns. A long name loses its middle, unless both would then read the same."""
    short = [name if len(name) <= _LONGEST else f"{name[:_KEPT]}…{name[-_KEPT:]}" for name in names]
    return short if short[0] != short[1] else names


def _hand(hand: HandReplay) -> dict[str, Any]:
    return {
        "dealer": hand.dealer,
        "limit": hand.knock_limit,
        "before": hand.scores_before,
        "after": hand.scores_after,
        "holdings": [_holding(holding) for holding in hand.deal.holdings],
        "pile": format_cards(hand.deal.pile),
        "stock": hand.deal.stock_count,
        "moves": [_move(move) for move in hand.moves],
        "showdown": hand.showdown and _showdown(hand.showdown),
    }


def _move(move: ReplayedMove) -> dict[str, Any]:
    return {
        "seat": move.seat,
        "action": move.action,
        "card": move.card and repr(move.card),
        "forced": move.forced,
        "holding": _holding(move.after.holdings[move.seat]),
        "pile": format_cards(move.after.pile),
        "stock": move.after.stock_count,
    }


def _showdown(showdown: Showdown) -> dict[str, Any]:
    return {
        "outcome": showdown.outcome,
        "knocker": showdown.knocker,
        "winner": showdown.winner,
        "holdings": [_holding(holding) for holding in showdown.holdings],
        "layoffs": format_cards(showdown.layoffs),
        "points": showdown.points,
        "why": " ".join(showdown.why),
    }


def _holding(holding: Arrangement) -> dict[str, Any]:
    return {
        "melds": [format_cards(meld) for meld in holding.melds],
        "loose": format_cards(holding.loose),
        "deadwood": holding.deadwood,
        "known": format_cards(holding.known),
    }
