"""Marks each line that a bot prints with the table being decided, so that the arena can sort its log into games.

A line is marked only when it is printed, so a bot that prints nothing pays nothing. docs/reference/protocol.md gives
the mark.
"""

import os
import sys
from collections.abc import Callable
from typing import Any

SWITCH = "ARENA_MARK_OUTPUT"
"""The arena sets this variable where it will take the marks out again."""

IN_HAND: list[Any] = [None]
"""The prompt or notice that the bot has been given, or None between them."""


def wanted() -> bool:
    return os.environ.get(SWITCH) == "1"


def mark_for(message: Any) -> str:
    """The mark for a Prompt, a HandEnd or a GameEnd."""
    history = getattr(message, "history_actions", None)
    move = 0 if history is None else len(history) + 1
    return f"\x1e{message.table} {getattr(message, 'hand_number', 0)} {move}\x1e"


class Marker:
    """Puts the mark at the start of each line of one stream."""

    def __init__(self) -> None:
        self._open_line: str | None = None
        """The mark of a line that has been begun and not ended."""

    def marked(self, text: str, message: Any) -> str:
        if not text:
            return text
        mark = "" if message is None else mark_for(message)
        if self._open_line is None:
            start = mark
        elif self._open_line == mark:
            start = ""
        else:
            start = f"\n{mark}"
        self._open_line = None if text.endswith("\n") else mark
        return start + text[:-1].replace("\n", f"\n{mark}") + text[-1]


def mark_printing() -> None:
    """The streams stay the same objects, so that a logging handler made earlier is marked too."""
    marker = Marker()  # One for both, since they share a pipe.

    def marking(write: Callable[[str], int]) -> Callable[[str], int]:
        def write_marked(text: str) -> int:
            write(marker.marked(text, IN_HAND[0]) if isinstance(text, str) else text)
            return len(text)

        return write_marked

    if wanted():
        for stream in (sys.__stdout__, sys.__stderr__):
            if stream is not None:
                stream.write = marking(stream.write)  # type: ignore[method-assign]
