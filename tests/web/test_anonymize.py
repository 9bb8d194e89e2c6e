"""`--anonymize` leaves no name, and nothing from which one could be worked out."""

import html
import json
import re
from dataclasses import replace
from itertools import combinations

import pytest

from arena.results.visibility import Viewer
from arena.store import games, tournaments
from arena.store.database import Store
from arena.store.versions import Version
from arena.web.app import create_app
from arena.web.export import export
from arena.web.pages import listing, names
from arena.web.pages.reader import Site
from tests.web.contest import HOUSE_RULES, ROUND_ROBIN, Html, crawl


@pytest.fixture
def site(home):
    with Store(home, read_only=True) as store:
        yield Site(store, Viewer(anonymous=True))


def assert_nameless(text, site):
    secrets = [one.secret.hex() for one in tournaments.every(site.store)]
    for trace in ("Adaeze", "onerror", "Zoë", "Wolfeschlegel", "injected", "c0ffee", HOUSE_RULES.name, *secrets):
        assert trace not in html.unescape(text) and json.dumps(trace)[1:-1] not in text


def test_the_live_site_holds_no_name(home, site):
    client = create_app(home, anonymize=True).test_client()
    pages = crawl(client) | {game: client.get(f"/games/{game}").text for game in range(13, 17)}
    assert all(f"/bots/{bot.slug}" in pages for bot in site.bots.values())
    assert_nameless("".join(f"{path} {text}" for path, text in pages.items()), site)
    assert client.get("/bots/1").status_code == 404


def test_an_export_holds_no_name(home, site, tmp_path):
    export(home, tmp_path, replays=6, anonymize=True)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    text = "".join(f"{path.relative_to(tmp_path)} {path.read_text()}" for path in files)
    assert "It resigned" in text and all(bot.name in text for bot in site.bots.values())
    assert_nameless(text, site)


@pytest.mark.parametrize("aliases", ["dcba", "bdac"])
def test_ids_and_order_follow_the_aliases_and_not_the_names(home, monkeypatch, aliases):
    bots = {at: names.ShownBot(alias, alias, 1, False) for at, alias in enumerate(aliases, 1)}
    monkeypatch.setattr(names, "anonymous", lambda *_: bots)
    client = create_app(home, anonymize=True).test_client()
    with Store(home, read_only=True) as store:
        site = Site(store, Viewer(anonymous=True))
        numbering = site.numbering(site.tournament(ROUND_ROBIN))
        for number, (first, second) in enumerate(combinations("abcd", 2)):
            text = client.get(f"/tournaments/{ROUND_ROBIN}/pairings/{number}").text
            assert re.search("<title>(.*) ·", text)[1] == f"{first}@1 v {second}@1"
            rows = Html(text).tables["games"]
            assert [int(row[0]) for row in rows] == [
                1 + 12 * pair + 2 * number + leg for pair in range(12) for leg in (0, 1)
            ]
            for leg, row in enumerate(rows[:2]):
                game = games.get(store, numbering.stored_game(int(row[0])))
                assert [bots[seat].name for seat in game.bots] == [[first, second], [second, first]][leg]
                assert row[4] == "{}\N{EN DASH}{}".format(*game.record.totals[:: 1 - 2 * leg])
        for _, meetings in site.pairings(site.tournament(ROUND_ROBIN)):
            pieces = [
                row for start in range(0, 24, 5) for row in listing.slice_of(site, meetings[0], None, start, start + 5)
            ]
            assert pieces == listing.slice_of(site, meetings[0], None, 0, 24)


def test_aliases_are_distinct_and_outlast_later_submissions():
    versions = [Version(at, f"student{at % 1000}", 1 + at // 1000, "digest", False, "today") for at in range(1200)]
    early, late = names.anonymous(versions[:30]), names.anonymous(versions)
    assert early.items() <= late.items()
    assert len({bot.name for bot in late.values()}) == 1000
    assert len({bot.slug for bot in late.values()}) == 1200
    assert late[1001].name == late[1].name
    assert names.anonymous([replace(one, digest="other") for one in versions[:30]]) != early
