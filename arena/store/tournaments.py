"""Tournaments, their pairings and their rule sets. A match and a comparison are tournaments too."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from arena import __version__
from arena.errors import InputError, suggest
from arena.referee.conditions import Conditions
from arena.referee.dealing import commitment
from arena.referee.records import Fault
from arena.rules.presets import PRESETS, Rules
from arena.store import locks, versions
from arena.store.database import LARGEST_ID, Store, now
from arena.store.teams import name_key
from arena.store.versions import Version


class Kind(StrEnum):
    """What sort of run a stored tournament is."""

    TOURNAMENT = "tournament"
    """A round robin."""
    GAUNTLET = "gauntlet"
    MATCH = "match"
    COMPARE = "compare"
    TUNING = "tuning"
    """One stage of a tuning."""

    @property
    def noun(self) -> str:
        return "comparison" if self is Kind.COMPARE else self.value


class Purpose(StrEnum):
    """Why the ladder plays a tournament."""

    ROUND = "round"
    CHALLENGE = "challenge"
    FINAL = "final"


class RunState(StrEnum):
    RUNNING = "running"
    INTERRUPTED = "interrupted"
    """Unfinished, and no process is playing it."""
    FINISHED = "finished"


RATED_KINDS = (Kind.TOURNAMENT, Kind.GAUNTLET)
_LONGEST_NAME = 60

Named = int | str | Sequence[int | str] | None
"""Tournaments as a user names them: one id or name, several, or none."""


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What is fixed when a tournament begins, apart from who plays whom."""

    kind: Kind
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
    name: str | None = None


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
    """How many of its games count in the ratings now."""
    void: str | None = None
    """The reason, if it is void."""
    purpose: Purpose | None = None
    """None unless a ladder plays it."""

    @property
    def games(self) -> int:
        """How many it will have when finished."""
        return 2 * self.pairs * self.pairing_count

    @property
    def in_halves(self) -> bool:
        """Whether one leg of every pair is played before the other leg of any."""
        return self.mirrored and self.kind in RATED_KINDS

    @property
    def finished(self) -> bool:
        return self.finished_at is not None

    @property
    def noun(self) -> str:
        return self.purpose if self.purpose and self.purpose != Purpose.FINAL else self.kind.noun

    @property
    def title(self) -> str:
        """As in `tournament 3 (week 2)`."""
        title = f"{self.noun} {self.id}"
        return f"{title} ({self.name})" if self.name else title

    @property
    def pruned(self) -> bool:
        """Whether a ladder has deleted its hands to free the disk. Its results are all there."""
        return bool(self.options.get("pruned"))

    @property
    def closed(self) -> bool:
        """Whether it was ended by hand, with games still to play."""
        return bool(self.options.get("closed"))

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
    counted: bool = True
    """False if its tournament is void or either team is disqualified."""
    leg_order: tuple[int, int] = (0, 0)
    """The pairs in which the first bot did better in the later leg, and in the earlier."""


_COLUMNS = (
    *("id", "kind", "rule_set", "rules", "conditions", "options", "secret", "seeded", "mirrored", "extends", "pairs"),
    *("pairing_count", "first_game", "arena_version", "created_at", "finished_at", "stored", "rated", "name", "void"),
    "purpose",
)
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM tournaments"


def _tournament(row: Any) -> Tournament:
    values = dict(zip(_COLUMNS, row, strict=True))
    values |= {
        "kind": Kind(values["kind"]),
        "purpose": values["purpose"] and Purpose(values["purpose"]),
        "rules": Rules(**json.loads(values["rules"])),
        "conditions": Conditions(**json.loads(values["conditions"])),
        "options": json.loads(values["options"]),
        "seeded": bool(values["seeded"]),
        "mirrored": bool(values["mirrored"]),
    }
    return Tournament(**values)


def select(store: Store, clause: str, *values: object) -> Iterator[Tournament]:
    """Stream tournaments. `clause` is this package's own SQL."""
    for row in store.rows(f"{_SELECT} {clause}", values):
        try:
            tournament = _tournament(row)
        except (ValueError, TypeError, InputError):
            raise store.damaged(f"the terms of tournament {row[0]} cannot be read") from None
        yield tournament


def every(store: Store) -> list[Tournament]:
    """Oldest first, void ones too."""
    return list(select(store, "ORDER BY id"))


def newest_first(store: Store) -> Iterator[Tournament]:
    """Stream them all, void ones too."""
    return select(store, "ORDER BY id DESC")


