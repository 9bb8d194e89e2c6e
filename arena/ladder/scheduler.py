"""Keeps the machine playing rounds and challenges.

The machine is cut into lanes, each of which plays one tournament at a time. A team has a second only if nobody else
wants it, or to get a new version listed. Slow work, which is often asleep, has half as many lanes again to itself. It
may borrow idle ones, and is then stopped when quick work comes, and taken up later.
When an opponent keeps a round waiting, the round goes on without it, and what is left is played in that team's time.
"""

import logging
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event, Thread
from time import monotonic
from typing import NamedTuple

from arena.context import BotStalled, Context, Update
from arena.errors import ArenaError, StoppedError
from arena.ladder import playing
from arena.ladder.field import Field
from arena.ladder.planning import Contender, RoundPlan
from arena.runs.scheduling.pairings import round_robin
from arena.store import rounds, season, tournaments, troubles, versions
from arena.store.database import Store
from arena.store.rounds import Purpose, Round
from arena.store.season import SeasonState

_log = logging.getLogger(__name__)
_OVERDUE_SECONDS = 30.0  # A tournament that takes this long is slow, whatever was expected of it.
_HALF_LIFE = 600.0  # Of the time that a team has used.
_FADE_SECONDS = 10.0
_RETRY_SECONDS = 1.0  # For a round that failed. This and the next grow fourfold with each failure.
_TRIAL_SECONDS = 60.0  # Until a version that is set aside is tried again.
_LONGEST_RETRY, _LONGEST_TRIAL = 60.0, 6 * 3600.0
_LOOK_SECONDS = 0.25

Play = Callable[[Context, int, Collection[int]], None]
"""Plays a stored tournament without the games of some versions, until that is done or its context is stopped."""


class _Work(NamedTuple):
    """What a lane is to play of a tournament."""

    round: Round
    team: int
    """Whose time it takes."""
    slow: bool
    bots: frozenset[int]
    without: frozenset[int] = frozenset()


@dataclass
class _Lane:
    work: _Work
    slow: bool
    thread: Thread = field(init=False)
    began: float = field(default_factory=monotonic)
    stop: Event = field(default_factory=Event)
    reported: list[int] = field(default_factory=list)
    """The versions that have stalled, which its thread adds and the scheduler moves to `stalled`."""
    stalled: set[int] = field(default_factory=set)
    done: bool = False
    failed: bool = False


class _Wait(NamedTuple):
    until: float
    seconds: float

    @classmethod
    def after(cls, last: "_Wait | None", first: float, longest: float) -> "_Wait":
        seconds = min(longest, 4 * last.seconds) if last else first
        return cls(monotonic() + seconds, seconds)


