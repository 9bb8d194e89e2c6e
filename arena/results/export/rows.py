"""Exported games as flat rows: one for each game, hand or decision. docs/reference/exports.md explains each column."""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from arena.referee.records import FAULTS
from arena.results.export.games import ExportedGame
from arena.rules.cards import CARDS, bit_of, format_cards, numbers_in
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DISCARDING, DRAW, DRAWING, OFFER, TAKE, WORDS, format_move
from arena.rules.presets import PRESETS, Rules
from arena.rules.record import HandRecord, replay_moves
from arena.rules.view import SeatView

_DECISIONS = {OFFER: "offer", DRAWING: "draw", DISCARDING: "discard"}


class GameRow(NamedTuple):
    game: int
    tournament: int
    kind: str
    rules: str
    pairing: int
    pair: int
    leg: int
    bot_0: str
    bot_1: str
    winner: int | None
    ending: str
    reason: str | None
    score_0: int
    score_1: int
    total_0: int
    total_1: int
    payout: int
    hands: int | None
    rated: bool
    counted: bool
    team_0: str | None
    team_1: str | None
    content_hash_0: str | None
    content_hash_1: str | None


class HandRow(NamedTuple):
    game: int
    tournament: int
    hand: int
    bot_0: str
    bot_1: str
    dealer: int
    score_0: int
    score_1: int
    knock_limit: int
    outcome: str
    knocker: int | None
    winner: int | None
    points_0: int
    points_1: int
    deadwood_0: int | None
    deadwood_1: int | None
    moves: int
    upcard: str
    dealt_0: str
    dealt_1: str
    final_0: str
    final_1: str
    counted: bool


class DecisionRow(NamedTuple):
    game: int
    tournament: int
    hand: int
    move: int
    seat: int
    bot: str
    opponent: str
    decision: str
    cards: str
    pile: str
    stock_count: int
    opponent_known: str
    history: str
    first_upcard: str
    is_dealer: bool
    knock_limit: int
    my_score: int
    opponent_score: int
    my_hands_won: int
    opponent_hands_won: int
    legal: str
    action: str
    card: str | None
    hidden_opponent_cards: str
    hand_points: int | None
    game_result: float
    counted: bool
    rules: str
    house_rules: str


def _counts(game: ExportedGame) -> bool:
    return game.void is None and not any(game.disqualified)


def game_rows(game: ExportedGame) -> Iterator[GameRow]:
    place = game.id, game.tournament, game.kind, game.rules["name"], game.pairing, game.pair, game.leg
    result = game.winner, game.ending, game.reason, *game.scores, *game.totals, game.payout, len(game.hands) or None
    yield GameRow._make((*place, *game.bots, *result, game.rated, _counts(game), *game.teams, *game.content_hashes))


def _dealt(game: ExportedGame) -> Iterator[tuple[Game, HandRecord, Hand]]:
    """Each hand as it was dealt, with the score sheet before it. The caller plays it out."""
    sheet = Game(Rules(**game.rules))
    for record in map(HandRecord.from_json, game.hands):
        hand = sheet.deal(record.deck)
        yield sheet, record, hand
        if hand.result:
            sheet.score(hand.result)


def _cards(mask: int) -> str:
    return format_cards(numbers_in(mask))


def hand_rows(game: ExportedGame) -> Iterator[HandRow]:
    for sheet, record, hand in _dealt(game):
        dealt = hand.hands
        moves = len(list(replay_moves(hand, record.moves, record.knocker_melds)))
        place = game.id, game.tournament, sheet.hands_played + 1, *game.bots, hand.dealer
        end = hand.result
        outcome = (end.outcome, end.knocker, end.winner) if end else ("unfinished", None, None)
        figures = *record.points, *(end.deadwood if end else (None, None)), moves
        cards = repr(CARDS[hand.first_upcard]), *map(_cards, (*dealt, *hand.hands))
        yield HandRow._make((*place, *sheet.scores, hand.knock_limit, *outcome, *figures, *cards, _counts(game)))


def decision_rows(game: ExportedGame) -> Iterator[DecisionRow]:
    """The draw that the rules force after two passes is no decision, and has no row."""
    for sheet, record, hand in _dealt(game):
        house_rules = json.dumps({} if PRESETS.get(sheet.rules.name) == sheet.rules else game.rules)
        cut_short = game.ending in FAULTS and sheet.hands_played + 1 == len(game.hands)
        for index, (action, card) in enumerate(record.moves):
            if index < hand.moves:
                continue
            seat, standing = hand.turn, sheet.standing(hand, hand.turn)
            view = hand.view(standing)
            yield DecisionRow(
                game=game.id,
                tournament=game.tournament,
                hand=standing.hand_number,
                move=index + 1,
                seat=seat,
                bot=game.bots[seat],
                opponent=game.bots[1 - seat],
                decision=_DECISIONS[view.decision],
                cards=format_cards(view.hand),
                pile=format_cards(view.pile),
                stock_count=view.stock_count,
                opponent_known=_cards(_known(view)),
                history=",".join(map(_event, view.history_mine, view.history_actions, view.history_cards)),
                first_upcard=repr(CARDS[standing.first_upcard]),
                is_dealer=standing.dealer,
                knock_limit=standing.knock_limit,
                my_score=standing.my_score,
                opponent_score=standing.opponent_score,
                my_hands_won=standing.my_hands_won,
                opponent_hands_won=standing.opponent_hands_won,
                legal=",".join(map(format_move, view.legal_actions, view.legal_cards)),
                action=WORDS[action],
                card=repr(CARDS[card]) if card else None,
                hidden_opponent_cards=_cards(hand.other),
                hand_points=None if cut_short else record.points[seat] - record.points[1 - seat],
                game_result=0.5 if game.winner is None else float(game.winner == seat),
                counted=_counts(game),
                rules=sheet.rules.name,
                house_rules=house_rules,
            )
            hand.play(action, card, record.knocker_melds or ())


def _known(view: SeatView) -> int:
    """The cards that the opponent has taken from the pile and still holds."""
    known = 0
    for mine, action, card in zip(view.history_mine, view.history_actions, view.history_cards, strict=True):
        if card and not mine and action != DRAW:
            known = known | bit_of(card) if action == TAKE else known & ~bit_of(card)
    return known


def _event(mine: int, action: int, card: int) -> str:
    return f"{'me' if mine else 'opponent'} {WORDS[action]}{f' {CARDS[card]}' if card else ''}"


ROWS: dict[str, tuple[type[Any], Callable[[ExportedGame], Iterator[Any]]]] = {
    "games": (GameRow, game_rows),
    "hands": (HandRow, hand_rows),
    "decisions": (DecisionRow, decision_rows),
}
"""By what a row stands for: its type, and a game's rows."""
