"""The ladder's own tournaments: rounds, challenges and finals."""

import json
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from arena.store import games, tournaments
from arena.store.database import Store
from arena.store.games import StoredGame
from arena.store.tournaments import Tournament


class Purpose(StrEnum):
    """Why the ladder plays a tournament."""

    ROUND = "round"
    CHALLENGE = "challenge"
    FINAL = "final"


class Round(NamedTuple):
    tournament: int
    purpose: Purpose
    team: int


class Meeting(NamedTuple):
    """One pairing's totals. The bots are version ids, and the pairs are the first's and the second's."""

    first: int
    second: int
    planned: int
    games: int
    wins: tuple[int, int]
    forfeits: tuple[int, int]
    winnings: int
    """The first's."""
    think_ms: tuple[int, int]


_FORFEITS = "{0}.illegal_move + {0}.resigned + {0}.timeout + {0}.crash + {0}.protocol_error + {0}.resource_limit"
_TOTALS = ("a.games", "a.wins", "b.wins", *map(_FORFEITS.format, "ab"), "a.winnings", "a.think_ms", "b.think_ms")
_MEETINGS = f"""
    SELECT first, second, 2 * pairs, {", ".join(f"coalesce({total}, 0)" for total in _TOTALS)}
    FROM pairings p CROSS JOIN rounds r ON r.tournament = p.tournament CROSS JOIN tournaments t ON t.id = p.tournament
    LEFT JOIN tallies a ON a.pairing = p.id AND a.side = 0 LEFT JOIN tallies b ON b.pairing = p.id AND b.side = 1
    WHERE counted AND {{}} ORDER BY p.id
"""
# A bot's games as each condition has them, where `me` is its seat.
RESULTS = {
    "won": "winner = {me}",
    "lost": "winner != {me}",
    "forfeited": "winner != {me} AND reason != ''",
    "drawn": "winner IS NULL",
}


def add(store: Store, tournament: int, purpose: Purpose, team: int | None) -> None:
    with store.writing():
        store.execute("INSERT INTO rounds VALUES (?, ?, ?, ?)", (tournament, purpose, team, purpose == Purpose.FINAL))


def get(store: Store, tournament: int) -> Round | None:
    row = store.row("SELECT tournament, purpose, team FROM rounds WHERE tournament = ?", (tournament,))
    return Round(row[0], Purpose(row[1]), row[2]) if row else None


def publish(store: Store, tournament: int) -> None:
    with store.writing():
        store.execute("UPDATE rounds SET withheld = 0 WHERE tournament = ?", (tournament,))


def withheld(store: Store) -> frozenset[int]:
    sql = "SELECT tournament FROM rounds WHERE purpose = 'final' AND withheld"
    return frozenset(number for (number,) in store.rows(sql))


def unfinished(store: Store) -> list[Round]:
    """Rounds and challenges, oldest first."""
    sql = """SELECT id, purpose, team FROM tournaments CROSS JOIN rounds ON tournament = id
             WHERE finished_at IS NULL AND purpose != 'final' AND void IS NULL ORDER BY id"""
    return [Round(number, Purpose(purpose), team) for number, purpose, team in store.rows(sql)]


def challenges(store: Store, team: int, most: int) -> list[Tournament]:
    """Those that the team made, newest first."""
    made = "SELECT tournament FROM rounds WHERE purpose = 'challenge' AND team = ?"
    return list(tournaments.select(store, f"WHERE id IN ({made}) ORDER BY id DESC LIMIT ?", team, most))


def meetings(store: Store, rule_set: int | None, among: Collection[int]) -> list[Meeting]:
    """The counted pairings of rounds, between these versions and under these rules, oldest first."""
    ids = "(SELECT value FROM json_each(?1))"
    clause = f"first IN {ids} AND +second IN {ids} AND purpose = 'round' AND rule_set = ?2"
    return _meetings(store, clause, json.dumps(list(among)), rule_set)


def meetings_in(store: Store, tournament: int) -> list[Meeting]:
    return _meetings(store, "p.tournament = ?", tournament)


def _meetings(store: Store, clause: str, *values: object) -> list[Meeting]:
    rows = store.rows(_MEETINGS.format(clause), values)
    return [Meeting(r[0], r[1], r[2], r[3], r[4:6], r[6:8], r[8], r[9:11]) for r in rows]


def games_of_team(store: Store, team: int, result: str | None, only: int | None) -> Iterator[StoredGame]:
    """Stream its games of finished tournaments that are not withheld, newest pairing first, without their hands."""
    condition = RESULTS[result].format(me="(bot_1 = v.id)") if result else "1"
    sql = f"""SELECT p.id, v.id FROM versions v JOIN pairings p ON p.first = v.id OR p.second = v.id
              CROSS JOIN tournaments t ON t.id = p.tournament
              WHERE v.team = ?1 AND finished_at IS NOT NULL AND coalesce(t.id = ?2, 1)
              AND NOT EXISTS (SELECT 1 FROM rounds WHERE tournament = t.id AND withheld)
              AND EXISTS (SELECT 1 FROM games WHERE pairing = p.id AND {condition}) ORDER BY p.id DESC"""
    for ids in list(store.rows(sql, (team, only))):
        clause = f"JOIN versions v ON v.id = ?2 WHERE pairing = ?1 AND {condition} ORDER BY g.id"
        yield from games.select(store, clause, ids, hands=False)


def oldest_with_hands(store: Store, after: int) -> Tournament | None:
    """Of finished rounds and challenges, the next that has not been pruned."""
    clause = """WHERE id > ? AND finished_at IS NOT NULL AND json_extract(options, '$.pruned') IS NULL
                AND EXISTS (SELECT 1 FROM rounds WHERE tournament = id AND purpose != 'final') ORDER BY id LIMIT 1"""
    return next(tournaments.select(store, clause, after), None)


def prune(store: Store, one: Tournament) -> None:
    """Delete its hands. Every game's result stays."""
    with store.writing():
        own, bounds = "FROM games WHERE id >= ? AND id < ?", (one.first_game, one.first_game + one.games)
        store.execute(f"DELETE FROM records WHERE id IN (SELECT record {own})", bounds)  # An update frees no page.
        store.execute(f"INSERT INTO records (id, hands, checksum) SELECT record, x'', 0 {own} ORDER BY record", bounds)
        store.execute("UPDATE tournaments SET options = json_set(options, '$.pruned', 1) WHERE id = ?", (one.id,))


def reusable_bytes(store: Store) -> int:
    """The file never shrinks, but it fills this much before it grows again."""
    return int(store.row("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")[0])
