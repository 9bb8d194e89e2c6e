"""The site with long names and stakes, on two phones and a laptop."""

import re

import pytest
from playwright.sync_api import expect

from arena.context import Context
from arena.results.replays import finding
from arena.store import games, tournaments
from arena.store.database import Store
from arena.web.app import create_app
from tests.web.contest import serving
from tests.web.course import FRIENDLY, NEW, OLD, PLAIN, PREFIX, REPLACEMENT, RIVAL, VOID, WEEK_1

pytestmark = pytest.mark.slow

# Text that lies over other text, is cut off by its box, or runs off the page.
_FAULTS = """() => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const boxes = [], faults = [];
  while (walker.nextNode()) {
    const text = walker.currentNode, range = new Range();
    if (!text.data.trim() || text.parentElement.closest("svg, select, .unseen, .skip")) continue;
    range.selectNode(text);
    for (const box of range.getClientRects()) if (box.width) boxes.push([box, text]);
  }
  boxes.forEach(([a, text], at) => {
    for (const [b, other] of boxes.slice(0, at)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > Math.min(a.height, b.height) / 2) faults.push(`${text.data} over ${other.data}`);
    }
    if (a.right > innerWidth && !text.parentElement.closest(".cross")) faults.push(`${text.data} off the page`);
    for (let node = text.parentElement; node; node = node.parentElement) {
      const cuts = getComputedStyle(node).overflowX === "hidden";
      if (cuts && a.right > node.getBoundingClientRect().right + 1) faults.push(`${text.data} cut off`);
    }
  });
  return document.documentElement.scrollWidth > innerWidth ? [...faults, "too wide"] : faults;
}"""


@pytest.fixture(scope="module")
def url(term):
    with serving(create_app(term)) as url:
        yield url


@pytest.fixture(params=[320, 390, 1280])
def page(page, request):
    page.set_viewport_size({"width": request.param, "height": 700})
    return page


def first_game(term, tournament, wanted=lambda game: True):
    with Store(term, read_only=True) as store:
        return next(game.id for game in games.of_tournament(store, tournaments.get(store, tournament)) if wanted(game))


def old_against_new(term):
    return first_game(term, FRIENDLY, lambda game: game.bots == (OLD, NEW))


def visible(page, selector):
    return page.locator(selector).filter(visible=True)


def test_no_text_lies_over_other_text_or_is_cut_off(page, url, term):
    for path in (
        *("leaderboards/1", "tournaments", f"tournaments/{WEEK_1}", f"tournaments/{VOID}", f"bots/{RIVAL}/rated/1"),
        *(f"bots/{OLD}", f"tournaments/{REPLACEMENT}/pairings/0", f"games/{old_against_new(term)}#hand=1&move=end"),
    ):
        page.goto(url + path)
        assert page.evaluate(_FAULTS) == [], path


def test_a_late_entrys_only_opponent_is_apart_and_a_figure_opens_games_that_say_how_they_ended(page, url):
    page.goto(f"{url}tournaments/{WEEK_1}")
    expect(page.locator("#standings .apart")).to_contain_text("expert@1")
    expect(page.locator("#standings .apart .medal")).to_have_count(0)
    expect(visible(page, "#standings .apart .figure").first).to_have_text(re.compile("^4( games)?$"))
    row = page.locator("#standings tr", has_text="omega@1")
    expect(row.get_by_text("\N{MINUS SIGN}333").filter(visible=True)).to_have_count(1)
    row.locator(".bad .figure").filter(visible=True).click()
    expect(visible(page, "table.games .words")).to_have_text(["It spent its 30 s clock"] * 3)

    page.go_back()
    page.locator("#cross-table td", has_text="2 forfeits").click()
    expect(page.locator("#games h2")).to_contain_text("omega@1")
    expect(page.locator("table.games tbody tr")).to_have_count(8)


def test_two_versions_of_one_bot_read_differently_all_over_a_replay(page, url, term):
    page.goto(f"{url}games/{old_against_new(term)}")
    whole = [f"{PREFIX}alpha@1", f"{PREFIX}alpha@2"]
    expect(page.locator("[data-seat] bdi")).to_have_text(whole)
    expect(page.locator(".plate bdi")).to_have_text(whole[::-1])
    expect(page.locator("#sheet thead bdi")).to_have_text([re.compile("^Wolfe.*alpha@1$"), re.compile("alpha@2$")])


def test_a_forfeit_is_worded_for_its_own_seat_alone_and_can_be_put_to_a_bot(page, url, term):
    game = first_game(term, WEEK_1, lambda game: game.record.reason)
    loser = finding.load(Context(term), game).replay.forfeit.seat
    page.goto(f"{url}games/{game}#hand=1&move=end&as={1 - loser}")
    expect(page.locator("#caption")).to_contain_text("ran out of time")
    assert "30 s clock" not in page.inner_text("main")
    page.click(f"[data-seat='{loser}']")
    expect(page.locator("#verdict")).to_contain_text("spent its 30 s clock")
    game = first_game(
        term, WEEK_1, lambda one: one.record.reason and finding.load(Context(term), one.id).replay.forfeit.on_turn
    )
    page.goto(f"{url}games/{game}#hand=1&move=end")
    expect(visible(page, "#ask code")).to_have_text(f"arena replay {game} --hand 1 --move 1 --ask BOT")


def test_the_mirror_keeps_to_one_bots_view_and_says_when_it_lacks_the_deal(page, url, term):
    first = first_game(term, PLAIN)
    game = max((finding.load(Context(term), first + leg) for leg in (0, 1)), key=lambda one: len(one.replay.hands))
    last = len(game.replay.hands)
    assert last not in game.twins
    page.goto(f"{url}games/{game.game.id}#hand={last}&as=0")
    expect(visible(page, "#mirror-note")).to_contain_text("never had this hand's deal")
    expect(page.locator("#mirror")).to_have_text("Mirrored game, from hand 1")
    page.keyboard.press("m")
    page.keyboard.press("End")
    expect(page.locator("#place")).to_have_text(f"Hand {last} · showdown")  # A seat is not told how many there are.
    page.locator("#sheet tbody a").first.click()
    expect(page.locator("#mirror-note")).to_contain_text(f"{game.names[0][-7:]} saw it there")
    page.click("#mirror")
    expect(page).to_have_url(re.compile("#hand=1&as=1$"))
    expect(page.locator("[aria-pressed=true]")).to_have_text(f"As {game.names[0]}")


def test_a_link_is_offered_with_no_clipboard_space_plays_after_a_click_and_skipping_keeps_the_place(page, url):
    page.goto(f"{url}games/1#hand=1&move=3")
    page.evaluate("Object.defineProperty(navigator, 'clipboard', { value: undefined })")
    page.click("#permalink")
    expect(visible(page, "#address")).to_have_value(f"{url}games/1#hand=1&move=3")
    page.click("#forward")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_attribute("aria-label", "Pause")
    page.keyboard.press("End")
    page.locator(".skip").press("Enter")
    expect(page.locator("main")).to_be_focused()
    expect(page).to_have_url(f"{url}games/1#hand=1&move=end")
    expect(page.locator("#place")).to_contain_text("showdown")
