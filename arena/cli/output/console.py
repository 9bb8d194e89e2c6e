"""Printing. Results go to stdout and everything else to stderr, and no text in either can command the terminal."""

import logging
import sys
from contextlib import suppress

from arena.text import printable


def say(text: str = "") -> None:
    """Print a result."""
    print(printable(text))


def note(text: str = "") -> None:
    """Print to stderr. A failed write is ignored, so that a run goes on though nobody is listening."""
    with suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def show_log() -> None:
    """Print the arena's log on stderr, for `--verbose`."""
    logger = logging.getLogger("arena")
    logger.setLevel(logging.DEBUG)
    logger.handlers = [_LogLines()]


class _LogLines(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if not getattr(record, "reported", False):  # A feature's notes are printed anyway.
            note(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s").format(record))
