"""Brings a store of any released format up to today's. All that old homes need is here, and not in the running code."""

import hashlib
import json
import platform
import sqlite3
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from zlib import crc32

from arena.machine import platform_name
from arena.referee.records import pack_hands, unpack_hands
from arena.store import schema

Step = str | Callable[[sqlite3.Connection, Path], None]
"""An SQL script, or a function of the connection and the home's folder."""


def _adopt_builds(db: sqlite3.Connection, home: Path) -> None:
    """Record each version's build, which format 2 did not store but found by hashing all that shaped it.

    If a version has several builds on the disk, the earliest is the one that was accepted.
    """
    settings: list[list[object]] = [[], ["", "", False], [home.resolve(), sys.prefix]]
    served = "SELECT json_extract(terms, '$.conditions') FROM season WHERE terms IS NOT NULL"
    for (text,) in db.execute(f"SELECT conditions FROM tournaments UNION {served}").fetchall():
        used = json.loads(text)
        settings.append([used.get("build_mirror", ""), used.get("build_hosts", ""), used.get("build_credentials")])
    rows = db.execute("""SELECT v.id, digest, coalesce(t.name, v.name) FROM versions v
                         LEFT JOIN teams t ON t.id = v.team WHERE base IS NULL""")
    for version, digest, owner in rows.fetchall():
        key = [_short_hash(owner.partition("~")[0]), sys.implementation.cache_tag, sys.platform, platform.machine()]
        records = [home / "builds" / f"{digest}-{_short_hash(repr(key + more))}.json" for more in settings]
        if found := [record for record in records if record.is_file()]:
            earliest = min(found, key=lambda record: record.stat().st_mtime)
            change = "build = ?, platform = ?"
            if earliest == records[2]:  # Made with no sandbox, so it is checked again before it plays.
                change += ", checked = replace(checked, 'here', 'elsewhere')"
            values = earliest.stem, platform_name(), version, version
            db.execute(f"UPDATE versions SET {change} WHERE id = ? OR base = ?", values)
    db.execute("UPDATE versions SET checked = ? WHERE checked = 'here'", (platform_name(),))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]


def _add_checksums(db: sqlite3.Connection, home: Path) -> None:
    """Give a checksum to the hands that format 1 stored with none. Damaged ones get -1, which nothing matches."""
    db.create_function("checksum_of", 3, lambda hands, *scores: crc32(hands) if _is_plausible(hands, scores) else -1)
    db.execute("CREATE TEMP TABLE checksums (record INTEGER PRIMARY KEY, checksum INTEGER)")
    db.execute("""REPLACE INTO checksums SELECT r.id, checksum_of(hands, score_0, score_1)
                  FROM games g CROSS JOIN records r ON r.id = g.record WHERE r.checksum IS NULL""")
    db.execute("""UPDATE records SET checksum = (SELECT c.checksum FROM checksums c WHERE c.record = records.id)
                  WHERE id IN (SELECT record FROM checksums)""")
    db.execute("DROP TABLE checksums")


def _is_plausible(packed: object, scores: tuple[int, ...]) -> bool:
    """Whether a game's hands are made of cards and moves, and add up to its scores."""
    if not isinstance(packed, bytes):
        return False
    try:
        hands = list(unpack_hands(packed))
        repacked = pack_hands(hands)
    except (struct.error, IndexError):
        return False
    deck = set(range(1, 53))
    return (
        repacked == packed
        and all(hand.dealer in (0, 1) and set(hand.deck) == deck for hand in hands)
        and all(deck.issuperset(meld) for hand in hands for meld in hand.knocker_melds or ())
        and all(sum(hand.points[seat] for hand in hands) == scores[seat] for seat in (0, 1))
    )


# Format 2 kept the season's table in another shape. It is only a cache.
_FORGET_SEASON_TABLE = "UPDATE season SET standing = '[]', standing_after = -1"

MIGRATIONS: tuple[tuple[Step, ...], ...] = (
    (schema.FORMAT_1,),
    (schema.FORMAT_2,),
    (schema.FORMAT_3, _adopt_builds, _add_checksums, _FORGET_SEASON_TABLE),
)
"""Entry n takes a store from format n to format n + 1. A released entry is never changed."""


def migrate(db: sqlite3.Connection, home: Path, found: int) -> None:
    """Bring a store from format `found` to the newest, inside the caller's transaction."""
    for steps in MIGRATIONS[found:]:
        for step in steps:
            if callable(step):
                step(db, home)
            else:
                for statement in step.split(";\n"):
                    db.execute(statement)
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
