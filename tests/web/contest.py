"""A small store with one of everything that the site must cope with, and helpers for reading pages."""

import re
import threading
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from werkzeug.serving import make_server

from arena.referee.conditions import Conditions
from arena.referee.dealing import Deals, new_secret
from arena.referee.records import Fault
from arena.results.ratings import fold
from arena.rules.presets import PRESETS
from arena.runs.scheduling.pairings import head_to_head, round_robin
from arena.store import browse, games, tournaments, versions
from arena.store.database import Store
from arena.store.tournaments import Terms
from tests.synthetic import forfeited, play

MARKUP = "<img src=x onerror=alert(1)>\"'&amp;"
LONG = "Wolfeschlegelsteinhausenbergerdorff_final_FINAL_v2_reallyend"
NAMES = ("Adaeze", MARKUP, "Zoë 张伟 مريم", LONG)
REASON = "resigned: </script><b id=injected>Adaeze\x1b[31m"
SECRET_REASON = "played 'discard Qh', but Qh is not in the hand"
HOUSE_RULES = replace(PRESETS["moneyplay"], name="Okonkwo", target=30)
ROUND_ROBIN, STAKES, SELF_PLAY, UNFINISHED = 1, 2, 3, 4


@cache
def _game(rules, deal, leg):
    return play(rules, Deals(new_secret("contest"), "deals", deal), leg)


def hold(store, meetings, *, kind="tournament", rules=PRESETS["standard"], pairs=1, change=None, finish=True, **terms):
    """Store a tournament. `change(game, pairing)` may alter a game, or drop it by returning None."""
    terms = {"secret": new_secret(str(browse.last_id(store))), "seeded": False} | terms
    terms = Terms(kind=kind, rules=rules, conditions=Conditions(), pairs=pairs, **terms)
    tournament = tournaments.create(store, terms, meetings)
    pairings = tournaments.pairings(store, tournament.id)
    played = [
        (_game(rules, (pair + pairing.number) % 5, leg)._replace(pairing=pairing.number, pair=pair), pairing)
        for pairing in pairings
        for pair in range(pairs)
        for leg in (0, 1)
    ]
    kept = [change(game, pairing) if change else game for game, pairing in played]
    games.add(store, tournament, pairings, [game for game in kept if game])
    fold.refresh(store, tournament.rule_set)
    if finish:
        tournaments.finish(store, tournament.id)
    return tournaments.get(store, tournament.id)


def build(home):
    """Versions 1 to 4 are NAMES. The second resigns sometimes, the last is withdrawn, and the third is retired."""
    with Store(home, create=True) as store:
        bots = [versions.submit(store, name, f"{at}c0ffee" * 9) for at, name in enumerate(NAMES, 1)]

        def fails(game, pairing, bot, *fault):
            return forfeited(game, pairing.bots.index(bot) ^ game.leg, *fault)

        def mishaps(game, pairing):
            if bots[3] in pairing.bots:
                return fails(game, pairing, bots[3], "crash", f"could not start: it exited in /home/{LONG}")
            if bots[1] in pairing.bots and game.pair == 1:
                return fails(game, pairing, bots[1], "resigned", REASON)
            return game._replace(winner=None, ending="capped") if (game.pair, game.leg) == (9, 1) else game

        def halfway(game, pairing):
            if game.pair == 0:
                return fails(game, pairing, bots[0], "illegal_move", SECRET_REASON)
            return None if game.leg else game

        hold(store, round_robin(bots), pairs=12, change=mishaps)
        tournaments.withdraw(store, ROUND_ROBIN, bots[3].id, Fault("crash", f"could not start: it exited in /{LONG}"))
        hold(store, round_robin(bots[:3]), rules=HOUSE_RULES, pairs=2)
        hold(store, [head_to_head(bots[0], bots[0])], kind="match")
        hold(store, round_robin(bots[:2]), pairs=2, change=halfway, finish=False)
        tournaments.withdraw(store, UNFINISHED, bots[0].id, Fault("illegal_move", f"kept failing: {SECRET_REASON}"))
        versions.set_retired(store, NAMES[2], True)


class Html(HTMLParser):
    """A page's tags, and the text of its tables' body rows, by table id or class."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.tables = [], {}
        self._table = self._rows = self._row = None
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        if tag == "table":
            self._table = attributes.get("id") or attributes.get("class")
        elif tag == "tbody":
            self._rows = self.tables.setdefault(self._table, [])
        elif tag == "tr" and self._rows is not None:
            self._rows.append(row := [])
            self._row = row
        elif tag in ("td", "th") and self._row is not None:
            self._row.append("")

    def handle_endtag(self, tag):
        if tag == "tbody":
            self._rows[:] = [[cell.strip() for cell in row] for row in self._rows]
            self._rows = self._row = None

    def handle_data(self, data):
        if self._row:
            self._row[-1] += data


def addresses(html):
    """Those of its links, scripts, styles and images."""
    return re.findall(r' (?:href|src)="([^"]*)"', html)


def crawl(client, replays=3):
    """Every page that links lead to, by path, apart from filtered lists and most of the replays."""
    pages, todo = {}, ["/"]
    while todo:
        path = todo.pop()
        if path in pages or (path.startswith("/games/") and (replays := replays - 1) < 0):
            continue
        response = client.get(path)
        assert response.status_code == 200, path
        pages[path] = response.text
        if response.mimetype == "text/html":
            todo += [urlsplit(urljoin(path, address)).path for address in addresses(response.text)]
    return pages


def listed(client, path):
    """The ids in a list of games, following its Next links."""
    ids = []
    while path:
        text = client.get(path).text
        ids += [int(row[0]) for row in Html(text).tables.get("games", [])]
        following = re.search(r'href="[./]*([^"]*)#games">Next', text)
        path = following and "/" + following[1].replace("&amp;", "&")
    return ids


def words(html):
    return " ".join(re.sub("<[^>]*>", "", html).split())


@contextmanager
def serving(app):
    """The address of a WSGI app, on loopback."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.05})
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()
        thread.join()
