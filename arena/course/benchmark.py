"""Whether each team beat one bot that the teacher names, and how sure that is."""

import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from arena.bots.resolve import resolve
from arena.results.scoreboard import Record, record_of, side_of
from arena.rules.presets import PRESETS, Rules
from arena.settings import settings_for
from arena.store import rounds, tallies, tournaments
from arena.store.database import Store
from arena.store.tournaments import RATED_KINDS, Kind
from arena.store.versions import Version

_FAIR_KINDS = (*RATED_KINDS, Kind.MATCH)  # A comparison or a tuning stops when a bot is ahead.


@dataclass(frozen=True)
class Benchmark:
    name: str
    records: dict[int, Record]
    """By team, the games of its graded version against the bot. A team that has not met it is missing."""
    commands: list[str]
    """Those that play the missing teams."""

    def passed(self, team: int) -> bool | None:
        record = self.records.get(team)
        return record.sample.rate > 0.5 if record else None

    def is_sure(self, team: int) -> bool | None:
        """Whether the 95% interval lies on one side of a half."""
        if (record := self.records.get(team)) is None:
            return None
        low, high = record.interval
        return low > 0.5 or high < 0.5


def benchmark(store: Store, text: str, graded: Mapping[int, Version], rules: Rules | None) -> Benchmark:
    """Each team's record against the bot `text`, and the commands that play the teams that have not met it.

    It counts all their games under `rules`, or with None under any. `graded` has each team's version, by team id.
    """
    stored = resolve(store, text).stored_versions(unedited=True)
    bot = max(stored, key=lambda version: (not version.replaced, version.id), default=None)
    records = _records(store, bot, {version.id for version in graded.values()}, rules) if bot else {}
    unmet = [version for version in graded.values() if version.id not in records and version != bot]
    flags = _rules_flag(store, rules)
    is_house = bot.house if bot else not resolve(store, text).is_path
    if len(unmet) > 1 and is_house and not any(version.replaced for version in unmet):
        commands = [f"arena tournament --gauntlet {shlex.quote(text)}{flags}"]
    else:
        commands = [f"arena match {shlex.quote(version.label)} {shlex.quote(text)}{flags}" for version in unmet]
    by_team = {team: records[version.id] for team, version in graded.items() if version.id in records}
    return Benchmark(bot.name if bot else text, by_team, commands)


def _rules_flag(store: Store, rules: Rules | None) -> str:
    """What a command needs, so that its games are under these rules."""
    if rules in (None, settings_for(store.home, None, {}).rules or PRESETS["standard"]):
        return ""
    preset = next((name for name, preset in PRESETS.items() if preset == rules), None)
    return f" --rules {preset or 'THE_RULES_FILE'}"


def _records(store: Store, bot: Version, graded: Collection[int], rules: Rules | None) -> dict[int, Record]:
    """The record against `bot` of each graded version that has met it, by version id."""
    withheld, records = rounds.withheld(store), {}
    for version in set(graded) - {bot.id}:
        sides = []
        for side in tallies.of_version(store, version):
            if side.opponent != bot.id or side.tournament in withheld:
                continue
            run = tournaments.get(store, side.tournament)
            if run.finished and run.kind in _FAIR_KINDS and rules in (None, run.rules):
                (pairing,) = (
                    found for found in tournaments.pairings(store, run.id, version) if found.id == side.pairing
                )
                sides.append(side_of(run, pairing, side.side, side.mine))
        if sides:
            records[version] = record_of(sides)
    return records
