"""Invitation codes and members' tokens, of which only hashes are kept."""

from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from arena.store.database import Store, now

_SELECT = """SELECT k.id, coalesce(s.name, k.name), t.id, t.name, created_at, student
             FROM tokens k LEFT JOIN students s ON s.id = student JOIN teams t ON t.id = coalesce(s.team, k.team)
             WHERE NOT revoked AND (student IS NULL OR position IS NOT NULL)"""


@dataclass(frozen=True)
class Member:
    """Whoever holds a token.

    A student's token is for whichever team the class list has them in, and works only while they are on the list.
    """

    token_id: int
    name: str
    team: int
    team_name: str
    joined: str
    student: int | None = None
    """None if the token came from a code that a whole team shares."""


class Invited(NamedTuple):
    team: int
    student: int | None


def _hash(secret: str) -> bytes:
    """The hash that is stored for a code or a token. Both are long and random, so a quick hash is enough."""
    return sha256(secret.encode(errors="replace")).digest()


def add_code(store: Store, invited: Invited, code: str) -> None:
    with store.writing():
        store.execute("INSERT INTO codes (hash, team, student) VALUES (?, ?, ?)", (_hash(code), *invited))


def invited_by(store: Store, code: str) -> Invited | None:
    sql = """SELECT coalesce(s.team, c.team), student FROM codes c LEFT JOIN students s ON s.id = student
             WHERE hash = ? AND (student IS NULL OR position IS NOT NULL)"""
    row = store.row(sql, (_hash(code),))
    return Invited(*row) if row else None


def has_shared_access(store: Store, team: int) -> bool:
    """Whether the team has a code or a token that is no one student's."""
    sql = """SELECT 1 FROM codes WHERE team = ?1 AND student IS NULL
             UNION SELECT 1 FROM tokens WHERE team = ?1 AND student IS NULL AND NOT revoked"""
    return store.row(sql, (team,)) is not None


def revoke_codes(store: Store, team: int, student: int | None = None) -> int:
    """Delete the codes of a team and its students, or only those of `student`. Returns how many there were."""
    sql = """DELETE FROM codes WHERE coalesce((SELECT team FROM students WHERE id = student), team) = ?1
             AND (?2 IS NULL OR student = ?2)"""
    with store.writing():
        store.execute(sql, (team, student))
        return int(store.row("SELECT changes()")[0])


def add_token(store: Store, invited: Invited, name: str, token: str) -> None:
    with store.writing():
        sql = "INSERT INTO tokens (hash, team, student, name, created_at) VALUES (?, ?, ?, ?, ?)"
        store.execute(sql, (_hash(token), *invited, name, now()))


def holder(store: Store, token: str) -> Member | None:
    row = store.row(f"{_SELECT} AND hash = ?", (_hash(token),))
    return Member(*row) if row else None


def members(store: Store, team: int | None = None) -> list[Member]:
    """The members of one team, or with None of all teams, in the order in which they joined."""
    return [Member(*row) for row in store.rows(f"{_SELECT} AND coalesce(t.id = ?, 1) ORDER BY k.id", (team,))]


def revoke_token(store: Store, token_id: int) -> None:
    with store.writing():
        store.execute("UPDATE tokens SET revoked = 1 WHERE id = ?", (token_id,))


def every_token(store: Store, team: int, student: int | None = None) -> list[int]:
    """The ids of the team's and its students' tokens, or of one student's, revoked or not."""
    sql = """SELECT k.id FROM tokens k LEFT JOIN students s ON s.id = student
             WHERE coalesce(s.team, k.team) = ?1 AND (?2 IS NULL OR student = ?2)"""
    return [number for (number,) in store.rows(sql, (team, student))]
