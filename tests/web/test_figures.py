"""Each figure says what it counts, and opens exactly those games."""

import html
import re
from dataclasses import asdict
from urllib.parse import urldefrag, urljoin

import pytest

from arena.api import Arena
from arena.context import Context
from arena.results import bot_stats
from arena.results.visibility import PRIVATE_REASON, Viewer
from arena.store import games, tournaments
from arena.store.database import Store
from arena.web.app import create_app
from arena.web.export import export
from tests.web.contest import Html, crawl, listed, words
from tests.web.course import (
    CHEAT,
    EXPERT,
    FRIENDLY,
    NEW,
    OUT_REASON,
    PLAIN,
    PREFIX,
    REPLACEMENT,
    RESEEDED,
    RETRY,
    RIVAL,
    SELF_PLAY,
    STAKES,
    TEAM,
    VOID,
    VOID_REASON,
    WEEK_1,
)
from tests.web.test_export import reachable


@pytest.fixture(scope="module")
def client(term):
    return create_app(term).test_client()


@pytest.fixture(scope="module")
def pages(client):
    return {path: text for path, text in crawl(client).items() if not path.startswith("/static/")}


@pytest.fixture(scope="module")
def played(term):
    with Store(term, read_only=True) as store:
        return {game.id: game for one in tournaments.every(store) for game in games.of_tournament(store, one)}


def said(text):
    return html.unescape(words(text))


def whole(text):
    return int(text.replace("\N{MINUS SIGN}", "-").replace(",", ""))


def test_every_figure_on_every_page_opens_games_that_add_up_to_it(client, pages):
    figures = {
        (urldefrag(urljoin(path, html.unescape(href))).url, re.search("[+\N{MINUS SIGN}]?[0-9,]+", text)[0])
        for path, page in pages.items()
        for href, text in re.findall(r'class="figure" href="([^"]*)">([^<]*)<', page)
    }
    assert len(figures) > 100
    lists = {path: Html(client.get(path).text).tables.get("games", []) for path, _ in figures}
    for path, figure in figures:
        winnings = sum(whole(cell) for row in lists[path] for cell in row if re.fullmatch(r"\D[0-9,]+", cell))
        if not figure[0].isdigit():
            assert whole(figure) == winnings, path
        elif figure != "0" or "result=" in path:  # Otherwise it is winnings of nothing.
            assert whole(figure) == len(lists[path]), path


def test_a_bots_page_counts_the_rated_games_of_one_rule_set_as_the_leaderboard_does(term, client, played):
    rating = next(one for one in Arena(term.root).ratings(rules=asdict(STAKES)) if one.team == TEAM)
    rated = [game for game in played.values() if game.rated and NEW in game.bots and game.tournament != PLAIN]
    assert sum(game.tournament == RESEEDED for game in rated) == 4  # Of 6: the first pair was dealt before.
    assert sorted(listed(client, f"/bots/{NEW}/rated/1")) == [game.id for game in rated]
    text = said(client.get(f"/bots/{NEW}/rated/1").text).replace("\N{MINUS SIGN}", "-")
    assert "This page counts its rated games under moneyplay rules." in text
    assert f"Games{rating.games}{rating.wins} won" in text and f"Winnings{rating.winnings:+,}net" in text
    assert {played[game].tournament for game in listed(client, f"/bots/{NEW}")} == {PLAIN}


def test_self_play_counts_once_and_wins_nothing(term, client, played):
    own = [game.id for game in played.values() if game.tournament == SELF_PLAY]
    assert listed(client, f"/bots/{NEW}/unrated/1?opponent={NEW}") == own
    assert "Games8" in said(client.get(f"/bots/{NEW}/unrated/1").text)
    _, (figures,) = bot_stats.stats(Context(term), f"{PREFIX}alpha@2", SELF_PLAY)
    assert (figures.games, figures.winnings) == (len(own), 0)


def test_a_cell_opens_its_games_in_every_gauntlet_from_the_rows_side(client, pages, played):
    text = pages[f"/tournaments/{WEEK_1}"]
    rows = re.findall('<tr><th scope="row">.*?</tr>', text[text.index('id="cross-table"') :], re.DOTALL)
    bots = [int(number) for number in re.findall(r'scope="row"><a href="../bots/(\d+)"', text)]
    met = {}
    for bot, row in zip(bots, rows, strict=True):
        for path, won, lost, forfeits in re.findall(
            r'href="..(.*?)">.*?<small>(\d+).(\d+)</small>(?:<small>(\d+))?', row
        ):
            ids = listed(client, path)
            assert len(ids) == int(won) + int(lost)
            assert len(listed(client, f"{path}?result=forfeited")) == int(forfeits or 0) <= int(lost)
            wins = [game for game in ids if played[game].bots[played[game].record.winner] == bot]
            assert listed(client, f"{path}?result=won") == wins and len(wins) == int(won)
            met[bot, sum(played[ids[0]].bots) - bot] = {played[game].tournament for game in ids}, forfeits
    assert met[RIVAL, NEW] == ({REPLACEMENT, RETRY}, "2") and met[NEW, RIVAL] == ({REPLACEMENT, RETRY}, "")


