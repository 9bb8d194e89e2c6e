"""What a ladder is played under: its rules, its bots' limits and its teams' quotas."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from math import ceil

import msgspec

from arena.ladder.refusals import QuotaError
from arena.referee.conditions import Conditions
from arena.referee.conditions import format_size as format_size
from arena.rules.presets import PRESETS, Rules
from arena.settings import SETTINGS, Group, Settings, load_rules, names_in
from arena.store import season
from arena.store.database import Store
from arena.text import plural

BUILD_SECONDS = 300
HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True)
class Quotas:
    """The values of the settings in `Group.QUOTAS`. Sizes are in bytes."""

    upload_size: int = SETTINGS["upload_size"].default
    versions_a_day: int = SETTINGS["versions_a_day"].default
    builds_an_hour: int = SETTINGS["builds_an_hour"].default
    challenges_a_day: int = SETTINGS["challenges_a_day"].default
    guesses_a_minute: int = SETTINGS["guesses_a_minute"].default
    ladder_games: int = SETTINGS["ladder_games"].default
    ladder_disk: int = SETTINGS["ladder_disk"].default
    team_disk: int | None = None
    reviews_a_day: int = SETTINGS["reviews_a_day"].default

    @property
    def for_each_team(self) -> int:
        """The disk that one team's sources, builds and cache may take."""
        return self.team_disk or self.ladder_disk // 2


@dataclass(frozen=True)
class LadderTerms:
    rules: Rules = PRESETS["standard"]
    conditions: Conditions = field(default_factory=lambda: Conditions(sandboxed=True, filtered=True))
    quotas: Quotas = Quotas()

    @classmethod
    def of(cls, settings: Settings, conditions: Conditions) -> "LadderTerms":
        return cls(load_rules(settings.rules), conditions, Quotas(**settings.chosen(*names_in(Group.QUOTAS))))


def public_limits(conditions: Conditions) -> Conditions:
    """Without what a build may reach, which can name private hosts."""
    return replace(conditions, build_mirror="", build_hosts="", build_credentials=False)


def keep_terms(store: Store, terms: LadderTerms) -> None:
    season.change(store, terms=msgspec.json.encode(terms).decode())


def terms_of(store: Store) -> LadderTerms:
    """Those that it was last served under."""
    return _decoded(season.get(store).terms or "{}")


@lru_cache(maxsize=4)
def _decoded(text: str) -> LadderTerms:
    return msgspec.json.decode(text, type=LadderTerms)


def stamp(moment: datetime) -> str:
    """As the store writes a time."""
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def ago(period: timedelta) -> str:
    return stamp(datetime.now(UTC) - period)


def check_quota(times: Sequence[str], most: int, period: timedelta, noun: str) -> None:
    """Refuse one more, if `times` has `most` within the last `period`."""
    recent = sorted(time for time in times if time > ago(period))
    if len(recent) >= most:
        seconds = ceil((datetime.fromisoformat(recent[-most]) + period - datetime.now(UTC)).total_seconds())
        wait = plural(ceil(seconds / 3600), "hour") if seconds > 7200 else plural(ceil(seconds / 60), "minute")
        limit = f"{plural(most, noun)} {'a day' if period == DAY else 'an hour'}"
        raise QuotaError(f"Your team has had its {limit}. Try again in {wait}.", seconds)
