"""Replays one game from its cards and moves, and compares everything that it claims with what comes out."""

from arena.analysis.verify.fields import Json, WrongError, below, expect, field, shown
from arena.referee.dealing import Deals
from arena.referee.records import FAULTS
from arena.rules.cards import CARDS, Card, cards_in, parse_cards
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DRAW, IllegalMoveError, format_move, parse_move
from arena.rules.presets import Rules
from arena.rules.scoring import GameResult, forfeited_game

_DEALT = 21  # Two hands and the upcard.
_BY_THE_MOVER = ("illegal_move", "resigned")  # After any other fault a bot may be withdrawn, and forfeit out of turn.


def check_game(record: Json, rules: Rules, deals: Deals | None) -> tuple[int, int]:
    """Raises WrongError at the first thing wrong. Returns how many hands and moves were checked."""
    game, hand, moves = Game(rules), None, 0
    hands = field(record, "hands", list)
    for number, entry in enumerate(hands, 1):
        if game.result is not None:
            raise WrongError("the game was already over", hand=number)
        if hand is not None and hand.result is None:
            raise WrongError("the hand stops before its end", hand=number - 1, move=len(hand.actions) + 1)
        try:
            hand = _check_hand(entry, game, deals)
        except WrongError as wrong:
            wrong.hand = number
            raise
        moves += len(hand.actions)
        if hand.result is not None:
            game.score(hand.result)
    if hand is None:
        raise WrongError("it has no hands")
    result = _ending(record, game, hand, len(hands))
    expect(record, "scores", list(result.scores), "the hands add up to")
    expect(record, "totals", list(result.totals), "the rules make them")
    expect(record, "winner", result.winner, "the rules make it")
    expect(record, "payout", result.payout, "the rules make it")
    return len(hands), moves


def _ending(record: Json, game: Game, last: Hand, hands: int) -> GameResult:
    ending = field(record, "ending", str)
    if game.result is not None:
        expect(record, "ending", "capped" if game.result.capped else "played", "the game's end was")
        return game.result
    if last.result is not None:
        raise WrongError("the hand is missing: the game was not over", hand=hands + 1)
    if ending not in FAULTS:
        problem = f"the hand stops before its end, and {shown(ending)} is not a forfeit"
        raise WrongError(problem, hand=hands, move=len(last.actions) + 1)
    loser = 1 - below(record, "winner", 2)
    if ending in _BY_THE_MOVER and loser != last.turn:
        problem = f"seat {loser} is said to forfeit by {shown(ending)}, but it was seat {last.turn}'s move"
        raise WrongError(problem, hand=hands, move=len(last.actions) + 1)
    return forfeited_game(game.rules, game.scores, loser)


def _check_hand(entry: object, game: Game, deals: Deals | None) -> Hand:
    if not isinstance(entry, dict):
        raise WrongError(f"a hand must be an object, not {shown(entry)}")
    expect(entry, "dealer", game.dealer, "the deal was with seat")
    deck, melds = _deck(entry), _melds(entry)
    # The secret's deck is played as the referee played it, from both ends, so each draw is checked as it is made.
    hand = game.deal(deals.deck(game.hands_scored, game.redeals), two_ended=True) if deals else game.deal(deck)
    _same_cards(deck, hand, 0, _DEALT)
    moves, drawn = field(entry, "moves", list), _DEALT
    for at, text in enumerate(moves):
        try:
            if _play(hand, at, text, melds) == DRAW:
                _same_cards(deck, hand, drawn, drawn + 1)
                drawn += 1
        except WrongError as wrong:
            wrong.move = at + 1
            raise
    if len(hand.actions) > len(moves):
        raise WrongError("the draw that must follow two passes is missing", move=len(moves) + 1)
    _same_cards(deck, hand, drawn, 52)
    result = hand.result
    if result is None and entry.get("points") != [0, 0]:
        raise WrongError("the hand stops before its end", move=len(moves) + 1)
    expect(entry, "points", list(result.points) if result else [0, 0], "the moves score")
    if result is None or result.knocker is None:
        expect(entry, "knocker_melds", None, "nobody knocked, so it should be")
    elif not melds:  # The referee chooses melds when none are declared, and the record must list them.
        chosen = [list(map(repr, cards_in(meld))) for meld in result.melds[result.knocker]]
        expect(entry, "knocker_melds", chosen, "the knock melds")
    return hand


def _play(hand: Hand, at: int, text: object, melds: list[list[Card]]) -> int:
    try:
        action, card = parse_move(text if isinstance(text, str) else shown(text))
        if at == len(hand.actions):
            hand.play(action, card, melds)
        elif action != DRAW:  # The engine has already made the forced draw.
            raise IllegalMoveError("after two passes the non-dealer must draw from the stock")
    except IllegalMoveError as error:
        raise WrongError(f"'{format_move(action, card)}' is illegal: {error}") from None
    except ValueError as error:
        raise WrongError(str(error)) from None
    return action


def _same_cards(deck: bytes, hand: Hand, start: int, stop: int) -> None:
    dealt = hand.deck_as_drawn()
    if deck[start:stop] != dealt[start:stop]:
        at = next(at for at in range(start, stop) if deck[at] != dealt[at])
        raise WrongError(f"card {at + 1} of the deck is {CARDS[deck[at]]}, but the secret deals {CARDS[dealt[at]]}")


def _deck(entry: Json) -> bytes:
    try:
        deck = bytes(parse_cards(field(entry, "deck", str)))
    except ValueError as error:
        raise WrongError(f"in the deck, {error}") from None
    if len(deck) != 52:
        raise WrongError(f"the deck has {len(deck)} cards, not 52")
    return deck


def _melds(entry: Json) -> list[list[Card]]:
    declared = [] if entry.get("knocker_melds") is None else field(entry, "knocker_melds", list)
    if not all(isinstance(meld, list) and all(isinstance(card, str) for card in meld) for meld in declared):
        raise WrongError(f"`knocker_melds` must be lists of cards, not {shown(declared)}")
    try:
        return [list(map(Card, meld)) for meld in declared]
    except ValueError as error:
        raise WrongError(f"in `knocker_melds`, {error}") from None
