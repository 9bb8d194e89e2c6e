from collections import defaultdict
from itertools import combinations
from random import Random

import pytest

from arena.runs.scheduling.packing import circles


def members(pairings, most_bots):
    circle_of, found = circles(pairings, most_bots), defaultdict(set)
    assert circle_of.keys() == set(map(frozenset, pairings))
    for bots, circle in circle_of.items():
        found[circle] |= bots
    return list(found.values())


@pytest.mark.parametrize("seed", range(20))
def test_every_pairing_is_in_a_circle_that_is_small_enough(seed):
    rng = Random(seed)
    pairings = [(rng.randrange(15), rng.randrange(15)) for _ in range(rng.randint(1, 120))]  # Self-play too.
    most_bots = rng.randint(2, 6)
    assert max(map(len, members(pairings, most_bots))) <= most_bots


@pytest.mark.parametrize("most_bots", range(2, 7))
def test_round_robins_of_every_size_are_covered_by_circles_that_are_small_enough(most_bots):
    for size in range(2, 45):
        assert max(map(len, members(list(combinations(range(size), 2)), most_bots))) <= most_bots


def test_six_bots_start_once():
    assert members(list(combinations(range(6), 2)), 6) == [set(range(6))]


def test_a_gauntlet_meets_five_at_a_time():
    assert [len(circle) for circle in members([(99, bot) for bot in range(10)], 6)] == [6, 6]


@pytest.mark.parametrize(("most_bots", "starts"), [(3, 480), (4, 350), (6, 180)])
def test_thirty_bots_need_few_starts_for_their_435_pairings(most_bots, starts):
    assert sum(map(len, members(list(combinations(range(30), 2)), most_bots))) <= starts
