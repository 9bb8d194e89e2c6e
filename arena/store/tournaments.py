"""Tournaments, their pairings and their rule sets. A match and a comparison are tournaments too."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from arena import __version__
from arena.errors import InputError
from arena.referee.conditions import Conditions
from arena.referee.dealing import commitment
from arena.referee.records import Fault
from arena.rules.presets import PRESETS, Rules
from arena.store import locks, versions
from arena.store.database import LARGEST_ID, Store, now
from arena.store.versions import Version

RATED_KINDS = ("tournament", "gauntlet")


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What is fixed when a tournament begins, apart from who plays whom."""

    kind: str
    """`tournament`, `gauntlet`, `match` or `compare`."""
    rules: Rules
    conditions: Conditions
    secret: bytes = field(repr=False)
    """Show it, or any card, only once the tournament has finished."""
    seeded: bool
    pairs: int
    """Pairs of games for each pairing."""
    mirrored: bool = True
    extends: int | None = None
    """For a gauntlet, the round robin that it adds a late entry to."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """What the kind needs in order to resume, as JSON."""


@dataclass(frozen=True, kw_only=True)
class Tournament(Terms):
    id: int
    rule_set: int
    pairing_count: int
    first_game: int
    arena_version: str
    created_at: str
    finished_at: str | None
    stored: int
    rated: int

    @property
    def games(self) -> int:
        """How many it will have when finished."""
        return 2 * self.pairs * self.pairing_count

    @property
    def finished(self) -> bool:
        return self.finished_at is not None

    @property
    def commitment(self) -> str:
        return commitment(self.secret)

    def game_id(self, pairing: int, pair: int, leg: int) -> int:
        """Ids run in schedule order: pair number, then pairing number, then leg."""
        return self.first_game + 2 * (pair * self.pairing_count + pairing) + leg


@dataclass(frozen=True)
class Pairing:
    id: int
    tournament: int
    number: int
    bots: tuple[Version, Version]
    """The first and the second. The first has seat 0 in leg 0."""
    deal_key: str
    pair_counts: tuple[int, ...]
    """Entry n counts the finished pairs in which the first bot won n half-points of four."""


_COLUMNS = (
    *("id", "kind", "rule_set", "rules", "conditions", "options", "secret", "seeded", "mirrored", "extends", "pairs"),
    *("pairing_count", "first_game", "arena_version", "created_at", "finished_at", "stored", "rated"),
)
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM tournaments"


def _tournament(row: Any) -> Tournament:
    values = dict(zip(_COLUMNS, row, strict=True))
    values |= {
        "rules": Rules(**json.loads(values["rules"])),
        "conditions": Conditions(**json.loads(values["conditions"])),
        "options": json.loads(values["options"]),
        "seeded": bool(values["seeded"]),
        "mirrored": bool(values["mirrored"]),
    }
    return Tournament(**values)


def every(store: Store) -> list[Tournament]:
    """Oldest first."""
    return [_tournament(row) for row in store.rows(f"{_SELECT} ORDER BY id")]


def get(store: Store, tournament: int) -> Tournament:
    row = store.row(f"{_SELECT} WHERE id = ?", (tournament,)) if 0 < tournament <= LARGEST_ID else None
    if row is None:
        raise InputError(f"There is no tournament {tournament}. `arena tournaments` lists them.")
    return _tournament(row)


def status(store: Store, tournament: Tournament) -> str:
    if tournament.finished:
        return "finished"
    return "running" if locks.is_running(store.home, tournament.id) else "interrupted"


def pairings(store: Store, tournament: int) -> list[Pairing]:
    """In order of their numbers."""
    sql = """SELECT id, number, first, second, deal_key, pairs_0, pairs_1, pairs_2, pairs_3, pairs_4
             FROM pairings WHERE tournament = ? ORDER BY number"""
    rows = list(store.rows(sql, (tournament,)))
    known = versions.by_id(store)
    return [Pairing(row[0], tournament, row[1], (known[row[2]], known[row[3]]), row[4], row[5:]) for row in rows]


def entrants(pairings: Sequence[Pairing]) -> list[Version]:
    return list(dict.fromkeys(bot for pairing in pairings for bot in pairing.bots))


def rule_sets(store: Store) -> dict[int, Rules]:
    """The rating pools, each under the name that it was first played with."""
    return {row[0]: Rules(**json.loads(row[1])) for row in store.rows("SELECT id, settings FROM rule_sets")}


def rule_set_of(store: Store, rules: Rules) -> int | None:
    """Compares values and not JSON, so a pool survives a release that adds a rule."""
    return next((number for number, known in rule_sets(store).items() if known == rules), None)


def named_rules(store: Store, name: str) -> Rules | None:
    """The house rules last played under this name, so that a pool can be found without its file."""
    played = [one.rules for one in every(store) if one.rules.name == name]
    return played[-1] if played and name not in PRESETS else None


def create(store: Store, terms: Terms, meetings: Sequence[tuple[Version, Version, str]]) -> Tournament:
    """Add a tournament with a pairing for each first bot, second bot and deal key, and reserve its games' ids."""
    rules = json.dumps(asdict(terms.rules))
    with store.writing():
        rule_set = rule_set_of(store, terms.rules) or store.execute("INSERT INTO rule_sets VALUES (NULL, ?)", (rules,))
        (first_game,) = store.row("SELECT coalesce(max(first_game + 2 * pairs * pairing_count), 1) FROM tournaments")
        values = (
            *(None, terms.kind, rule_set, rules, json.dumps(asdict(terms.conditions)), json.dumps(terms.options)),
            *(terms.secret, terms.seeded, terms.mirrored, terms.extends, terms.pairs),
            *(len(meetings), first_game, __version__, now(), None, 0, 0),
        )
        marks = ", ".join("?" * len(_COLUMNS))
        number = store.execute(f"INSERT INTO tournaments ({', '.join(_COLUMNS)}) VALUES ({marks})", values)
        store.execute_many(
            "INSERT INTO pairings (tournament, number, first, second, deal_key) VALUES (?, ?, ?, ?, ?)",
            [(number, at, first.id, second.id, key) for at, (first, second, key) in enumerate(meetings)],
        )
        return get(store, number)


def finish(store: Store, tournament: int) -> None:
    """Mark it finished, which reveals its secret. Every game must be there."""
    with store.writing():
        latest = get(store, tournament)
        if latest.stored != latest.games:
            raise RuntimeError(f"tournament {tournament} has {latest.stored} of its {latest.games} games")
        store.execute("UPDATE tournaments SET finished_at = ? WHERE id = ?", (now(), tournament))


def withdraw(store: Store, tournament: int, version: int, fault: Fault) -> None:
    with store.writing():
        store.execute("INSERT OR IGNORE INTO withdrawals VALUES (?, ?, ?, ?)", (tournament, version, *fault))


def withdrawals(store: Store, tournament: int) -> dict[int, Fault]:
    """By version id, the bots that forfeit the rest of the tournament, and why."""
    sql = "SELECT version, ending, reason FROM withdrawals WHERE tournament = ?"
    return {row[0]: Fault(row[1], row[2]) for row in store.rows(sql, (tournament,))}
