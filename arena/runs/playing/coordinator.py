"""The coordinator: hands out units, and alone writes what comes back to the store."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from math import inf
from time import monotonic
from typing import Protocol

from arena.bots.runtime.endpoint import Endpoint
from arena.bots.runtime.log import append_to_file
from arena.errors import ArenaError
from arena.referee.records import FAULTS, GameRecord
from arena.results.ratings import fold
from arena.runs.playing.halves import Sitting
from arena.runs.playing.unit import (
    ArenaLog,
    Done,
    Executor,
    Failed,
    GaveUp,
    Invited,
    Logged,
    Played,
    Stalled,
    Unit,
    Waiting,
    WorkerEvent,
)
from arena.runs.scheduling.schedule import Matchup, Run, Schedule, games_in, without
from arena.store import games, tallies, tournaments
from arena.store.database import Store
from arena.store.tournaments import Tournament

_log = logging.getLogger(__name__)
_UNIT_BUDGET = 45.0
_FIRST_PATIENCE = 10.0  # It grows each time that it runs out, so that the longest games are finished too.
_MOST_LOSSES = 5  # Workers lost in a row, with no game stored in between.
_REFOLD_SECONDS = 2.0
_PROGRESS_SECONDS = 0.4
_WAITING = (
    "Waiting for this home's other bots to end, since a rated tournament needs a moment with none alive between the"
    " legs of its deals. Other runs give way by themselves, but an `arena play` or `--attach` must be finished."
)

StoppingRule = Callable[[Sequence[GameRecord]], int | None]
"""Sees each game once, in any order. Returns how many pairs to keep once it has seen enough, else None."""


class Watcher(Protocol):
    """Whoever is following the run."""

    def progress(self, stored: int, seconds_left: float) -> None: ...

    def note(self, text: str) -> None: ...

    def stalled(self, version: int) -> None: ...

    def invite(self, name: str, address: str, token: str) -> None: ...


@dataclass
class _InHand:
    runs: list[Run]
    sitting: Sitting | None
    patience: float
    played: set[tuple[int, int, int]] = field(default_factory=set)


class Coordinator:
    """Plays whichever of a tournament's games are not yet stored. The caller holds its lock.

    The games of the versions in `without` are left for another time.
    """

    def __init__(
        self,
        store: Store,
        tournament: Tournament,
        executor: Executor,
        watcher: Watcher,
        *,
        endpoint: Endpoint | None = None,
        stopping_rule: StoppingRule | None = None,
        without: Collection[int] = (),
    ) -> None:
        self._left_out = set(without)
        self._store = store
        self._tournament = tournament
        self._executor = executor
        self._watcher = watcher
        self._endpoint = endpoint or Endpoint()
        self._stopping_rule = stopping_rule
        self._pairings = tournaments.pairings(store, tournament.id)
        self._bots = {bot.id: bot for bot in tournaments.entrants(self._pairings)}
        self._out = tournaments.withdrawals(store, tournament.id)
        self._proven: set[int] = set()  # Bots that have played a game to its end.
        self._in_hand: dict[int, _InHand] = {}
        self._tickets = count()
        self._stored = tournament.stored
        self._played: Counter[int] = Counter()  # In this run, the seats that each bot has filled.
        self._began, self._shown_at = monotonic(), -inf
        self._losses = 0
        self._keep: int | None = None
        self._waited = False
        self._patience = _FIRST_PATIENCE
        self._attached = not all(bot.digest for bot in self._bots.values())
        self._sitting = Sitting.new(tournament.commitment) if tournament.in_halves else None
        self._schedule = Schedule(
            [Matchup((pairing.bots[0].id, pairing.bots[1].id), pairing.deal_key) for pairing in self._pairings],
            tournament.pairs,
            most_bots=executor.most_bots,
            mirrored=tournament.mirrored,
            apart=tournament.in_halves,
            in_order=stopping_rule is not None,
            whole=self._attached,
        )

    def run(
        self, stopped: Callable[[], bool] = lambda: False, on_finish: Callable[[], None] = lambda: None
    ) -> Tournament:
        """Returns the tournament as it then stands: finished, unless `stopped`.

        `on_finish` is called in the transaction that marks it finished.
        """
        store, tournament = self._store, self._tournament
        refold_at = monotonic() + _REFOLD_SECONDS
        try:
            self._catch_up()
            while (self._schedule or self._in_hand) and self._keep is None and not stopped():
                self._hand_out()
                for ticket, event in self._executor.events(0.2):
                    self._take_in(ticket, event)
                if monotonic() > refold_at:
                    began = monotonic()
                    fold.refresh(store, tournament.rule_set)
                    refold_at = monotonic() + max(_REFOLD_SECONDS, 50 * (monotonic() - began))
        finally:
            self._executor.close()
        with store.writing():
            fold.refresh(store, tournament.rule_set)
            if self._keep is not None:
                games.cut_short(store, tournament, self._pairings, self._keep)
            if self._keep is not None or self._stored == tournament.games or not (stopped() or self._left_out):
                tournaments.finish(store, tournament.id)
                on_finish()
        return tournaments.get(store, tournament.id)

    def _catch_up(self) -> None:
        """Learn from the store what is left to play, and what is known of the bots."""
        store, tournament = self._store, self._tournament
        self._schedule.add(
            Run(pairing.number, leg, pairs)
            for pairing in self._pairings
            if self._left_out.isdisjoint(bot.id for bot in pairing.bots)
            for leg in (0, 1)
            for pairs in games.missing(store, tournament, pairing, leg)
        )
        for bot in self._bots:
            for side in tallies.sample_of_version(store, bot, 25):
                self._schedule.costs.observe(bot, side.mine.think_ms / 1000, side.mine.games)
        for side in tallies.of_tournament(store, tournament.id):
            if side.mine.games > side.mine.forfeits + side.theirs.forfeits:
                self._proven.add(side.bot)
        if self._stopping_rule is not None:
            for game in games.of_tournament(store, tournament):
                self._consult([game.record])
        self._show_progress()

    def _hand_out(self) -> None:
        tournament = self._tournament
        if not (self._schedule.on_offer or self._in_hand):
            self._schedule.next_half()
            self._begin_sitting()
        while self._schedule.on_offer and (capacity := self._executor.capacity())[1]:
            runs = self._schedule.take(*capacity, self._cost_in_hand())
            unit = Unit(
                rules=tournament.rules,
                conditions=tournament.conditions,
                secret=tournament.secret,
                mirrored=tournament.mirrored,
                pairings={run.pairing: self._pairings[run.pairing] for run in runs},
                runs=tuple(runs),
                out=dict(self._out),
                home=self._store.home.root,
                endpoint=self._endpoint,
                budget=inf if self._attached else _UNIT_BUDGET,
                sitting=self._sitting,
                patience=inf if self._attached else self._patience,
                log_level=_log.getEffectiveLevel(),
            )
            ticket = next(self._tickets)
            self._in_hand[ticket] = _InHand(runs, self._sitting, self._patience)
            _log.debug("Unit %d: %d games of %d pairings", ticket, games_in(runs), len(unit.pairings))
            self._executor.submit(ticket, unit)

    def _begin_sitting(self) -> None:
        if self._sitting is not None:
            self._sitting = Sitting.new(self._tournament.commitment)

    def _cost_in_hand(self) -> float:
        return sum(
            self._schedule.cost(unit.runs) * (1 - len(unit.played) / sum(len(run.pairs) for run in unit.runs))
            for unit in self._in_hand.values()
        )

    def _take_in(self, ticket: int, event: WorkerEvent) -> None:
        match event:
            case Played(records):
                self._store_games(self._in_hand[ticket], records)
            case Logged(version, text):
                with suppress(OSError):  # A log is not worth a tournament. The store will report a full disk.
                    path = self._store.home.log(self._tournament.id, version)
                    append_to_file(path, text, self._tournament.conditions.log_size)
            case GaveUp(version, fault) if version not in self._proven and version not in self._out:
                self._out[version] = fault
                tournaments.withdraw(self._store, self._tournament.id, version, fault)
                self._watcher.note(f"{self._bots[version].label} forfeits its remaining games. It {fault.reason}.")
            case Stalled(version):
                self._watcher.stalled(version)
            case ArenaLog(name, level, text):
                logging.getLogger(name).log(level, "Unit %d: %s", ticket, text)
            case Invited(version, address, token):
                self._watcher.invite(self._bots[version].name, address, token)
            case Waiting() if not self._waited:
                self._waited = True
                self._watcher.note(_WAITING)
            case Done(lost, cut_off):
                unit = self._in_hand.pop(ticket)
                if cut_off and unit.sitting == self._sitting:  # Its bots have seen cards that will be dealt again.
                    self._begin_sitting()
                if cut_off and not lost:
                    self._patience = max(self._patience, 4 * unit.patience)
                _log.debug("Unit %d ended after %d games", ticket, len(unit.played))
                self._schedule.add(without(unit.runs, unit.played))
                if lost:
                    self._losses += 1
                    workers, _idle = self._executor.capacity()
                    if workers > 0 and self._losses >= _MOST_LOSSES * workers:
                        raise ArenaError(f"Workers keep dying: {lost}. Check the machine's memory and limits.")
                    self._watcher.note(f"Lost a worker ({lost}). Its unfinished games will be played again.")
            case Failed(message, bug):
                raise RuntimeError(f"a worker failed:\n{message}") if bug else ArenaError(message)

    def _store_games(self, unit: _InHand, records: list[GameRecord]) -> None:
        self._stored = games.add(self._store, self._tournament, self._pairings, records)
        self._losses = 0
        for game in records:
            unit.played.add((game.pairing, game.leg, game.pair))
            for side, bot in enumerate(self._pairings[game.pairing].bots):
                self._played[bot.id] += 1
                self._schedule.costs.observe(bot.id, game.think_ms[side ^ game.leg] / 1000)
                if game.ending not in FAULTS:
                    self._proven.add(bot.id)
        self._consult(records)
        self._show_progress()

    def _consult(self, records: list[GameRecord]) -> None:
        if self._stopping_rule is not None and self._keep is None:
            self._keep = self._stopping_rule(records)

    def _show_progress(self) -> None:
        """Tell the watcher, now and then, how many games are stored and how long the rest will take.

        The time left is the work left at the pace so far, with each game weighed by how long its bots think.
        """
        if monotonic() - self._shown_at > _PROGRESS_SECONDS or self._stored == self._tournament.games:
            self._shown_at = monotonic()
            done = self._schedule.costs.of(self._played)
            left = self._schedule.pending_cost() + self._cost_in_hand()
            self._watcher.progress(self._stored, left * (monotonic() - self._began) / done if done else left)
