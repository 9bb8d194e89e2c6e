"""The ladder's own tournaments: rounds, challenges and finals."""

import json
from collections.abc import Collection
from typing import NamedTuple

from arena.store import tallies, tournaments
from arena.store.audit import AuditAction
from arena.store.database import Store
from arena.store.tallies import Totals
from arena.store.tournaments import Purpose as Purpose
from arena.store.tournaments import Tournament


class Round(NamedTuple):
    tournament: int
    purpose: Purpose
    team: int


class Meeting(NamedTuple):
    """One pairing of a round. The bots are version ids, and each pair holds the first's and then the second's."""

    first: int
    second: int
    planned: int
    totals: tuple[Totals, Totals]
    think_ms: tuple[int, int]

    @property
    def games(self) -> int:
        return self.totals[0].games


_FIGURES = (*tallies.columns("a", Totals), *tallies.columns("b", Totals), "a.think_ms", "b.think_ms")
_MEETINGS = f"""
    SELECT first, second, 2 * pairs, {", ".join(f"coalesce({figure}, 0)" for figure in _FIGURES)}
    FROM pairings p CROSS JOIN rounds r ON r.tournament = p.tournament CROSS JOIN tournaments t ON t.id = p.tournament
    LEFT JOIN tallies a ON a.pairing = p.id AND a.side = 0 LEFT JOIN tallies b ON b.pairing = p.id AND b.side = 1
    WHERE counted AND r.purpose = 'round' AND rule_set = ?2 AND {{}}
    AND NOT EXISTS (SELECT 1 FROM withdrawals w WHERE w.tournament = p.tournament AND w.version IN (first, second))
    ORDER BY p.id
"""
_IDS = "(SELECT value FROM json_each(?1))"


def add(store: Store, tournament: int, purpose: Purpose, team: int | None) -> None:
    with store.writing():
        store.execute("INSERT INTO rounds VALUES (?, ?, ?, ?)", (tournament, purpose, team, purpose == Purpose.FINAL))
        store.execute("UPDATE tournaments SET purpose = ? WHERE id = ?", (purpose, tournament))


def get(store: Store, tournament: int) -> Round | None:
    row = store.row("SELECT tournament, purpose, team FROM rounds WHERE tournament = ?", (tournament,))
    return Round(row[0], Purpose(row[1]), row[2]) if row else None


def is_final(store: Store, tournament: int) -> bool:
    """Whether it is a run of a final, be that published, withheld or given up."""
    found = get(store, tournament)
    return found is not None and found.purpose == Purpose.FINAL


def publish(store: Store, tournament: int) -> None:
    with store.writing():
        store.execute("UPDATE rounds SET withheld = 0 WHERE tournament = ?", (tournament,))


def withheld(store: Store) -> frozenset[int]:
    sql = "SELECT tournament FROM rounds WHERE purpose = 'final' AND withheld"
    return frozenset(number for (number,) in store.rows(sql))


def last_shown(store: Store, rule_set: int) -> int | None:
    """The id of the newest round or published final that has a rated game under these rules."""
    sql = """SELECT tournament FROM rounds CROSS JOIN tournaments ON id = tournament
             WHERE NOT withheld AND rated > 0 AND rule_set = ? ORDER BY tournament DESC LIMIT 1"""
    row = store.row(sql, (rule_set,))
    return row[0] if row else None


def organisers_own(store: Store) -> frozenset[int]:
    """The ids of the runs that are not the ladder's."""
    return frozenset(number for (number,) in store.rows("SELECT id FROM tournaments WHERE purpose IS NULL"))


def organisers_teams(store: Store) -> frozenset[int]:
    """The ids of the retired teams that the ladder has never played, such as a model answer's."""
    sql = """SELECT t.id FROM retired CROSS JOIN versions v ON v.name = retired.name
             CROSS JOIN teams t ON t.id = v.team AND entry = v.id WHERE NOT EXISTS (
                 SELECT 1 FROM versions own CROSS JOIN pairings p ON first = own.id OR second = own.id
                 CROSS JOIN rounds r ON r.tournament = p.tournament WHERE own.team = t.id
             )"""
    return frozenset(team for (team,) in store.rows(sql))


