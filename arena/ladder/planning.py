"""Who plays next. Pure: it is told what has been played, and returns a round.

A round is one bot against some of the others. Every pairing is one of its two bots' to play, and takes that team's
turn: a slow bot's if there is one, and otherwise the newcomer's.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arena.store.rounds import Meeting

ROUND_SECONDS = 8.0
SLOW_SECONDS = 0.5
"""A bot that thinks for longer than this in a game is slow."""
_START_SECONDS = 0.3  # Guesses at what it costs to start a bot, and to referee a game.
_REFEREE_SECONDS = 0.01
_FIRST_GAMES = 10
_GROWTH = 9


@dataclass(frozen=True)
class Contender:
    version: int
    team: int
    listed: bool
    """Whether the table already shows this version."""
    think: float | None
    """Seconds a game, lately. None until it has played."""

    @property
    def slow(self) -> bool:
        return (self.think or 0) > SLOW_SECONDS

    @cached_property
    def duty(self) -> tuple[float, bool, int]:
        """A pairing is for the bot with the greater to play."""
        return (self.think or 0) if self.slow else 0, not self.listed, self.version


class RoundPlan(NamedTuple):
    bot: Contender
    opponents: list[Contender]
    games: int
    """Against each."""


def pair(first: int, second: int) -> tuple[int, int]:
    return (first, second) if first < second else (second, first)


class GamesSoFar:
    """What the rounds so far add up to, by `pair` of versions."""

    def __init__(self, meetings: Iterable[Meeting]) -> None:
        self.games: Counter[tuple[int, int]] = Counter()
        self.planned: Counter[tuple[int, int]] = Counter()
        self.think: dict[int, float] = {}
        for one in meetings:
            key = pair(one.first, one.second)
            self.games[key] += one.games
            self.planned[key] += one.planned
            if one.games:
                for bot, total in zip((one.first, one.second), one.think_ms, strict=True):
                    lately = total / 1000 / one.games
                    self.think[bot] = 0.75 * self.think.get(bot, lately) + 0.25 * lately


def next_round(
    field: Sequence[Contender], played: GamesSoFar, cap: int, free: Collection[int], spent: Mapping[int, float]
) -> RoundPlan | None:
    """A round for one of the `free` versions, or None if none has games to play. `spent` is each team's time so far.

    A version's first round is one pair of games, which shows its pace before anyone else has to wait for it. Then the
    least-played pairings go first, and then the team that has had least of the machine. Among slow bots only time
    counts.
    """
    timed = sorted((one for one in field if one.think is not None), key=lambda one: one.think or 0)
    bots = sorted((one for one in field if one.version in free), key=lambda one: (spent.get(one.team, 0), one.version))
    for bot in (bot for bot in bots if bot.think is None):
        others = timed or [one for one in field if one != bot]
        if others and not any(played.planned[pair(bot.version, one.version)] for one in field):
            return RoundPlan(bot, others[:1], 2)
    choices = []
    for bot in (bot for bot in bots if bot.think is not None):
        others = [one for one in timed if one.duty < bot.duty]
        counts = [played.planned[pair(bot.version, one.version)] for one in others]
        if (level := min(counts, default=cap)) < cap:
            choices.append((bot, [one for one, count in zip(others, counts, strict=True) if count == level], level))
    return _sized(*min(choices, key=lambda one: 0 if one[0].slow else one[2]), cap) if choices else None


def _sized(bot: Contender, opponents: list[Contender], level: int, cap: int) -> RoundPlan:
    """As much as fits in a round. The opponents come quickest first."""

    def cost(opponent: Contender) -> float:
        return _REFEREE_SECONDS + (bot.think or 0) + (opponent.think or 0)

    fits = max(2, int(ROUND_SECONDS / cost(opponents[0])) // 2 * 2)
    games = min(cap - level, max(_FIRST_GAMES, _GROWTH * level), 2 if bot.slow and not level else fits)
    chosen: list[Contender] = []
    seconds = 0.0
    for opponent in opponents:
        seconds += _START_SECONDS + games * cost(opponent)
        if chosen and seconds > ROUND_SECONDS:
            break
        chosen.append(opponent)
    return RoundPlan(bot, chosen, games)


def has_met_everyone(bot: Contender, field: Sequence[Contender], played: GamesSoFar) -> bool:
    """It need not wait for a pairing that is another bot's to play, such as a slow one's."""
    owed = [one for one in field if one.think is not None and one.duty < bot.duty]
    return bot.think is not None and all(played.games[pair(bot.version, one.version)] for one in owed)
