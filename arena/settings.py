"""Every setting, declared once as a field of `Settings`, and the contest file that can hold them.

The commands' options, the contest file's keys, the library's keywords and the reference all come from `SETTINGS`.
"""

# ruff: noqa: RUF009  (_declare and its kin return dataclass fields)

import logging
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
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

_log = logging.getLogger(__name__)
_GIB = 1024 * MIB
MOST_GAMES = 100_000_000
_USUAL = Conditions()  # The referee's own defaults, which stored runs rely on.

Check = Callable[[str, Any], Any]
"""Takes a setting's name as it was typed, and its value. Returns the value to use, or raises InputError."""


class Group(StrEnum):
    """The headings that settings stand under, in `--help` and in the reference."""

    PLAY = "What is played"
    RUNNING = "Running"
    LIMITS = "Limits for each bot"
    BUILDS = "Builds"
    TEST = "The test"
    QUOTAS = "A ladder's quotas"


class Dealing(StrEnum):
    MIRRORED = "mirrored"
    INDEPENDENT = "independent"


class LuckBy(StrEnum):
    AUTO = "auto"
    ENGINE = "engine"
    FEATURES = "features"


class Sandbox(StrEnum):
    AUTO = "auto"
    REQUIRE = "require"
    OFF = "off"


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The declaration of one setting."""

    name: str
    """As the library spells it."""
    group: Group
    metavar: str | None
    """What stands for its value in `--help`. None for a switch."""
    help: str
    check: Check
    default: Any
    """None if there is none, or if it depends on the run."""
    shown_default: str
    """The default for a reader. Empty if there is nothing to say."""

    @property
    def key(self) -> str:
        """As the contest file spells it, and after `--` a command."""
        return self.name.replace("_", "-")

    @property
    def has_flag(self) -> bool:
        """A ladder's quotas are set only in the contest file."""
        return self.group is not Group.QUOTAS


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
    rate = parse_number(value, "%")
    if "%" in str(value):
        rate /= 100
    if not 1e-9 <= rate < 0.5:
        raise InputError(f"{flag} must be a chance above 0 and below a half, written as 5% or 0.05, not '{value}'.")
    return rate


def _one_of(flag: str, value: object, choices: Sequence[str]) -> str:
    if (word := str(value).strip().lower()) not in choices:
        raise InputError(f"{flag} must be one of {', '.join(choices)}, not {value!r}.{suggest(word, choices)}")
    return word


def _text(flag: str, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"{flag} must be text in quotes, not {value!r}.")
    return str(value)


def _switch(flag: str, value: object) -> bool:
    return _one_of(flag, value, ("true", "false")) == "true"


def _declare(
    group: Group, metavar: str | None, text: str, check: Check, default: Any = None, shown: str | None = None
) -> Any:
    """A field of `Settings`, which is None until someone chooses a value."""
    if shown is None:
        shown = "" if default is None else str(default)
    declared = {"group": group, "metavar": metavar, "help": text, "check": check}
    return field(default=None, metadata=declared | {"default": default, "shown_default": shown})


def _count(group: Group, text: str, default: int | None, low: int, high: int = 100_000) -> Any:
    return _declare(group, "N", text, partial(in_range, low=low, high=high), default)


def _game_count(group: Group, text: str, default: int) -> Any:
    return _declare(group, "N", text, _games, default, f"{default:,}")


def _seconds(group: Group, text: str, default: float) -> Any:
    return _declare(group, "S", text, parse_seconds, default)


def _size(group: Group, text: str, default: int, low: int, high: int | None = None) -> Any:
    check = partial(parse_size, low=low) if high is None else partial(parse_size, low=low, high=high)
    return _declare(group, "SIZE", text, check, default, format_size(default))


def _choice(group: Group, text: str, default: StrEnum) -> Any:
    choices = type(default)
    words = [choice.value for choice in choices]
    return _declare(group, "|".join(words), text, lambda flag, value: choices(_one_of(flag, value, words)), default)