def unfinished(store: Store) -> list[Round]:
    """Rounds and challenges, oldest first."""
    sql = """SELECT id, r.purpose, team FROM tournaments CROSS JOIN rounds r ON tournament = id
             WHERE finished_at IS NULL AND r.purpose != 'final' AND void IS NULL ORDER BY id"""
    return [Round(number, Purpose(purpose), team) for number, purpose, team in store.rows(sql)]


def left_to_play(store: Store) -> dict[Round, list[tuple[int, int]]]:
    """For each unfinished round and challenge, the version ids of its pairings that lack games."""
    sql = """SELECT first, second FROM pairings p JOIN tournaments t ON t.id = tournament
             LEFT JOIN tallies ON pairing = p.id AND side = 0 WHERE tournament = ? AND coalesce(games, 0) < 2 * pairs"""
    return {stored: list(store.rows(sql, (stored.tournament,))) for stored in unfinished(store)}


def in_every_pairing(store: Store, tournament: int) -> set[int]:
    """The id of the version that a round was played for, which is in all its pairings. With one pairing, both ids."""
    pairings = store.rows("SELECT first, second FROM pairings WHERE tournament = ? LIMIT 2", (tournament,))
    return set.intersection(*map(set, pairings))


def voided_since(store: Store, after: int) -> set[int]:
    """The runs that have been voided, or counted again, after this line of the audit."""
    sql = "SELECT tournament FROM audit WHERE id > ? AND action IN (?, ?)"
    return {number for (number,) in store.rows(sql, (after, AuditAction.VOID, AuditAction.UNDO_VOID))}


def final_is_unfinished(store: Store, first: int) -> bool:
    """Whether the final that began with the run `first` still has an unfinished run."""
    sql = """SELECT 1 FROM rounds r CROSS JOIN tournaments ON id = tournament
             WHERE r.purpose = 'final' AND tournament >= ? AND finished_at IS NULL AND void IS NULL"""
    return store.row(sql, (first,)) is not None


def challenges(store: Store, team: int, most: int) -> list[Tournament]:
    """Those that the team made, newest first."""
    made = "SELECT tournament FROM rounds WHERE purpose = 'challenge' AND team = ?"
    return list(tournaments.select(store, f"WHERE id IN ({made}) ORDER BY id DESC LIMIT ?", team, most))


def meetings(store: Store, rule_set: int | None, among: Collection[int]) -> list[Meeting]:
    """The counted pairings of rounds, between these versions and under these rules, oldest first.

    Those of a bot that was withdrawn from its round are left out. It is set aside, and nobody gains by that.
    """
    return _meetings(store, f"first IN {_IDS} AND +second IN {_IDS}", among, rule_set)


def meetings_of(store: Store, rule_set: int, bots: Collection[int]) -> list[Meeting]:
    """As `meetings`, but the pairings of these versions against any opponent."""
    return _meetings(store, f"(first IN {_IDS} OR second IN {_IDS})", bots, rule_set)


def _meetings(store: Store, clause: str, bots: Collection[int], rule_set: int | None) -> list[Meeting]:
    found = []
    for row in store.rows(_MEETINGS.format(clause), (json.dumps(list(bots)), rule_set)):
        totals = Totals(*row[3:9]), Totals(*row[9:15])
        found.append(Meeting(row[0], row[1], planned=row[2], totals=totals, think_ms=row[15:17]))
    return found


def oldest_with_hands(store: Store, after: int) -> Tournament | None:
    """Of finished rounds and challenges, the next that has not been pruned."""
    clause = """WHERE id > ? AND finished_at IS NOT NULL AND json_extract(options, '$.pruned') IS NULL
                AND purpose != 'final' ORDER BY id LIMIT 1"""
    return next(tournaments.select(store, clause, after), None)


def prune(store: Store, tournament: Tournament) -> None:
    """Delete its hands. Every game's result stays."""
    with store.writing():
        own = "FROM games WHERE id >= ? AND id < ?"
        bounds = tournament.first_game, tournament.first_game + tournament.games
        store.execute(f"DELETE FROM records WHERE id IN (SELECT record {own})", bounds)  # An update frees no page.
        store.execute(f"INSERT INTO records (id, hands, checksum) SELECT record, x'', 0 {own} ORDER BY record", bounds)
        store.execute(
            "UPDATE tournaments SET options = json_set(options, '$.pruned', 1) WHERE id = ?", (tournament.id,)
        )


def reusable_bytes(store: Store) -> int:
    """The file never shrinks, but it fills this much before it grows again."""
    return int(store.row("SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size")[0])
