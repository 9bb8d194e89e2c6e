"""What is known of each version's build: where it is, what it installed, and where it has passed the checks."""

import json
from dataclasses import asdict, dataclass, field

from arena.store.database import Store


@dataclass(frozen=True)
class Pins:
    """What a build installed, so that it can be made again with the same versions."""

    python: list[str] = field(default_factory=list)
    """Lines such as `six==1.15.0`."""
    lock_files: dict[str, str] = field(default_factory=dict)
    """By name, the text of the lock files that it wrote, such as Cargo.lock."""


def record(store: Store, version: int, folder: str, platform: str, pins: Pins) -> None:
    with store.writing():
        sql = "UPDATE versions SET build = ?, platform = ? WHERE id = ? OR base = ?"
        store.execute(sql, (folder, platform, version, version))
        store.execute("INSERT OR REPLACE INTO pins VALUES (?, ?)", (version, json.dumps(asdict(pins))))


def pins_of(store: Store, version: int) -> Pins | None:
    row = store.row("SELECT pins FROM pins WHERE version = ?", (version,))
    return Pins(**json.loads(row[0])) if row else None


def set_checked(store: Store, version: int, where: str) -> None:
    with store.writing():
        store.execute("UPDATE versions SET checked = ? WHERE id = ? OR base = ?", (where, version, version))