def newest(store: Store, kind: Kind | None = None, rule_set: int | None = None) -> Tournament | None:
    """The newest that has a counted pairing, of any kind and rule set or of these."""
    wanted = {name: value for name, value in (("kind", kind), ("rule_set", rule_set)) if value is not None}
    counted = "EXISTS (SELECT 1 FROM pairings WHERE tournament = tournaments.id AND counted)"
    conditions = " AND ".join([*(f"{name} = ?" for name in wanted), counted])
    return next(select(store, f"WHERE {conditions} ORDER BY id DESC LIMIT 1", *wanted.values()), None)


def newest_rated(store: Store) -> Tournament | None:
    return next(select(store, "WHERE rated > 0 ORDER BY id DESC LIMIT 1"), None)


def first_to_reveal(store: Store, secret: bytes) -> Tournament | None:
    """The first that finished with this secret, of any kind, void or not."""
    return next(select(store, "WHERE secret = ? AND finished_at IS NOT NULL ORDER BY finished_at, id", secret), None)


def in_pool(store: Store, rule_set: int, start: int = 0) -> list[Tournament]:
    """The runs under a rule set, from the id `start` on, oldest first."""
    return list(select(store, "WHERE id >= ? AND rule_set = ? ORDER BY id", start, rule_set))


def gauntlets(store: Store, round_robin: int) -> list[Tournament]:
    """Those that extend it, oldest first, void ones too."""
    return list(select(store, "WHERE extends = ? ORDER BY id", round_robin))


def of_tuning(store: Store, key: str) -> list[Tournament]:
    """Its stages, in order."""
    return list(select(store, "WHERE kind = ? AND json_extract(options, '$.key') = ? ORDER BY id", Kind.TUNING, key))


def voided(store: Store) -> list[Tournament]:
    return list(select(store, "WHERE void IS NOT NULL ORDER BY id"))


def get(store: Store, tournament: int | str) -> Tournament:
    """The run with this id, given as a number or as text, or with this name.

    A name that was used again means the run that is not void.
    """
    if isinstance(tournament, str) and not _is_id(tournament):
        if same := _called(store, tournament):
            return max(same, key=lambda run: (run.void is None, run.id))
        near = suggest(tournament, [name for name, _ in _names(store)])
        raise InputError(f"There is no tournament called '{tournament}'.{near} `arena tournaments` lists them.")
    number = int(tournament)
    found = next(select(store, "WHERE id = ?", number), None) if 0 < number <= LARGEST_ID else None
    if found is None:
        raise InputError(f"There is no tournament {number}. `arena tournaments` lists them.")
    return found


def named(store: Store, wanted: Named) -> list[Tournament]:
    """The runs that the user named, each once, oldest first."""
    texts = [wanted] if isinstance(wanted, int | str) else wanted or ()
    found = {run.id: run for run in (get(store, text) for text in texts)}
    return [found[number] for number in sorted(found)]


def check_name(store: Store, name: str) -> None:
    """Refuse a name that a new tournament cannot take. That of a void one is free."""
    if not name.isprintable() or not 0 < len(name.strip()) <= _LONGEST_NAME or _is_id(name):
        raise InputError(
            f"{name[:100]!r} cannot be a tournament's name. Use 1 to {_LONGEST_NAME} printable characters that are"
            " not just a number, such as 'week 1'."
        )
    for other in _called(store, name):
        if other.void is None:
            raise InputError(
                f"Tournament {other.id} is already called '{other.name}'. Choose another name, or void it."
            )


def _is_id(text: str) -> bool:
    return re.fullmatch(r"\s*[+-]?\d{1,100}\s*", text) is not None


def _names(store: Store) -> list[tuple[str, int]]:
    return list(store.rows("SELECT name, id FROM tournaments WHERE name IS NOT NULL"))


def _called(store: Store, name: str) -> list[Tournament]:
    key = name_key(name).split()
    return [get(store, number) for known, number in _names(store) if name_key(known).split() == key]


def status(store: Store, tournament: Tournament) -> RunState:
    if tournament.finished:
        return RunState.FINISHED
    return RunState.RUNNING if locks.is_running(store.home, tournament.id) else RunState.INTERRUPTED


def pairings(store: Store, tournament: int, version: int | None = None) -> list[Pairing]:
    """All of them, or one version's, in order of their numbers."""
    sql = """SELECT id, number, first, second, deal_key, pairs_0, pairs_1, pairs_2, pairs_3, pairs_4, counted,
                    better_later, better_earlier
             FROM pairings WHERE tournament = ?1 AND (?2 IS NULL OR ?2 IN (first, second)) ORDER BY number"""
    rows = list(store.rows(sql, (tournament, version)))
    known = versions.by_id(store, {bot for row in rows for bot in row[2:4]})
    return [
        Pairing(
            id=row[0],
            tournament=tournament,
            number=row[1],
            bots=(known[row[2]], known[row[3]]),
            deal_key=row[4],
            pair_counts=row[5:10],
            counted=bool(row[10]),
            leg_order=row[11:13],
        )
        for row in rows
    ]


