"""Rule sets: the presets, and house rules that override one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any

from arena.errors import InputError, suggest

CHOICES = {
    "lines": ("each_hand", "finisher"),
    "first_move": ("alternate", "winner", "loser"),
    "payout": ("none", "per_game", "per_point"),
}
_BONUS = (0, 10_000)
_RANGES = {
    "target": (1, 100_000),
    "knock_limit": (0, 100),
    "gin_bonus": _BONUS,
    "undercut_bonus": _BONUS,
    "big_gin_bonus": _BONUS,
    "game_bonus": _BONUS,
    "line_bonus": _BONUS,
    "stake": (1, 1_000_000),
    "buy_in": (1, 1_000_000_000),
    "dead_stock": (0, 30),
    "max_takes": (1, 100),
    "max_dead_hands": (1, 1000),
    "max_hands": (1, 10_000),
}


class RulesError(InputError, ValueError):
    """A rule has a value that it cannot have."""


@dataclass(frozen=True, kw_only=True)
class Rules:
    """A rule set. Two are equal when they play alike, whatever their names. See docs/reference/rules.md."""

    name: str = field(default="standard", compare=False)
    target: int = 100
    knock_limit: int = 10
    gin_bonus: int = 25
    undercut_bonus: int = 25
    big_gin: bool = True
    big_gin_bonus: int = 31
    game_bonus: int = 100
    line_bonus: int = 25
    lines: str = "each_hand"
    shutout: bool = True
    oklahoma: bool = False
    spade_doubles: bool = False
    first_knock_wins: bool = False
    first_move: str = "alternate"
    payout: str = "none"
    stake: int = 1
    buy_in: int = 500
    dead_stock: int = 2
    max_takes: int = 20
    max_dead_hands: int = 10
    max_hands: int = 200

    def __post_init__(self) -> None:
        for key, value in vars(self).items():
            _check(key, value)


def _check(key: str, value: object) -> None:
    if isinstance(getattr(Rules, key), bool):
        if not isinstance(value, bool):
            raise RulesError(f"{key} must be true or false, without quotes, not {value!r}.")
    elif key in _RANGES:
        low, high = _RANGES[key]
        if type(value) is not int or not low <= value <= high:
            raise RulesError(f"{key} must be a whole number from {low} to {high:,}, without quotes, not {value!r}.")
    elif key in CHOICES:
        if value not in CHOICES[key]:
            options = ", ".join(f'"{option}"' for option in CHOICES[key])
            raise RulesError(f"{key} must be one of {options}, not {value!r}.{suggest(str(value), CHOICES[key])}")
    elif not isinstance(value, str) or not 0 < len(value) <= 60:
        raise RulesError(f"{key} must be 1 to 60 characters in quotes, not {value!r}.")


_PLAIN = Rules(big_gin=False, game_bonus=0, line_bonus=0, shutout=False)
PRESETS: Mapping[str, Rules] = MappingProxyType(
    {
        rules.name: rules
        for rules in (
            Rules(),
            Rules(name="oklahoma", oklahoma=True),
            replace(_PLAIN, name="matchplay", target=50, payout="per_game"),
            replace(_PLAIN, name="moneyplay", game_bonus=100, line_bonus=25, lines="finisher", payout="per_point"),
            replace(_PLAIN, name="first-to-knock", first_knock_wins=True, payout="per_game"),
            replace(_PLAIN, name="eaai"),
        )
    }
)


def preset(name: str) -> Rules:
    if name.lower() not in PRESETS:
        raise InputError(f"There is no preset '{name}'.{suggest(name, PRESETS)} The presets: {', '.join(PRESETS)}.")
    return PRESETS[name.lower()]


def house_rules(settings: Mapping[str, Any], name: str = "house") -> Rules:
    """Start from `settings["preset"]` and apply the other settings, each one checked."""
    if not settings:
        raise InputError('There are no settings. Begin with a line such as: preset = "standard"')
    base = preset(str(settings.get("preset", "standard")))
    changes = {"name": name, **{key: value for key, value in settings.items() if key != "preset"}}
    for key in changes:
        if key not in vars(base):
            hint = suggest(key, ["preset", *vars(base)]) or " `arena rules` lists the keys."
            raise InputError(f"There is no rule '{key}'.{hint}")
    rules = replace(base, **changes)
    if rules.payout == "none" and (rules.stake, rules.buy_in) != (base.stake, base.buy_in):
        raise InputError('A stake or buy_in needs a payout: add payout = "per_game" or payout = "per_point".')
    return rules
