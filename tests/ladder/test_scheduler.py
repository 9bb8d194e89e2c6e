"""The real scheduler and its threads, with games that last until the test lets them end."""

import pytest

from arena.context import BotStalled
from arena.errors import ArenaError, StoppedError
from arena.ladder import challenges
from arena.ladder import scheduler as scheduling
from arena.results.season_states import Step, take_step
from arena.store import rounds, tournaments, troubles
from tests.harness import wait_for
from tests.ladder.simulated import Simulation


class Stalling(Simulation):
    """No tournament ends while it holds one of the teams in `stalled`, or can begin with one of the `broken`.

    Those in `noticed` are reported as the referee would report them.
    """

    def __init__(self, folder):
        super().__init__(folder, ladder_games=4)
        self.stalled, self.broken, self.noticed, self.held, self.stopped = set(), set(), set(), set(), []

    def play(self, context, number, without=()):
        with context.store() as store:
            bots = [bot for bot in tournaments.entrants(tournaments.pairings(store, number)) if bot.id not in without]
        names = {bot.name for bot in bots}
        if names & self.broken:
            raise ArenaError("the sandbox has gone")
        for bot in bots:
            if bot.name in self.stalled & self.noticed:
                context.report(BotStalled(bot.id))
        while names & self.stalled:
            self.held.add(number)
            if context.stop.wait(0.01):
                self.held.discard(number)
                self.stopped.append(number)
                raise StoppedError
        super().play(context, number, without=without)

    def games(self, team):
        return getattr(self.table().get(team), "games", 0)


@pytest.fixture
def ladder(tmp_path):
    made = Stalling(tmp_path)
    made.enter("a"), made.enter("b")
    made.rounds()
    return made


@pytest.mark.parametrize("lanes", [1, 2])
def test_slow_bots_give_way_to_a_newcomer_and_are_taken_up_again(ladder, lanes):
    ladder.enter("slow", think=30), ladder.enter("slower", think=31)
    ladder.rounds(most=2)
    ladder.stalled |= {"slow", "slower"}
    with ladder.scheduled(lanes):
        wait_for(lambda: len(ladder.held) == lanes)
        ladder.enter("new")
        wait_for(lambda: ladder.games("new") == 8)
        assert len(ladder.stopped) == 1  # With two lanes, slow play has a third of its own.
        ladder.stalled.clear()
        wait_for(lambda: {row.games for row in ladder.table().values()} == {16})


def test_a_bot_that_turns_slow_is_found_out(ladder, monkeypatch):
    monkeypatch.setattr(scheduling, "_OVERDUE_SECONDS", 0.3)
    ladder.enter("sly")
    ladder.stalled.add("sly")
    with ladder.scheduled(1):
        wait_for(lambda: ladder.held)
        ladder.enter("new")
        wait_for(lambda: ladder.games("new") == 8)


@pytest.mark.parametrize("lanes", [1, 2])
def test_a_round_goes_on_without_an_opponent_that_begins_to_hang(ladder, lanes, monkeypatch):
    monkeypatch.setattr(scheduling, "_OVERDUE_SECONDS", 1000)
    ladder.enter("c"), ladder.enter("d"), ladder.rounds()
    ladder.stalled, ladder.noticed = {"a", "c"}, {"a", "c"}
    with ladder.scheduled(lanes):
        ladder.enter("d")
        wait_for(lambda: (ladder.table()["d"].version, ladder.games("d")) == (2, 4))
        ladder.stalled.clear()
        wait_for(lambda: {row.games for row in ladder.table().values()} == {12})
        ladder.enter("new")  # Their pairings with it are played without a stall, which clears them.
        with ladder.context.store() as store:
            wait_for(lambda: not troubles.stalling(store) and not rounds.unfinished(store))


def test_idle_lanes_all_work_for_one_newcomer(tmp_path):
    ladder = Stalling(tmp_path)
    for number in range(13):
        ladder.enter(f"team {number}")
    ladder.rounds()
    ladder.enter("new"), ladder.rounds(most=1)
    ladder.stalled.add("new")
    with ladder.scheduled(3):
        wait_for(lambda: len(ladder.held) == 3)


def test_a_round_that_cannot_be_played_holds_up_nobody_and_is_tried_again(ladder, monkeypatch, caplog):
    monkeypatch.setattr(scheduling, "_RETRY_SECONDS", 0.3)
    ladder.broken.add("broken")
    ladder.enter("broken"), ladder.enter("new")
    with ladder.scheduled(1) as scheduler:
        wait_for(lambda: ladder.games("new") == 8 and "the sandbox has gone" in caplog.text and scheduler.failing)
        ladder.broken.clear()
        wait_for(lambda: ladder.games("broken") == 12 and not scheduler.failing)


def test_a_challenge_is_played_and_never_rated_and_a_final_stops_all_else(ladder):
    member, before = ladder.member("a"), ladder.table()
    with ladder.scheduled(2):
        made = challenges.challenge(ladder.context, member, "B")
        wait_for(lambda: challenges.one_challenge(ladder.context, member, made.id).status == "finished")
        ladder.stalled.add("a")
        challenges.challenge(ladder.context, member, "b")
        wait_for(lambda: ladder.held)
        with ladder.context.store() as store:
            take_step(store, Step.PLAY_FINAL)
        wait_for(lambda: ladder.stopped)
    assert ladder.table() == before