def entrants(pairings: Sequence[Pairing]) -> list[Version]:
    return list(dict.fromkeys(bot for pairing in pairings for bot in pairing.bots))


def rule_sets(store: Store) -> dict[int, Rules]:
    """Every rule set by its id, each under the name that it was first played with."""
    try:
        return {row[0]: Rules(**json.loads(row[1])) for row in store.rows("SELECT id, settings FROM rule_sets")}
    except (ValueError, TypeError, InputError):
        raise store.damaged("the rules of a rating pool cannot be read") from None


def rule_set_of(store: Store, rules: Rules) -> int | None:
    """The id of the rule set with these values, if it has been played.

    It compares values and not JSON, so that a rule set survives a release that adds a rule.
    """
    return next((number for number, known in rule_sets(store).items() if known == rules), None)


def named_rules(store: Store, name: str) -> Rules | None:
    """The house rules last played under this name, so that a rule set can be found without its file."""
    if name in PRESETS or not name.isprintable():
        return None
    played = next(select(store, "WHERE json_extract(rules, '$.name') = ? ORDER BY id DESC LIMIT 1", name), None)
    return played.rules if played else None


def create(store: Store, terms: Terms, meetings: Sequence[tuple[Version, Version, str]]) -> Tournament:
    """Add a tournament with a pairing for each first bot, second bot and deal key, and reserve its games' ids."""
    rules = json.dumps(asdict(terms.rules))
    with store.writing():
        rule_set = rule_set_of(store, terms.rules) or store.execute("INSERT INTO rule_sets VALUES (NULL, ?)", (rules,))
        if terms.name is not None:
            check_name(store, terms.name)
        last = next(newest_first(store), None)
        first_game = last.first_game + last.games if last else 1
        values = (
            *(None, terms.kind, rule_set, rules, json.dumps(asdict(terms.conditions)), json.dumps(terms.options)),
            *(terms.secret, terms.seeded, terms.mirrored, terms.extends, terms.pairs),
            *(len(meetings), first_game, __version__, now(), None, 0, 0, terms.name, None, None),
        )
        marks = ", ".join("?" * len(_COLUMNS))
        number = store.execute(f"INSERT INTO tournaments ({', '.join(_COLUMNS)}) VALUES ({marks})", values)
        shared = number, rule_set, terms.kind in RATED_KINDS
        store.execute_many(
            "INSERT INTO pairings (tournament, pool, rated_kind, number, first, second, deal_key)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            [(*shared, at, first.id, second.id, key) for at, (first, second, key) in enumerate(meetings)],
        )
        mark_counted(store, number)
        return get(store, number)


def mark_counted(store: Store, tournament: int) -> None:
    """Bring its pairings' `counted` into line with the decisions that stand."""
    sql = """UPDATE pairings SET counted = (SELECT void IS NULL FROM tournaments WHERE id = tournament) AND NOT EXISTS (
                 SELECT 1 FROM versions v JOIN teams t ON t.id = v.team
                 WHERE v.id IN (first, second) AND disqualified IS NOT NULL
             ) WHERE tournament = ?"""
    store.execute(sql, (tournament,))


def finish(store: Store, tournament: int) -> None:
    """Mark it finished, which reveals its secret. Every game must be there."""
    with store.writing():
        latest = get(store, tournament)
        if latest.stored != latest.games:
            raise RuntimeError(f"tournament {tournament} has {latest.stored} of its {latest.games} games")
        store.execute("UPDATE tournaments SET finished_at = ? WHERE id = ?", (now(), tournament))


def close(store: Store, tournament: int) -> None:
    """Mark it finished with the games that it has, which reveals its secret."""
    sql = "UPDATE tournaments SET finished_at = ?, options = json_set(options, '$.closed', 1) WHERE id = ?"
    with store.writing():
        store.execute(sql, (now(), tournament))


def withdraw(store: Store, tournament: int, version: int, fault: Fault) -> None:
    with store.writing():
        store.execute("INSERT OR IGNORE INTO withdrawals VALUES (?, ?, ?, ?)", (tournament, version, *fault))


def withdrawals(store: Store, tournament: int) -> dict[int, Fault]:
    """By version id, the bots that forfeit the rest of the tournament, and why."""
    sql = "SELECT version, ending, reason FROM withdrawals WHERE tournament = ?"
    return {row[0]: Fault(row[1], row[2]) for row in store.rows(sql, (tournament,))}
