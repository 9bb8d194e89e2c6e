"""The reviews that a ladder's members have asked for."""

from typing import NamedTuple

from arena.store.database import LARGEST_ID, Store, now


class AskedReview(NamedTuple):
    id: int
    team: int
    version: int
    game: int | None
    """None for the version's latest games."""
    asked_at: str
    answer: str | None
    """As JSON. Until there is this or a problem, it is waiting."""
    problem: str | None


_SELECT = "SELECT id, team, version, game, asked_at, answer, problem FROM reviews"
_WAITING = "answer IS NULL AND problem IS NULL"


def add(store: Store, team: int, version: int, game: int | None) -> AskedReview:
    values = team, version, game, now()
    with store.writing():
        number = store.execute("INSERT INTO reviews (team, version, game, asked_at) VALUES (?, ?, ?, ?)", values)
    return AskedReview(number, *values, None, None)


def get(store: Store, number: int) -> AskedReview | None:
    row = store.row(f"{_SELECT} WHERE id = ?", (number,)) if number <= LARGEST_ID else None
    return AskedReview(*row) if row else None


def of_team(store: Store, team: int, most: int) -> list[AskedReview]:
    """Newest first."""
    return [AskedReview(*row) for row in store.rows(f"{_SELECT} WHERE team = ? ORDER BY id DESC LIMIT ?", (team, most))]


def waiting(store: Store) -> list[AskedReview]:
    """Oldest first."""
    return [AskedReview(*row) for row in store.rows(f"{_SELECT} WHERE {_WAITING} ORDER BY id")]


def settle(store: Store, number: int, answer: str | None, problem: str | None) -> None:
    with store.writing():
        store.execute("UPDATE reviews SET answer = ?, problem = ? WHERE id = ?", (answer, problem, number))
