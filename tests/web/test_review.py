"""The review on a replay's page."""

import pytest
from playwright.sync_api import expect

from arena.web.app import create_app
from tests.web.contest import serving

# Alters all of the review that seat 0 could not know after so many steps of the first hand.
_SPOIL = """(review, step) => {
  const isKnown = (mark) => mark.seat === 0 && mark.hand === 0 && mark.step <= step;
  const invented = (seat, hand, step) => ({ seat, hand, step, best: "discard Ks", loss: 0.3, habit: "Invented" });
  review.marks = [invented(1, 0, 1), ...review.marks.filter(isKnown), invented(0, 0, step + 1)];
  review.chances = review.chances.map((hand) => hand.map(() => 0.123));
  const own = review.seats[0];
  own.chances = [own.chances[0].map((chance, at) => (at <= step ? chance : 0.9))];
  Object.assign(review, { luck: 0.77, play: -0.77, winner: 1 - review.winner });
  own.loss = review.seats[1].loss = 7;
  return review;
}"""


@pytest.mark.slow
def test_the_page_leads_to_each_mistake_and_a_seats_view_owes_nothing_to_what_it_could_not_know(home, client, page):
    review = client.get("/games/1/review").json
    assert {mark["seat"] for mark in review["marks"]} == {0, 1}
    with serving(create_app(home)) as url:
        page.goto(f"{url}games/1")
        expect(page.locator("#review circle")).to_have_count(len(review["marks"]))
        for mark in review["marks"][:3]:
            page.keyboard.press("x")
            expect(page.locator("#place")).to_contain_text(f"move {mark['step']} of")
            expect(page.locator("#caption")).to_contain_text(
                f"Lost {100 * mark['loss']:.1f} points of win chance. Better:"
            )

        def seen(served, step):
            page.goto("about:blank")
            page.route("**/review", lambda route: route.fulfill(json=served), times=1)
            page.goto(f"{url}games/1#hand=1&move={step}&as=0")
            expect(page.locator("#review polyline")).to_have_count(1)
            return page.locator(".replay").inner_html()

        for step in (0, 9):
            spoilt = page.evaluate(f"([review, step]) => ({_SPOIL})(review, step)", [review, step])
            assert seen(spoilt, step) == seen(review, step)

        page.set_viewport_size({"width": 320, "height": 568})
        felt, button = (page.locator(part).bounding_box() for part in ("#felt", "#to-mistake"))
        assert button["y"] == pytest.approx(page.locator("#back").bounding_box()["y"], abs=4)
        assert button["y"] + button["height"] - felt["y"] <= 568 and button["x"] + button["width"] <= 320
