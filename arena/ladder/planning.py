"""Who plays next. Pure: it is told what has been played, and returns a round.

A round is one bot against some of the others, and takes that team's turn. In a class every pair meets. In a larger
field each version has a budget of games: half against a spread of the whole table, and half near its own rating.
A slow bot is never the opponent in a quicker bot's round, so its time is its own team's.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil, inf
from typing import NamedTuple

from arena.results.ratings.budget import budget_of
from arena.results.ratings.fit import skill_from_score
from arena.results.ratings.skill import NEW
from arena.store.rounds import Meeting

ROUND_SECONDS = 8.0
SLOW_SECONDS = 0.5
"""A bot that thinks for longer than this in a game is slow."""
LISTED_GAMES, LISTED_OPPONENTS = 400, 8
"""With these, a new version takes its team's place in the table."""
_START_SECONDS = 0.3  # Guesses at what it costs to start a bot, and to referee a game.
_REFEREE_SECONDS = 0.003
_MOST_OPPONENTS = 10
_OPPONENTS_IN_A_BUDGET = 20
_NEAR = 0.25  # The share of the table that is near a bot.
_RECENT_GAMES = 50
# These two keep the cost of planning a round from growing with the field.
_MOST_CANDIDATES = 300  # A round's opponents are chosen from a sample of so many.
_SORTED_A_ROUND = 128  # Versions, on average. A larger field's order of turns serves for several rounds.


@dataclass(slots=True)
class Contender:
    version: int
    team: int
    listed: bool = False
    """Whether the table already shows this version."""
    think: float | None = None
    """Seconds a game, lately. None until it has played."""
    stalls: bool = False
    """Whether it has lately kept other bots waiting, by starting slowly or by hanging."""
    set_aside: bool = False

    @property
    def slow(self) -> bool:
        return self.stalls or (self.think or 0) > SLOW_SECONDS

    @property
    def duty(self) -> tuple[bool, float, bool, int]:
        """Orders bots by who pays for a pairing: the slower, then the newer."""
        return self.stalls, (self.think or 0) if self.slow else 0, not self.listed, self.version


class RoundPlan(NamedTuple):
    bot: Contender
    opponents: list[Contender]
    games: int
    """Against each."""


class Played(NamedTuple):
    """One bot's games against another."""

    planned: int = 0
    games: int = 0
    score: float = 0


_UNMET = Played()


