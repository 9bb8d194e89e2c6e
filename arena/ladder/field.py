"""Keeps the planner in step with the store. After the first time, it reads only what has changed."""

from collections import defaultdict
from collections.abc import Collection

from arena.ladder.planning import Contender, Planner
from arena.ladder.terms import terms_of
from arena.results.ratings.season import season_rule_set
from arena.store import rounds, season, troubles
from arena.store.database import Store

_FEW = 100  # With more versions than this waiting to be listed, only those that have just played are looked at.


class Field:
    def __init__(self, store: Store) -> None:
        self.planner = Planner(terms_of(store).quotas.ladder_games)
        self.stalling: set[int] = set()
        """The ids of versions that keep others waiting, active or not."""
        self.set_aside: set[int] = set()
        self._store = store
        self._rule_set: int | None = None
        self._changes = season.Changes(audit=season.changes(store).audit, version=-1, table=-1)
        self._unlisted: dict[int, Contender] = {}

    def refresh(self) -> None:
        """Take in new entries, decisions, troubles and ratings, and list the versions that are ready for it."""
        store, before = self._store, self._changes
        with store.reading():
            self._changes = changes = season.changes(store)
            if (changes.audit, changes.version) != (before.audit, before.version):
                self._read_entries()
                for tournament in rounds.voided_since(store, before.audit):
                    self.read_round(tournament)
            if changes.table != before.table:
                self.planner.set_skills({row.version: row.mu for row in season.last_table(store)})
            self._read_troubles()
        waiting = self._unlisted.keys() if len(self._unlisted) <= _FEW else self.planner.changed
        unlisted = [self._unlisted[version] for version in waiting if version in self._unlisted]
        ready = [bot for bot in unlisted if self.planner.may_be_listed(bot)]
        self.planner.changed.clear()
        if ready:
            with store.writing():
                for bot in ready:
                    season.set_listed(store, bot.team, bot.version)
                    bot.listed = True
                    del self._unlisted[bot.version]

    def read_round(self, tournament: int) -> None:
        """Call it when a round has been made, or has got further."""
        self._read_games(rounds.in_every_pairing(self._store, tournament))

    def has_slow_bots(self) -> bool:
        return bool(self.stalling or self.planner.slow_thinkers)

    def is_slow(self, version: int) -> bool:
        bot = self.planner.contenders.get(version)
        return version in self.stalling or (bot is not None and bot.slow)

    def _read_entries(self) -> None:
        contenders, active = self.planner.contenders, season.active(self._store)
        for version in contenders.keys() - active.keys():
            self.planner.remove(version)
        joining = active.keys() - contenders.keys()
        for version in sorted(joining):
            self.planner.add(Contender(version, active[version][0], stalls=version in self.stalling))
        for version, bot in contenders.items():
            bot.team, bot.listed = active[version]
        self._unlisted = {version: bot for version, bot in contenders.items() if not bot.listed}
        self._read_games(joining)

    def _read_games(self, versions: Collection[int]) -> None:
        self._rule_set = self._rule_set or season_rule_set(self._store)
        wanted = [version for version in versions if version in self.planner.contenders]
        if not wanted or self._rule_set is None:
            return
        meetings = defaultdict(list)
        for meeting in rounds.meetings_of(self._store, self._rule_set, wanted):
            meetings[meeting.first].append(meeting)
            meetings[meeting.second].append(meeting)
        for version in wanted:
            self.planner.set_meetings(version, meetings[version])

    def _read_troubles(self) -> None:
        stalling, set_aside = troubles.stalling(self._store), set(troubles.reasons(self._store))
        for version in self.stalling | self.set_aside | stalling | set_aside:
            if bot := self.planner.contenders.get(version):
                bot.stalls, bot.set_aside = version in stalling, version in set_aside
        self.stalling, self.set_aside = stalling, set_aside
