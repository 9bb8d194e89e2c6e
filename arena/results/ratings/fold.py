"""Keeps the ratings cache equal to a fold of every rated game, in schedule order."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.results.ratings.skill import NEW, Skill, rate
from arena.store import locks, ratings, tournaments
from arena.store.database import Store
from arena.store.ratings import Snapshot
from arena.store.tournaments import Tournament


@dataclass(slots=True)
class _Record:
    skill: Skill = NEW
    wins: int = 0
    losses: int = 0
    draws: int = 0
    forfeits: int = 0
    winnings: int = 0


def refresh(store: Store, rule_set: int, *, rebuild: bool = False) -> None:
    """Refold the pool from its first tournament that has new games, or with `rebuild` from its very first."""
    with store.writing():
        stale = [number for pool, number in ratings.stale(store) if pool == rule_set]
        if not stale and not rebuild:
            return
        start = 0 if rebuild else stale[0]
        todo = tournaments.in_pool(store, rule_set, start)
        before = {
            row.version: _Record((row.mu, row.sigma), row.wins, row.losses, row.draws, row.forfeits, row.winnings)
            for row in ratings.latest(store, rule_set, start).values()
        }
        rows = [row for one in todo if one.rated for row in _fold(store, one, before)]
        ratings.replace(store, rule_set, todo, rows)


def refresh_all(store: Store) -> None:
    for rule_set in {pool for pool, _ in ratings.stale(store)}:
        refresh(store, rule_set)


def catch_up(store: Store) -> None:
    """Take in the last games of runs that were killed. A live run does this for itself every few seconds."""
    for rule_set in {pool for pool, number in ratings.stale(store) if not locks.is_running(store.home, number)}:
        with store.caching():
            refresh(store, rule_set)


def _fold(store: Store, tournament: Tournament, pool: dict[int, _Record]) -> Iterator[Snapshot]:
    played: dict[int, _Record] = {}
    for first, second, winner, forfeit, payout in ratings.results(store, tournament):
        for version in (first, second):
            if version not in played:
                played[version] = pool.setdefault(version, _Record())
        won, lost = (played[second], played[first]) if winner else (played[first], played[second])
        won.skill, lost.skill = rate(won.skill, lost.skill, drawn=winner is None)
        if winner is None:
            won.draws += 1
            lost.draws += 1
        else:
            won.wins += 1
            won.winnings += payout
            lost.losses += 1
            lost.forfeits += forfeit
            lost.winnings -= payout
    for version, r in played.items():
        yield Snapshot(version, tournament.id, *r.skill, r.wins, r.losses, r.draws, r.forfeits, r.winnings)
