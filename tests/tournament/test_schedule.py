from collections import Counter
from itertools import combinations
from random import Random

import pytest

from arena.tournament.schedule import Matchup, Run, Schedule, games_in, without


def schedule_of(matchups, pairs, **options):
    schedule = Schedule(matchups, **options)
    schedule.add(Run(number, leg, range(pairs)) for number in range(len(matchups)) for leg in (0, 1))
    return schedule


def round_robin(bots):
    return [Matchup(pair, str(pair)) for pair in combinations(range(bots), 2)]


@pytest.mark.parametrize("seed", range(12))
def test_each_game_is_handed_out_once_and_no_unit_meets_a_deal_twice(seed):
    rng = Random(seed)
    matchups = round_robin(rng.randint(2, 12))
    matchups += [Matchup((99, one.bots[1]), one.deal_key) for one in matchups[:3]]  # As in a comparison with a field.
    pairs, most_bots, workers = rng.randint(1, 300), rng.randint(2, 6), rng.randint(1, 16)
    schedule, played = schedule_of(matchups, pairs, most_bots=most_bots, in_order=seed % 3 == 0), Counter()
    while schedule:
        runs = schedule.take(workers, rng.randint(1, workers), 0)
        games = [(run.pairing, run.leg, pair) for run in runs for pair in run.pairs]
        assert len({(matchups[pairing].deal_key, pair) for pairing, _, pair in games}) == len(games) > 0
        assert len({bot for run in runs for bot in matchups[run.pairing].bots}) <= most_bots
        done = set(rng.sample(games, len(games) // 2) if rng.random() < 0.2 else games)
        schedule.add(without(runs, done))
        played.update(done)
        schedule.observe(rng.randrange(12), rng.random())
    assert played == Counter((n, leg, pair) for n in range(len(matchups)) for leg in (0, 1) for pair in range(pairs))


@pytest.mark.parametrize("workers", [1, 2, 5, 16])
def test_one_pairing_fills_every_worker_evenly(workers):
    schedule, in_hand, sizes = schedule_of(round_robin(2), 800), 0, []
    for idle in range(workers, 0, -1):
        runs = schedule.take(workers, idle, in_hand)
        in_hand += schedule.cost(runs)
        sizes.append(games_in(runs))
    assert max(sizes) <= 1.3 * 1600 / workers and sum(sizes) >= 800


def test_a_slow_bot_goes_first_and_in_small_units():
    matchups = round_robin(12)
    schedule = schedule_of(matchups, 100)
    schedule.observe(11, 1000, games=100)
    runs = schedule.take(2, 2, 0)
    assert any(11 in matchups[run.pairing].bots for run in runs) and games_in(runs) < 20


def test_thirty_bots_start_far_fewer_processes_than_pairings():
    matchups = round_robin(30)
    schedule, starts = schedule_of(matchups, 50), 0
    while schedule:
        starts += len({bot for run in schedule.take(2, 1, 5) for bot in matchups[run.pairing].bots})
    assert starts < 0.3 * 4 * len(matchups)
