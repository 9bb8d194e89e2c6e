"""Which of a bot's games a page counts. Every figure on the page, and its list of games, is of one selection."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from arena.results.bot_stats import SideGames, self_play_once
from arena.store import browse, tallies, tournaments
from arena.store.tournaments import Tournament
from arena.web.pages.reader import NoSuchPageError, Site

MOST_TOURNAMENTS = 100
"""A page counts no more, so that it costs no more as a ladder goes on. It links to the ones before."""


class Scope(NamedTuple):
    kind: Literal["rated", "unrated", "tournaments", "alone"]
    """Its rated games or its matches and comparisons under one rule set, its row of a table, or one tournament."""
    number: int
    """The id of the rule set, or of the tournament."""


@dataclass(frozen=True)
class Selection:
    meetings: list[SideGames]
    earlier: int | None = None
    """If older tournaments were left for another page, that page is of those before this id."""


def scopes(site: Site, version: int) -> list[Scope]:
    """The rule sets under which it has games. The first is what its page opens on."""
    found: list[tuple[bool, bool, int, Scope]] = []
    for rule_set in site.rule_sets:
        for scope in (Scope("rated", rule_set), Scope("unrated", rule_set)):
            if latest := _played_in(site, version, scope, None, 1):
                found.append((scope.kind == "rated", rule_set == site.default_rule_set(), latest[0], scope))
    return [entry[-1] for entry in sorted(found, reverse=True)]


def select(site: Site, version: int, scope: Scope, before: int | None = None) -> Selection:
    if scope.kind == "tournaments":
        return Selection(_in_table(site, version, site.tournament(scope.number)))
    if scope.kind == "alone":
        return Selection(_once(meetings(site, version, site.tournament(scope.number))))
    if scope.number not in site.rule_sets:
        raise NoSuchPageError(f"There is no rule set {scope.number}.")
    numbers = _played_in(site, version, scope, before, MOST_TOURNAMENTS + 1)
    kept = numbers[:MOST_TOURNAMENTS]
    found = [meeting for number in kept for meeting in meetings(site, version, site.tournament(number))]
    found = [meeting for meeting in found if meeting.pairing.counted]
    if scope.kind == "rated":
        found = [part for meeting in found if (part := _rated_part(site, meeting))]
    return Selection(_once(found), kept[-1] if kept != numbers else None)


def meetings(site: Site, version: int, tournament: Tournament) -> list[SideGames]:
    """The version's pairings in this tournament that have a game, whether that counts or not."""
    pairings = {pairing.id: pairing for pairing in tournaments.pairings(site.store, tournament.id, version)}
    sides = tallies.of_version_in(site.store, version, tournament.id)
    return [SideGames(tournament, pairings[side.pairing], side) for side in sides if side.mine.games]


def _played_in(site: Site, version: int, scope: Scope, before: int | None, most: int) -> list[int]:
    rated, withheld = scope.kind == "rated", site.viewer.withheld
    folded = rated and scope.number != site.season_rule_set
    end = site.rated_until if folded else site.tournament_count + 1
    found = browse.played_in(site.store, version, scope.number, rated, min(end, before or end), most + len(withheld))
    return [number for number in found if number not in withheld][:most]


def _in_table(site: Site, version: int, tournament: Tournament) -> list[SideGames]:
    table = site.table(tournament)
    row = next((row for row in table.rows if row.version.id == version), None)
    if row is None:
        raise NoSuchPageError(f"That bot is not in the table of tournament {tournament.id}.")
    counted = set(row.record.parts)
    found = [meeting for played in table.tournaments for meeting in meetings(site, version, played)]
    return [meeting for meeting in found if (meeting.pairing.id, meeting.side.side) in counted]


def _once(found: list[SideGames]) -> list[SideGames]:
    return [meeting._replace(side=side) for meeting in found for side in self_play_once([meeting.side])]


def _rated_part(site: Site, meeting: SideGames) -> SideGames | None:
    """The meeting with only its rated games, or None if it has none.

    When a seed is used again, the deals that were rated before are not rated a second time.
    """
    tournament, pairing, side = meeting
    if side.bot == side.opponent or not tournament.rated:
        return None
    if tournament.rated == tournament.stored or not tournament.seeded:
        return meeting
    if (count := browse.rated_count(site.store, pairing.id)) in (0, side.mine.games):
        return meeting if count else None
    records = [game.record for game in browse.rated_games(site.store, pairing.id)]
    sums = tallies.summed((pairing.id, game) for game in records)
    legs: dict[int, list[int]] = {}
    for game in records:
        legs.setdefault(game.pair, []).append(game.half_points(0))
    scores = Counter(sum(pair) for pair in legs.values() if len(pair) == 2)
    side = side._replace(mine=sums[pairing.id, side.side], theirs=sums[pairing.id, 1 - side.side], rated_only=True)
    return SideGames(tournament, replace(pairing, pair_counts=tuple(scores[score] for score in range(5))), side)
