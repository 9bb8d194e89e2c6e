"""Keeps the machine playing rounds and challenges, and the table up to date.

The machine is cut into lanes, each of which plays one tournament at a time. A team has one lane at most. While there is
quick work, slow work gets half of the lanes, and any more of it is stopped and taken up again later.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event, Thread
from time import monotonic

from arena.context import Context
from arena.errors import ArenaError, StoppedError
from arena.ladder import playing, table
from arena.ladder.planning import RoundPlan, next_round
from arena.ladder.table import Field
from arena.ladder.terms import terms_of
from arena.runs.scheduling.pairings import round_robin
from arena.store import rounds, season, tournaments
from arena.store.database import Store
from arena.store.rounds import Purpose, Round
from arena.store.season import SeasonState

_log = logging.getLogger(__name__)
_OVERDUE_SECONDS = 30.0  # A tournament that takes this long is slow, whatever was expected of it.
_HALF_LIFE = 600.0  # Of the time that a team has used.
_RETRY_SECONDS = 60.0
_LOOK_SECONDS = 0.25


@dataclass
class _Lane:
    round: Round
    slow: bool
    thread: Thread = field(init=False)
    began: float = field(default_factory=monotonic)
    stop: Event = field(default_factory=Event)
    done: bool = False
    failed: bool = False


class Scheduler:
    """`play` plays one stored tournament, until it ends or its context is stopped."""

    def __init__(self, context: Context, lanes: int, play: Callable[[Context, int], None]) -> None:
        self._context = context
        self._most = lanes
        self._play = play
        self._lanes: list[_Lane] = []
        self._spent: dict[int, float] = {}
        self._spent_at = monotonic()
        self._overdue: set[int] = set()  # Unfinished tournaments that have proved slow.
        self._retry_at: dict[Round, float] = {}
        self._woken = Event()
        self._seen: int | None = None
        self._table_due: float | None = 0.0
        self._table_rest = 0.0

    def run(self) -> None:
        """Until the context is stopped. Unfinished tournaments are taken up by the next run."""
        try:
            with self._context.store() as store:
                while not self._context.stop.is_set():
                    began = monotonic()
                    self._woken.clear()
                    self._step(store)
                    self._woken.wait(max(_LOOK_SECONDS, 4 * (monotonic() - began)))
        finally:
            for lane in self._lanes:
                lane.stop.set()
            for lane in self._lanes:
                lane.thread.join()
            self._seen = None

    def _step(self, store: Store) -> None:
        changed = self._review_lanes()
        if (seen := season.changes_by_others(store)) != self._seen:
            self._seen, changed = seen, True
        if changed and self._table_due is None:
            self._table_due = self._table_rest
        if changed:
            self._fill_lanes(store)
        if self._table_due is not None and monotonic() >= self._table_due:
            began, self._table_due = monotonic(), None
            table.keep_table(store, table.read_field(store))
            self._table_rest = monotonic() + max(1, 10 * (monotonic() - began))

    def _review_lanes(self) -> bool:
        """Charge each team for its time, and free the lanes that are done. Returns whether there is news."""
        now, news = monotonic(), False
        passed, self._spent_at = now - self._spent_at, now
        if self._lanes:
            self._spent = {team: spent * 0.5 ** (passed / _HALF_LIFE) for team, spent in self._spent.items()}
        for lane in self._lanes[:]:
            self._spent[lane.round.team] = self._spent.get(lane.round.team, 0) + min(passed, now - lane.began)
            if lane.done:
                self._lanes.remove(lane)
                if lane.failed:
                    self._retry_at[lane.round] = now + _RETRY_SECONDS
                elif not lane.stop.is_set():
                    self._overdue.discard(lane.round.tournament)
                news = True
            elif not lane.slow and now - lane.began > _OVERDUE_SECONDS:
                self._overdue.add(lane.round.tournament)
                lane.slow = news = True
        waiting = {one: time for one, time in self._retry_at.items() if time > now}
        news, self._retry_at = news or len(waiting) < len(self._retry_at), waiting
        return news

    def _fill_lanes(self, store: Store) -> None:
        stored = season.get(store)
        if stored.state == SeasonState.FINAL and not (stored.final and tournaments.get(store, stored.final).finished):
            for lane in self._lanes:  # The final has the machine to itself.
                lane.stop.set()
            return
        new_rounds = stored.state in (SeasonState.OPEN, SeasonState.FROZEN) and not stored.disk_full
        while len(self._lanes) < self._most or self._too_many_slow():
            now = table.read_field(store)
            table.keep_listed(store, now)
            if len(self._lanes) == self._most:
                if self._next(store, now, False, new_rounds):
                    next(lane for lane in reversed(self._lanes) if lane.slow).stop.set()
                return
            slow = sum(lane.slow for lane in self._lanes) < self._most // 2
            if found := self._next(store, now, slow, new_rounds):
                self._start(store, now, found, slow)
            elif found := self._next(store, now, not slow, new_rounds):
                self._start(store, now, found, not slow)
            else:
                return

    def _too_many_slow(self) -> bool:
        stopping = any(lane.stop.is_set() for lane in self._lanes)
        return not stopping and sum(lane.slow for lane in self._lanes) > self._most // 2

    def _next(self, store: Store, now: Field, slow: bool, new_rounds: bool) -> Round | RoundPlan | None:
        """The next slow work, or quick work: a challenge or an unfinished round, or else a new round."""
        busy = {lane.round.team for lane in self._lanes}
        slow_bots = {one.version for one in now.contenders if one.slow}
        playing_now = {lane.round for lane in self._lanes}

        def is_slow(one: Round) -> bool:
            bots = tournaments.entrants(tournaments.pairings(store, one.tournament))
            return one.tournament in self._overdue or any(bot.id in slow_bots for bot in bots)

        waiting = [
            one
            for one in rounds.unfinished(store)
            if one not in playing_now and one not in self._retry_at and one.team not in busy and is_slow(one) == slow
        ]
        if waiting:
            return min(waiting, key=lambda one: self._spent.get(one.team, 0))
        busy |= {one.team for one in self._retry_at}
        free = {one.version for one in now.contenders if one.slow == slow and one.team not in busy}
        cap = terms_of(store).quotas.ladder_games
        return next_round(now.contenders, now.played, cap, free, self._spent) if new_rounds and free else None

    def _start(self, store: Store, now: Field, work: Round | RoundPlan, slow: bool) -> None:
        if isinstance(work, RoundPlan):
            bots = [now.lineup.versions[one.version] for one in (work.bot, *work.opponents)]
            # Mirrored deals would have it wait, half way, for every other lane's bots and every build to end.
            made = playing.create(
                store, Purpose.ROUND, work.bot.team, round_robin(bots, bots[0]), work.games, mirrored=False
            )
            work = Round(made.id, Purpose.ROUND, work.bot.team)
        lane = _Lane(work, slow)
        lane.thread = Thread(target=self._play_lane, args=(lane,), name=f"round-{work.tournament}", daemon=True)
        lane.thread.start()
        self._lanes.append(lane)

    def _play_lane(self, lane: _Lane) -> None:
        try:
            self._play(replace(self._context, stop=lane.stop), lane.round.tournament)
        except StoppedError:
            pass
        except Exception as error:
            lane.failed, bug = True, not isinstance(error, ArenaError | OSError)
            _log.error("Tournament %d will be tried again in a minute: %s", lane.round.tournament, error, exc_info=bug)
        finally:
            lane.done = True
            self._woken.set()
