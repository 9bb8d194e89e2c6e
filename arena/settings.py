"""The settings of a check or a run, named as the flags are, and the check on each value."""

import logging
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from arena.bots.building.network.rule import checked_places
from arena.bots.needs import ceilings
from arena.bots.runtime.quota import machine_memory
from arena.errors import InputError, suggest
from arena.home import Home, expanded
from arena.referee.conditions import MIB, Conditions, format_size
from arena.referee.quantities import as_typed, parse_number, parse_seconds, parse_size
from arena.rules.presets import PRESETS, Rules, house_rules, preset
from arena.text import one_line, read_toml

DEFAULT_GAMES = 100
MOST_GAMES = 100_000_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None means that nobody has chosen. Make one with `of`, which checks the values."""

    rules: Rules | None = None
    games: int | None = None
    seed: str | None = None
    deals: str | None = None
    jobs: int | None = None
    scheduler: str | None = None
    keep_going: bool | None = None
    sandbox: str | None = None
    tables: int | None = None
    clock: float | None = None
    move_time: float | None = None
    start_time: float | None = None
    memory: int | None = None
    processes: int | None = None
    scratch: int | None = None
    message_size: int | None = None
    log_size: int | None = None
    build_time: float | None = None
    build_disk: int | None = None
    build_mirror: str | None = None
    build_hosts: str | None = None
    build_credentials: bool | None = None
    margin: float | None = None
    alpha: float | None = None
    beta: float | None = None
    max_games: int | None = None
    luck: bool | None = None
    allow_equal: bool | None = None
    upload_size: int | None = None
    versions_a_day: int | None = None
    builds_an_hour: int | None = None
    challenges_a_day: int | None = None
    guesses_a_minute: int | None = None
    ladder_games: int | None = None
    ladder_disk: int | None = None
    games_from_file: bool = False
    """Whether `games` is the contest file's, and so only a default."""

    @classmethod
    def of(cls, values: Mapping[str, Any], prefix: str = "--") -> "Settings":
        """From values as people type them. Messages put `prefix` before a setting's name."""
        checked = {}
        for name, value in values.items():
            flag = name.replace("_", "-")
            if name not in _CHECKS:
                flags = [known.replace("_", "-") for known in _CHECKS]
                cure = suggest(flag, flags) or f" The settings: {', '.join(flags)}."
                raise InputError(f"There is no setting '{one_line(flag, 60)}'.{cure}")
            if value is not None:
                checked[name] = _CHECKS[name](prefix + flag, value)
        if "jobs" in checked and "scheduler" in checked:
            raise InputError(f"{prefix}jobs is for this machine. On a cluster, each worker's threads are its jobs.")
        return cls(**checked)

    def chosen(self, *names: str) -> dict[str, Any]:
        """Those of these settings that someone has chosen."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    def conditions(self, *, sandboxed: bool, filtered: bool = False, machine: int | None = None) -> Conditions:
        """`machine` is the memory of the smallest machine that will play, by default this one."""
        chosen = self.chosen(*(field.name for field in fields(Conditions) if field.name in _CHECKS))
        chosen |= ceilings(chosen, machine or machine_memory()) | {"sandbox_waived": self.sandbox == "off"}
        return Conditions(**chosen, sandboxed=sandboxed, filtered=sandboxed and filtered)


def usual_limit(name: str) -> str:
    """A limit's default, as it is typed."""
    value = getattr(Conditions(), name)
    return format_size(value) if name in ("memory", "scratch", "message_size", "log_size", "build_disk") else str(value)


def load_rules(rules: object, folder: Path = Path()) -> Rules:
    """A preset by name, a house-rules file by its path from `folder`, or house rules as a table."""
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, Mapping):
        return house_rules(rules)
    text = "standard" if rules is None else str(rules)
    path = folder / expanded(text)
    if text.lower() in PRESETS or not (path.is_file() or "/" in text or path.suffix == ".toml"):
        return preset(text)
    settings = read_toml(path)
    try:
        return house_rules(settings, one_line(path.stem, 60))
    except InputError as error:
        raise InputError(f"In {path}: {error}") from None


def in_range(flag: str, value: Any, low: int, high: int) -> int:
    if not low <= (number := _whole(flag, value)) <= high:
        raise InputError(f"{flag} must be from {low} to {high:,}, not {value}.")
    return number


