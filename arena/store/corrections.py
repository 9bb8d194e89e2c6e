"""Voiding a tournament and disqualifying a team. No game is deleted: each is marked as counted or not."""

from collections.abc import Iterable

from arena.store import games, tournaments
from arena.store.database import Store


def set_void(store: Store, tournament: int, reason: str | None) -> None:
    """Void a run for this reason, or with None count it again. The ratings are then stale."""
    with store.writing():
        store.execute("UPDATE tournaments SET void = ? WHERE id = ?", (reason, tournament))
        _recount(store, [tournament])


def set_disqualified(store: Store, team: int, reason: str | None) -> None:
    """Disqualify a team for this reason, or with None take that back. The ratings are then stale."""
    with store.writing():
        store.execute("UPDATE teams SET disqualified = ? WHERE id = ?", (reason, team))
        recount_team(store, team)


def recount_team(store: Store, team: int) -> None:
    sql = """SELECT DISTINCT tournament FROM versions v JOIN pairings p ON p.first = v.id OR p.second = v.id
             WHERE v.team = ?"""
    _recount(store, [number for (number,) in store.rows(sql, (team,))])


def _recount(store: Store, changed: Iterable[int]) -> None:
    """Decide again which games count and which are rated, in these runs and all that share a secret with them.

    A seed's deals are rated only once, so a change to one run reaches the others that were dealt from its secret.
    """
    sql = "SELECT id FROM tournaments WHERE secret = (SELECT secret FROM tournaments WHERE id = ?)"
    reached = sorted({number for tournament in changed for (number,) in store.rows(sql, (tournament,))})
    for number in reached:
        tournaments.mark_counted(store, number)
    games.rate_afresh(store, [tournaments.get(store, number) for number in reached])
