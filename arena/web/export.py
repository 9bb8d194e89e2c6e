"""The site as static files."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from shutil import copyfile

from arena.context import Context
from arena.home import Home
from arena.ladder.games import shown_game
from arena.results.visibility import Viewer
from arena.store import games as stored_games
from arena.store import versions
from arena.web import links
from arena.web.folder import replacing_export
from arena.web.links import Links
from arena.web.pages import bot, front, leaderboard, replay, tournament
from arena.web.pages.edition import Edition, choose_edition
from arena.web.pages.reader import Site, open_site
from arena.web.render import STATIC, render


def export(home: Home, folder: Path, *, replays: int, anonymize: bool = False) -> Edition:
    """Write the site to `folder` as static files, and return what it holds.

    An export is for the public, so a sent bot's faults are given by their kind and not in its own words.
    """
    with Context(home).store() as store:
        sent = frozenset(version.id for version in versions.by_id(store).values() if version.sent)
    with (
        open_site(Context(home), Viewer(strangers=sent, anonymous=anonymize)) as site,
        replacing_export(folder) as draft,
    ):
        edition = choose_edition(site, replays)
        _write(draft, site, _pages(site, edition), edition)
    return edition


def write_replays(home: Home, folder: Path, games: Sequence[int], viewer: Viewer) -> dict[int, Path]:
    """Write these games, and nothing that `viewer` may not see, as pages that open from disk. Returns their files."""
    with open_site(Context(home), viewer) as site:
        pages = {links.game(number): partial(replay.page, site, number, replay.Place.REPORT) for number in games}
        _write(folder, site, pages)
        for number in games:  # For the command that each page offers.
            if viewer.renames(stored_games.get(site.store, number).bots):
                continue
            line = json.dumps(vars(shown_game(site.store, viewer, number)))
            (folder / f"{links.game(number)}.jsonl").write_text(f"{line}\n")
    return {number: folder / links.file_of(links.game(number)) for number in games}


def _write(folder: Path, site: Site, pages: Mapping[str, Callable[[], object]], edition: Edition | None = None) -> None:
    for path, make in pages.items():
        file = folder / links.file_of(path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(render(make(), Links(path, pages), site, edition), encoding="utf-8")
    (folder / "static").mkdir(parents=True, exist_ok=True)
    for asset in STATIC.iterdir():
        copyfile(asset, folder / "static" / asset.name)


def _pages(site: Site, edition: Edition) -> dict[str, Callable[[], object]]:
    """How to make the page at each path."""
    pages: dict[str, Callable[[], object]] = {
        links.HOME: partial(front.page, site),
        links.TOURNAMENTS: partial(tournament.index, site, only=edition.tournaments),
    }
    for rule_set in edition.rated_rule_sets:
        pages[links.leaderboard(rule_set)] = partial(leaderboard.page, site, rule_set)
    for number in edition.tournaments:
        pages[links.tournament(number)] = partial(tournament.page, site, number)
    replays = edition.replay_counts
    for address in edition.pairings:
        pages[links.pairing(*address)] = partial(tournament.pairing, site, address, replays=replays)
    for shown, scope in edition.bots:
        pages[links.bot(shown, scope)] = partial(bot.page, site, shown.slug, scope, bot.GameFilter(), replays=replays)
    for number in edition.replayed:
        pages[links.game(number)] = partial(replay.page, site, number, replay.Place.EXPORT)
    return pages
