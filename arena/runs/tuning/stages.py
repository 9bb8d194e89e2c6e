"""A tuning's games. Each stage is a tournament that carries the whole plan, so the store alone can resume it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, replace

from arena.bots.building.file_lock import FileLock
from arena.context import Context, PlayBegan, PlayEnded, Progress
from arena.errors import ArenaError, StoppedError
from arena.referee.dealing import deal_names, field_key
from arena.runs.machines import IdleWorkers, Machines
from arena.runs.playing.coordinator import Coordinator
from arena.settings import Settings
from arena.store import locks, tournaments, versions
from arena.store.database import Store
from arena.store.tournaments import Terms, Tournament
from arena.store.versions import Version


@dataclass(frozen=True, kw_only=True)
class TuningPlan:
    """Stored as the options of each stage. A new field needs a default."""

    key: str
    """Tells this tuning from every other."""
    secret: str
    bot: int
    """The version, without values."""
    held: str
    """Values that were given with it, and so are not searched."""
    opponents: list[int]
    trials: int
    pairs: int
    """The most to play against each opponent, over all trials and the confirmation."""

    def secret_for(self, purpose: str) -> bytes:
        return hashlib.sha256(f"{self.secret}\n{purpose}".encode()).digest()

    def lock(self, store: Store) -> FileLock:
        return FileLock(store.home.root / "locks" / f"tuning-{self.key}.lock")


class Stages:
    """Gives a tuning's stages in order: as stored, or else made and played. All but deals and pairs follow `terms`."""

    def __init__(self, context: Context, store: Store, plan: TuningPlan, terms: Terms, machines: Machines) -> None:
        self.played: list[Tournament] = []
        self.detail = ""
        """How the tuning stands, for the progress display."""
        self.opponents = [versions.get(store, one) for one in plan.opponents]
        self._context, self._store, self._plan, self._terms, self._machines = context, store, plan, terms, machines
        self._stored = tournaments.of_tuning(store, plan.key)
        self.id = self._stored[0].id if self._stored else 0

    @property
    def games(self) -> int:
        return sum(one.games for one in self.played)

    def next(self, deals: str, pairs: int, choose: Callable[[], Sequence[Version]]) -> Tournament:
        """Each bot chosen plays each opponent. Stages with the same `deals` are dealt the same cards."""
        store, at = self._store, len(self.played)
        stage = self._stored[at] if at < len(self._stored) else self._create(deals, pairs, choose())
        self.id = self.id or stage.id
        if not stage.finished:
            with locks.claim(store.home, stage.id):
                executor = self._machines.executor(store, stage)
                stage = Coordinator(store, stage, executor, self).run(self._context.stop.is_set)
        if not stage.finished:
            raise StoppedError("Interrupted.")
        self.played.append(stage)
        return stage

    def _create(self, deals: str, pairs: int, bots: Sequence[Version]) -> Tournament:
        names = deal_names([one.label for one in self.opponents])
        meetings = [(bot, one, field_key(names[one.label])) for bot in bots for one in self.opponents]
        terms = replace(self._terms, secret=self._plan.secret_for(deals), pairs=pairs, options=asdict(self._plan))
        return tournaments.create(self._store, replace(terms, name=None), meetings)

    def progress(self, stored: int, seconds_left: float) -> None:
        most = 2 * self._plan.pairs * len(self.opponents)
        self._context.report(Progress(self.id, self.games + stored, most, None, self.detail))

    def note(self, text: str) -> None:
        self._context.warn(text)

    def invite(self, name: str, address: str, token: str) -> None:
        raise AssertionError("a tuning has no attached bot")


@contextmanager
def playing(context: Context, store: Store, plan: TuningPlan, terms: Terms, settings: Settings) -> Iterator[Stages]:
    """Hold the tuning's lock, keep workers from stage to stage, and say how to go on if it is cut short."""
    with ExitStack() as stack:
        if not stack.enter_context(plan.lock(store)).try_to_take():
            raise ArenaError("That tuning is already being played by another process. Wait for it, or stop it.")
        workers = context.workers or IdleWorkers()
        if not context.workers:
            stack.callback(workers.close)
        stages = Stages(context, store, plan, terms, Machines(replace(context, workers=workers), settings))
        context.report(PlayBegan())
        stack.callback(context.report, PlayEnded())
        try:
            yield stages
        except (ArenaError, KeyboardInterrupt) as error:
            if not stages.id:
                raise
            how_to_go_on = f"The games played so far are stored: `arena resume {stages.id}` plays the rest."
            if isinstance(error, KeyboardInterrupt):
                error.add_note(how_to_go_on)
                raise
            if isinstance(error, StoppedError):
                raise StoppedError(f"{error} {how_to_go_on}") from None
            raise ArenaError(f"{error}\n{how_to_go_on}") from None
