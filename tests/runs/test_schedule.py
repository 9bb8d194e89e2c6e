from collections import Counter
from itertools import combinations, product
from random import Random
from unittest.mock import patch

import pytest

from arena.referee.dealing import half_of
from arena.runs.scheduling.schedule import Matchup, Run, Schedule, games_in, without


def schedule_of(matchups, pairs, **options):
    schedule = Schedule(matchups, pairs, **options)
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
        schedule.costs.observe(rng.randrange(12), rng.random())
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
    schedule.costs.observe(11, 1000, games=100)
    runs = schedule.take(2, 2, 0)
    assert any(11 in matchups[run.pairing].bots for run in runs) and games_in(runs) < 20


def test_thirty_bots_start_far_fewer_processes_than_pairings():
    matchups = round_robin(30)
    schedule, starts = schedule_of(matchups, 50), 0
    while schedule:
        starts += len({bot for run in schedule.take(2, 1, 5) for bot in matchups[run.pairing].bots})
    assert starts < 0.3 * 4 * len(matchups)


@pytest.mark.parametrize("seed", range(12))
def test_kept_apart_each_half_has_one_leg_of_every_pair_and_both_seatings(seed):
    rng = Random(seed)
    matchups, pairs = round_robin(rng.randint(2, 12)), rng.randint(1, 90)
    schedule, halves = schedule_of(matchups, pairs, apart=True), ([], [])
    for played in halves:
        while schedule.on_offer:
            runs = schedule.take(rng.randint(1, 8), 1, 0)
            games = [(run.pairing, run.leg, pair) for run in runs for pair in run.pairs]
            done = set(rng.sample(games, len(games) // 2) if rng.random() < 0.2 else games)
            schedule.add(without(runs, done))
            played += done
        schedule.next_half()
        assert sorted((pairing, pair) for pairing, _, pair in played) == [*product(range(len(matchups)), range(pairs))]
        assert abs(sum(1 - 2 * leg for pairing, leg, _ in played if pairing == 0)) <= 1
    assert not schedule and not set(halves[0]) & set(halves[1])
    assert {half_of(pair, leg, pairs) for _, leg, pair in halves[0]} == {0}


def starts_for_thirty_bots(**options):
    matchups = round_robin(30)
    schedule, starts = schedule_of(matchups, 50, **options), 0
    while schedule:
        if not schedule.on_offer:
            schedule.next_half()
        starts += len({bot for run in schedule.take(2, 1, 5) for bot in matchups[run.pairing].bots})
    return starts


def test_keeping_legs_apart_starts_next_to_no_more_processes_and_independent_deals_need_fewer():
    usual = starts_for_thirty_bots()
    assert starts_for_thirty_bots(apart=True) <= usual + 6
    assert starts_for_thirty_bots(mirrored=False) < 0.6 * usual


def test_cutting_a_unit_weighs_as_few_blocks_in_a_large_field_as_in_a_small_one():
    def estimates_a_unit(bots):
        schedule, units = schedule_of(round_robin(bots), 50), 0
        with patch.object(schedule.costs, "of", wraps=schedule.costs.of) as estimate:
            while schedule:
                units += bool(schedule.take(2, 1, 5))
        return estimate.call_count / units

    assert estimates_a_unit(90) < 2 * estimates_a_unit(30)


@pytest.mark.parametrize(("thought", "pairs"), [(0, 333), (0.05, 32)])
def test_a_comparison_begins_with_more_pairs_only_if_the_bots_are_quick(thought, pairs):
    schedule = schedule_of(round_robin(2), 20_000, in_order=True)
    for bot in (0, 1):
        schedule.costs.observe(bot, thought * 10**6, games=10**6)
    first, second = (schedule.take(2, idle, 0) for idle in (2, 1))
    assert sorted(first + second) == [Run(0, leg, range(pairs)) for leg in (0, 1)]
