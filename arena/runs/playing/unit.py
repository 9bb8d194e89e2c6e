"""A unit of work, and what a worker reports while it plays one. The same on this machine and on a cluster."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf
from pathlib import Path
from typing import Protocol

from arena.bots.runtime.endpoint import Endpoint
from arena.referee.conditions import Conditions
from arena.referee.records import Fault, GameRecord
from arena.rules.presets import Rules
from arena.runs.playing.halves import Sitting
from arena.runs.scheduling.schedule import Run
from arena.store.builds import Pins
from arena.store.tournaments import Pairing


@dataclass(frozen=True, kw_only=True)
class Unit:
    rules: Rules
    conditions: Conditions
    secret: bytes = field(repr=False)
    mirrored: bool
    pairings: Mapping[int, Pairing]
    """By number."""
    runs: tuple[Run, ...]
    out: Mapping[int, Fault]
    """By version id, bots that forfeit without being started."""
    home: Path
    endpoint: Endpoint
    budget: float
    """Seconds after which no new game is begun. The coordinator hands out the rest again."""
    sitting: Sitting | None = None
    """Set if its games must be kept apart from the other legs of their deals."""
    patience: float = inf
    """Seconds for which it may hold up another tournament, before its games in play are dropped and dealt again."""
    build_with: Pins | None = None
    """Set if its one bot may be built, as on a cluster's worker of another platform before it gets games."""
    log_level: int = logging.WARNING


@dataclass(frozen=True)
class Played:
    games: list[GameRecord]


@dataclass(frozen=True)
class Logged:
    version: int
    text: bytes


@dataclass(frozen=True)
class ArenaLog:
    """A line of the arena's own log, for the coordinator's handlers."""

    logger: str
    level: int
    text: str


@dataclass(frozen=True)
class GaveUp:
    """A bot could not start or kept dying, and forfeited the rest of this unit."""

    version: int
    fault: Fault


@dataclass(frozen=True)
class Stalled:
    """A bot is keeping the others in its unit waiting."""

    version: int


@dataclass(frozen=True)
class Invited:
    """A seat is waiting for a bot to be attached by hand."""

    version: int
    address: str
    token: str


@dataclass(frozen=True)
class Waiting:
    """The unit has long been kept from starting, by bots that other commands are running."""


@dataclass(frozen=True)
class Done:
    """The unit is over. With `lost`, its worker died, and that says how."""

    lost: str | None = None
    cut_off: bool = False
    """Whether games that had begun may have been left unfinished."""


@dataclass(frozen=True)
class Failed:
    """The arena itself failed, which stops the run. `bug` is whether `message` is a traceback."""

    message: str
    bug: bool


WorkerEvent = Played | Logged | ArenaLog | GaveUp | Stalled | Invited | Waiting | Done | Failed


class Executor(Protocol):
    """Somewhere to play units. Each is known by a ticket that the caller chooses."""

    most_bots: int
    """How many bots one unit may keep alive."""

    def capacity(self) -> tuple[int, int]:
        """How many units can run at once, and how many more could start now."""

    def submit(self, ticket: int, unit: Unit) -> None: ...

    def events(self, timeout: float) -> list[tuple[int, WorkerEvent]]:
        """What has been reported, waiting up to `timeout` for something. A unit's last event is Done or Failed."""

    def close(self) -> None:
        """Stop whatever is still running."""
