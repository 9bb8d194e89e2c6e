"""A member's review: queued by a request, made elsewhere, and the team's own."""

import json
import re

import pytest

from arena import engine
from arena.ladder import members, reviews
from arena.ladder.refusals import ConflictError, ForbiddenError, QuotaError
from arena.rules import PRESETS
from arena.web.app import create_app
from tests.ladder.hosted import accepted, archive, only_house_bot, serving
from tests.ladder.simulated import Simulation
from tests.results.recorded import recorded_game


class Played(Simulation):
    """Every game is the start of one real game, which keeps its review quick."""

    GAME = recorded_game(PRESETS["standard"], 0, forfeit_after=120)[1]

    def record(self, seats, leg):
        return self.GAME


def work(ladder):
    with ladder.context.store() as store:
        reviews.work_through(ladder.context, store)


@pytest.mark.slow  # On a busy machine.
def test_a_review_is_made_outside_the_server_within_a_quota_and_shown_to_its_team_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "evaluate", None)
    monkeypatch.setattr(engine, "value_of_hand", None)
    ladder = Played(tmp_path, reviews_a_day=1, ladder_games=2)
    tokens = {team: ladder.join(team) for team in ("north", "south")}
    north = members.member_with(ladder.context, tokens["north"])
    with pytest.raises(ConflictError, match="no bot"):
        reviews.ask(ladder.context, north)
    for team in tokens:
        ladder.enter(team)
    ladder.rounds()
    with pytest.raises(ConflictError, match="no games to review"):  # Each was forfeited.
        reviews.ask(ladder.context, north)

    def shown(team, address):
        client = create_app(ladder.context.home, ladder=ladder.ladder).test_client()
        client.set_cookie("arena_token", tokens.get(team, ""))
        return client.get(address).text

    def review_on_page(team):
        page = shown(team, "/games/1")
        return json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])["review"], "Review our" in page

    asked = reviews.ask(ladder.context, north, 1)
    assert asked.status == "queued" and reviews.ask(ladder.context, north, 1) == asked
    assert review_on_page("north") == (None, True)
    work(ladder)
    assert reviews.one_review(ladder.context, north, asked.id).review.decisions > 10
    top_habit = reviews.one_review(ladder.context, north, asked.id).review.habits[0]
    assert top_habit.kind.words in shown("north", "/team")
    assert f"games/1#hand={top_habit.example.hand}&amp;move=" in shown("north", f"/team/reviews/{asked.id}")
    review, offered = review_on_page("north")
    assert len(review["seats"]) == 1 and not offered
    assert (review_on_page("south"), review_on_page("nobody")) == ((None, True), (None, False))
    with pytest.raises(QuotaError, match="1 review a day"):
        reviews.ask(ladder.context, north, 2)


def test_a_ladder_may_make_no_reviews(tmp_path):
    ladder = Simulation(tmp_path, reviews_a_day=0)
    with pytest.raises(ForbiddenError, match="on your machine"):
        reviews.ask(ladder.context, ladder.member("north"))


@pytest.mark.slow
def test_a_member_gets_a_review_from_a_real_ladder_and_opens_its_costliest_move(arena, tmp_path):
    member = type(arena)(tmp_path / "member")
    with serving(only_house_bot(arena), "ladder-games = 4", "--jobs", 1) as server:
        accepted(server.members("north")["north"], archive())
        server.wait_until_idle(4, 2)
        member("join", server.url, server.invite("north")["north"])
        screen = member("review", "--ladder").stdout
        assert "gives away" in screen and f"{server.url}games/" in screen
        command = next(line.split()[1:] for line in screen.splitlines() if "arena replay" in line)
        assert "A mistake, which lost" in member(*command).stdout
