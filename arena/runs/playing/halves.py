"""Keeps the two legs of a deal apart in rated play, so that no bot can pass on the cards that it has seen.

Processes that are alive together can always signal to each other, and a third can relay. So a tournament is played in
two halves, one leg of every pair in each, and between them comes a moment with no bot's process alive. The schedule
puts the halves in order. Each worker then makes sure of that moment for itself, which covers what no coordinator can
see: other commands, and what is left of a worker or a run that was lost.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from arena.bots.runtime import presence


class Sitting(NamedTuple):
    """Units of one tournament that meet no deal twice between them, and so may be in play together.

    A new one begins with each half, and whenever games that had begun must be played again.
    """

    commitment: str
    id: str

    @classmethod
    def new(cls, commitment: str) -> "Sitting":
        return cls(commitment, uuid4().hex)


@contextmanager
def kept_apart(home: Path, sitting: Sitting | None) -> Iterator[None]:
    """Wait until a unit may safely begin, and count it as in play until the block ends.

    If another sitting on the same deals has played since the last moment with no bot alive, a chain of processes could
    pass on its cards, so this waits for such a moment.

    Units that are not rated have no sitting. They queue here too, or they could keep the others waiting for ever.
    """
    locks = presence.folder(home)
    with open(locks / "halves", "a+") as queue:  # It lists the sittings since the last moment with no bot.
        fcntl.flock(queue, fcntl.LOCK_EX)
        queue.seek(0)
        recent = dict(line.partition(" ")[::2] for line in queue.read().splitlines())
        if sitting is not None and recent.get(sitting.commitment, sitting.id) != sitting.id:
            with open(locks / "waiting", "w") as sign:
                print(sitting.commitment, end="", file=sign, flush=True)
                fcntl.flock(sign, fcntl.LOCK_EX)
                cleared = presence.clear(home, wait=True)
        else:
            cleared = presence.clear(home, wait=False)
        if cleared:
            queue.truncate(0)
            recent.clear()
        if sitting is not None and sitting.commitment not in recent:
            print(*sitting, file=queue, flush=True)
        present = presence.Presence(home)
    try:
        yield
    finally:
        present.leave()


def holds_up_another_run(home: Path, sitting: Sitting | None) -> bool:
    """Whether another tournament is waiting for the units that are in play to end."""
    with suppress(FileNotFoundError), open(presence.folder(home) / "waiting") as sign:
        try:
            fcntl.flock(sign, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return sitting is None or sign.read() != sitting.commitment
    return False
