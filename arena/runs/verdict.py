"""Is NEW better than OLD? Turns games, as they arrive in any order, into one verdict that the order cannot change."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from math import inf

from arena.referee.dealing import deal_names, field_key
from arena.referee.records import GameRecord
from arena.results.luck import engine_luck_of, luck_of, points_of
from arena.results.thinkers import Thinkers
from arena.runs.scheduling.pairings import PlannedPairing, head_to_head
from arena.settings import SETTINGS, LuckBy
from arena.statistics.luck import REACH
from arena.statistics.sequential import Plan, SequentialTest
from arena.store.tournaments import Terms
from arena.store.versions import Version

_LOOK_STEP = 1.25  # Each interval reads every round so far, so a trace costs about five times the last one.
_LUCK_TRIAL = 200  # Pairs after which luck is judged, unless the user has chosen.
_LUCK_MUST_SAVE = 1.15  # Working it out adds about this much to the cost of the quickest bots' games.
_PACE_TRIAL = 8  # Rounds after which the bots' pace is judged, where a clock may be read.
_SLOW_MS = 500  # With this much thought in a game, the engine's luck saves more time than it takes.


@dataclass(frozen=True, kw_only=True)
class ComparisonSettings:
    """Stored as the tournament's options, so that it resumes to the same verdict. A new field needs a default."""

    margin: float = SETTINGS["margin"].default / 100
    alpha: float = SETTINGS["alpha"].default
    beta: float = SETTINGS["beta"].default
    luck: bool | None = None
    """None: for as long as it pays."""
    luck_by: str = LuckBy.FEATURES
    """`auto` begins with the features, and turns to the engine if the stored games show that the bots are slow."""
    opponents: int = 0
    """The size of the field, or 0 when the two bots play each other."""
    allow_equal: bool = False

    @property
    def round_games(self) -> int:
        """The games with one pair number, which are judged together."""
        return 4 * self.opponents or 2


@dataclass(frozen=True)
class Outcome:
    """Figures are NEW's win rate, or against a field NEW's win rate less OLD's."""

    verdict: str
    games: int
    raw: float
    adjusted: float | None
    """With luck taken out, if any was."""
    interval: tuple[float, float]
    confidence: float
    games_needed: int | None
    """When undecided, about how many more."""


def plan_pairings(new: Version, old: Version, field: Sequence[Version]) -> list[PlannedPairing]:
    """Against a field, NEW's pairing and then OLD's for each opponent. Each opponent has deals of its own."""
    if not field:
        return [head_to_head(new, old)]
    names = deal_names([opponent.label for opponent in field])
    return [(bot, opponent, field_key(names[opponent.label])) for opponent in field for bot in (new, old)]


def luck_method(asked: LuckBy, *, seeded: bool) -> LuckBy:
    """A seed must give one verdict on any machine, so with a seed no clock has a say."""
    return LuckBy.FEATURES if seeded and asked is LuckBy.AUTO else asked


