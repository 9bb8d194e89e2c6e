"""The store as the site may show it. Pages get names, secrets and reasons only from here."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import TypeVar

from arena.context import Context
from arena.results.official import final_board, final_with, published_final
from arena.results.ratings.season import catch_up, season_rule_set
from arena.results.scoreboard import Scoreboard, counted_together, scoreboard
from arena.results.visibility import Viewer
from arena.rules.presets import PRESETS, Rules
from arena.store import browse, participation, ratings, rounds, tallies, tournaments, versions
from arena.store.database import Store
from arena.store.tallies import PairingSide
from arena.store.tournaments import Pairing, Tournament
from arena.store.versions import Version
from arena.text import one_line
from arena.web.pages import names
from arena.web.pages.names import Numbering, ShownBot


class NoSuchPageError(Exception):
    """The address names nothing. The message says what is missing."""


_Value = TypeVar("_Value")


class _OnDemand(Mapping[int, _Value]):
    """A mapping by id that reads each value only when it is first asked for.

    A large ladder has many thousands of versions, and a page shows a few. `read` takes ids, or None for all.
    """

    def __init__(self, read: Callable[[list[int] | None], dict[int, _Value]]) -> None:
        self._read = read
        self._known: dict[int, _Value] = {}

    @cached_property
    def _every(self) -> dict[int, _Value]:
        self._known = self._read(None)
        return self._known

    def __getitem__(self, number: int) -> _Value:
        if number not in self._known:
            self._known |= self._read([number])
        return self._known[number]

    def __iter__(self) -> Iterator[int]:
        return iter(self._every)

    def __len__(self) -> int:
        return len(self._every)


class Site:
    """The store at one moment, as one viewer may see it.

    It can be used only inside `open_site`. Tournaments are read as they are asked for.
    """

    def __init__(self, store: Store, viewer: Viewer) -> None:
        self.store = store
        self.viewer = viewer = replace(viewer, withheld=viewer.withheld | rounds.withheld(store))
        """No page shows an unpublished final, whoever is reading."""
        self.anonymize = viewer.anonymous
        self.tournament_count = browse.last_id(store)
        withheld = [run for number in viewer.withheld for run in browse.between(store, number, number)]
        self.rated_until = min((run.id for run in withheld if run.rated), default=self.tournament_count + 1)
        """Folded ratings are shown as they stood before this tournament, since later ones hold its results."""
        self.versions: Mapping[int, Version] = _OnDemand(partial(versions.by_id, store))
        self.bots: Mapping[int, ShownBot] = _OnDemand(partial(self._named, participation.retired_names(store)))
        self.opponents = cache(partial(browse.opponents, store))
        self._tournaments: dict[int, Tournament] = {}
        self._tables: dict[int, Scoreboard] = {}
        self._pairings: dict[int, list[tuple[Pairing, list[PairingSide]]]] = {}
        self._numberings: dict[int, Numbering] = {}

    def _named(self, retired: set[str], only: list[int] | None) -> dict[int, ShownBot]:
        """How to show the versions in `only`, or with None all of them, by id.

        An anonymous name depends on every earlier one, so on an anonymous site they are all made at once.
        """
        aliases, found = self.viewer.aliases, versions.by_id(self.store, None if self.anonymize else only)
        shown = [replace(bot, name=aliases[bot.id]) if bot.id in aliases else bot for bot in found.values()]
        return (names.anonymous if self.anonymize else names.named)(shown, retired)

    def tournament(self, number: int) -> Tournament:
        if number not in self._tournaments:
            if not 1 <= number <= self.tournament_count:
                raise NoSuchPageError(f"There is no tournament {number}.")
            if not (found := self.shown([tournaments.get(self.store, number)])):
                raise NoSuchPageError(f"The results of tournament {number} are not published.")
            self._tournaments[number] = found[0]
        return self._tournaments[number]

    def shown(self, some: Iterable[Tournament]) -> list[Tournament]:
        """The runs whose results the viewer may see.

        For an anonymous reader, what the organiser wrote on them is taken out, since it may hold names.
        """
        seen = [tournament for tournament in some if self.viewer.sees_results(tournament)]
        return list(map(self._without_names, seen)) if self.anonymize else seen

    def _without_names(self, tournament: Tournament) -> Tournament:
        rules = replace(tournament.rules, name=self.rules_name(tournament.rules))
        void = self.viewer.decision_reason(tournament.void) if tournament.void else None
        return replace(tournament, name=None, void=void, rules=rules)

    def counted_with(self, tournament: Tournament) -> list[Tournament]:
        """The tournaments of its table: a final's runs, a round robin and its gauntlets, or else itself alone."""
        if final := final_with(self.store, tournament):
            return self.shown(tournaments.get(self.store, number) for number in final.runs)
        return self.shown(counted_together(self.store, tournament.id))

    def table(self, tournament: Tournament) -> Scoreboard:
        chosen = self.counted_with(tournament)
        if chosen[0].id not in self._tables:
            final = final_with(self.store, tournament)
            if final and len(chosen) == len(final.runs):
                table = final_board(self.store, final)
            else:
                table = scoreboard(self.store, chosen)
            self._tables[chosen[0].id] = replace(table, tournaments=tuple(chosen), void=tuple(self.shown(table.void)))
        return self._tables[chosen[0].id]

    def disqualifications(self, some: Iterable[Version]) -> dict[str, str]:
        """The reason for each of their teams that is disqualified, by a name to show for the team."""
        by_team = {version.team: version for version in some if version.disqualified}
        found = {}
        for version in sorted(by_team.values(), key=lambda version: self.bots[version.id].order):
            bot = self.bots[version.id]
            found[bot.team or bot.name] = self.viewer.disqualification(version) or ""
        return found

    def version_id(self, slug: str) -> int:
        candidates: Iterable[int] = self.bots
        if not self.anonymize:
            candidates = [int(slug)] if re.fullmatch("[0-9]{1,18}", slug) and int(slug) in self.bots else []
        for number in candidates:
            if self.bots[number].slug == slug and self.viewer.sees_bot(self.versions[number]):
                return number
        raise NoSuchPageError("There is no such bot.")

    def namesakes(self, number: int) -> list[int]:
        """The ids of the versions that have this one's name, oldest first."""
        found = versions.history(self.store, self.versions[number].name)
        return sorted(version.id for version in found if self.viewer.sees_bot(version))

    def pairings(self, tournament: Tournament) -> list[tuple[Pairing, list[PairingSide]]]:
        """By stored number, each with both its sides once it has a game."""
        if tournament.id not in self._pairings:
            sides = defaultdict(list)
            for side in tallies.of_tournament(self.store, tournament.id):
                sides[side.pairing].append(side)
            found = tournaments.pairings(self.store, tournament.id)
            self._pairings[tournament.id] = [(pairing, sides[pairing.id]) for pairing in found]
        return self._pairings[tournament.id]

    def entrants(self, tournament: Tournament) -> list[ShownBot]:
        numbers = {number for pair in self.opponents(tournament.id) for number in pair}
        return sorted((self.bots[number] for number in numbers), key=lambda bot: bot.order)

    def numbering(self, tournament: Tournament) -> Numbering:
        if tournament.id not in self._numberings:
            sides = [(self.bots[first], self.bots[second]) for first, second in self.opponents(tournament.id)]
            self._numberings[tournament.id] = Numbering(tournament, sides, self.anonymize)
        return self._numberings[tournament.id]

    @cached_property
    def rule_sets(self) -> dict[int, str]:
        """Every rule set's name, by its id. Two with the same name are told apart by the id."""
        found: dict[int, str] = {}
        for number, rules in tournaments.rule_sets(self.store).items():
            name = self.rules_name(rules)
            found[number] = f"{name} ({number})" if name in found.values() else name
        return found

    @cached_property
    def last_rated(self) -> dict[int, int]:
        """For each rule set that has ratings, the id of the newest tournament in them."""
        found = {rule_set: ratings.last_folded(self.store, rule_set, self.rated_until) for rule_set in self.rule_sets}
        if self.season_rule_set:
            found[self.season_rule_set] = rounds.last_shown(self.store, self.season_rule_set)
        return {rule_set: number for rule_set, number in found.items() if number}

    @cached_property
    def season_rule_set(self) -> int | None:
        return season_rule_set(self.store)

    @cached_property
    def has_published_final(self) -> bool:
        return published_final(self.store) is not None

    def rated_rule_sets(self) -> dict[int, str]:
        """The rule sets that have ratings, with their names."""
        return {rule_set: self.rule_sets[rule_set] for rule_set in self.last_rated}

    def default_rule_set(self) -> int | None:
        """The season's, or else the one last played."""
        if self.season_rule_set in self.last_rated:
            return self.season_rule_set
        return max(self.last_rated, key=self.last_rated.__getitem__, default=None)

    def rules_name(self, rules: Rules) -> str:
        """The name to show for rules. An anonymous site hides that of a house-rules file, which may be a person's."""
        return "house" if self.anonymize and rules.name not in PRESETS else one_line(rules.name)

    def real_names(self) -> dict[str, str]:
        """The real name behind each alias. It is for whoever runs the command, and no page holds it."""
        return dict(sorted((bot.name, self.versions[number].name) for number, bot in self.bots.items()))


@contextmanager
def open_site(context: Context, viewer: Viewer, *, migrate: bool = False) -> Iterator[Site]:
    """Nothing is written, unless `migrate` brings a store of an older format up to date."""
    with Store(context.home, missing_ok=context.may_be_new, read_only=not migrate) as store:
        if migrate:
            catch_up(store)
        with store.reading():
            yield Site(store, viewer)
