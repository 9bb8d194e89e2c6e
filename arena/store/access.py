"""Invitation codes and members' tokens, of which only hashes are kept."""

from dataclasses import dataclass
from hashlib import sha256

from arena.store.database import Store, now

_SELECT = "SELECT k.id, k.name, team, t.name, created_at FROM tokens k JOIN teams t ON t.id = team WHERE NOT revoked"


@dataclass(frozen=True)
class Member:
    """Whoever holds a token."""

    token_id: int
    name: str
    team: int
    team_name: str
    joined: str


def _hash(secret: str) -> bytes:
    """Both kinds are long and random, so a quick hash is enough."""
    return sha256(secret.encode(errors="replace")).digest()


def add_code(store: Store, team: int, code: str) -> None:
    with store.writing():
        store.execute("INSERT INTO codes VALUES (?, ?)", (_hash(code), team))


def team_of_code(store: Store, code: str) -> int | None:
    row = store.row("SELECT team FROM codes WHERE hash = ?", (_hash(code),))
    return row[0] if row else None


def revoke_codes(store: Store, team: int) -> int:
    """Returns how many there were."""
    with store.writing():
        store.execute("DELETE FROM codes WHERE team = ?", (team,))
        return int(store.row("SELECT changes()")[0])


def add_token(store: Store, team: int, name: str, token: str) -> None:
    with store.writing():
        sql = "INSERT INTO tokens (hash, team, name, created_at) VALUES (?, ?, ?, ?)"
        store.execute(sql, (_hash(token), team, name, now()))


def holder(store: Store, token: str) -> Member | None:
    row = store.row(f"{_SELECT} AND hash = ?", (_hash(token),))
    return Member(*row) if row else None


def members(store: Store, team: int | None = None) -> list[Member]:
    """Of one team or of all, in the order of joining."""
    return [Member(*row) for row in store.rows(f"{_SELECT} AND coalesce(team = ?, 1) ORDER BY k.id", (team,))]


def revoke_token(store: Store, token_id: int) -> None:
    with store.writing():
        store.execute("UPDATE tokens SET revoked = 1 WHERE id = ?", (token_id,))