class Comparison:
    """A stopping rule. It judges whole rounds in schedule order, since quick games are not typical ones."""

    def __init__(self, terms: Terms, *, traced: bool = False, thinkers: Thinkers | None = None) -> None:
        self.path: list[Outcome] = []
        """If `traced`, how things stood at ever longer steps before the verdict."""
        self._next_look = 1.0 if traced else inf
        self.settings = settings = ComparisonSettings(**terms.options)
        self._rules = terms.rules
        spread = 2 if settings.opponents else 1  # A difference of two win rates ranges twice as far as one.
        luck_reach = 0 if settings.luck is False else spread * REACH
        most_pairs = terms.pairs * max(1, settings.opponents)
        plan = Plan(settings.margin, settings.alpha, settings.beta, spread / 2, luck_reach, most_pairs)
        self._test = SequentialTest(plan)
        self._waiting: dict[int, list[GameRecord]] = defaultdict(list)
        self._rounds = 0
        self._on_trial = settings.luck is None
        self._thinkers = thinkers or Thinkers(1)
        self._by_engine = settings.luck_by == LuckBy.ENGINE
        self._think_ms = 0
        self._lucks_ahead: Iterator[float] = iter(())
        """The engine's luck for each pair of the next so many rounds, which is worked out on every core."""
        self._rounds_ahead = 0

    def __call__(self, games: Sequence[GameRecord]) -> int | None:
        for game in games:
            self._waiting[game.pair].append(game)
        while not self._test.verdict and self._is_whole(self._rounds):
            self._judge()
            del self._waiting[self._rounds]
            self._rounds += 1
            if self._rounds == _PACE_TRIAL and self.settings.luck_by == LuckBy.AUTO:
                self._by_engine = self._bots_are_slow()
            if self._rounds >= self._next_look:
                self.path.append(self.outcome())
                self._next_look = _LOOK_STEP * self._rounds
        return self._rounds if self._test.verdict else None

    def would_gain_by_engine(self) -> bool:
        return self.settings.luck is not False and not self._by_engine and self._bots_are_slow()

    def _bots_are_slow(self) -> bool:
        return self._think_ms > _SLOW_MS * self._rounds * self.settings.round_games

    def _is_whole(self, number: int) -> bool:
        return len(self._waiting[number]) == self.settings.round_games

    def _pairs(self, number: int) -> list[tuple[GameRecord, GameRecord]]:
        games = sorted(self._waiting[number], key=lambda game: (game.pairing, game.leg))
        return list(zip(games[::2], games[1::2], strict=True))

    def _lucks(self, pairs: Sequence[Sequence[GameRecord]]) -> list[float]:
        """Of the next round's pairs."""
        if not self._test.plan.luck_reach:
            return [0.0] * len(pairs)
        if not self._by_engine:
            return [luck_of(legs, self._rules) for legs in pairs]
        if not self._rounds_ahead:
            ready = list(takewhile(self._is_whole, count(self._rounds)))
            ahead = [legs for number in ready for legs in self._pairs(number)]
            self._lucks_ahead, self._rounds_ahead = engine_luck_of(ahead, self._rules, self._thinkers), len(ready)
        self._rounds_ahead -= 1
        return [next(self._lucks_ahead) for _ in pairs]

    def _judge(self) -> None:
        test, played = self._test, self._pairs(self._rounds)
        self._think_ms += sum(sum(game.think_ms) for legs in played for game in legs)
        if self._on_trial and test.count >= _LUCK_TRIAL:
            self._on_trial = False
            if test.luck_saving() < _LUCK_MUST_SAVE:
                test.drop_luck()
        pairs = [(points_of(legs) / 2, luck / 2) for legs, luck in zip(played, self._lucks(played), strict=True)]
        if self.settings.opponents:
            test.add([(new[0] - old[0], new[1] - old[1]) for new, old in zip(pairs[::2], pairs[1::2], strict=True)])
        else:
            test.add([(rate - 0.5, luck) for rate, luck in pairs])

    def so_far(self) -> tuple[float, float] | None:
        """The raw figure, and how near a verdict is from 0 to 1. Cheap enough to ask often."""
        return (self._level + self._test.mean(0), self._test.progress()) if self._rounds else None

    def outcome(self) -> Outcome:
        test, level = self._test, self._level
        low, high = test.interval()
        games_each = 4 if self.settings.opponents else 2
        return Outcome(
            verdict=test.verdict or "undecided",
            games=games_each * test.count,
            raw=level + test.mean(0),
            adjusted=level + test.estimate() if test.plan.luck_reach else None,
            interval=(level + low, level + high),
            confidence=test.confidence,
            games_needed=None if test.verdict else games_each * test.still_needed(),
        )

    @property
    def _level(self) -> float:
        """The figure for two equal bots."""
        return 0.0 if self.settings.opponents else 0.5
