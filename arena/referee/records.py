"""A finished game, as it travels from a referee to the store, and the faults that can end one."""

from collections.abc import Iterable, Iterator
from struct import Struct
from typing import NamedTuple

from arena.rules.moves import BIG_GIN, DISCARD, DRAW, KNOCK, PASS, TAKE
from arena.rules.record import HandRecord
from arena.rules.scoring import OUTCOMES, Pair

FAULTS = ("illegal_move", "resigned", "timeout", "crash", "protocol_error", "resource_limit")


class Fault(NamedTuple):
    """Why a bot forfeits: one of FAULTS, and words that follow the bot's name."""

    ending: str
    reason: str


class BotFailedError(Exception):
    """This life of the bot is over, by its own fault."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.reason)
        self.fault = fault


class GameRecord(NamedTuple):
    """Pairs are by seat. In leg 0 the pairing's first bot has seat 0, and in leg 1 seat 1."""

    pairing: int
    pair: int
    leg: int
    winner: int | None
    ending: str
    reason: str
    scores: Pair
    totals: Pair
    payout: int
    decisions: Pair
    think_ms: Pair
    packed_hands: bytes

    @property
    def hands(self) -> list[HandRecord]:
        return list(unpack_hands(self.packed_hands))

    def half_points(self, side: int) -> int:
        """2 for a win, 1 for a draw and 0 for a loss, for the pairing's first (0) or second (1) bot."""
        return 1 if self.winner is None else 2 if self.winner == side ^ self.leg else 0


# The stored form of a hand: a header, the deck, a byte for each move, and the melds with a 0 after each.
# The header holds the dealer, the outcome (0 if cut short), both seats' points, and the two lengths.
_HEADER = Struct("<BBHHHB52s")
_MOVES = [(PASS, 0), (TAKE, 0), (DRAW, 0), (BIG_GIN, 0)] + [(a, c) for a in (DISCARD, KNOCK) for c in range(1, 53)]
# A move's code is its action's, plus its card where the card is kept.
_FIRST_CODE = bytes.maketrans(bytes([PASS, TAKE, DRAW, BIG_GIN, DISCARD, KNOCK]), bytes([0, 1, 2, 3, 3, 55]))
_CARD_KEPT = bytes(255 if action in (DISCARD, KNOCK) else 0 for action in range(256))
_ACTION_OF, _CARD_OF = (bytes(move[part] for move in _MOVES).ljust(256, b"\0") for part in (0, 1))
_ENDS_TURN = bytes(action in (PASS, DISCARD) for action in _ACTION_OF)
_OUTCOMES = (None, *OUTCOMES)


def pack_hands(hands: Iterable[HandRecord]) -> bytes:
    parts = []
    for dealer, deck, actions, cards, melds, outcome, points in hands:
        kept = int.from_bytes(cards) & int.from_bytes(actions.translate(_CARD_KEPT))
        moves = (int.from_bytes(actions.translate(_FIRST_CODE)) + kept).to_bytes(len(actions))
        declared = b"".join([meld + b"\0" for meld in melds or ()])
        header = _HEADER.pack(dealer, _OUTCOMES.index(outcome), *points, len(moves), len(declared), deck)
        parts += [header, moves, declared]
    return b"".join(parts)


def hands_won(data: bytes) -> list[tuple[str, int]]:
    """The outcome of each hand that was played to its end, and unless it was dead, the seat that scored."""
    found, at = [], 0
    while at < len(data):
        dealer, code, _, _, move_count, meld_bytes, _ = _HEADER.unpack_from(data, at)
        at += _HEADER.size
        if outcome := _OUTCOMES[code]:
            turns = data[at : at + move_count].translate(_ENDS_TURN).count(1)
            found.append((outcome, (1 - dealer + turns + (outcome == "undercut")) % 2))
        at += move_count + meld_bytes
    return found


def unpack_hands(data: bytes) -> Iterator[HandRecord]:
    at = 0
    while at < len(data):
        dealer, code, first, second, move_count, meld_bytes, deck = _HEADER.unpack_from(data, at)
        moves_end = at + _HEADER.size + move_count
        moves, at = data[at + _HEADER.size : moves_end], moves_end + meld_bytes
        outcome = _OUTCOMES[code]
        melds = None if outcome in (None, "dead") else tuple(data[moves_end:at].split(b"\0")[:-1])
        actions, cards = moves.translate(_ACTION_OF), moves.translate(_CARD_OF)
        yield HandRecord(dealer, deck, actions, cards, melds, outcome, (first, second))
