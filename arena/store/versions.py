"""Bots and their immutable versions."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from arena.errors import InputError
from arena.store import teams
from arena.store.database import Store, now

_SELECT = """SELECT v.id, v.name, number, digest, v.house, created_at, team, t.name, source, entry, disqualified,
                    parameters, base, sent, build, platform, checked
             FROM versions v LEFT JOIN teams t ON t.id = v.team"""


@dataclass(frozen=True)
class Version:
    id: int
    name: str
    number: int
    """0 for a snapshot, which was never submitted."""
    digest: str
    """The content hash; empty for a bot attached by hand."""
    house: bool
    created_at: str
    team: int | None = field(default=None, compare=False)
    """None for a snapshot. This and the fields below are as they stood when the version was read."""
    team_name: str | None = field(default=None, compare=False)
    source: str = field(default="", compare=False)
    """The absolute path that it was last submitted from, which may lead into an archive. Empty if unknown."""
    replaced: bool = field(default=False, compare=False)
    """Whether another version now plays for its team."""
    disqualified: str | None = field(default=None, compare=False)
    """The reason, if its team is disqualified."""
    values: str = ""
    """Those of its parameters that differ from their defaults, as in `knock=7,style=bold`."""
    base: int | None = field(default=None, compare=False)
    """For a variant that `with_values` has stored, under a name that ends in `values`: the id of its version."""
    sent: bool = field(default=False, compare=False)
    """Whether it is someone else's code, which never runs without the sandbox."""
    build: str = field(default="", compare=False)
    """The name of its build's folder, if it has one."""
    platform: str = field(default="", compare=False)
    """What that build was made for."""
    checked: str = field(default="", compare=False)
    """The surroundings in which it last passed the checks. Empty if it never has."""

    @property
    def plain_name(self) -> str:
        return self.name.removesuffix(f":{self.values}") if self.base else self.name

    @property
    def row_key(self) -> tuple[int | None, str]:
        """What tells rows apart in a table by team. A variant has its own row, so it never displaces the entry."""
        return self.team, self.values

    @property
    def label(self) -> str:
        """`name@number`, as exports, JSON and deal keys have it. All of a name's snapshots share one label."""
        return f"{self.name}@{self.number}"

    @property
    def title(self) -> str:
        """The name to show in tables and sentences, which can also be typed in a command."""
        return title(self.name, self.number, self.digest)


def title(name: str, number: int, digest: str) -> str:
    """`name@number`. A snapshot has no number of its own, so the start of its content hash tells it apart."""
    return f"{name}@0-{digest[:6]}" if digest and not number else f"{name}@{number}"


@dataclass(frozen=True)
class Entry:
    version: Version
    """The one that plays for its team."""
    retired: bool


def _version(row: Any) -> Version:
    version_id, name, number, digest, house, created_at, team, team_name, source, entry, disqualified, *rest = row
    values, base, sent, build, platform, checked = rest
    replaced = team is not None and entry != (base or version_id)
    return Version(
        version_id,
        name,
        number,
        digest,
        bool(house),
        created_at,
        team,
        team_name,
        source,
        replaced,
        disqualified,
        values,
        base,
        bool(sent),
        build,
        platform,
        checked,
    )


def _select(store: Store, clause: str, *values: object) -> list[Version]:
    return [_version(row) for row in store.rows(f"{_SELECT} {clause}", values)]


def get(store: Store, version: int) -> Version:
    return _select(store, "WHERE v.id = ?", version)[0]


def by_id(store: Store, only: Iterable[int] | None = None) -> dict[int, Version]:
    if only is None:
        return {version.id: version for version in _select(store, "ORDER BY v.id")}
    found = _select(store, "WHERE v.id IN (SELECT value FROM json_each(?))", json.dumps(list(only)))
    return {version.id: version for version in found}


def of_team(store: Store, team: int) -> list[Version]:
    """A team's versions under all the names that it has used, oldest first, without variants."""
    return _select(store, "WHERE team = ? AND base IS NULL ORDER BY v.id", team)


def ids_of_team(store: Store, team: int) -> list[int]:
    """The ids of a team's versions and of their variants."""
    return [number for (number,) in store.rows("SELECT id FROM versions WHERE team = ?", (team,))]


def with_content(store: Store, digest: str) -> list[Version]:
    return _select(store, "WHERE digest = ? AND base IS NULL ORDER BY v.id", digest)


def history(store: Store, name: str) -> list[Version]:
    """A name's snapshots and then its versions, oldest first."""
    return _select(store, "WHERE v.name = ? ORDER BY number, v.id", name) if name.isprintable() else []


def current(store: Store, name: str) -> Version | None:
    """Of a name's submitted versions, the one that plays for its team, or else the newest."""
    clause = "WHERE v.name = ? AND number > 0 AND base IS NULL ORDER BY v.id = entry DESC, number DESC LIMIT 1"
    return next(iter(_select(store, clause, name)), None) if name.isprintable() else None


