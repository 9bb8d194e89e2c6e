"""The site in headless Chromium. The `page` fixture fails a test that leaves an error in the console."""

import re
import signal

import pytest
from playwright.sync_api import expect

from arena.home import Home
from arena.results.replays.steps import replay_game
from arena.store import games, tournaments
from arena.store.database import Store
from arena.web.app import create_app
from arena.web.export import export
from tests.web.contest import MARKUP, listed, serving


@pytest.fixture(scope="module")
def live(home):
    with serving(create_app(home)) as url:
        yield url


@pytest.fixture(scope="module")
def exported(home, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "gin #1"
    export(home, folder, replays=8)
    return folder.as_uri()


def story_of(home, number):
    with Store(home, read_only=True) as store:
        game = games.get(store, number)
        return replay_game(game.record, tournaments.get(store, game.tournament).rules)


def cards(page, where):
    return page.locator(f"{where} [data-card]").evaluate_all("cards => cards.map(card => card.dataset.card)")


def texts(held):
    return [repr(card) for card in held]


def go_from_the_leaderboard_to_a_showdown(page, home, tournament):
    page.get_by_role("link", name="Tournaments").click()
    page.get_by_role("link", name=f"Tournament {tournament}").click()
    page.locator("#cross-table td a").first.click()
    page.locator("#games tbody a").first.click()
    expect(page.locator("#place")).to_contain_text("the deal")
    page.keyboard.press("End")
    expect(page.locator("#place")).to_contain_text("showdown")
    showdown = story_of(home, int(re.search(r"games/(\d+)", page.url)[1])).hands[0].showdown
    assert cards(page, "#near .group:not(.layoffs)") == texts(showdown.holdings[0].cards)
    assert cards(page, "#far .group:not(.layoffs)") == texts(showdown.holdings[1].cards)
    assert page.locator("#near .card").first.bounding_box()["width"] < 150  # So the style sheet was let in.


def test_the_command_follows_a_real_tournament_from_an_empty_home_to_a_showdown(page, arena):
    with arena.start("web", "--port", 0) as server:
        try:
            url = server.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", url)
            page.goto(url)
            expect(page.get_by_role("heading")).to_have_text("No rated games yet")
            assert not arena.home.exists()
            arena("tournament", "simple", "random", "--games", 2, "--jobs", 1)
            expect(page.locator("#leaderboard tbody th > a")).to_have_text(["simple@1", "random@1"])
            go_from_the_leaderboard_to_a_showdown(page, Home(arena.home), 1)
            page.goto("about:blank")  # Or it may still ask something of the stopped server.
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 130
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()


def test_an_export_opens_from_disk_and_leads_to_a_showdown(page, home, exported):
    page.goto(f"{exported}/index.html")
    go_from_the_leaderboard_to_a_showdown(page, home, 2)


def test_an_export_filters_and_pages_a_bots_games_by_itself(page, exported, client):
    page.goto(f"{exported}/bots/2.html")
    ids = page.locator("#games tbody th")
    first = ids.all_inner_texts()
    page.get_by_role("link", name="Last").click()
    expect(page.locator(".pager .place")).to_have_text("Page 2 of 2")
    assert sorted(map(int, first + ids.all_inner_texts())) == sorted(listed(client, "/bots/2"))
    page.select_option("[name=result]", "forfeited")
    page.click("form button")
    expect(ids).to_have_text(["13", "14", "17", "18"])
    expect(page.locator("[name=result]")).to_have_value("forfeited")


def test_a_replay_steps_by_key_and_slider_and_keeps_its_place_in_the_address(page, home, live):
    hands = story_of(home, 1).hands
    page.goto(f"{live}games/1#hand=2&move=5")
    for key, hand, move in (("ArrowRight", 2, 6), ("ArrowLeft", 2, 5), ("n", 3, 0), ("p", 2, 0)):
        page.keyboard.press(key)
        position = hands[hand - 1].position(move)
        assert cards(page, "#near") == texts(position.holdings[0].cards)
        assert cards(page, "#far") == texts(position.holdings[1].cards)
        assert cards(page, "#pile") == texts(position.pile[-4:])
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile("#hand=1&move=end$"))
    page.locator("#slider").fill("7")
    expect(page).to_have_url(re.compile("#hand=1&move=7$"))
    expect(page.locator("#near .loose small")).to_have_text(f"Deadwood {hands[0].position(7).holdings[0].deadwood}")
    expect(page.locator("#ask code")).to_have_text("arena replay 1 --hand 1 --move 7 --ask BOT")

    page.evaluate("location.hash = 'hand=2'")
    expect(page.locator("#place")).to_contain_text("Hand 2")
    page.keyboard.press("m")
    page.wait_for_url(f"{live}games/2#hand=2")
    assert cards(page, "#near") == texts(hands[1].deal.holdings[0].cards)


def test_a_seat_sees_only_what_it_saw_until_the_showdown_with_its_layoffs(page, home, live):
    number, hand = next(
        (number, hand) for number in (1, 2, 5, 6) for hand in story_of(home, number).hands if hand.showdown.layoffs
    )
    draw = [move for move in hand.moves if (move.seat, move.action) == (0, "draw")][-1]
    page.goto(f"{live}games/{number}#hand={hand.number}&move={draw.number}&as=1")
    assert cards(page, "#near") == texts(draw.after.holdings[1].cards)
    assert cards(page, "#far") == texts(draw.after.holdings[0].known)
    expect(page.locator("#far .card")).to_have_count(11)
    expect(page.locator("#caption")).to_contain_text("draws a card")
    expect(page.locator("#moves [aria-current]")).to_contain_text("draws a card")
    page.get_by_role("button", name="The showdown").click()
    assert cards(page, ".layoffs") == texts(hand.showdown.layoffs)
    assert len(cards(page, ".seat")) == 20
    expect(page.locator("#caption")).to_contain_text(f"scores {max(hand.showdown.points)}.")


def test_markup_in_a_name_or_a_reason_is_shown_as_text(page, live):
    page.goto(f"{live}games/13#hand=1&move=end")
    expect(page.locator("#caption")).to_have_text(
        f"Forfeit. {MARKUP}@1 resigned: </script><b id=injected>Adaeze\\x1b[31m."
    )
    assert page.locator("main img, #injected").count() == 0


def test_no_page_is_wider_than_a_phone(page, live):
    page.set_viewport_size({"width": 320, "height": 700})
    for path in ("leaderboards/2", "tournaments/1", "bots/4", "games/3"):
        page.goto(live + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path