def _whole(flag: str, value: Any) -> int:
    if not re.fullmatch(r"\s*-?[0-9]{1,30}\s*", str(value)):
        raise InputError(f"{flag} must be a whole number, not {value!r}.")
    return int(value)


def _games(flag: str, value: object) -> int:
    if (games := _whole(flag, value)) < 2 or games % 2:
        cure = f"Try {games - 1} or {games + 1}." if games > 2 else "The least is 2."
        raise InputError(f"{flag} must be a positive even number, since games are played in mirrored pairs. {cure}")
    return in_range(flag, games, 2, MOST_GAMES)


def _margin(flag: str, value: object) -> float:
    if not 0 < (points := parse_number(value)) < 50:
        raise InputError(f"{flag} is in points of win rate: more than 0 and less than 50, not {as_typed(value)}.")
    return points


def _chance(flag: str, value: object) -> float:
    if not 1e-9 <= (rate := parse_number(value, "%") / (100 if "%" in str(value) else 1)) < 0.5:
        raise InputError(f"{flag} must be a chance above 0 and below a half, written as 5% or 0.05, not '{value}'.")
    return rate


def _one_of(flag: str, value: object, choices: tuple[str, ...]) -> str:
    if (word := str(value).strip().lower()) not in choices:
        raise InputError(f"{flag} must be one of {', '.join(choices)}, not {value!r}.{suggest(word, choices)}")
    return word


def _text(flag: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{flag} must be text in quotes, not {value!r}.")
    return str(value)


def _switch(flag: str, value: object) -> bool:
    return _one_of(flag, value, ("true", "false")) == "true"


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "rules": lambda flag, value: load_rules(value),
    **dict.fromkeys(("games", "max_games"), _games),
    **dict.fromkeys(("seed", "scheduler"), _text),
    **dict.fromkeys(("jobs", "tables"), partial(in_range, low=1, high=1024)),
    "deals": partial(_one_of, choices=("mirrored", "independent")),
    "sandbox": partial(_one_of, choices=("auto", "require", "off")),
    **dict.fromkeys(("clock", "move_time", "start_time", "build_time"), parse_seconds),
    "memory": partial(parse_size, low=32 * MIB),
    "build_disk": partial(parse_size, low=MIB),
    **dict.fromkeys(("build_mirror", "build_hosts"), checked_places),
    "processes": partial(in_range, low=8, high=100_000),
    "scratch": partial(parse_size, low=4096),
    **dict.fromkeys(("message_size", "log_size"), partial(parse_size, low=1024, high=1024 * MIB)),
    "upload_size": partial(parse_size, low=1024, high=1024 * MIB),
    **dict.fromkeys(("versions_a_day", "builds_an_hour", "guesses_a_minute"), partial(in_range, low=1, high=100_000)),
    "challenges_a_day": partial(in_range, low=0, high=100_000),
    "ladder_games": _games,
    "ladder_disk": partial(parse_size, low=MIB),
    "margin": _margin,
    **dict.fromkeys(("alpha", "beta"), _chance),
    **dict.fromkeys(("luck", "allow_equal", "keep_going", "build_credentials"), _switch),
}


_log = logging.getLogger(__name__)


def settings_for(home: Home, contest: str | os.PathLike[str] | None, flags: Mapping[str, Any]) -> Settings:
    """The flags, over the file `contest` or else the home's own contest file."""
    given = Settings.of(flags).chosen(*flags)
    path = home.contest if contest is None else expanded(contest)
    if contest is None and not os.path.lexists(path):
        return Settings(**given)
    defaults = _read(path)
    if "jobs" in given or "scheduler" in given:  # Either flag says where to play.
        defaults = replace(defaults, jobs=None, scheduler=None)
    return replace(defaults, **given, games_from_file="games" not in given)


def _read(path: Path) -> Settings:
    _log.info("Reading the contest file %s", path)
    typed = read_toml(path)
    values = {key.lower().removeprefix("--").replace("-", "_"): value for key, value in typed.items()}
    try:
        if len(values) < len(typed):
            raise InputError("A setting is given twice, in two spellings. Keep one.")
        for key, value in values.items():
            if isinstance(value, dict) and key != "rules":
                raise InputError(f"Settings go at the top, with no [{key}] above them. Remove that line.")
        if "rules" in values:
            values["rules"] = load_rules(values["rules"], path.parent)
        return Settings.of(values, prefix="")
    except InputError as error:
        raise InputError(f"In {path}: {error}") from None