class Planner:
    """The active versions and their games against each other. It is told of each change, so no step reads it all."""

    def __init__(self, ladder_games: int) -> None:
        self.ladder_games = ladder_games
        self.contenders: dict[int, Contender] = {}
        """By version id, as is all else here."""
        self._met: dict[int, dict[int, Played]] = {}
        self._planned: Counter[int] = Counter()
        self._games: Counter[int] = Counter()
        self._skills: Mapping[int, float] = {}
        self._by_skill: list[Contender] | None = None
        self._in_turn: list[Contender] = []
        self._rounds_until_sort = 0
        self.slow_thinkers: set[int] = set()
        self.changed: set[int] = set()
        """The versions whose games have changed, until the reader clears it."""

    def add(self, bot: Contender) -> None:
        self.contenders[bot.version], self._met[bot.version], self._by_skill = bot, {}, None
        self._rounds_until_sort = 0

    def remove(self, version: int) -> None:
        """Its games no longer count, so its opponents may have some to make up."""
        self._forget_games(version)
        del self.contenders[version], self._met[version], self._planned[version], self._games[version]
        self.slow_thinkers.discard(version)
        self._by_skill, self._rounds_until_sort = None, 0

    def set_skills(self, skills: Mapping[int, float]) -> None:
        self._skills, self._by_skill = skills, None

    def set_meetings(self, version: int, meetings: Sequence[Meeting]) -> None:
        """All of this version's, oldest first, in place of what was known of them."""
        self._forget_games(version)
        sums: dict[int, Played] = defaultdict(Played)
        for meeting in meetings:
            side = int(meeting.second == version)
            other = self.contenders.get(meeting.first if side else meeting.second)
            if other is not None:
                planned, games, score = sums[other.version]
                score += meeting.totals[side].score
                sums[other.version] = Played(planned + meeting.planned, games + meeting.games, score)
                if other.think is None:
                    self._time(other, [meeting])
        for opponent, played in sums.items():
            self._met[version][opponent] = played
            self._met[opponent][version] = Played(played.planned, played.games, played.games - played.score)
            for bot in (version, opponent):
                self._planned[bot] += played.planned
                self._games[bot] += played.games
        self._time(self.contenders[version], meetings)
        self.changed.update(sums, [version])

    def _time(self, bot: Contender, meetings: Sequence[Meeting]) -> None:
        bot.think = _lately(bot.version, meetings)
        if (bot.think or 0) > SLOW_SECONDS:
            self.slow_thinkers.add(bot.version)
        else:
            self.slow_thinkers.discard(bot.version)

    def _forget_games(self, version: int) -> None:
        for opponent, played in self._met[version].items():
            del self._met[opponent][version]
            self._planned[opponent] -= played.planned
            self._games[opponent] -= played.games
        self._met[version], self._planned[version], self._games[version] = {}, 0, 0

    def may_be_listed(self, bot: Contender) -> bool:
        """It need not wait for a pairing that is another bot's to play, such as a slow one's."""
        if bot.think is None:
            return False
        met, budget = self._met[bot.version], self._budget()
        enough_games = self._games[bot.version] >= min(LISTED_GAMES, budget or LISTED_GAMES)
        if enough_games and sum(played.games > 0 for played in met.values()) >= LISTED_OPPONENTS:
            return True
        return all(
            met.get(other.version, _UNMET).games for other in self.contenders.values() if self._hosts(bot, other)
        )

    def next_round(self, is_free: Callable[[Contender], bool], spent: Mapping[int, float]) -> RoundPlan | None:
        """A round for a version that `is_free`, or None if none has games to play. `spent` is each team's time so far.

        Versions that have not played go first, then those not listed yet, then the team that has had least time.
        """
        if self._rounds_until_sort > 0 and (plan := self._first_round(is_free)):
            self._rounds_until_sort -= 1
            return plan
        budget = self._budget() or inf
        self._in_turn = [bot for bot in self.contenders.values() if self._planned[bot.version] < budget]
        self._in_turn.sort(key=lambda bot: (bot.think is not None, bot.listed, spent.get(bot.team, 0), bot.version))
        self._rounds_until_sort = len(self._in_turn) // _SORTED_A_ROUND
        return self._first_round(is_free)

    def _first_round(self, is_free: Callable[[Contender], bool]) -> RoundPlan | None:
        budget = self._budget()
        for bot in self._in_turn:
            if bot.set_aside or not is_free(bot) or self._planned[bot.version] >= (budget or inf):
                continue
            if bot.think is None:
                plan = None if self._is_being_timed(bot) else self.trial(bot)
            elif budget:
                plan = self._from_budget(bot, budget)
            else:
                plan = self._from_class(bot)
            if plan:
                self._in_turn.remove(bot)
                return plan
        return None

    def trial(self, bot: Contender) -> RoundPlan | None:
        """One pair of games, which shows a version's pace before anyone else has to wait for it."""
        met = self._met[bot.version]
        candidates = self._sample(list(self.contenders.values()), bot)
        others = [other for other in candidates if other is not bot and not other.set_aside]
        if not others:
            return None

        def suitability(other: Contender) -> tuple[bool, bool, int, int]:
            return other.slow, other.think is None, met.get(other.version, _UNMET).planned, self._planned[other.version]

        opponent = min(others, key=suitability)
        if met.get(opponent.version, _UNMET).planned >= self.ladder_games and not bot.set_aside:
            return None
        return RoundPlan(bot, [opponent], 2)

    def _is_being_timed(self, bot: Contender) -> bool:
        return any(bot.slow or not self.contenders[opponent].slow for opponent in self._met[bot.version])

    def _budget(self) -> int | None:
        return budget_of(len(self.contenders), self.ladder_games)

    def _hosts(self, bot: Contender, other: Contender) -> bool:
        """Whether `other` may be an opponent in `bot`'s round."""
        if other.think is None or other.set_aside or other is bot:
            return False
        if not other.slow and self._budget():
            return True
        return other.duty < bot.duty

    def _from_class(self, bot: Contender) -> RoundPlan | None:
        """The least-played of its pairings."""
        met = self._met[bot.version]
        others = [other for other in self.contenders.values() if self._hosts(bot, other)]
        counts = [met.get(other.version, _UNMET).planned for other in others]
        if (level := min(counts, default=self.ladder_games)) >= self.ladder_games:
            return None
        least_played = [other for other, count in zip(others, counts, strict=True) if count == level]
        games = min(self.ladder_games - level, 2 if bot.slow and not bot.stalls and not level else self.ladder_games)
        return _sized(bot, sorted(least_played, key=lambda other: (other.slow, _shuffled(bot, other))), games)

    def _from_budget(self, bot: Contender, budget: int) -> RoundPlan | None:
        planned = self._planned[bot.version]
        each = 2 * ceil(budget / _OPPONENTS_IN_A_BUDGET / 2)
        games = min(each, _games_that_fit(bot, bot))
        spreading = planned < budget // 2
        lacking = (budget // 2 if spreading else budget) - planned
        fitting = int(ROUND_SECONDS / (_START_SECONDS + games * _seconds_a_game(bot, bot)))
        count = max(1, min(_MOST_OPPONENTS, fitting, ceil(lacking / games)))
        if spreading and not bot.listed:
            count = max(count, min(fitting, LISTED_OPPONENTS))

        for candidates in self._choices_of_opponents(bot, spreading, each, count):
            # From each stretch of the table, the opponent with the fewest games, so that all end with about as many.
            stretches = filter(None, _stretches(candidates, count))
            opponents = [min(stretch, key=lambda other: self._planned[other.version]) for stretch in stretches]
            if opponents:
                return _sized(bot, opponents, games)
        return None

    def _choices_of_opponents(
        self, bot: Contender, spreading: bool, each: int, count: int
    ) -> Iterator[list[Contender]]:
        """Ever wider lists, in order of skill, of those that it may meet and has not yet played `each` games with."""
        met, table, budget = self._met[bot.version], self._in_order_of_skill(), self._budget() or inf

        def available(bots: list[Contender]) -> list[Contender]:
            return [
                other for other in bots if self._hosts(bot, other) and met.get(other.version, _UNMET).planned < each
            ]

        parts = [table] if spreading else [self._near(bot, table), table]
        samples = [available(self._sample(part, bot)) for part in parts]
        for sample in samples:  # Opponents that lack games themselves come first, where there is a choice of them.
            wanting = [other for other in sample if self._planned[other.version] < budget]
            if len(wanting) >= 2 * count:
                yield wanting
        yield from samples
        yield available(table)

    def _sample(self, bots: list[Contender], chooser: Contender) -> list[Contender]:
        """All of a short list, or every so many of a long one, from a place that differs from round to round."""
        step = 1 + len(bots) // _MOST_CANDIDATES
        return bots[hash((chooser.version, self._planned[chooser.version])) % step :: step]

    def _in_order_of_skill(self) -> list[Contender]:
        if self._by_skill is None:
            self._by_skill = sorted(self.contenders.values(), key=lambda bot: self._skill(bot.version))
        return self._by_skill

    def _skill(self, version: int) -> float:
        return self._skills.get(version, NEW[0])

    def _near(self, bot: Contender, table: list[Contender]) -> list[Contender]:
        """Its own skill is judged from its games here, since the table may not have caught up with them."""
        met, skill = self._met[bot.version], self._skill(bot.version)
        if games := self._games[bot.version]:
            opposition = sum(played.games * self._skill(opponent) for opponent, played in met.items()) / games
            skill = skill_from_score(sum(played.score for played in met.values()), games, opposition)
        width = max(3 * _MOST_OPPONENTS, int(_NEAR * len(table)))
        place = bisect_left(table, skill, key=lambda other: self._skill(other.version))
        start = max(0, min(place - width // 2, len(table) - width))
        return table[start : start + width]


def _lately(version: int, meetings: Sequence[Meeting]) -> float | None:
    """Its seconds a game, in the last of these meetings."""
    games = milliseconds = 0
    for meeting in reversed(meetings):
        games += meeting.games
        milliseconds += meeting.think_ms[meeting.second == version]
        if games >= _RECENT_GAMES:
            break
    return milliseconds / 1000 / games if games else None


def _stretches(table: Sequence[Contender], count: int) -> Iterable[Sequence[Contender]]:
    return (table[len(table) * part // count : len(table) * (part + 1) // count] for part in range(count))


def _shuffled(bot: Contender, other: Contender) -> int:
    """An order of opponents that differs from bot to bot."""
    return hash((bot.version, other.version))


def _seconds_a_game(bot: Contender, opponent: Contender) -> float:
    return _REFEREE_SECONDS + (bot.think or 0) + (opponent.think or 0)


def _games_that_fit(bot: Contender, opponent: Contender) -> int:
    return max(2, int(ROUND_SECONDS / _seconds_a_game(bot, opponent)) // 2 * 2)


def _sized(bot: Contender, opponents: Sequence[Contender], games: int) -> RoundPlan:
    """As much as fits in a round. Quick bots play a whole pairing at once, since starting them is much of the cost."""
    games = min(games, _games_that_fit(bot, opponents[0]))
    chosen: list[Contender] = []
    seconds = 0.0
    for opponent in opponents[:_MOST_OPPONENTS]:
        cost = _START_SECONDS + games * _seconds_a_game(bot, opponent)
        if not chosen or seconds + cost <= ROUND_SECONDS:
            chosen.append(opponent)
            seconds += cost
    return RoundPlan(bot, chosen, games)
