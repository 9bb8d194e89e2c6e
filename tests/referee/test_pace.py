import pytest

from arena.referee.conditions import Conditions
from arena.referee.pace import Pace
from arena.referee.player import Player
from arena.rules import PRESETS
from tests.duel import RAW, duel


def tables_by_round(seconds_for, rounds):
    pace, seen = Pace(), []
    for number in range(rounds):
        seen.append(tables := min(pace.tables, 128))
        pace.observe(tables, 0.0004 + seconds_for(tables, number))
    return seen


@pytest.mark.parametrize(
    ("seconds_for", "rounds"),
    [
        pytest.param(lambda tables, _: tables * 30e-6, 25, id="quick"),
        pytest.param(lambda tables, number: tables * 30e-6 if number else 0.5, 50, id="slow to warm up"),
        pytest.param(lambda *_: 0.2, 70, id="slow, but no slower for a large batch"),
    ],
)
def test_a_bot_that_gains_by_many_tables_soon_has_them(seconds_for, rounds):
    assert tables_by_round(seconds_for, rounds)[-1] == 128


@pytest.mark.parametrize("thinks_every", [1, 2, 5])
def test_a_slow_bot_never_has_more_than_two(thinks_every):
    assert max(tables_by_round(lambda tables, number: tables * 0.15 * ((number + 1) % thinks_every == 0), 500)) <= 2


def test_a_new_bot_is_asked_before_a_busy_one_so_that_its_pace_is_learnt():
    new, busy = (Player(None, PRESETS["standard"], Conditions()) for _ in range(2))
    for _ in range(50):
        busy._pace.observe(500, 0.001)
    new.waiting += ["table"]
    busy.waiting += ["table"] * 300
    assert new.due() > busy.due() > 0


def most_prompts_at_once(arena, seconds, games):
    source = RAW % f"print(len(prompts), flush=True); time.sleep({seconds} * len(prompts)); send(reply(*prompts))"
    played = duel(arena.bot(f"bot{games}", source), games=games)
    assert not played.faults
    return max(map(int, played.log.split()))


def test_the_referee_fits_the_tables_to_the_bot(arena):
    assert most_prompts_at_once(arena, 0.08, games=8) <= 3
    assert most_prompts_at_once(arena, 0, games=300) > 20
