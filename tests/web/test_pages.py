"""What the live site says, and what it keeps back."""

import json
import re
import sqlite3

import pytest

from arena.home import Home
from arena.results.ratings.leaderboard import leaderboard
from arena.runs.scheduling.pairings import round_robin
from arena.store import browse, games, locks, tournaments, versions
from arena.store.database import Store
from arena.web.app import create_app
from arena.web.charts import Scale
from tests.synthetic import fill
from tests.web.contest import (
    MARKUP,
    NAMES,
    ROUND_ROBIN,
    SELF_PLAY,
    STAKES,
    UNFINISHED,
    Html,
    addresses,
    crawl,
    hold,
    listed,
    words,
)


@pytest.fixture(scope="module")
def pages(client):
    return crawl(client)


@pytest.fixture
def store(home):
    with Store(home, read_only=True) as store:
        yield store


def test_the_leaderboard_has_the_ratings_with_forfeits_among_the_losses(pages, store):
    rows = Html(pages["/"]).tables["leaderboard"]
    entries = leaderboard(store, 1)
    assert len(rows) == len(entries) == 4
    for row, entry in zip(rows, entries, strict=True):
        record = entry.totals
        assert row[1].startswith(entry.version.label)
        assert row[2] == f"{entry.rating:.2f}"
        assert row[-4:] == [str(n) for n in (record.wins, record.losses, record.forfeits, record.draws)]
    assert rows[-1][-4:] == ["0", "72", "72", "0"]


def test_bots_are_flagged_in_words(pages):
    rows = Html(pages["/"]).tables["leaderboard"]
    flags = {
        name: re.findall("withdrawn|provisional|retired", row[1]) for row in rows for name in NAMES if name in row[1]
    }
    assert flags[NAMES[1]] == ["provisional"]
    assert flags[NAMES[2]] == ["provisional", "retired"]
    assert flags[NAMES[3]] == ["withdrawn", "provisional"]


def test_each_rule_set_has_a_leaderboard_and_only_stakes_show_winnings(pages, store):
    assert "Winnings" not in pages["/leaderboards/1"]
    shown = [
        int(row[-1].replace("\N{MINUS SIGN}", "-")) for row in Html(pages["/leaderboards/2"]).tables["leaderboard"]
    ]
    assert shown == [entry.totals.winnings for entry in leaderboard(store, 2)]
    assert any(shown)


def test_a_cell_of_the_cross_table_opens_the_games_of_its_two_bots(pages, client, store):
    text = pages[f"/tournaments/{ROUND_ROBIN}"]
    names = [next(name for name in NAMES if name in row[1]) for row in Html(text).tables["standings"]]
    cells = [(row, column) for row in names for column in names if row != column]
    paths = [address.lstrip(".") for address in addresses(text) if "/pairings/" in address]
    for cell, path in zip(cells, paths, strict=True):
        ids = listed(client, path)
        assert len(ids) == 24
        assert {NAMES[bot - 1] for game in ids for bot in games.get(store, game).bots} == set(cell)
    assert Html(text).tables["cross-table"][3][1] == "0%0\N{EN DASH}2424 forfeits"


def test_a_tournament_states_its_rules_and_protections(pages):
    text = words(pages[f"/tournaments/{STAKES}"])
    assert "reaches 30 hand points" in text
    assert "No sandbox." in text
    assert "30 s a game" in text


@pytest.mark.parametrize("result", ["", *browse.RESULTS])
@pytest.mark.parametrize(("opponent", "tournament"), [("", ""), (1, ROUND_ROBIN)])
def test_paging_through_a_filter_gives_exactly_its_games(client, store, result, opponent, tournament):
    def results_of(game):
        if game.record.winner is None:
            return ["drawn"]
        if game.bots[game.record.winner] == 2:
            return ["won"]
        return ["lost", "forfeited"] if game.record.reason else ["lost"]

    expected = [
        game.id
        for one in tournaments.every(store)
        for game in games.of_tournament(store, one, hands=False)
        if 2 in game.bots and opponent in ("", *game.bots) and tournament in ("", one.id) and one.rule_set == 1
        if result in ("", *results_of(game))
    ]
    assert expected
    assert sorted(listed(client, f"/bots/2?result={result}&opponent={opponent}&tournament={tournament}")) == expected


def test_self_play_is_listed_once_and_its_seats_are_told_apart(client):
    first, _ = listed(client, f"/bots/1?tournament={SELF_PLAY}")
    assert "Adaeze@1 (seat 1)" in client.get(f"/games/{first}").text


def test_nothing_of_an_unfinished_tournament_names_a_card_or_its_secret(pages, client, store):
    unfinished = tournaments.get(store, UNFINISHED)
    everything = "".join(pages.values())
    assert "made an illegal move" in pages[f"/tournaments/{UNFINISHED}"]
    assert "Qh is not" not in everything
    assert unfinished.secret.hex() not in everything
    assert unfinished.commitment in everything
    assert tournaments.get(store, ROUND_ROBIN).secret.hex() in everything
    for game in range(unfinished.first_game, unfinished.first_game + unfinished.games):
        response = client.get(f"/games/{game}")
        assert response.status_code == 403
        assert "has not finished" in response.text and 'id="story"' not in response.text


def test_an_unfinished_tournament_is_running_only_while_a_process_holds_it(client, home):
    assert "interrupted Tournament 4 3 of 4 games" in words(client.get("/").text)
    with locks.claim(home, UNFINISHED):
        assert "running Tournament 4 3 of 4 games" in words(client.get("/").text)