def _off_by_default(group: Group, text: str) -> Any:
    return _declare(group, None, text, _switch, False, "off")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """None means that nobody has chosen, and `value` then gives the default. `of` makes one from what was typed."""

    rules: Rules | None = _declare(
        Group.PLAY,
        "PRESET|FILE",
        "A preset, or a house-rules TOML file.",
        lambda _, value: load_rules(value),
        PRESETS["standard"],
        "standard",
    )
    games: int | None = _game_count(Group.PLAY, "Games for each pairing; even.", 100)
    seed: str | None = _declare(Group.PLAY, "TEXT", "Derive the deals from this text, to repeat a run.", _text)
    deals: Dealing | None = _choice(Group.PLAY, "Play each deal from both seats, or only once.", Dealing.MIRRORED)

    jobs: int | None = _declare(
        Group.RUNNING, "N", "Worker processes.", partial(in_range, low=1, high=1024), shown="one a core"
    )
    scheduler: str | None = _declare(Group.RUNNING, "ADDRESS", "Play on this Dask cluster.", _text)
    keep_going: bool | None = _off_by_default(Group.RUNNING, "Leave out a bot that fails to build, and play the rest.")

    tables: int | None = _count(Group.LIMITS, "Games that a bot may play at once.", _USUAL.tables, low=1, high=1024)
    clock: float | None = _seconds(Group.LIMITS, "Thinking time for a game, in seconds.", _USUAL.clock)
    move_time: float | None = _seconds(Group.LIMITS, "The longest silence with a prompt open.", _USUAL.move_time)
    start_time: float | None = _seconds(Group.LIMITS, "Time to start and say hello.", _USUAL.start_time)
    memory: int | None = _size(Group.LIMITS, "Memory, such as 512M or 2G.", _USUAL.memory, low=32 * MIB)
    processes: int | None = _count(Group.LIMITS, "Processes and threads.", _USUAL.processes, low=8)
    scratch: int | None = _size(Group.LIMITS, "Space for temporary files.", _USUAL.scratch, low=4096)
    message_size: int | None = _size(Group.LIMITS, "The largest message.", _USUAL.message_size, low=1024, high=_GIB)
    log_size: int | None = _size(Group.LIMITS, "The log kept for a run.", _USUAL.log_size, low=1024, high=_GIB)
    sandbox: Sandbox | None = _choice(Group.LIMITS, "Confine bots where possible, insist, or do not.", Sandbox.AUTO)

    build_time: float | None = _seconds(Group.BUILDS, "Time for a build.", _USUAL.build_time)
    build_disk: int | None = _size(Group.BUILDS, "Disk for a build and its cache.", _USUAL.build_disk, low=MIB)
    build_mirror: str | None = _declare(
        Group.BUILDS, "HOSTS", "Private hosts that a build may reach, besides your indexes.", checked_places
    )
    build_hosts: str | None = _declare(
        Group.BUILDS, "HOSTS", "Let a sandboxed build reach only these, mirrors and named indexes.", checked_places
    )
    build_credentials: bool | None = _off_by_default(Group.BUILDS, "Give builds your package settings' passwords.")

    margin: float | None = _declare(Group.TEST, "POINTS", "A smaller gap in win rate counts as equal.", _margin, 2)
    alpha: float | None = _declare(
        Group.TEST, "RATE", "The chance of a false `better` or `worse`.", _chance, 0.05, "5%"
    )
    beta: float | None = _declare(Group.TEST, "RATE", "The chance of a false `equal`.", _chance, 0.05, "5%")
    max_games: int | None = _game_count(Group.TEST, "The most games to play.", 40_000)
    luck: bool | None = _declare(Group.TEST, None, "Subtract luck.", _switch, shown="while it saves time")
    luck_by: LuckBy | None = _choice(Group.TEST, "How to work luck out. The engine suits slow bots.", LuckBy.AUTO)
    allow_equal: bool | None = _off_by_default(Group.TEST, "Exit 0 for `equal` too.")

    upload_size: int | None = _size(Group.QUOTAS, "The largest upload.", 50 * MIB, low=1024, high=_GIB)
    versions_a_day: int | None = _count(Group.QUOTAS, "A team's new versions in a day, queued ones too.", 30, low=1)
    builds_an_hour: int | None = _count(Group.QUOTAS, "A team's builds in an hour, failed ones too.", 20, low=1)
    challenges_a_day: int | None = _count(Group.QUOTAS, "A team's challenges in a day. 0 allows none.", 20, low=0)
    reviews_a_day: int | None = _count(Group.QUOTAS, "A team's reviews in a day. 0 allows none.", 20, low=0)
    guesses_a_minute: int | None = _count(Group.QUOTAS, "Wrong codes from one address in a minute.", 10, low=1)
    ladder_games: int | None = _game_count(Group.QUOTAS, "Games for each pairing, after which a ladder idles.", 200)
    ladder_disk: int | None = _size(Group.QUOTAS, "Disk for games and logs. Old replays go first.", 20 * _GIB, low=MIB)
    team_disk: int | None = _declare(
        Group.QUOTAS,
        "SIZE",
        "Disk for a team's sources, builds and cache.",
        partial(parse_size, low=MIB),
        shown="half of ladder-disk",
    )

    games_from_file: bool = False
    """Not a setting: whether `games` is the contest file's, and so only a default."""

    @classmethod
    def of(cls, values: Mapping[str, Any], prefix: str = "--") -> "Settings":
        """From values as people type them. Messages put `prefix` before a setting's name."""
        checked = {}
        for name, value in values.items():
            if name not in SETTINGS:
                key, keys = name.replace("_", "-"), [setting.key for setting in SETTINGS.values()]
                cure = suggest(key, keys) or f" The settings: {', '.join(keys)}."
                raise InputError(f"There is no setting '{one_line(key, 60)}'.{cure}")
            if value is not None:
                checked[name] = SETTINGS[name].check(prefix + SETTINGS[name].key, value)
        if "jobs" in checked and "scheduler" in checked:
            raise InputError(f"{prefix}jobs is for this machine. On a cluster, each worker's threads are its jobs.")
        return cls(**checked)

    def value(self, name: str) -> Any:
        """What was chosen, or else the default."""
        chosen = getattr(self, name)
        return SETTINGS[name].default if chosen is None else chosen

    def chosen(self, *names: str) -> dict[str, Any]:
        """Those of these settings that someone has chosen."""
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def mirrored(self) -> bool:
        return self.deals != Dealing.INDEPENDENT

    def conditions(self, *, sandboxed: bool, filtered: bool = False, machine: int | None = None) -> Conditions:
        """`machine` is the memory of the smallest machine that will play, by default this one."""
        limits = self.chosen(*(limit.name for limit in fields(Conditions) if limit.name in SETTINGS))
        limits |= ceilings(limits, machine or machine_memory())
        waived = self.sandbox == Sandbox.OFF
        return Conditions(**limits, sandboxed=sandboxed, filtered=sandboxed and filtered, sandbox_waived=waived)


SETTINGS: Mapping[str, Setting] = {
    declared.name: Setting(name=declared.name, **declared.metadata)
    for declared in fields(Settings)
    if declared.metadata
}
"""By name, in the order of the reference."""


def names_in(*groups: Group) -> tuple[str, ...]:
    return tuple(name for name, setting in SETTINGS.items() if setting.group in groups)


def settings_for(home: Home, contest: str | os.PathLike[str] | None, flags: Mapping[str, Any]) -> Settings:
    """The flags, over the file `contest` or else the home's own contest file."""
    given = Settings.of(flags).chosen(*flags)
    path = home.contest if contest is None else expanded(contest)
    if contest is None and not os.path.lexists(path):
        return Settings(**given)
    defaults = _read_contest_file(path)
    if "jobs" in given or "scheduler" in given:  # Either flag says where to play.
        defaults = replace(defaults, jobs=None, scheduler=None)
    return replace(defaults, **given, games_from_file="games" not in given)


def _read_contest_file(path: Path) -> Settings:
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
