"""Replays one game from its cards and moves, and compares everything that it claims with what comes out."""

import json
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from arena.referee.dealing import Deals
from arena.referee.records import FAULTS
from arena.results.export.games import ExportedGame
from arena.rules.cards import CARDS, Card, cards_in, parse_cards
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DRAW, IllegalMoveError, parse_move
from arena.rules.presets import Rules
from arena.rules.record import replay_moves
from arena.rules.scoring import GameResult, forfeited_game
from arena.text import one_line

_T = TypeVar("_T")
_DEALT = 21  # Two hands and the upcard.
_BY_THE_MOVER = ("illegal_move", "resigned")  # After any other fault a bot may be withdrawn, and forfeit out of turn.


class WrongError(Exception):
    """Something in a game is not as it should be. `hand` and `move` count from 1."""

    def __init__(self, problem: str, *, hand: int | None = None, move: int | None = None) -> None:
        super().__init__(problem)
        self.hand = hand
        self.move = move


@dataclass(frozen=True)
class _ExportedHand:
    dealer: int
    deck: str
    moves: list[str]
    knocker_melds: list[list[str]] | None
    points: list[int]


def validated(value: object, kind: type[_T]) -> _T:
    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise WrongError(f"it is not in the export's format. {one_line(str(error))}") from None


def shown(value: object) -> str:
    return one_line(json.dumps(value, ensure_ascii=False), 80)


def _expect(record: object, key: str, right: object, source: str) -> None:
    if (claimed := getattr(record, key)) != right:
        raise WrongError(f"`{key}` is {shown(claimed)}, but {source} {shown(right)}")


def check_game(record: ExportedGame, rules: Rules, deals: Deals | None) -> tuple[int, int]:
    """Raises WrongError at the first thing wrong. Returns how many hands and moves were checked."""
    game, hand, moves = Game(rules), None, 0
    for number, entry in enumerate(record.hands, 1):
        if game.result is not None:
            raise WrongError("the game was already over", hand=number)
        if hand is not None and hand.result is None:
            raise WrongError("the hand stops before its end", hand=number - 1, move=len(hand.actions) + 1)
        try:
            hand = _check_hand(validated(entry, _ExportedHand), game, deals)
        except WrongError as wrong:
            wrong.hand = number
            raise
        moves += len(hand.actions)
        if hand.result is not None:
            game.score(hand.result)
    if hand is None:
        raise WrongError("it has no hands")
    result = _ending(record, game, hand, len(record.hands))
    _expect(record, "scores", list(result.scores), "the hands add up to")
    _expect(record, "totals", list(result.totals), "the rules make them")
    _expect(record, "winner", result.winner, "the rules make it")
    _expect(record, "payout", result.payout, "the rules make it")
    return len(record.hands), moves


def _ending(record: ExportedGame, game: Game, last: Hand, hands: int) -> GameResult:
    ending = record.ending
    if game.result is not None:
        _expect(record, "ending", "capped" if game.result.capped else "played", "the game's end was")
        return game.result
    if last.result is not None:
        raise WrongError("the hand is missing: the game was not over", hand=hands + 1)
    if ending not in FAULTS:
        problem = f"the hand stops before its end, and {shown(ending)} is not a forfeit"
        raise WrongError(problem, hand=hands, move=len(last.actions) + 1)
    if record.winner not in (0, 1):
        raise WrongError(f"`winner` must be 0 or 1 after a forfeit, not {shown(record.winner)}")
    loser = int(not record.winner)
    if ending in _BY_THE_MOVER and loser != last.turn:
        problem = f"seat {loser} is said to forfeit by {shown(ending)}, but it was seat {last.turn}'s move"
        raise WrongError(problem, hand=hands, move=len(last.actions) + 1)
    return forfeited_game(game.rules, game.scores, loser)


def _check_hand(entry: _ExportedHand, game: Game, deals: Deals | None) -> Hand:
    _expect(entry, "dealer", game.dealer, "the deal was with seat")
    try:
        deck, melds = bytes(parse_cards(entry.deck)), [list(map(Card, meld)) for meld in entry.knocker_melds or ()]
    except ValueError as error:
        raise WrongError(f"in the deck or `knocker_melds`, {error}") from None
    if len(deck) != 52:
        raise WrongError(f"the deck has {len(deck)} cards, not 52")
    # The secret's deck is played as the referee played it, from both ends, so each draw is checked as it is made.
    hand = game.deal(deals.deck(game.hands_scored, game.redeals), two_ended=True) if deals else game.deal(deck)
    _same_cards(deck, hand, 0, _DEALT)
    moves, made, drawn = entry.moves, 0, _DEALT
    try:
        for index in replay_moves(hand, map(parse_move, moves), melds):
            made = index + 1
            if hand.actions[index] == DRAW:
                _same_cards(deck, hand, drawn, drawn + 1, made)
                drawn += 1
    except IllegalMoveError as error:
        raise WrongError(f"'{one_line(moves[made])}' is illegal: {error.__cause__}", move=made + 1) from None
    except ValueError as error:
        raise WrongError(str(error), move=made + 1) from None
    if len(hand.actions) > len(moves):
        raise WrongError("the draw that must follow two passes is missing", move=len(moves) + 1)
    _same_cards(deck, hand, drawn, 52)
    result = hand.result
    if result is None and entry.points != [0, 0]:
        raise WrongError("the hand stops before its end", move=len(moves) + 1)
    _expect(entry, "points", list(result.points) if result else [0, 0], "the moves score")
    if result is None or result.knocker is None:
        _expect(entry, "knocker_melds", None, "nobody knocked, so it should be")
    elif not melds:  # The referee chooses melds when none are declared, and the record must list them.
        chosen = [list(map(repr, cards_in(meld))) for meld in result.melds[result.knocker]]
        _expect(entry, "knocker_melds", chosen, "the knock melds")
    return hand


def _same_cards(deck: bytes, hand: Hand, start: int, stop: int, move: int | None = None) -> None:
    dealt = hand.deck_as_drawn()
    if deck[start:stop] != dealt[start:stop]:
        at = next(at for at in range(start, stop) if deck[at] != dealt[at])
        problem = f"card {at + 1} of the deck is {CARDS[deck[at]]}, but the secret deals {CARDS[dealt[at]]}"
        raise WrongError(problem, move=move)