@pytest.mark.parametrize(("path", "table"), [("/leaderboards/1", "leaderboard"), ("/tournaments/1", "standings")])
def test_a_bot_that_met_only_a_late_entry_is_last_with_no_rank_and_its_games_shown(pages, path, table):
    *field, apart = Html(pages[path]).tables[table]
    assert apart[0] == "\N{EN DASH}" and apart[1].startswith("expert@1") and "4 games" in apart[1]
    assert all(row[0].isdigit() for row in field)
    assert "no rank" in said(pages[f"/bots/{EXPERT}"])


def test_tables_name_teams_and_tournaments_and_mark_retired_and_replaced_bots(pages):
    text = pages[f"/tournaments/{WEEK_1}"]
    assert "Tournament 1 (week 1 <i>)" in said(text) and f"team {TEAM}" in said(text)
    for table, column in (("standings", 1), ("cross-table", 0)):
        names = "|".join(row[column] for row in Html(text).tables[table])
        assert re.findall(r"([^\W\d]+@\d)[^|]* (replaced|retired)", names.replace(PREFIX, "")) == [("zoë@1", "retired")]
    assert "alpha@1, which no longer plays for its team" in said(text)
    assert re.search(
        r"alpha@1[^|]* replaced",
        "|".join(row[0] for row in Html(pages[f"/tournaments/{FRIENDLY}"]).tables["cross-table"]),
    )
    assert not re.search("<i>|<u>|<b>Under", "".join(pages.values()))


def test_snapshots_of_one_bot_are_told_apart(term, pages):
    assert all(f"alpha@0-{digest}" in said(pages[f"/tournaments/{FRIENDLY}"]) for digest in ("b1b1b1", "b2b2b2"))
    anonymous = create_app(term, anonymize=True).test_client().get(f"/tournaments/{FRIENDLY}").text
    assert len({row[0][1:] for row in Html(anonymous).tables["cross-table"]}) == 4


def test_a_void_and_a_disqualification_are_stated_wherever_they_bear(client, pages, played):
    void, out = (
        f"Tournament {VOID} (week 2), which is void ({VOID_REASON})",
        f"copycat, disqualified ({PRIVATE_REASON})",
    )
    assert void in said(pages["/leaderboards/1"]) and out in said(pages["/leaderboards/1"])
    assert out in said(pages[f"/tournaments/{WEEK_1}"])
    assert "copycat" not in str(Html(pages[f"/tournaments/{WEEK_1}"]).tables)
    assert "medal" not in pages[f"/tournaments/{VOID}"] and "finished void" in said(pages["/tournaments"])
    game = next(game.id for game in played.values() if game.tournament == VOID)
    for path in (f"/tournaments/{VOID}", f"/tournaments/{VOID}/pairings/0", f"/games/{game}"):
        assert f"count for nothing: {VOID_REASON}" in said(client.get(path).text)
    game = next(game.id for game in played.values() if CHEAT in game.bots)
    for path in (f"/bots/{CHEAT}", f"/games/{game}"):
        assert f"No game of team copycat counts: {PRIVATE_REASON}" in said(client.get(path).text)
    assert not any(OUT_REASON in said(text) for text in pages.values())


def test_an_anonymous_site_has_no_team_name_or_reason(term):
    text = "".join(crawl(create_app(term, anonymize=True).test_client()).values())
    assert not re.search("Undercutters|week [12]|laptop|copied from|copycat|Wolfe|b1b1", text)
    assert "which is void" in text and "disqualified (" in text


def test_an_unpublished_tournament_leaves_no_trace(term, played):
    client = create_app(term, viewer=lambda: Viewer(withheld=frozenset({FRIENDLY, RESEEDED}))).test_client()
    hidden = [game.id for game in played.values() if game.tournament in (FRIENDLY, RESEEDED)]
    for path in (f"/tournaments/{RESEEDED}", f"/tournaments/{FRIENDLY}/pairings/0", f"/games/{hidden[0]}"):
        assert "not published" in client.get(path).text
    text = "".join(crawl(client).values())
    assert not re.search(rf"(?i)(tournament|match) ({FRIENDLY}|{RESEEDED})\b", text)
    assert not set(hidden) & set(map(int, re.findall(r"games/(\d+)", text)))
    before = sum(game.rated and game.tournament < RESEEDED for game in played.values())
    assert f"{before} rated games" in client.get("/").text


def test_an_export_has_every_page_that_a_figure_opens(term, pages, tmp_path):
    export(term, tmp_path, replays=2)
    assert len(reachable(tmp_path)) > 50
    for path, text in pages.items():
        if not path.startswith("/games/"):
            exported = (tmp_path / f"{path[1:] or 'index'}.html").read_text()
            assert exported.count('class="figure"') == text.count('class="figure"'), path
