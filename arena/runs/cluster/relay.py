"""Forwards a worker process's events, holding back faults that the machine may have caused."""

from collections import deque
from collections.abc import Callable, Iterator
from time import monotonic

from arena.referee.records import FAULTS
from arena.runs.playing.local import Worker
from arena.runs.playing.unit import Done, Failed, GaveUp, Played, Unit, WorkerEvent

HOLD_SECONDS = 3.0
"""A machine that is going down kills its bots a moment before their referee, so a fault waits this long to count."""


def relay(worker: Worker, unit: Unit, stopped: Callable[[], bool], hold: float = HOLD_SECONDS) -> Iterator[WorkerEvent]:
    """Play `unit`, and yield its events in order, up to Done or Failed. Ends sooner if `stopped`."""
    held: deque[tuple[float, WorkerEvent]] = deque()
    worker.send(unit)
    while not stopped():
        if event := worker.receive(0.1):
            if isinstance(event, Done) and event.lost:
                yield event
                return
            held.append((monotonic() + (hold if _blames_a_bot(event, unit) else 0), event))
        while held and held[0][0] <= monotonic():
            _, event = held.popleft()
            yield event
            if isinstance(event, Done | Failed):
                return


def _blames_a_bot(event: WorkerEvent, unit: Unit) -> bool:
    if isinstance(event, Played):
        return any(
            game.ending in FAULTS and not any(bot.id in unit.out for bot in unit.pairings[game.pairing].bots)
            for game in event.games
        )
    return isinstance(event, GaveUp)
