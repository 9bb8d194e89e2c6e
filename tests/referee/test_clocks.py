import pytest

from arena.protocol.v1 import referee_pb2 as pb
from arena.referee.clock import Stopwatch, Usage
from arena.referee.dealing import Deals
from arena.referee.table import ScheduledGame, Seat, Table
from arena.rules import PRESETS


def cost_of_a_wait(cpu, queued, stalled=0):
    watch = Stopwatch(0, Usage(5, 5))
    watch.started = 0
    watch.sample(10, Usage(5 + cpu, 5 + queued), stalled)
    return watch.stop(10)


@pytest.mark.parametrize(
    ("cpu", "queued", "stalled", "cost"),
    [
        pytest.param(10, 0, 0, 10, id="computing"),
        pytest.param(0, 0, 0, 10, id="sleeping"),
        pytest.param(2, 8, 0, 2, id="starved by a neighbour"),
        pytest.param(0, 0, 9, 1, id="the referee was suspended"),
        pytest.param(10, 150, 0, 10, id="starving itself buys nothing"),
        pytest.param(40, 0, 0, 40, id="four cores cost four times"),
    ],
)
def test_what_ten_seconds_of_waiting_cost(cpu, queued, stalled, cost):
    assert cost_of_a_wait(cpu, queued, stalled) == pytest.approx(cost, abs=0.06)


@pytest.mark.parametrize(("cores", "cost"), [(1, 1), (3, 21)])
def test_between_prompts_one_core_is_free_and_no_more(cores, cost):
    watch = Stopwatch(0, Usage(0, 0))
    watch.sample(10, Usage(10 * cores, 0))
    watch.started = 10
    assert watch.stop(11) == pytest.approx(cost, abs=0.06)


def test_queueing_between_prompts_earns_no_credit():
    watch = Stopwatch(0, Usage(0, 0))
    watch.sample(10, Usage(0, 10))
    watch.started = 10
    assert watch.stop(11) == 1


def test_sleep_is_charged_once_however_long_other_threads_queue():
    watch = Stopwatch(0, Usage(0, 0))
    watch.started = 0
    watch.slept(12)
    watch.sample(10, Usage(1, 50))
    assert watch.elapsed(10) == 10
    watch.sample(20, Usage(2, 100))
    assert watch.stop(20) == 14


def test_a_late_reading_does_not_make_computing_free():
    watch = Stopwatch(0, Usage(0, 0))
    watch.started = 10
    watch.sample(10, Usage(2, 0))  # Read when the wait was some seconds old.
    watch.sample(20, Usage(3, 12))
    assert watch.stop(20) == 3
    watch.started = 20
    watch.sample(30, Usage(4, 21))
    assert watch.stop(30) == 1


def test_a_late_reading_is_charged_once():
    watch = Stopwatch(0, Usage(0, 0))
    watch.started = 0
    watch.sample(2, Usage(5, 0))
    watch.sample(12, Usage(5, 10))
    assert watch.stop(12) == pytest.approx(5)


def test_a_reading_that_is_ahead_costs_no_more_than_the_wait():
    watch = Stopwatch(0, Usage(0, 0))
    watch.started = 10
    watch.sample(10, Usage(9, 0))
    watch.sample(11, Usage(9, 1))
    assert watch.stop(11) == 1


def test_each_seat_has_its_own_clock_and_loses_when_it_is_spent():
    table = Table(1, PRESETS["standard"], ScheduledGame(0, 0, 0, Deals(b"s", "a/b", 0)), (Seat(3, []), Seat(3, [])))
    shown = []
    for action in (pb.ACTION_PASS, pb.ACTION_PASS, pb.ACTION_DISCARD):
        prompt = pb.Update.FromString(table.prompt(1)).prompts[0]
        shown.append(prompt.time_left_ms)
        table.answer(pb.Answer(action=action, card=prompt.hand[0]), 2)
    assert shown == [3000, 3000, 1000]
    assert (table.record.winner, table.record.ending, table.record.reason) == (1, "timeout", "spent its 3 s clock")
