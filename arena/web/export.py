"""The site as static files. What it holds is chosen first, so that no page links to one that is left out."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from shutil import copyfile

from arena.home import Home
from arena.store.database import now
from arena.store.read_only import ReadOnlyStore
from arena.store.tournaments import RATED_KINDS, Tournament
from arena.web import links
from arena.web.folder import replacing
from arena.web.links import Links
from arena.web.pages import bot, leaderboard, replay, tournament
from arena.web.render import STATIC, Edition, render
from arena.web.site import Page, Site

MOST_TOURNAMENTS = 100
MOST_PAIRINGS = 2000
_LISTED_GAMES = 20  # On a pairing's page, unless more have replays.


@dataclass(frozen=True)
class Summary:
    pages: int
    replays: int
    games: int


@dataclass(frozen=True)
class _Pairing:
    tournament: Tournament
    id: int
    shown: int


def export(home: Home, folder: Path, *, replays: int, anonymize: bool = False) -> Summary:
    with ReadOnlyStore(home) as store, store.reading(), replacing(folder) as staging:
        site = Site(store, anonymize=anonymize)
        pages, chosen = _plan(site, replays)
        edition = Edition(now(), chosen, sum(one.stored for one in site.tournaments.values()))
        for path, make in pages.items():
            file = staging / links.file_of(path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(render(make(), Links(path, pages), site, edition), encoding="utf-8")
        (staging / "static").mkdir()
        for asset in STATIC.iterdir():
            copyfile(asset, staging / "static" / asset.name)
    return Summary(len(pages), chosen, edition.games)


def _plan(site: Site, replays: int) -> tuple[dict[str, Callable[[], Page]], int]:
    """How to make the page at each path, and how many of them are replays."""
    # Rated tournaments come first, so that a run of matches does not crowd out a contest.
    kept = sorted(site.tournaments.values(), key=lambda one: (one.kind not in RATED_KINDS, -one.id))[:MOST_TOURNAMENTS]
    pairings: list[_Pairing] = []
    for one in kept:
        if not pairings or len(pairings) + one.pairing_count <= MOST_PAIRINGS:
            pairings += _spread(site, one)
    games = [game for _, game in zip(range(replays), _games(pairings), strict=False)]
    counts = Counter(pairing.id for pairing, _ in games)

    pages: dict[str, Callable[[], Page]] = {
        links.HOME: partial(leaderboard.page, site),
        links.TOURNAMENTS: partial(tournament.index, site, only={one.id for one in kept}),
    }
    bots = {entrant for one in kept for entrant in site.entrants(one)}
    for pool in site.pools():
        pages[links.leaderboard(pool)] = partial(leaderboard.page, site, pool)
        bots |= {row.bot for row in leaderboard.rows(site, pool)}
    for one in kept:
        pages[links.tournament(one.id)] = partial(tournament.page, site, one.id)
    for pairing in pairings:
        place, listed = (pairing.tournament.id, pairing.shown), max(_LISTED_GAMES, counts[pairing.id])
        pages[links.pairing(*place)] = partial(tournament.pairing, site, *place, listed=listed)
    for entrant in sorted(bots, key=lambda one: one.order):
        pages[links.bot(entrant)] = partial(bot.page, site, entrant.slug, bot.Filter(), replays=counts)
    for _, number in games:
        pages[links.game(number)] = partial(replay.page, site, number)
    return pages, len(games)


def _spread(site: Site, one: Tournament) -> list[_Pairing]:
    """Its pairings in rounds, in each of which a bot appears once, so that a few replays reach every bot."""
    place = {entrant: at for at, entrant in enumerate(site.entrants(one))}
    shown = site.numbering(one).shown
    found = [
        ((sum(place[site.bots[side.id]] for side in pairing.bots) + 1) % len(place), shown[pairing.number], pairing.id)
        for pairing, _ in site.pairings(one)
    ]
    return [_Pairing(one, pairing, number) for _, number, pairing in sorted(found)]


def _games(pairings: list[_Pairing]) -> Iterator[tuple[_Pairing, int]]:
    """The games that may be shown, with their shown ids: every pairing's first pair, then every second, and so on."""
    for pair in count():
        pairings = [one for one in pairings if one.tournament.finished and pair < one.tournament.pairs]
        if not pairings:
            return
        for one in pairings:
            for leg in (0, 1):
                yield one, one.tournament.game_id(one.shown, pair, leg)
