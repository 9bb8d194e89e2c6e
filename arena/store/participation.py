"""Who is retired, and where each version has played."""

from arena.store.database import Store


def retired_names(store: Store) -> set[str]:
    """The names of the retired bots. A house bot can be among them before it has a version."""
    return {name for (name,) in store.rows("SELECT name FROM retired")}


def games_played(store: Store) -> dict[int, int]:
    """By version id, counted games, rated or not. A game against itself counts once."""
    sql = """SELECT CASE WHEN t.side THEN p.second ELSE p.first END AS version, sum(t.games)
             FROM pairings p JOIN tallies t ON t.pairing = p.id
             WHERE p.counted AND (NOT t.side OR p.first != p.second) GROUP BY version"""
    return dict(store.rows(sql))


def tournaments_of(store: Store, version: int) -> list[int]:
    """The ids of the runs that the version was entered in, oldest first."""
    sql = "SELECT DISTINCT tournament FROM pairings WHERE first = ?1 OR second = ?1 ORDER BY tournament"
    return [number for (number,) in store.rows(sql, (version,))]
