"""Sorts the lines of a bot's log into games.

A bot marks a line with its table, which tells it nothing of the deal or the leg. The worker replaces that with the
game's place in the schedule. A bot can forge either mark, but only in its own log.
"""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots.runtime.log import CUT

_BOTS_MARK = re.compile(rb"\x1e(\d{1,9}) (\d{1,4}) (\d{1,4})\x1e")
_STORED_MARK = re.compile(r"\x1e(\d{1,9})\.(\d{1,9})\.([01]) (\d{1,4}) (\d{1,4}) ([0-9a-f]{4})\x1e")
_LONGEST_HELD = 4096

Place = tuple[int, int, int]
"""A game's pairing, pair and leg."""


class TablesToGames:
    """Rewrites one bot's marks during one unit. `places` has each table's game, and grows as tables are opened."""

    def __init__(self, places: Sequence[Place]) -> None:
        self._places = places
        self._attempt = secrets.token_hex(2).encode()  # A game that was interrupted is played again in another unit.
        self._held = b""

    def rewrite(self, printed: bytes, *, last: bool = False) -> bytes:
        """An unfinished line is held back, so that no mark is cut and no other worker's line lands inside it."""
        text = self._held + printed
        end = text.rfind(b"\n") + 1
        if last or len(text) - end > _LONGEST_HELD:
            end = len(text)
        self._held = text[end:]
        return _BOTS_MARK.sub(self._stored_mark, text[:end])

    def _stored_mark(self, found: re.Match[bytes]) -> bytes:
        table = int(found[1])
        if not 1 <= table <= len(self._places):
            return b""
        return b"\x1e%d.%d.%d %s %s %s\x1e" % (*self._places[table - 1], found[2], found[3], self._attempt)


@dataclass(frozen=True)
class PrintedLine:
    hand: int
    """0 after the game's end."""
    move: int
    """0 after the hand's end."""
    text: str


@dataclass(frozen=True)
class GameLog:
    lines: list[PrintedLine]
    was_cut: bool
    """Whether the run's log lost its middle to the size limit, and so perhaps some of these lines."""

    @property
    def text(self) -> str:
        """Under a heading for each move."""
        parts, before = [], None
        for line in self.lines:
            if (line.hand, line.move) != before:
                before = line.hand, line.move
                parts.append(f"--- {_moment(line)}")
            parts.append(line.text)
        if self.was_cut:
            parts.append("--- The run's log passed its size limit and lost its middle, so lines may be missing.")
        return "".join(f"{part}\n" for part in parts)


def whole_log(path: Path) -> str:
    """Empty if the bot printed nothing."""
    return without_marks(_read(path))


def without_marks(stored: str) -> str:
    return _STORED_MARK.sub("", stored)


def of_game(path: Path, place: Place) -> GameLog:
    lines: list[PrintedLine] = []
    attempt, stored = None, _read(path)
    for line in stored.split("\n"):
        marked = _STORED_MARK.split(line)[1:]
        for at in range(0, len(marked), 7):  # Usually once: a line that was left open may have another after it.
            pairing, pair, leg, hand, move, its_attempt, text = marked[at : at + 7]
            if (int(pairing), int(pair), int(leg)) == place:
                if its_attempt != attempt:
                    lines, attempt = [], its_attempt
                lines.append(PrintedLine(int(hand), int(move), text))
    return GameLog(lines, CUT.decode() in stored)


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="backslashreplace")
    except FileNotFoundError:
        return ""


def _moment(line: PrintedLine) -> str:
    if not line.hand:
        return "After the game"
    return f"Hand {line.hand}, move {line.move}" if line.move else f"After hand {line.hand}"
