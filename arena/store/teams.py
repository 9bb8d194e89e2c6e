"""Teams. Each owns one entry, and every name that its bots have had. A house bot is a team of its own."""

import unicodedata
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from arena.store.database import Store

_SELECT = "SELECT id, name, house, entry, disqualified FROM teams"


@dataclass(frozen=True)
class Team:
    id: int
    name: str
    house: bool
    entry: int | None
    """The id of the version that plays for it."""
    disqualified: str | None
    """The reason, if the team is disqualified."""


def name_key(name: str) -> str:
    """A name without its case or its Unicode form. Two names are the same if their keys are."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def _team(row: Any) -> Team:
    return Team(row[0], row[1], bool(row[2]), row[3], row[4])


def every(store: Store) -> list[Team]:
    """Oldest first."""
    return [_team(row) for row in store.rows(f"{_SELECT} ORDER BY id")]


def get(store: Store, team: int) -> Team:
    return _team(store.row(f"{_SELECT} WHERE id = ?", (team,)))


def disqualified(store: Store) -> list[Team]:
    return [_team(row) for row in store.rows(f"{_SELECT} WHERE disqualified IS NOT NULL ORDER BY id")]


def named(store: Store, name: str, *, house: bool = False) -> Team | None:
    return _spelt(store, name, list(store.rows("SELECT name, id FROM teams WHERE house = ?", (house,))))


def owner(store: Store, bot: str) -> Team | None:
    """The team that first used this name for a bot of its own."""
    return _spelt(
        store, bot, list(store.rows("SELECT name, team FROM versions WHERE number = 1 AND NOT house AND base IS NULL"))
    )


def _spelt(store: Store, name: str, known: list[tuple[str, int]]) -> Team | None:
    """The team that `known` gives for this name, in any case.

    The exact spelling wins, since a store from before teams may hold both `Ann` and `ann`.
    """
    key = name_key(name)
    alike = sorted((text != name, team) for text, team in known if name_key(text) == key)
    return get(store, alike[0][1]) if alike else None


def ensure(store: Store, name: str, *, house: bool = False) -> Team:
    """The team of this name, made if there is none."""
    with store.writing():
        found = named(store, name, house=house)
        return found or get(store, store.execute("INSERT INTO teams (name, house) VALUES (?, ?)", (name, house)))


def set_entry(store: Store, team: int, version: int) -> None:
    """Choose which of its versions plays for a team."""
    with store.writing():
        store.execute("UPDATE teams SET entry = ? WHERE id = ?", (version, team))


def add(store: Store, *names: str) -> Team:
    """A new team, under the first of these names that is free, or else the first with a number."""
    with store.writing():
        taken = {name_key(team.name) for team in every(store) if not team.house}
        numbered = (f"{names[0]} {number}" for number in count(2))
        name = next(name for name in chain(names, numbered) if name_key(name) not in taken)
        return get(store, store.execute("INSERT INTO teams (name) VALUES (?)", (name,)))


def rename(store: Store, team: int, name: str) -> None:
    with store.writing():
        store.execute("UPDATE teams SET name = ? WHERE id = ?", (name, team))


def merge(store: Store, old: Team, into: int) -> None:
    """Hand one team's bots, senders and members to another, which keeps the newer entry and the later extension."""
    with store.writing():
        for table in ("versions", "senders", "codes", "tokens", "uploads"):
            store.execute(f"UPDATE {table} SET team = ? WHERE team = ?", (into, old.id))
        later = "SELECT max(extension) FROM teams WHERE id IN (?1, ?2)"
        store.execute(f"UPDATE teams SET extension = ({later}) WHERE id = ?2", (old.id, into))
        emptied = "entry = NULL, listed = NULL, disqualified = NULL, extension = NULL"
        store.execute(f"UPDATE teams SET {emptied} WHERE id = ?", (old.id,))
        if old.entry:
            store.execute("UPDATE teams SET entry = max(coalesce(entry, 0), ?) WHERE id = ?", (old.entry, into))
