"""The stages of a large final. Pure: it is told who is in it and how they have done.

Each stage is round robins in groups of about equal strength. The top quarter of each group goes on to the next stage,
which has longer pairings, until one group is left. A class's final is that one group from the start.
"""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import TypeVar

from arena.results.ratings.budget import LARGEST_CLASS

_Bot = TypeVar("_Bot")
_GROUP = 16
_LARGEST_LAST_GROUP = 20
_GOING_ON = 1 / 4
_LAST_STAGE_MULTIPLE = 3


def group_count(stage: int, bots: int) -> int:
    """Stages are numbered from 1."""
    return 1 if bots <= (LARGEST_CLASS if stage == 1 else _LARGEST_LAST_GROUP) else ceil(bots / _GROUP)


def games_in(stage: int, groups: int, games: int) -> int:
    """For each pairing, in a final whose plain round robin would have `games`. The fewer are left, the more."""
    if groups == 1:
        return games if stage == 1 else _LAST_STAGE_MULTIPLE * games
    share = 1 if groups <= 5 else 2 if groups <= 20 else 4
    return 2 * ceil(games / share / 2)


def deal_out(best_first: Sequence[_Bot], count: int, placed: Mapping[_Bot, int]) -> list[list[_Bot]]:
    """Into `count` groups, back and forth so that they are equally strong. Those `placed` already keep their group."""
    groups: list[list[_Bot]] = [[] for _ in range(count)]
    for bot in best_first:
        if bot in placed:
            groups[placed[bot]].append(bot)
    for bot in best_first:
        if bot not in placed:
            fewest = min(map(len, groups))
            in_turn = reversed(groups) if fewest % 2 else iter(groups)
            next(group for group in in_turn if len(group) == fewest).append(bot)
    return groups


def going_on(best_first: Sequence[_Bot]) -> Sequence[_Bot]:
    """Of one group."""
    return best_first[: ceil(len(best_first) * _GOING_ON)]
