"""The parameters that a bot declares in `bot.toml`, and values for them as in `mybot:knock=7,style=bold`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any, TypeGuard
from unicodedata import normalize

from arena.errors import InputError, suggest
from arena.text import one_line

Value = bool | int | float | str
_MOST = 100
_LARGEST = 2**53  # Past this, a float no longer holds every whole number.
_KEYS = ("default", "min", "max", "log", "choices")
_EXAMPLE = 'knock = { default = 10, min = 0, max = 10 } or style = { default = "bold", choices = ["bold", "shy"] }'


@dataclass(frozen=True)
class Parameter:
    """One of `choices`, or else a number of its default's type from `low` to `high`."""

    name: str
    default: Value
    choices: tuple[Value, ...] = ()
    low: float = 0
    high: float = 0
    log: bool = False

    @property
    def variable(self) -> str:
        return f"ARENA_PARAM_{_key(self.name)}"

    def read(self, text: str) -> Value:
        """A value as someone typed it."""
        if self.choices:
            same = [choice for choice in self.choices if _spelt(choice) == text] or [
                choice for choice in self.choices if _folded(_spelt(choice)) == _folded(text) or _number(text) == choice
            ]
            if len(same) == 1:
                return same[0]
            wanted = f"one of {', '.join(map(_spelt, self.choices))}"
        else:
            number, whole = _number(text), isinstance(self.default, int)
            if number is not None and self.low <= number <= self.high and not (whole and number % 1):
                return int(number) if whole else number + 0.0  # The sum makes -0.0 plain.
            wanted = f"a {'whole ' if whole else ''}number from {self.low} to {self.high}"
        raise InputError(f"{self.name} must be {wanted}, not '{one_line(text, 60)}'.")


Parameters = tuple[Parameter, ...]


def declared(table: object, path: str) -> Parameters:
    """From the `[parameters]` of the manifest at `path`, in order of name."""
    if not isinstance(table, dict) or len(table) > _MOST:
        raise InputError(f"In {path}, [parameters] is a section of up to {_MOST} lines such as: {_EXAMPLE}")
    if len(set(map(_key, table))) < len(table):
        raise InputError(f"In {path}, a parameter is given twice, in two spellings. Keep one.")
    found = []
    for name in sorted(table):
        try:
            found.append(_parameter(name, table[name]))
        except ValueError as problem:
            raise InputError(f"In {path}, the parameter '{one_line(name, 60)}' {problem}") from None
    return tuple(found)


def _parameter(name: str, entry: Any) -> Parameter:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,39}", name):
        raise ValueError("needs another name: a letter, then up to 39 letters, digits, _ or -.")
    if name in ("name", "run", "build") and isinstance(entry, str):
        raise ValueError("looks like one of the bot's own keys. Move it above [parameters].")
    if not isinstance(entry, dict):
        raise ValueError(f"must be written like {_EXAMPLE}")
    for key in entry:
        if key not in _KEYS:
            cure = suggest(key, _KEYS) or f" The keys are {', '.join(_KEYS)}."
            raise ValueError(f"has an unknown key '{key}'.{cure}")
    if (default := entry.get("default")) is None:
        raise ValueError(f"needs a default, as in {_EXAMPLE}")
    if "choices" in entry or isinstance(default, bool):
        if entry.keys() - {"default", "choices"}:
            raise ValueError("is a choice, so it takes no min, max or log.")
        return _choice(name, default, entry.get("choices", [False, True]))
    low, high, log = entry.get("min"), entry.get("max"), entry.get("log", False)
    if any(isinstance(bound, int | float) and abs(bound) > _LARGEST for bound in (default, low, high)):
        raise ValueError("has too wide a range. Keep default, min and max between -9e15 and 9e15.")
    if not (_is_number(default) and _is_number(low) and _is_number(high)):
        raise ValueError(f"needs choices, or numbers without quotes for default, min and max, as in {_EXAMPLE}")
    if not low <= default <= high:
        raise ValueError(f"needs min <= default <= max, but those are {low}, {default} and {high}.")
    if not isinstance(log, bool) or (log and low <= 0):
        raise ValueError("can have log = true only with a min above 0.")
    kind = int if all(isinstance(bound, int) for bound in (default, low, high)) else float
    return Parameter(name, kind(default), (), kind(low), kind(high), log)


def _choice(name: str, default: object, choices: object) -> Parameter:
    if not isinstance(choices, list) or not choices or not all(map(_can_be_typed, choices)):
        raise ValueError("needs a list of choices: numbers, true, false, or short texts without @ / \\ : , or =.")
    if len(set(choices)) < len(choices) or len(set(map(_spelt, choices))) < len(choices):
        raise ValueError("lists a choice twice. Keep one.")
    if default not in choices:
        raise ValueError(f"has the default {default!r}, which is not among its choices. Add it.")
    return Parameter(name, choices[choices.index(default)], tuple(choices))


def _can_be_typed(value: object) -> bool:
    if isinstance(value, str):
        return value.isprintable() and value == value.strip() and bool(re.fullmatch(r"[^@/\\:,=]{1,60}", value))
    return isinstance(value, bool) or _is_number(value)


def _is_number(value: object) -> TypeGuard[float]:
    return (type(value) is int and abs(value) <= _LARGEST) or (type(value) is float and isfinite(value))


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


def _folded(text: str) -> str:
    return normalize("NFC", text).casefold()


def _key(name: str) -> str:
    return name.upper().replace("-", "_")


def _spelt(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def split(text: str) -> tuple[str, str]:
    """A BOT without its values, and those. A version may stand before them, or after as in a table."""
    found = re.fullmatch(r"(.+):([^:/@]*=[^:/@]*)(@[^:/@]*)?", text)
    return (found[1] + (found[3] or ""), found[2]) if found else (text, "")


def given(parameters: Parameters, text: str) -> dict[str, Value]:
    """The values in a text such as `knock=7,style=bold`."""
    known, values = {_key(parameter.name): parameter for parameter in parameters}, {}
    for part in filter(str.strip, text.split(",")):
        name, equals, value = map(str.strip, part.partition("="))
        if not parameters:
            raise InputError("It has no parameters. Declare them under [parameters] in its bot.toml.")
        if not equals:
            raise InputError(f"'{one_line(part, 60)}' is not NAME=VALUE. Write values as in knock=7,risk=0.5")
        if (parameter := known.get(_key(name))) is None:
            names = [parameter.name for parameter in parameters]
            cure = suggest(name, names) or f" Its parameters: {', '.join(names)}."
            raise InputError(f"It has no parameter '{one_line(name, 60)}'.{cure}")
        if parameter.name in values:
            raise InputError(f"{parameter.name} is given twice. Keep one.")
        values[parameter.name] = parameter.read(value)
    return values


def with_defaults(parameters: Parameters, text: str) -> dict[str, Value]:
    return {parameter.name: parameter.default for parameter in parameters} | given(parameters, text)


def written(parameters: Parameters, values: Mapping[str, Value]) -> str:
    """The one spelling of these values: in order of name, and without those that are the default."""
    changed = [
        parameter.name for parameter in parameters if values.get(parameter.name, parameter.default) != parameter.default
    ]
    return ",".join(f"{name}={_spelt(values[name])}" for name in changed)


def variables(parameters: Parameters, text: str) -> dict[str, str]:
    """What the bot finds in its environment: every parameter, given or not."""
    values = with_defaults(parameters, text)
    return {parameter.variable: _spelt(values[parameter.name]) for parameter in parameters}