class Scheduler:
    def __init__(self, context: Context, lanes: int, play: Play) -> None:
        self.failing = False
        """Whether some round has failed again and again, which is then the machine's trouble."""
        self._context = context
        self._most = lanes
        self._for_slow_work = lanes // 2
        self._play = play
        self._lanes: list[_Lane] = []
        self._spent: dict[int, float] = {}
        self._charged_at = self._faded_at = self._filled_at = monotonic()
        self._overdue: set[int] = set()  # Unfinished tournaments that have proved slow.
        self._retries: dict[Round, _Wait] = {}
        self._trials: dict[int, _Wait] = {}  # By the id of a version that is set aside.
        self._woken = Event()
        self._seen: int | None = None

    def wake(self) -> None:
        self._woken.set()

    def run(self) -> None:
        """Until the context is stopped. Unfinished tournaments are taken up by the next run."""
        try:
            with self._context.store() as store:
                bots = Field(store)
                while not self._context.stop.is_set():
                    self._woken.clear()
                    self.step(store, bots)
                    self._woken.wait(_LOOK_SECONDS)
        finally:
            for lane in self._lanes:
                lane.stop.set()
            while self._lanes:
                self._lanes.pop().thread.join()
            self._seen = None

    def step(self, store: Store, bots: Field) -> None:
        self._charge_teams()
        news = [lane for lane in self._lanes[:] if self._review(store, bots, lane)]
        now, seen = monotonic(), season.changes_by_others(store)
        waits = [*self._retries.values(), *self._trials.values()]
        if news or seen != self._seen or any(self._filled_at < wait.until <= now for wait in waits):
            self._seen, self._filled_at = seen, now
            bots.refresh()
            self._fill_lanes(store, bots)

    def _charge_teams(self) -> None:
        now = monotonic()
        for lane in self._lanes:
            team = lane.work.team
            self._spent[team] = self._spent.get(team, 0) + now - max(self._charged_at, lane.began)
        self._charged_at = now
        if now - self._faded_at > _FADE_SECONDS:
            left = 0.5 ** ((now - self._faded_at) / _HALF_LIFE)
            self._spent, self._faded_at = {team: spent * left for team, spent in self._spent.items()}, now

    def _review(self, store: Store, bots: Field, lane: _Lane) -> bool:
        """Returns whether the lane has news."""
        done, news = lane.done, bool(lane.reported)
        while lane.reported:
            self._take_stall(store, lane, lane.reported.pop())
        if done:
            self._free(store, bots, lane)
        elif not lane.slow and monotonic() - lane.began > _OVERDUE_SECONDS:
            self._overdue.add(lane.work.round.tournament)
            lane.slow = news = True
        return done or news

    def _take_stall(self, store: Store, lane: _Lane, version: int) -> None:
        lane.stalled.add(version)
        troubles.add_stall(store, version)
        if lane.work.round.purpose == Purpose.CHALLENGE or versions.get(store, version).team == lane.work.team:
            lane.slow = True
        elif not lane.slow:
            lane.stop.set()

    def _free(self, store: Store, bots: Field, lane: _Lane) -> None:
        self._lanes.remove(lane)
        played = lane.work.round
        bots.read_round(played.tournament)
        if lane.failed:
            self._retries[played] = _Wait.after(self._retries.get(played), _RETRY_SECONDS, _LONGEST_RETRY)
        elif not lane.stop.is_set():
            self._retries.pop(played, None)
            self._overdue.discard(played.tournament)
            withdrawn = tournaments.withdrawals(store, played.tournament).keys()
            for version in withdrawn:
                self._trials[version] = _Wait.after(self._trials.get(version), _TRIAL_SECONDS, _LONGEST_TRIAL)
            for version in (lane.work.bots & bots.stalling) - lane.stalled - withdrawn:
                troubles.pass_round(store, version)
            for version in (lane.work.bots & bots.set_aside) - withdrawn:
                troubles.bring_back(store, version)
                self._trials.pop(version, None)

    def _fill_lanes(self, store: Store, bots: Field) -> None:
        stored = season.get(store)
        if stored.state == SeasonState.FINAL and (not stored.final or rounds.final_is_unfinished(store, stored.final)):
            for lane in self._lanes:  # The final has the machine to itself.
                lane.stop.set()
            return
        new_rounds = stored.state in (SeasonState.OPEN, SeasonState.FROZEN) and not stored.disk_full
        while True:
            slow = [lane for lane in self._lanes if lane.slow]
            borrowed = max(0, len(slow) - self._for_slow_work)
            has_a_free_lane = len(self._lanes) - len(slow) + borrowed < self._most
            if not has_a_free_lane and len(slow) == self._for_slow_work:
                return
            find = partial(self._next, bots, self._unfinished(store, bots), new_rounds)
            found = find(slow=True) if len(slow) < self._for_slow_work else None
            if found is None and has_a_free_lane:
                found = find(slow=False) or find(slow=True)
            elif borrowed and not any(lane.stop.is_set() for lane in slow) and find(slow=False):
                slow[-1].stop.set()
            if found is None:
                return
            self._start(found if isinstance(found, _Work) else self._create(store, bots, found))

    def _unfinished(self, store: Store, bots: Field) -> list[_Work]:
        """What could be taken up now."""
        left, now = rounds.left_to_play(store), monotonic()
        self._retries = {stored: wait for stored, wait in self._retries.items() if stored in left}
        self.failing = any(wait.seconds > _RETRY_SECONDS for wait in self._retries.values())
        held = {lane.work.round for lane in self._lanes}
        held |= {stored for stored, wait in self._retries.items() if wait.until > now}
        return [self._work_in(store, bots, stored, pairings) for stored, pairings in left.items() if stored not in held]

    def _work_in(self, store: Store, bots: Field, stored: Round, pairings: list[tuple[int, int]]) -> _Work:
        """Its quick pairings if it has any left, and otherwise the rest, in a slow bot's time."""
        playing_in_it = frozenset(version for pairing in pairings for version in pairing)
        slow_bots = frozenset(filter(bots.is_slow, playing_in_it))
        if stored.tournament in self._overdue or not slow_bots:
            return _Work(stored, stored.team, stored.tournament in self._overdue, playing_in_it)
        if any(slow_bots.isdisjoint(pairing) for pairing in pairings):
            return _Work(stored, stored.team, False, playing_in_it - slow_bots, slow_bots)
        teams = {version.team for version in versions.by_id(store, slow_bots).values() if version.team}
        if stored.purpose == Purpose.CHALLENGE or stored.team in teams or not teams:
            return _Work(stored, stored.team, True, playing_in_it)
        return _Work(stored, min(teams), True, playing_in_it)

    def _next(self, bots: Field, unfinished: list[_Work], new_rounds: bool, *, slow: bool) -> _Work | RoundPlan | None:
        """The next slow work, or quick work. A team that has a lane gets another to be listed, or if it is idle."""
        found = self._next_but_for({lane.work.team for lane in self._lanes}, bots, unfinished, new_rounds, slow)
        can_wait = found is None or (isinstance(found, RoundPlan) and found.bot.listed)
        if slow or not self._lanes or not can_wait:
            return found
        slow_teams = {lane.work.team for lane in self._lanes if lane.slow}
        more = self._next_but_for(slow_teams, bots, unfinished, new_rounds, slow)
        is_for_a_newcomer = isinstance(more, RoundPlan) and not more.bot.listed
        return more if found is None or is_for_a_newcomer else found

    def _next_but_for(
        self, busy: set[int], bots: Field, unfinished: list[_Work], new_rounds: bool, slow: bool
    ) -> _Work | RoundPlan | None:
        """A challenge or an unfinished round, or else a new round."""
        waiting = [work for work in unfinished if work.slow == slow and work.team not in busy]
        if waiting:
            return min(waiting, key=lambda work: self._spent.get(work.team, 0))
        if not new_rounds:
            return None
        busy |= {stored.team for stored in self._retries}

        def is_free(bot: Contender) -> bool:
            return bot.team not in busy and bot.slow == slow

        if slow and (trial := self._trial(bots, busy)):
            return trial
        if slow and not bots.has_slow_bots():
            return None
        return bots.planner.next_round(is_free, self._spent)

    def _trial(self, bots: Field, busy: Collection[int]) -> RoundPlan | None:
        """Another chance for a version that is set aside, if one is due. Each has one when the server starts."""
        for version in bots.set_aside:
            bot, wait = bots.planner.contenders.get(version), self._trials.get(version)
            if bot and bot.team not in busy and (wait is None or wait.until <= monotonic()):
                return bots.planner.trial(bot)
        return None

    def _create(self, store: Store, bots: Field, plan: RoundPlan) -> _Work:
        known = versions.by_id(store, [bot.version for bot in (plan.bot, *plan.opponents)])
        pairings = round_robin(list(known.values()), known[plan.bot.version])
        # Mirrored deals would have it wait, half way, for every other lane's bots and every build to end.
        made = playing.create(store, Purpose.ROUND, plan.bot.team, pairings, plan.games, mirrored=False)
        bots.read_round(made.id)
        slow = plan.bot.set_aside or any(map(bots.is_slow, known))
        return _Work(Round(made.id, Purpose.ROUND, plan.bot.team), plan.bot.team, slow, frozenset(known))

    def _start(self, work: _Work) -> None:
        lane = _Lane(work, work.slow)
        lane.thread = Thread(target=self._play_lane, args=(lane,), name=f"round-{work.round.tournament}", daemon=True)
        lane.thread.start()
        self._lanes.append(lane)

    def _play_lane(self, lane: _Lane) -> None:
        def report(update: Update) -> None:
            if isinstance(update, BotStalled):
                lane.reported.append(update.version)
                self.wake()

        number = lane.work.round.tournament
        try:
            self._play(replace(self._context, stop=lane.stop, report=report), number, lane.work.without)
        except StoppedError:
            pass
        except Exception as error:
            lane.failed, bug = True, not isinstance(error, ArenaError | OSError)
            _log.error("Tournament %d will be tried again: %s", number, error, exc_info=bug)
        finally:
            lane.done = True
            self.wake()
