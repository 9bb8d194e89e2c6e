"""What a ladder's pages say is true in each state of the season, and any advice is for their reader."""

from functools import cache

import pytest

from arena.bots.building import toolchains
from arena.ladder import challenges, contest, members, playing
from arena.ladder.final import play_final, publish
from arena.results import corrections
from arena.runs.scheduling.pairings import head_to_head
from arena.settings import Settings
from arena.store import rounds, teams, troubles, versions
from arena.store import season as stored_season
from arena.web.app import create_app
from arena.web.visit import COOKIE
from tests.ladder.simulated import Simulation
from tests.web.contest import hold, words


@pytest.fixture
def ladder(tmp_path, monkeypatch):
    """Teams 1 to 3 are a, b and c, with versions 1 to 3. The reader is a member of a."""
    made = Simulation(tmp_path / "home", ladder_games=10)
    monkeypatch.setattr(playing, "play", made.play)
    for name, strength in {"a": -2, "b": 0, "c": 2}.items():
        made.enter(name, strength)
    made.rounds()
    token = made.join("a")
    made.ann = members.member_with(made.context, token)
    made.client = create_app(made.context.home, ladder=made.ladder).test_client()
    made.client.set_cookie(COOKIE, token)
    made.says = lambda address: words(made.client.get(address).text)
    return made


def test_rounds_and_challenges_are_called_so(ladder):
    challenge = challenges.challenge(ladder.context, ladder.ann, "b").id
    assert "Round 1" in ladder.says("/tournaments/1")
    listed = ladder.says("/tournaments")
    assert f"Challenge {challenge}" in listed and "Gauntlet" not in listed and "Match" not in listed
    corrections.void(ladder.context, 1, "a bad disk")
    assert "Left out: round 1, which is void" in ladder.says("/")


def test_the_organisers_runs_are_found_without_reading_the_ladders(ladder):
    def steps(store):
        counted = []
        store._db.set_progress_handler(lambda: counted.append(1), 1)
        assert rounds.organisers_own(store) == {own}
        store._db.set_progress_handler(None, 1)
        return len(counted)

    with ladder.context.store() as store:
        pairing = head_to_head(versions.get(store, 1), versions.get(store, 2))
        own = hold(store, [pairing], kind="match").id
        before = steps(store)
        for _ in range(20):
            playing.create(store, "round", 1, [pairing], 2, mirrored=False)
        assert steps(store) <= before


def test_runs_that_are_not_shown_take_no_room_in_the_list(ladder):
    before = ladder.says("/tournaments")
    with ladder.context.store() as store:
        for _ in range(45):  # As the groups of a large final are.
            pairing = head_to_head(versions.get(store, 1), versions.get(store, 2))
            playing.create(store, "final", None, [pairing], 2, mirrored=True)
    assert ladder.says("/tournaments") == before


def test_the_final_is_no_part_of_a_teams_ranks_before_it(ladder):
    ladder.strength[1] = 9
    play_final(ladder.context, Settings())
    publish(ladder.context)
    assert "Place in the final1" in ladder.says("/teams/1")
    with ladder.context.store() as store:
        assert {point.rank for point in stored_season.ranks(store, 1)} == {3}


def test_after_publishing_my_team_says_which_games_each_figure_is_from(ladder):
    ladder.enter("a", 1)
    ladder.rounds()
    play_final(ladder.context, Settings())
    publish(ladder.context)
    appeal = ladder.enter("a")
    with ladder.context.store() as store:
        troubles.set_aside(store, appeal.id, "It could not start.")
    page = ladder.says("/team")
    assert "of 20 in the final" in page and "of 20 in rounds against the finalists" in page
    assert "only when the organiser publishes" in page and "No rating" in page
    assert "No rating yet" not in page and "tried again" not in page


def test_a_team_that_is_disqualified_after_publishing_is_said_to_keep_its_place_for_now(ladder):
    play_final(ladder.context, Settings())
    publish(ladder.context)
    corrections.disqualify(ladder.context, "c", "copied")
    assert "Its place stands until" in ladder.says("/teams/3")
    assert "except in a result that was published before" in ladder.says("/bots/3")
    publish(ladder.context)
    assert "its games count for no one" in ladder.says("/teams/3")


def test_a_retired_team_is_not_said_to_have_no_games(ladder):
    with ladder.context.store() as store:
        versions.set_retired(store, "a", True)
    ladder.rounds()
    for address in ("/team", "/teams/1"):
        assert "retired" in ladder.says(address) and "no games yet" not in ladder.says(address)


def test_a_visitor_is_given_none_of_the_organisers_commands(ladder):
    challenge, newcomer = challenges.challenge(ladder.context, ladder.ann, "b"), ladder.enter("d")
    for address in (f"/tournaments/{challenge.id}", "/tournaments"):
        assert "queued" in ladder.says(address) and "interrupted" not in ladder.says(address)
    for address in (f"/tournaments/{challenge.id}", f"/bots/{newcomer.id}"):
        assert "<code>arena " not in ladder.client.get(address).text


def test_the_contest_page_starts_no_program_once_the_toolchains_are_examined(ladder, monkeypatch):
    asked = []

    def examine(name):
        asked.append(name)
        return toolchains.Finding(toolchains.Tool(name, ""), "1.2", None)

    monkeypatch.setattr(contest, "_examine", cache(examine))
    contest.examine_toolchains(ladder.context)
    assert asked == list(toolchains.TOOLS)
    asked.clear()
    assert "1.2" in ladder.says("/contest") and toolchains.TOOLS.keys().isdisjoint(asked)


def test_a_team_that_is_called_as_a_house_bot_has_its_own_row(ladder):
    with ladder.context.store() as store:
        house = versions.submit(store, "random", ladder.new_content(), house=True)
        own = versions.submit(store, "random 2", ladder.new_content(), team=teams.add(store, "random").id)
    for bot in (house, own):
        ladder.strength[bot.id], ladder.think[bot.id] = 0, 0.001
    ladder.rounds()
    page = ladder.client.get("/").text
    assert [page.count(text) for text in (f'teams/{house.team}"', f'teams/{own.team}"', "flag house")] == [1, 1, 1]
