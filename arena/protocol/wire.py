"""The commonest messages, written straight to protobuf's wire format: the hot path.

Cards, actions and deadwood are all below 128, so a packed field is the engine's own bytes behind a tag and a
length. tests/protocol/test_wire.py checks the results against protobuf's own encoder.
"""

from functools import cache, lru_cache
from struct import Struct

from arena.rules.cards import numbers_in
from arena.rules.scoring import OUTCOMES, HandResult
from arena.rules.view import SeatView, Standing


def varint(number: int) -> bytes:
    if number < 16384:
        return bytes((number,) if number < 128 else (number & 127 | 128, number >> 7))
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    out.append(number)
    return bytes(out)


class _Field(dict[int, bytes]):
    """A field's tag followed by a number: its value, or for a sized field, the length of what follows."""

    def __init__(self, number: int, *, sized: bool = True) -> None:
        self._tag = varint(number << 3 | 2 * sized)

    def __missing__(self, number: int) -> bytes:
        self[number] = self._tag + varint(number)
        return self[number]


_SIZED = [_Field(number) for number in range(21)]
_VALUE = [_Field(number, sized=False) for number in range(23)]
_PROMPT, _MINE, _PAST_ACTIONS, _PAST_CARDS = _SIZED[3], _SIZED[9], _SIZED[10], _SIZED[11]
# These are never longer than the deck, and a list is quicker to look in.
_HAND, _PILE, _ACTIONS, _CARDS, _DEADWOOD = ([field[size] for size in range(53)] for field in _SIZED[4:9])
# The tag and value of id, table, time_left_ms, seed, decision and stock_count.
_fixed_part = Struct("<BIBIBIBIBBBB").pack


@lru_cache(maxsize=4096)
def _standing(standing: Standing) -> bytes:
    """The fields of a Prompt that hold for a whole hand."""
    return b"".join([_VALUE[15 + at][value] for at, value in enumerate(standing)])


def prompt(view: SeatView, prompt_id: int, table: int, time_left_ms: int, seed: int) -> bytes:
    """One entry of Update.prompts."""
    decision, hand, pile, actions, cards, deadwood, mine, past_actions, past_cards, stock, standing = view
    legal, moves = len(actions), len(mine)
    body = b"".join((
        _fixed_part(0x0D, prompt_id, 0x15, table, 0x6D, time_left_ms, 0x75, seed, 0x18, decision, 0x60, stock),
        _HAND[len(hand)], hand, _PILE[len(pile)], pile,
        _ACTIONS[legal], actions, _CARDS[legal], cards, _DEADWOOD[legal], deadwood,
        _MINE[moves], mine, _PAST_ACTIONS[moves], past_actions, _PAST_CARDS[moves], past_cards,
        _standing(standing),
    ))  # fmt: skip
    return _PROMPT[len(body)] + body


@cache
def _meld(field: int, meld: int) -> bytes:
    cards = _SIZED[1][meld.bit_count()] + numbers_in(meld)
    return _SIZED[field][len(cards)] + cards


_table = Struct("<BI").pack


def hand_end(table: int, seat: int, standing: Standing, history: tuple[bytes, ...], result: HandResult) -> bytes:
    """One entry of Update.hand_ends, from the seat's standing at the deal and its own history of the hand."""
    outcome, knocker, _, points, deadwood, hands, melds, layoffs = result
    other, sized, value, moves = 1 - seat, _SIZED, _VALUE, len(history[0])
    mine, theirs, laid_off = numbers_in(hands[seat]), numbers_in(hands[other]), numbers_in(layoffs)
    body = b"".join((
        _table(0x0D, table), value[2][standing.hand_number],
        value[3][OUTCOMES.index(outcome) + 1], value[4][knocker == seat],
        sized[5][len(mine)], mine, sized[6][len(theirs)], theirs,
        *[_meld(7, meld) for meld in melds[seat]], *[_meld(8, meld) for meld in melds[other]],
        sized[9][len(laid_off)], laid_off,
        value[10][deadwood[seat]], value[11][deadwood[other]], value[12][points[seat]], value[13][points[other]],
        value[14][standing.my_score + points[seat]], value[15][standing.opponent_score + points[other]],
        sized[16][moves], history[0], sized[17][moves], history[1], sized[18][moves], history[2],
        value[19][standing.dealer], value[20][standing.first_upcard],
    ))  # fmt: skip
    return sized[1][len(body)] + body


def update(notices: list[bytes], prompts: list[bytes]) -> bytes:
    """A PlayResponse. Each notice and prompt is an entry of an Update, tag included, and they may simply be joined."""
    body = b"".join(notices + prompts)
    return b"\x12" + varint(len(body)) + body


# Reply.answers' tag and length, then the tag and value of prompt_id, action and card.
_answer = Struct("<BBBIBBBB").pack


def answer(prompt_id: int, action: int, card: int) -> bytes:
    """One entry of Reply.answers, for a move with no declared melds."""
    return _answer(0x0A, 9, 0x0D, prompt_id, 0x10, action, 0x18, card)


def reply(answers: list[bytes]) -> bytes:
    """A PlayRequest, from entries of Reply.answers."""
    body = b"".join(answers)
    return b"\x12" + varint(len(body)) + body
