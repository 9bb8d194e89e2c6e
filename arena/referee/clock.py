"""Times one bot process's waits, fairly on a busy machine."""

from typing import NamedTuple

_CPU_GRAIN = 0.05  # CPU time is counted in ticks, so one busy core can seem a little more than one.


class Usage(NamedTuple):
    """Seconds, since a process began, that it has computed and that it or the referee has queued for a core."""

    cpu: float
    queued: float


class Stopwatch:
    """Wall time while a prompt is open, with two corrections drawn from the process's usage.

    Time spent queueing for a core is given back, though never so much that computing or sleeping is free: so a
    neighbour that hogs the machine costs this bot nothing. CPU time beyond one core is added, even between prompts.

    The queueing is a sum over threads, many of which have no part in the answer, so on a busy machine it can cover
    a whole wait. That is why sleep is measured apart from it.
    """

    def __init__(self, now: float, usage: Usage) -> None:
        self.started: float | None = None
        """When the present wait began, if there is one."""
        self.sampled = now
        self._usage = usage
        self._waited = 0.0  # In waits that ended since the last sample.
        self._surplus = -_CPU_GRAIN
        self._correction = 0.0
        self._early_cpu = 0.0
        self._slept = 0.0  # Not yet charged.

    def elapsed(self, now: float) -> float:
        """What the present wait would cost if it ended now."""
        return 0.0 if self.started is None else now - self.started + self._correction

    def stop(self, now: float) -> float:
        """End the wait and return its cost."""
        started, self.started = self.started, None
        if started is None:
            return 0.0
        cost = now - started + self._correction
        self._waited += now - (started if started > self.sampled else self.sampled)
        cost, self._correction = (cost, 0.0) if cost > 0 else (0.0, cost)
        return cost

    def slept(self, seconds: float) -> None:
        """Note time in which a prompt was open and nothing that could answer it wanted a core."""
        self._slept += seconds

    def sample(self, now: float, usage: Usage, stalled: float = 0) -> None:
        """Take in a reading of usage. `stalled` is time in which the referee itself was not running."""
        cpu, queued = usage.cpu - self._usage.cpu, usage.queued - self._usage.queued + stalled
        waited = self._waited + (0 if self.started is None else now - max(self.started, self.sampled))
        computed = min(cpu + self._early_cpu, waited)
        fair = max(min(computed + self._slept, waited), waited - queued)
        self._slept = max(0, self._slept - (fair - computed))
        self._surplus = max(-_CPU_GRAIN, self._surplus + cpu - (now - self.sampled))
        self._correction += fair - waited + max(self._surplus, 0)
        # On a busy machine usage is read well after `now`, and then holds computing that belongs to the next sample.
        self._early_cpu = 0.0 if self.started is None else max(0, cpu - waited - max(self._surplus, 0))
        self._surplus = min(self._surplus, 0)
        self.sampled, self._usage, self._waited = now, usage, 0.0
