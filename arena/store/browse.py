"""Lists of games and tournaments, a page at a time. No query here reads more as the store gains tournaments.

The tallies say how many games of each result a pairing holds, so a page deep in a list skips whole pairings
without reading them.
"""

from enum import StrEnum

from arena.store import games, tournaments
from arena.store.database import LARGEST_ID, Store
from arena.store.games import StoredGame
from arena.store.tallies import PairingSide
from arena.store.tournaments import RATED_KINDS, Tournament


class Result(StrEnum):
    """How a game went for one of its bots."""

    WON = "won"
    LOST = "lost"
    """In play or by forfeit, so a count or a list of lost games includes those forfeited."""
    FORFEITED = "forfeited"
    DRAWN = "drawn"


RESULTS = tuple(Result)
# A side's seat is `leg != side`, so its opponent's is `leg = side`.
_CONDITIONS = {
    None: "1",
    Result.WON: "winner = (leg != {side})",
    Result.LOST: "winner = (leg = {side})",
    Result.FORFEITED: "winner = (leg = {side}) AND reason != ''",
    Result.DRAWN: "winner IS NULL",
}


def last_id(store: Store, kind: str | None = None) -> int:
    """The highest id of this kind. Ids run from 1 with no gap, so with no kind it is how many tournaments there are."""
    where, values = ("WHERE kind = ?", [kind]) if kind else ("", [])
    return store.row(f"SELECT max(id) FROM tournaments {where}", values)[0] or 0


def last_rated_id(store: Store) -> int:
    return max(last_id(store, kind) for kind in RATED_KINDS)


def between(store: Store, first: int, last: int) -> list[Tournament]:
    """Newest first."""
    return list(tournaments.select(store, "WHERE id BETWEEN ? AND ? ORDER BY id DESC", first, min(last, LARGEST_ID)))


def unfinished(store: Store, most: int) -> list[Tournament]:
    """Newest first."""
    return list(tournaments.select(store, "WHERE finished_at IS NULL ORDER BY id DESC LIMIT ?", most))


def voided(store: Store, rule_set: int, most: int) -> list[Tournament]:
    """Newest first."""
    clause = "WHERE void IS NOT NULL AND rule_set = ? AND +kind IN (?, ?) ORDER BY id DESC LIMIT ?"
    return list(tournaments.select(store, clause, rule_set, *RATED_KINDS, most))


def tournament_of(store: Store, game: int) -> Tournament | None:
    clause = "WHERE first_game <= ? ORDER BY first_game DESC, id DESC LIMIT 1"
    found = next(tournaments.select(store, clause, min(game, LARGEST_ID)), None)
    return found if found and game < found.first_game + found.games else None


def played_in(store: Store, version: int, rule_set: int, rated_kind: bool, before: int, most: int) -> list[int]:
    """The ids of the latest runs in which the version has a counted pairing, newest first.

    Only runs under this rule set, and with an id below `before`, are listed. `rated_kind` chooses between tournaments
    and the unrated kinds of run.
    """
    sql = """SELECT DISTINCT tournament FROM pairings
             WHERE {} = ? AND pool = ? AND rated_kind = ? AND tournament < ? AND counted
             ORDER BY tournament DESC LIMIT ?"""
    values = version, rule_set, rated_kind, before, most  # The column `pool` holds the rule set's id.
    found = {number for side in ("first", "second") for (number,) in store.rows(sql.format(side), values)}
    return sorted(found, reverse=True)[:most]


def rated_count(store: Store, pairing: int) -> int:
    return int(store.row("SELECT count(*) FROM games WHERE pairing = ? AND rated", (pairing,))[0])


def rated_games(store: Store, pairing: int) -> list[StoredGame]:
    return list(games.select(store, "WHERE g.pairing = ? AND rated", (pairing,)))


def opponents(store: Store, tournament: int) -> list[tuple[int, int]]:
    """The version ids of each pairing's first and second bots, by pairing number."""
    return list(store.rows("SELECT first, second FROM pairings WHERE tournament = ? ORDER BY number", (tournament,)))


def pairing_ids(store: Store, tournament: int) -> list[int]:
    """By pairing number."""
    return [row[0] for row in store.rows("SELECT id FROM pairings WHERE tournament = ? ORDER BY number", (tournament,))]


def count(side: PairingSide, result: Result | None) -> int:
    """How many of its games had this result, or with None any."""
    match result:
        case Result.WON:
            return side.mine.wins
        case Result.LOST:
            return side.mine.losses
        case Result.FORFEITED:
            return side.mine.forfeits
        case Result.DRAWN:
            return side.mine.draws
        case None:
            return side.mine.games


def games_with(store: Store, side: PairingSide, result: Result | None, start: int, stop: int) -> list[StoredGame]:
    """The slice `start:stop` of its games with this result, in schedule order and without their hands."""
    total = count(side, result)
    stop = min(stop, total)
    if start >= stop:
        return []
    order, skip = "ASC", start
    if total - stop < start:  # Count from the nearer end.
        order, skip = "DESC", total - stop
    condition = _CONDITIONS[result].format(side=side.side) + (" AND rated" if side.rated_only else "")
    ids = f"SELECT id FROM games WHERE pairing = ? AND {condition} ORDER BY id {order} LIMIT ? OFFSET ?"
    values = side.pairing, stop - start, skip
    return list(games.select(store, f"WHERE g.id IN ({ids}) ORDER BY g.id", values, hands=False))


def game(store: Store, number: int, *, hands: bool) -> StoredGame | None:
    return next(games.select(store, "WHERE g.id = ?", (number,), hands=hands), None)
