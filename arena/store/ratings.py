"""The ratings cache, and the results that it is folded from."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from arena.store.database import LARGEST_ID, Store
from arena.store.tallies import Totals
from arena.store.tournaments import Tournament


class SkillAfter(NamedTuple):
    """A version's skill after one tournament, and the totals of its rated games under that rule set until then."""

    version: int
    tournament: int
    mu: float
    sigma: float
    totals: Totals


_FIELDS = "version, tournament, mu, sigma, wins, losses, draws, forfeits, winnings"


def _skill_after(row: Any) -> SkillAfter:
    version, tournament, mu, sigma, wins, losses, draws, forfeits, winnings = row
    return SkillAfter(
        version, tournament, mu, sigma, Totals(wins + losses + draws, wins, losses, draws, forfeits, winnings)
    )


def _row(skill: SkillAfter) -> tuple[object, ...]:
    _games, *counts = skill.totals.results
    return skill.version, skill.tournament, skill.mu, skill.sigma, *counts


def history(store: Store, rule_set: int, version: int, before: int, most: int) -> list[SkillAfter]:
    """The version's skill after each of its last `most` tournaments with an id below `before`, newest first."""
    sql = f"""SELECT {_FIELDS} FROM ratings WHERE rule_set = ? AND version = ? AND tournament < ?
              ORDER BY tournament DESC LIMIT ?"""
    return [_skill_after(row) for row in store.rows(sql, (rule_set, version, before, most))]


def last_folded(store: Store, rule_set: int, before: int) -> int | None:
    """The id of the rule set's newest tournament in the cache, of those with an id below `before`."""
    sql = "SELECT max(tournament) FROM ratings WHERE rule_set = ? AND tournament < ?"
    return store.row(sql, (rule_set, before))[0] or None


def latest(store: Store, rule_set: int, before: int = LARGEST_ID, back: int = 0) -> dict[int, SkillAfter]:
    """By version id, its last skill from a tournament with an id below `before`, or the one `back` places earlier."""
    sql = f"""SELECT {_FIELDS} FROM versions v CROSS JOIN ratings ON rule_set = ?1 AND version = v.id AND tournament = (
                  SELECT tournament FROM ratings WHERE rule_set = ?1 AND version = v.id AND tournament < ?2
                  ORDER BY tournament DESC LIMIT 1 OFFSET ?3
              )"""
    return {row[0]: _skill_after(row) for row in store.rows(sql, (rule_set, before, back))}


def was_entered(store: Store, rule_set: int, version: int) -> bool:
    """Whether the version has been rated as an entrant in its own right under this rule set.

    It has not if its only rated games were as an opponent of a round robin's late entry.
    """
    sql = """SELECT 1 FROM ratings r CROSS JOIN tournaments t ON t.id = r.tournament
             WHERE r.rule_set = ?1 AND version = ?2 AND (
                 NOT EXISTS (SELECT 1 FROM tournaments WHERE id = t.extends AND void IS NULL)
                 OR NOT EXISTS (SELECT 1 FROM pairings WHERE tournament = t.id AND ?2 NOT IN (first, second))
             ) LIMIT 1"""
    return store.row(sql, (rule_set, version)) is not None


def results(store: Store, tournament: Tournament) -> Iterator[tuple[int, int, int | None, bool, int]]:
    """Its rated games in schedule order: both versions, the winning seat, whether by forfeit, and the payout."""
    sql = """SELECT bot_0, bot_1, winner, ending NOT IN ('played', 'capped'), payout
             FROM games WHERE id >= ? AND id < ? AND rated ORDER BY id"""
    return store.rows(sql, (tournament.first_game, tournament.first_game + tournament.games))


def stale(store: Store) -> list[tuple[int, int]]:
    """The rule set and id of each tournament with rated games that the cache has not taken in, oldest first."""
    return list(store.rows("SELECT rule_set, id FROM tournaments WHERE folded != rated ORDER BY id"))


def replace(store: Store, rule_set: int, tournaments: list[Tournament], rows: Iterable[SkillAfter]) -> None:
    """Replace the rule set's rows from the first of `tournaments` on, and note how many games of each they take in."""
    with store.writing():
        store.execute("DELETE FROM ratings WHERE rule_set = ? AND tournament >= ?", (rule_set, tournaments[0].id))
        store.execute_many(
            f"INSERT INTO ratings (rule_set, {_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(rule_set, *_row(skill)) for skill in rows],
        )
        store.execute_many(
            "UPDATE tournaments SET folded = ? WHERE id = ?", [(run.rated, run.id) for run in tournaments]
        )
