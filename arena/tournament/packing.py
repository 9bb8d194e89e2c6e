"""Packs pairings into circles of a few bots, since starting a bot costs as much as twenty quick games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator


def circles(pairings: Iterable[tuple[int, int]], most_bots: int) -> dict[frozenset[int], int]:
    """The number of the circle in which each two bots meet. Six bots can play 15 pairings on one start each."""
    unmet: dict[int, set[int]] = defaultdict(set)
    for first, second in pairings:
        unmet[first].add(second)
        unmet[second].add(first)
    return {pairing: number for number, circle in enumerate(_fill(unmet, most_bots)) for pairing in circle}


def _fill(unmet: dict[int, set[int]], most_bots: int) -> Iterator[list[frozenset[int]]]:
    """Begin with the bot that has most left to play, and keep adding the one that brings most pairings."""
    while unmet[first := max(unmet, key=lambda bot: len(unmet[bot]))]:
        members, brings = {first}, Counter(unmet[first])
        while len(members) < most_bots and (guests := brings.keys() - members):
            guest = max(guests, key=lambda bot: (brings[bot], len(unmet[bot]), -bot))
            members.add(guest)
            brings.update(unmet[guest])
        yield [frozenset((bot, other)) for bot in members for other in unmet[bot] & members]
        for bot in members:
            unmet[bot] -= members
