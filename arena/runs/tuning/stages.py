"""A tuning's games. Each stage is a run that carries the whole plan, so the store alone can resume it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass, replace

from arena.context import Context, Progress
from arena.errors import ArenaError
from arena.files import FileLock
from arena.referee.dealing import deal_names, field_key
from arena.runs import life_cycle
from arena.runs.machines import IdleWorkers, Machines
from arena.settings import Settings
from arena.store import tournaments, versions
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
    """Gives a tuning's stages in order: each is read from the store, or else made and played.

    A new stage has its own deals and number of pairs, and takes the rest from `terms`.
    """

    def __init__(self, context: Context, store: Store, plan: TuningPlan, terms: Terms, machines: Machines) -> None:
        self.played: list[Tournament] = []
        self.detail = ""
        """How the tuning stands, for the progress display."""
        self.opponents = [versions.get(store, opponent) for opponent in plan.opponents]
        self._context = context
        self._store = store
        self._plan = plan
        self._terms = terms
        self._machines = machines
        self._stored = tournaments.of_tuning(store, plan.key)

    @property
    def id(self) -> int | None:
        """The first stage's, once there is one. It stands for the whole tuning."""
        return self._stored[0].id if self._stored else None

    @property
    def games(self) -> int:
        return sum(stage.games for stage in self.played)

    def next(self, deals: str, pairs: int, choose: Callable[[], Sequence[Version]]) -> Tournament:
        """Each bot chosen plays each opponent. Stages with the same `deals` are dealt the same cards."""
        if len(self.played) == len(self._stored):
            self._stored.append(self._create(deals, pairs, choose()))
        stage = self._stored[len(self.played)]
        if not stage.finished:
            with life_cycle.take_up(self._context, self._store, stage.id, self._machines) as stage:
                stage = life_cycle.play_games(self._context, self._store, stage, self._machines, self._report)
        self.played.append(stage)
        return stage

    def _create(self, deals: str, pairs: int, bots: Sequence[Version]) -> Tournament:
        names = deal_names([opponent.label for opponent in self.opponents])
        pairings = [(bot, opponent, field_key(names[opponent.label])) for bot in bots for opponent in self.opponents]
        secret = self._plan.secret_for(deals)
        terms = replace(self._terms, secret=secret, pairs=pairs, options=asdict(self._plan), name=None)
        return life_cycle.create(self._store, terms, pairings)

    def _report(self, stored: int, seconds_left: float) -> None:
        most = 2 * self._plan.pairs * len(self.opponents)
        self._context.report(Progress(self._stored[0].id, self.games + stored, most, None, self.detail))


@contextmanager
def playing(context: Context, store: Store, plan: TuningPlan, terms: Terms, settings: Settings) -> Iterator[Stages]:
    """Hold the tuning's lock, and keep workers from stage to stage."""
    with ExitStack() as stack:
        if not stack.enter_context(plan.lock(store)).try_to_take():
            raise ArenaError("That tuning is already being played by another process. Wait for it, or stop it.")
        workers = context.workers or stack.enter_context(closing(IdleWorkers()))
        stages = Stages(context, store, plan, terms, Machines(replace(context, workers=workers), settings))
        with life_cycle.in_play(context, lambda: stages.id):
            yield stages
