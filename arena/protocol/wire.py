"""Prompts written straight to protobuf's wire format: the hot path.

Cards, actions and deadwood are all below 128, so a packed field is the engine's own bytes behind a tag and a
length. tests/protocol/test_wire.py checks the result against protobuf's own encoder.
"""

from functools import lru_cache

from arena.rules.view import SeatView, Standing


def varint(number: int) -> bytes:
    out = bytearray()
    while number > 127:
        out.append(number & 127 | 128)
        number >>= 7
    out.append(number)
    return bytes(out)


_SHORT = [varint(number) for number in range(2048)]
_LAYOUT = (
    b"\x08%b\x10%b\x18%c"  # id, table, decision
    b"\x22%c%b\x2a%c%b"  # hand, pile
    b"\x32%c%b\x3a%c%b\x42%c%b"  # legal actions, cards, deadwood
    b"\x4a%b%b\x52%b%b\x5a%b%b"  # history: mine, actions, cards
    b"\x60%c\x68%b\x75%b%b"  # stock count, time left, seed, and the standing
)


def _number(number: int) -> bytes:
    if number < 2048:
        return _SHORT[number]
    high = number >> 7
    return b"%c%b" % (number & 127 | 128, _SHORT[high] if high < 2048 else varint(high))


@lru_cache(maxsize=2048)
def _standing(standing: Standing) -> bytes:
    return b"".join([_SHORT[field << 3] + _number(value) for field, value in enumerate(standing, start=15)])


def prompt(view: SeatView, prompt_id: int, table: int, time_left_ms: int, seed: bytes) -> bytes:
    """One entry of Update.prompts. `seed` is four bytes."""
    decision, hand, pile, actions, cards, deadwood, mine, past_actions, past_cards, stock, standing = view
    legal, moves = len(actions), _number(len(mine))
    # fmt: off
    body = _LAYOUT % (
        _number(prompt_id), _number(table), decision,
        len(hand), hand, len(pile), pile,
        legal, actions, legal, cards, legal, deadwood,
        moves, mine, moves, past_actions, moves, past_cards,
        stock, _number(time_left_ms), seed, _standing(standing),
    )
    # fmt: on
    return b"\x1a%b%b" % (_number(len(body)), body)


def update(notices: list[bytes], prompts: list[bytes]) -> bytes:
    """A PlayResponse. Protobuf messages merge when joined, so each notice is a serialized Update of its own."""
    body = b"".join(notices + prompts)
    return b"\x12%b%b" % (_number(len(body)), body)
