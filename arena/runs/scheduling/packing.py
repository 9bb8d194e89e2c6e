"""Groups pairings so that a unit of work starts few bots: a start costs as much as twenty quick games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, product
from math import ceil

_Unmet = dict[int, set[int]]
_Circle = list[frozenset[int]]


def circles(pairings: Iterable[tuple[int, int]], most_bots: int) -> dict[frozenset[int], int]:
    """Share the pairings among circles: groups of at most `most_bots` bots that play on one start each.

    Returns the number of each pairing's circle. A circle of six bots can hold 15 pairings.
    """
    unmet: _Unmet = defaultdict(set)
    for first, second in pairings:
        unmet[first].add(second)
        unmet[second].add(first)
    plans = (list(_fill(unmet, most_bots, given)) for given in ((), _lines(sorted(unmet), most_bots)))
    best = min(plans, key=lambda plan: sum(len(frozenset().union(*circle)) for circle in plan))
    return {pairing: number for number, circle in enumerate(best) for pairing in circle}


def _fill(to_meet: _Unmet, most_bots: int, given: Iterable[set[int]]) -> Iterator[_Circle]:
    """Yield a circle for each group of bots in `given`, and then greedy ones until every pairing is in a circle."""
    unmet = {bot: set(others) for bot, others in to_meet.items()}
    for members in chain(given, _greedy(unmet, most_bots)):
        if circle := [frozenset((bot, other)) for bot in members for other in unmet[bot] & members]:
            yield circle
        for bot in members:
            unmet[bot] -= members


def _greedy(unmet: _Unmet, most_bots: int) -> Iterator[set[int]]:
    """Begin with the bot that has most left to play, and keep adding the one that brings most pairings."""
    while unmet[first := max(unmet, key=lambda bot: len(unmet[bot]))]:
        members, brings = {first}, Counter(unmet[first])
        while len(members) < most_bots and (guests := brings.keys() - members):
            guest = max(guests, key=lambda bot: (brings[bot], len(unmet[bot]), -bot))
            members.add(guest)
            brings.update(unmet[guest])
        yield members


def _lines(bots: Sequence[int], most_bots: int) -> Iterator[set[int]]:
    """Yield groups of bots by a transversal design, in which two bots of different rows meet just once.

    The bots are laid out in rows of a prime length, and each group is a line across the rows. It is best when the rows
    are nearly full: 30 bots need 180 starts this way, and 234 by `_greedy`.
    """
    least = max(2, most_bots - 1, ceil(len(bots) / most_bots))
    width = next(number for number in count(least) if all(number % factor for factor in range(2, number)))
    for offset, slope in product(range(width), repeat=2):
        places = (row * width + (offset + slope * row if row < width else slope) % width for row in range(most_bots))
        yield {bots[place] for place in places if place < len(bots)}
