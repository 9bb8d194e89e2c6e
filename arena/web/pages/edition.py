"""What a static export holds. It is chosen first, so that no page links to one that is left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from arena.store import browse, tournaments
from arena.store.database import now
from arena.store.tournaments import RATED_KINDS, Tournament
from arena.web.pages import leaderboard, selection
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import Site
from arena.web.pages.selection import Scope
from arena.web.pages.tournament import PairingAddress

MOST_TOURNAMENTS = 100
MOST_PAIRINGS = 2000


@dataclass(frozen=True)
class Edition:
    made_at: str
    games: int
    """How many the store holds."""
    rated_rule_sets: list[int]
    tournaments: list[int]
    pairings: list[PairingAddress]
    bots: list[tuple[ShownBot, Scope | None]]
    replayed: list[int]
    replay_counts: dict[int, int]
    """By pairing id."""

    @property
    def replays(self) -> int:
        return len(self.replayed)

    @property
    def pages(self) -> int:
        """How many pages the export has, counting the front page and the list of tournaments."""
        return 2 + len([*self.rated_rule_sets, *self.tournaments, *self.pairings, *self.bots, *self.replayed])


@dataclass(frozen=True)
class _ShownPairing:
    tournament: Tournament
    id: int
    shown: int


def choose_edition(site: Site, replays: int) -> Edition:
    # Rated tournaments come first, so that a run of matches does not crowd out a contest.
    every = site.shown(tournaments.every(site.store))
    kept = sorted(every, key=lambda run: (run.kind not in RATED_KINDS, -run.id))[:MOST_TOURNAMENTS]
    pairings: list[_ShownPairing] = []
    for run in kept:
        if not pairings or len(pairings) + run.pairing_count <= MOST_PAIRINGS:
            pairings += _spread(site, run)
    games = [game for _, game in zip(range(replays), _games(site, pairings), strict=False)]
    counts = Counter(pairing.id for pairing, _ in games)
    ranked = {row.bot for rule_set in site.rated_rule_sets() for row in leaderboard.rows(site, rule_set)}
    bots = ranked.union(*(site.entrants(run) for run in kept))
    return Edition(
        made_at=now(),
        games=sum(run.stored for run in every),
        rated_rule_sets=list(site.rated_rule_sets()),
        tournaments=[run.id for run in kept],
        pairings=[
            PairingAddress(pairing.tournament.id, pairing.shown, side) for pairing in pairings for side in (False, True)
        ],
        bots=_bot_pages(site, bots, list({pairing.tournament.id: pairing.tournament for pairing in pairings}.values())),
        replayed=[number for _, number in games],
        replay_counts=counts,
    )


def _bot_pages(site: Site, bots: set[ShownBot], detailed: list[Tournament]) -> list[tuple[ShownBot, Scope | None]]:
    """For each bot: its main page, a page for each rule set, and a page for each table where it met several bots."""
    scopes = {(bot, scope) for bot in bots for scope in (None, *selection.scopes(site, site.version_id(bot.slug)))}
    for table in map(site.table, detailed):
        rows = [row for row in table.rows if sum(map(bool, row.against)) > 1]
        scopes |= {(site.bots[row.version.id], Scope("tournaments", table.tournaments[0].id)) for row in rows}
    return list(scopes)


def _spread(site: Site, run: Tournament) -> list[_ShownPairing]:
    """A run's pairings, in an order that spreads them over its bots, so that a few replays reach every bot."""
    place = {entrant: at for at, entrant in enumerate(site.entrants(run))}
    shown = site.numbering(run).shown
    found = [
        ((sum(place[site.bots[side.id]] for side in pairing.bots) + 1) % len(place), shown[pairing.number], pairing.id)
        for pairing, _ in site.pairings(run)
    ]
    return [_ShownPairing(run, pairing, number) for _, number, pairing in sorted(found)]


def _games(site: Site, pairings: list[_ShownPairing]) -> Iterator[tuple[_ShownPairing, int]]:
    """The games that may be shown, with their shown ids: every pairing's first pair, then every second, and so on."""
    pairings = [pairing for pairing in pairings if site.viewer.sees_cards(pairing.tournament)]
    pairings = [pairing for pairing in pairings if not pairing.tournament.pruned]
    for pair in count():
        pairings = [pairing for pairing in pairings if _was_played(site, pairing, pair)]
        if not pairings:
            return
        for pairing in pairings:
            for leg in (0, 1):
                yield pairing, pairing.tournament.game_id(pairing.shown, pair, leg)


def _was_played(site: Site, pairing: _ShownPairing, pair: int) -> bool:
    """A match that was closed early lacks some of its pairs."""
    run = pairing.tournament
    if run.stored == run.games or pair >= run.pairs:
        return pair < run.pairs
    legs = [site.numbering(run).stored_game(run.game_id(pairing.shown, pair, leg)) for leg in (0, 1)]
    return all(browse.game(site.store, number, hands=False) for number in legs)
