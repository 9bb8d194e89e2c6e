"""Times as people type and read them. The store keeps them in UTC, as in `2030-05-17T21:59:00Z`."""

import re
from datetime import UTC, datetime, timedelta, timezone

from arena.errors import InputError
from arena.text import one_line

_TYPED = re.compile(
    r"""(?P<year>\d{4}) [-/.] (?P<month>\d\d?) [-/.] (?P<day>\d\d?)
    (?: (?:T|,?\ ) (?P<hour>\d\d?) (?: [:.H]? (?P<minute>\d\d) (?: [:.] (?P<second>\d\d) (?:\.\d+)? )? )?
        \ ? (?P<half>[AP]\.?M\.?)? )?
    \ ? (?P<utc>Z|UTC|GMT)?
    (?: (?P<sign>[+-]) (?P<zone_hours>\d\d?) (?: :? (?P<zone_minutes>[0-5]\d) )? )?""",
    re.VERBOSE | re.ASCII,
)
_WIDEST_OFFSET = timedelta(hours=14)


def read_time(text: str, flag: str) -> datetime:
    """A date alone means the end of that day, and a time with no zone is this machine's. `flag` is for the error."""
    try:
        return _read(" ".join(text.upper().split()))
    except (ValueError, OverflowError):
        raise InputError(
            f"{flag} takes a time with the year first, such as '2030-05-17 23:59', not '{one_line(text, 100)}'."
            " For another zone than this machine's, add Z or an offset such as +02:00."
        ) from None


def _read(text: str) -> datetime:
    if (typed := _TYPED.fullmatch(text)) is None:
        raise ValueError
    zone = None
    if typed["sign"]:
        offset = timedelta(hours=int(typed["zone_hours"]), minutes=int(typed["zone_minutes"] or 0))
        may_be_an_hour = typed["sign"] == "-" and not (typed["hour"] or typed["utc"])  # As in 2030-05-17-12:00.
        if offset > _WIDEST_OFFSET or may_be_an_hour:
            raise ValueError
        zone = timezone(offset if typed["sign"] == "+" else -offset)
    elif typed["utc"]:
        zone = UTC
    day = datetime(int(typed["year"]), int(typed["month"]), int(typed["day"]), tzinfo=zone)
    if typed["hour"] is None:
        return day.replace(hour=23, minute=59, second=59).astimezone(UTC)
    hour = int(typed["hour"])
    if typed["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + (12 if typed["half"].startswith("P") else 0)
    return day.replace(hour=hour, minute=int(typed["minute"] or 0), second=int(typed["second"] or 0)).astimezone(UTC)


def show_time(stored: str) -> str:
    """As in `2030-05-17 21:59 UTC`."""
    return f"{stored[:10]} {stored[11:16]} UTC"
