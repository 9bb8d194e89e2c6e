"""Text that comes from users and bots: reading it as they saved it, and showing it without obeying it."""

import io
import json
import re
import tomllib
from collections.abc import Container, Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.errors import InputError

# Control characters, and the marks that reverse the direction of what follows.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOUR_CODE = re.compile("\x1b\\[\\d+m")
_DEEPEST = 20
# What editors and spreadsheets save: Unicode, the code pages of Windows, and Mac Roman.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "cp949", "gb18030", "big5", "mac-roman"),
)


def printable(text: str) -> str:
    """Spell out whatever a terminal would act on. Line breaks and tabs stay."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text.replace("\r\n", "\n"))


def one_line(text: str, limit: int = 300) -> str:
    """Make `text` printable, one line long and at most `limit` characters."""
    line = " ".join(printable(text).split())
    return line if len(line) <= limit else line[: limit - 3] + "..."


def decode(data: bytes) -> str:
    """Decode a text file as any common editor saves it, with Unix line ends."""
    import chardet  # Slow to import, and most commands read no such file.

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    return io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8", errors="replace").read()


def read_toml(path: Path, shown_as: str | None = None) -> dict[str, Any]:
    """Read a TOML file that a person typed."""
    name = shown_as or str(path)
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    too_deep = InputError(f"{name} nests lists or tables more than {_DEEPEST} deep. Write one key = value a line.")
    try:
        settings = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomllib.TOMLDecodeError as error:
        if re.search("[\u2018\u2019\u201c\u201d\u00a0]", text):
            cure = "It holds curly quotes or no-break spaces: retype them in a plain text editor."
        else:
            cure = 'Write one key = value a line, with text in quotes, as in key = "text".'
        raise InputError(f"{name} is not valid TOML: {error}. {cure}") from None
    except ValueError:
        raise InputError(f"{name} holds a number with thousands of digits. Shorten it.") from None
    if _is_deeper(settings, _DEEPEST):  # Dotted keys nest without limit.
        raise too_deep
    return settings


def _is_deeper(value: object, levels: int) -> bool:
    if levels < 0:
        return True
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list) and any(_is_deeper(item, levels - 1) for item in value)


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = (), gap: int = 2, indent: int = 0) -> list[str]:
    """Rows of equal length as lines with their columns aligned: left, or right for those numbered in `right`."""
    widths = column_widths(rows)
    lines = []
    for row in rows:
        cells = []
        for column, cell in enumerate(row):
            padding = " " * (widths[column] - _shown_width(cell))
            cells.append(padding + cell if column in right else cell + padding)
        lines.append((" " * indent + (" " * gap).join(cells)).rstrip())
    return lines


def column_widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(map(_shown_width, column)) for column in zip(*rows, strict=True)]


def _shown_width(text: str) -> int:
    """In a terminal, where a Chinese character takes two places and a colour code none."""
    from rich.cells import cell_len  # Bots import this module, and align nothing.

    return cell_len(_COLOUR_CODE.sub("", text))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def whole_percent(rate: float) -> str:
    """A rate as a whole percentage, which is 0 or 100 only if the rate is exactly that."""
    percent = round(100 * rate)
    if 0 < rate < 1:
        percent = min(99, max(1, percent))
    return str(percent)


# What a spreadsheet would run as a formula, or turn into a number, a date, a time, an error or a truth value.
_NOT_TEXT = re.compile(
    r"""[=+\-@'\#] | [\d\s.,:/%$€£()eE+-]*\d[\d\s.,:/%$€£()eE+-]*(?:[ap]m?)?$ | (true|false)$
    | (\d+[\s-]*)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?
      (?(2)[\s-]*\d*|[\s-]*\d+)$""",
    re.VERBOSE | re.IGNORECASE,
)


def csv_cell(value: object) -> object:
    """A value as a CSV cell in which text stays text."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    if isinstance(value, Mapping):
        value = json.dumps(value)
    if isinstance(value, str):
        text = one_line(value, 10_000)
        return f"'{text}" if _NOT_TEXT.match(text) else text
    return value
