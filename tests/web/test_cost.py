"""No page does more work as tournaments pile up. Work is counted in SQLite's steps, which no load can change."""

import re

import pytest

from arena.home import Home
from arena.runs.scheduling.pairings import round_robin
from arena.store import tallies, versions
from arena.store.database import Store
from arena.web.app import create_app
from arena.web.pages import selection
from tests.web.contest import hold, listed, words

PATHS = (
    *("/", "/tournaments", "/tournaments/1", "/tournaments/1/pairings/0", "/games/1"),
    *("/bots/1", "/bots/1?result=forfeited", "/bots/1/unrated/1", "/bots/1/tournaments/1", "/bots/3"),
)


def play(home, rounds):
    with Store(home, create=True) as store, store.writing():
        bots = [versions.submit(store, name, name) for name in "abc"]
        for kind in ("gauntlet", "match"):
            for _ in range(rounds):
                hold(store, round_robin(bots[:2]), kind=kind)


@pytest.fixture(autouse=True)
def short_pages(monkeypatch):
    monkeypatch.setattr(selection, "MOST_TOURNAMENTS", 10)


def test_a_page_reads_no_more_from_three_times_the_tournaments(tmp_path, monkeypatch):
    home, steps, connect = Home(tmp_path), [], Store._connect

    def counting(store, uri):
        connect(store, uri)
        store._db.set_progress_handler(lambda: steps.append(1), 10)

    def cost(path):
        steps.clear()
        assert client.get(path).status_code == 200
        return len(steps)

    client, costs = create_app(home).test_client(), []
    for rounds in (40, 80):
        play(home, rounds)
        with monkeypatch.context() as patch:
            patch.setattr(Store, "_connect", counting)
            costs.append({path: cost(path) for path in PATHS})
    assert all(costs[0].values())
    assert {path: (costs[0][path], cost) for path, cost in costs[1].items() if cost > costs[0][path] + 3} == {}


def test_a_run_judges_a_bots_pace_from_its_latest_pairings_alone(tmp_path):
    play(Home(tmp_path), 6)
    with Store(Home(tmp_path)) as store:
        for bot in (1, 2):
            assert [(side.bot, side.tournament) for side in tallies.sample_of_version(store, bot, 2)] == [
                (bot, 5),
                (bot, 6),
            ]


def test_a_long_career_is_counted_a_stretch_at_a_time_and_no_game_is_missed(tmp_path):
    play(Home(tmp_path), 25)
    client, path, found = create_app(Home(tmp_path)).test_client(), "/bots/1", []
    text = words(client.get(path).text)
    assert "in tournaments 16 to 25 only. In all, as on the leaderboard, it has 50 games" in text
    while path:
        found += listed(client, path)
        earlier = re.search('href="[./]*([^"]*)">Earlier', client.get(path).text)
        path = earlier and f"/{earlier[1]}"
    assert sorted(found) == list(range(1, 51))
