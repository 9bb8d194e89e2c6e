"""The contest file: defaults for every command that checks or plays. docs/contest-file.md is its manual."""

import logging
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.home import Home, expanded
from arena.service.settings import Settings, load_rules
from arena.text import read_toml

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