def test_markup_and_terminal_escapes_stay_text(pages, client):
    for text in [*pages.values(), client.get("/games/13").text]:
        assert MARKUP not in text and "<b id=injected>" not in text and "\x1b" not in text
    endings = [row[-1] for row in Html(pages["/bots/2"]).tables["games"]]
    assert "It resigned: </script><b id=injected>Adaeze\\x1b[31m" in endings


def test_pages_need_nothing_inline_and_nothing_from_elsewhere(pages, client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    for path, text in pages.items():
        if not path.startswith("/static/"):
            page = Html(text)
            assert not [address for address in addresses(text) if address.startswith("/") or ":" in address]
            assert not [name for _, attributes in page.tags for name in attributes if name.startswith(("style", "on"))]


def test_a_replay_holds_the_recorded_moves_and_finds_each_deal_in_the_mirrored_game(client, store):
    hands = json.loads(re.search('type="application/json">(.*?)</script>', client.get("/games/1").text)[1])["hands"]
    recorded, mirrored = (games.get(store, game).record.hands for game in (1, 2))
    for hand, record in zip(hands, recorded, strict=True):
        assert [move["action"] for move in hand["moves"]] == [move.split()[0] for move in record.to_json()["moves"]]
        assert tuple(hand["showdown"]["points"]) == record.points
        assert hand["twin"] is None or mirrored[hand["twin"] - 1].deck[:21] == record.deck[:21]
    assert hands[1]["twin"] == 2


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/games/0", "There is no game 0."),
        ("/games/" + "9" * 30, "There is no game 999"),
        ("/bots/Adaeze", "There is no such bot."),
        ("/bots/1?opponent=99", "There is no such bot."),
        ("/bots/1?page=0", "There is no page 0"),
        ("/bots/1?page=3", "The last is page 2."),
        ("/bots/1/rated/9", "There is no rule set 9."),
        ("/bots/4/tournaments/2", "not in the table of tournament 2"),
        ("/tournaments/" + "9" * 30, "There is no tournament 999"),
        ("/bots/1?page=-1", "must be a whole number"),
        ("/bots/1?result=tied", "A result is one of won"),
        ("/tournaments/9", "There is no tournament 9."),
        ("/tournaments/1/pairings/6", "has no pairing 6."),
        ("/leaderboards/3", "There is no leaderboard 3."),
        ("/logs/1/1.log", "There is no page at this address."),
        ("/static/../site.py", "There is no page at this address."),
    ],
)
def test_an_address_that_names_nothing_gets_a_page_that_says_so(client, path, message):
    response = client.get(path)
    assert response.status_code == 404
    assert message in response.text


def test_the_store_is_never_written(client, store):
    assert client.post("/").status_code == 405
    with pytest.raises(Exception, match="readonly"):
        versions.set_retired(store, "Adaeze", True)


def test_a_store_is_not_created_but_is_noticed_when_it_appears(tmp_path):
    home = Home(tmp_path / "home")
    client = create_app(home).test_client()
    assert "arena tournament" in crawl(client)["/"]
    assert not home.root.exists()
    Store(home, create=True).close()
    made = home.database.read_bytes()
    assert "No rated games yet" in client.get("/").text
    assert home.database.read_bytes() == made
    with Store(home, create=True) as store:
        bots = [versions.submit(store, name, name) for name in "abc"]
        assert "has not played yet" in client.get("/bots/1").text
        hold(store, round_robin(bots[:2]), change=lambda *_: None, finish=False)
        assert "0 of 2 games" in words(crawl(client)["/tournaments/1"])
        assert "No games yet" in words(client.get("/tournaments/1/pairings/0").text)
        hold(store, round_robin(bots[:2]))
        hold(store, round_robin(bots, bots[2]), kind="gauntlet", extends=2)
    assert len(Html(client.get("/").text).tables["leaderboard"]) == 3
    cells = {address for address in addresses(client.get("/tournaments/2").text) if "pairings" in address}
    assert cells == {
        f"../tournaments/{one}/pairings/{pairing}{side}"
        for one, pairing in ((2, 0), (3, 0), (3, 1))
        for side in ("", "/reversed")
    }


def test_a_store_that_cannot_be_read_is_explained_to_the_operator_alone(tmp_path, caplog):
    home = Home(tmp_path)
    sqlite3.connect(home.database).execute("PRAGMA user_version = 999").connection.close()
    response = create_app(home).test_client().get("/")
    assert response.status_code == 503 and str(tmp_path) not in response.text
    assert "newer release" in caplog.messages[0]


def test_a_store_that_goes_missing_is_an_error_that_is_logged_once(tmp_path, caplog):
    home = Home(tmp_path)
    client = create_app(home).test_client()
    Store(home, create=True).close()
    assert client.get("/").status_code == 200
    home.database.unlink()
    assert [client.get("/").status_code for _ in range(2)] == [503, 503]
    assert len(caplog.messages) == 1 and "There is no arena in" in caplog.messages[0]


def test_a_bot_is_charted_across_its_versions(tmp_path):
    fill(Home(tmp_path), bots=3, games=24)
    text = create_app(Home(tmp_path)).test_client().get("/bots/4").text
    assert re.findall(r"<title>@(\d) after tournament (\d)", text) == [("1", "1"), ("1", "2"), ("2", "3"), ("2", "4")]


@pytest.mark.parametrize("values", [(25, 25), (24.93, 25.02), (-7.5, 51), (0, 1000)])
def test_an_axis_holds_its_values(values):
    scale = Scale.covering(values)
    assert all(0 <= scale(value) <= 100 for value in values)
    assert 2 <= len(scale.ticks) <= 11
