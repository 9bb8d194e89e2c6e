"""What every use case is given: the home, a way to be stopped, and where to send updates on its progress."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING

from arena.errors import NoStoreError, StoppedError
from arena.home import Home
from arena.store.database import Store

if TYPE_CHECKING:
    from arena.runs.playing.local import IdleWorkers

_log = logging.getLogger(__name__)
logging.getLogger("arena").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Note:
    """A sentence for whoever is waiting."""

    text: str


@dataclass(frozen=True)
class Progress:
    """How far a run has got."""

    tournament: int
    games: int
    planned: int
    """For a comparison or a tuning, the most that it may play."""
    seconds_left: float | None
    """None until the pace is known, and always for a comparison or a tuning."""
    detail: str | None = None
    """How a comparison or a tuning stands."""


@dataclass(frozen=True)
class PlayBegan:
    """A run is stored. Until PlayEnded, setting the context's `stop` ends it within moments."""


@dataclass(frozen=True)
class PlayEnded:
    """The run that was reporting progress has finished, failed or been stopped."""


@dataclass(frozen=True)
class GameRead:
    """One more stored game has been read, in a job that reads them all."""


@dataclass(frozen=True)
class Reviewed:
    """How far a review has got. However it ends, its last update has `games` at `planned`."""

    games: int
    planned: int


@dataclass(frozen=True)
class BuildPrinted:
    """More of what a submission's build is printing."""

    text: str


@dataclass(frozen=True)
class CheckEnded:
    """One of a submission's checks is over."""

    line: str


@dataclass(frozen=True)
class BotStalled:
    """A version, by its id, is keeping the others in its run waiting: to be built, to start or to answer."""

    version: int


Update = BotStalled | BuildPrinted | CheckEnded | Note | Progress | PlayBegan | PlayEnded | GameRead | Reviewed


@dataclass(frozen=True)
class Context:
    home: Home
    report: Callable[[Update], None] = lambda update: None
    stop: Event = field(default_factory=Event)
    """Set it, from any thread or a signal handler, and a run ends at its next safe moment and can be resumed."""
    may_be_new: bool = False
    """Whether the home may have no store yet. If not, a missing one is an error, and is never made afresh."""
    workers: "IdleWorkers | None" = None
    """Keeps worker processes from one run to the next. Without it, each run starts and ends its own."""

    def store(self, *, create: bool = False) -> Store:
        """Open the store for this thread. Pass `create` once there is something to write."""
        if not (self.may_be_new or self.home.database.exists()):
            raise NoStoreError(self.home.root)
        return Store(self.home, create=create, missing_ok=self.may_be_new)

    def note(self, text: str) -> None:
        _log.info("%s", text, extra={"reported": True})
        self.report(Note(text))

    def warn(self, text: str) -> None:
        _log.warning("%s", text, extra={"reported": True})
        self.report(Note(text))

    def raise_if_stopped(self) -> None:
        if self.stop.is_set():
            raise StoppedError("Interrupted, before any game was played.")
