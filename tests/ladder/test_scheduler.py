"""The real scheduler and its threads, with games that last until the test lets them end."""

from contextlib import contextmanager
from dataclasses import replace
from threading import Event, Thread

import pytest

from arena.errors import ArenaError, StoppedError
from arena.ladder import challenges
from arena.ladder import scheduler as scheduling
from arena.results.season_states import Step, take_step
from arena.store import tournaments
from tests.harness import wait_for
from tests.ladder.simulated import Simulation


class Stalling(Simulation):
    """No tournament ends while it holds one of the teams in `stalled`, or can begin with one of the `broken`."""

    def __init__(self, folder):
        super().__init__(folder, ladder_games=4)
        self.stalled, self.broken, self.held, self.stopped = set(), set(), set(), []

    def play(self, context, number):
        with context.store() as store:
            names = {bot.name for bot in tournaments.entrants(tournaments.pairings(store, number))}
        if names & self.broken:
            raise ArenaError("its build has gone")
        while names & self.stalled:
            self.held.add(number)
            if context.stop.wait(0.01):
                self.held.discard(number)
                self.stopped.append(number)
                raise StoppedError
        super().play(context, number)

    @contextmanager
    def scheduled(self, lanes):
        stop = Event()
        thread = Thread(target=scheduling.Scheduler(replace(self.context, stop=stop), lanes, self.play).run)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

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
        assert len(ladder.stopped) == 1  # With two lanes, slow play kept one.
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


def test_a_round_that_cannot_be_played_holds_up_nobody_and_is_tried_again(ladder, monkeypatch, caplog):
    monkeypatch.setattr(scheduling, "_RETRY_SECONDS", 0.3)
    ladder.broken.add("broken")
    ladder.enter("broken"), ladder.enter("new")
    with ladder.scheduled(1):
        wait_for(lambda: ladder.games("new") == 8 and "its build has gone" in caplog.text)
        ladder.broken.clear()
        wait_for(lambda: ladder.games("broken") == 12)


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