def submitted_names(store: Store) -> list[str]:
    """Every name that a bot has been submitted under, including those that teams have since given up."""
    return [name for (name,) in store.rows("SELECT name FROM versions WHERE number = 1 AND base IS NULL")]


def all_names(store: Store) -> list[str]:
    return [name for (name,) in store.rows("SELECT DISTINCT name FROM versions WHERE base IS NULL ORDER BY name")]


def entries(store: Store) -> list[Entry]:
    """Each team's entry, by name. Those of disqualified teams are among them."""
    retired = {name for (name,) in store.rows("SELECT name FROM retired")}
    found = _select(store, "WHERE v.id IN (SELECT entry FROM teams) ORDER BY v.name")
    return [Entry(version, version.name in retired) for version in found]


def in_use(store: Store, digest: str) -> bool:
    return store.row("SELECT 1 FROM versions WHERE digest = ?", (digest,)) is not None


def submit(
    store: Store, name: str, digest: str, *, house: bool = False, team: int | None = None, source: str = ""
) -> Version:
    """Make this content a team's entry, as the name's next version if it is new. A user's bot leaves retirement.

    The team is the name's owner, or else `team`, or else one called after the bot.
    """
    with store.writing():
        owner = None if house else teams.owner(store, name)
        if owner and team not in (None, owner.id):
            raise InputError(f"The name '{name}' belongs to another team. Choose another in bot.toml.")
        team = owner.id if owner else team or teams.ensure(store, name, house=house).id
        if not house:
            set_retired(store, name, False)
        version = current(store, name)
        if version is None or version.digest != digest:
            (number,) = store.row("SELECT coalesce(max(number), 0) + 1 FROM versions WHERE name = ?", (name,))
            version = _add(store, name, number, digest, house, team)
        if source:
            set_source(store, version.id, source)
        teams.set_entry(store, team, version.id)
        return get(store, version.id)


def enter_as(store: Store, version: Version, name: str) -> Version:
    """Copy a version, with its files and build, to another name, and make the copy its team's entry.

    The version itself is not renamed, since deals follow from names.
    """
    with store.writing():
        copy = submit(store, name, version.digest, team=version.team, source=version.source)
        shared = "sent, build, platform, checked"
        sql = f"UPDATE versions SET ({shared}) = (SELECT {shared} FROM versions WHERE id = ?) WHERE id = ?"
        store.execute(sql, (version.id, copy.id))
        store.execute("INSERT OR IGNORE INTO pins SELECT ?, pins FROM pins WHERE version = ?", (copy.id, version.id))
        return get(store, copy.id)


def set_source(store: Store, version: int, source: str) -> None:
    with store.writing():
        store.execute(
            "UPDATE versions SET source = ? WHERE id = ?", (source.encode(errors="replace").decode(), version)
        )


def set_sent(store: Store, version: int, sent: bool) -> None:
    with store.writing():
        store.execute("UPDATE versions SET sent = ? WHERE id = ? OR base = ?", (sent, version, version))


def snapshot(store: Store, name: str, digest: str) -> Version:
    """The version of this name that has this content, or else a version 0."""
    with store.writing():
        same = [version for version in history(store, name) if version.digest == digest and not version.base]
        return same[-1] if same else _add(store, name, 0, digest, False)


def with_values(store: Store, base: Version, values: str) -> Version:
    """The variant of `base` with these values, which is stored if it is new. With no values, `base` itself.

    A variant has its version's number, files and team, and is never an entry.
    """
    if not values:
        return base
    name = f"{base.name}:{values}"
    with store.writing():
        same = [version for version in history(store, name) if version.base == base.id]
        if same:
            return same[0]
        varied = _add(store, name, base.number, base.digest, base.house, base.team, base.id, values)
        shared = "sent, build, platform, checked"
        sql = f"UPDATE versions SET ({shared}) = (SELECT {shared} FROM versions WHERE id = ?) WHERE id = ?"
        store.execute(sql, (base.id, varied.id))
        return get(store, varied.id)


def varied(store: Store, base: Version) -> list[Version]:
    """The variants that `with_values` has made of this version."""
    return _select(store, "WHERE digest = ? AND base = ? ORDER BY v.id", base.digest, base.id)


def set_retired(store: Store, name: str, retired: bool) -> None:
    with store.writing():
        sql = "INSERT OR IGNORE INTO retired VALUES (?)" if retired else "DELETE FROM retired WHERE name = ?"
        store.execute(sql, (name,))


def _add(
    store: Store,
    name: str,
    number: int,
    digest: str,
    house: bool,
    team: int | None = None,
    base: int | None = None,
    values: str = "",
) -> Version:
    if any(version.values != values for version in history(store, name)):
        raise InputError(f"'{name}' would name both a bot and another with values. Change the name in one's bot.toml.")
    sql = """INSERT INTO versions (name, number, digest, house, created_at, team, base, parameters)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?)"""
    return get(store, store.execute(sql, (name, number, digest, house, now(), team, base, values)))
