"""The search: every trial plays a first heat, and the best third of each heat plays a longer one."""

from dataclasses import dataclass, field
from functools import partial
from math import ceil

from arena.bots import parameters
from arena.bots.parameters import Parameters
from arena.runs.tuning import sampler
from arena.runs.tuning.sampler import Values
from arena.runs.tuning.stages import Stages, TuningPlan
from arena.statistics.halving import Budget
from arena.store import tallies, tournaments, versions
from arena.store.database import Store
from arena.store.tallies import Tally
from arena.store.tournaments import Tournament
from arena.store.versions import Version

_BATCH = 12  # Trials that are proposed and played together. Optuna draws at random until it has seen ten.


@dataclass
class Candidate:
    bot: Version
    values: Values
    heats: list[Tally] = field(default_factory=list)

    @property
    def total(self) -> Tally:
        return tallies.total(self.heats)


def searched(declared: Parameters, held: str) -> Parameters:
    fixed = parameters.given(declared, held)
    return tuple(parameter for parameter in declared if parameter.name not in fixed)


class Search:
    """Runs a tuning's heats, and ranks its trials.

    A stage that is already stored keeps the trials that it has, so a resumed search does not depend on what Optuna
    would now propose.
    """

    def __init__(self, store: Store, stages: Stages, plan: TuningPlan, declared: Parameters) -> None:
        self._store, self._stages, self._plan, self._declared = store, stages, plan, declared
        self._base = versions.get(store, plan.bot)
        self._candidates: dict[int, Candidate] = {}
        self.space = searched(declared, plan.held)
        self.untuned = self._entrant({})

    def run(self, budget: Budget) -> list[Candidate]:
        """Play every heat, and return all the trials, the winner first.

        A tie goes to the trial that changes fewer values, and so to the untuned bot.
        """
        stages, trials, heats = self._stages, budget.trials[0], len(budget.trials)
        listed = sampler.combinations(self.space) <= trials
        batch = trials if listed else _BATCH
        for at in range(ceil(trials / batch)):
            count = min(batch, trials - at * batch)
            stages.detail = f"heat 1 of {heats}, trials {at * batch + 1} to {at * batch + count} of {trials}"
            self._score(stages.next("heat 1", budget.pairs[0], partial(self._new_trials, count, listed)))
        for at in range(1, heats):
            kept = [candidate.bot for candidate in self._ranked()[: budget.trials[at]]]
            stages.detail = f"heat {at + 1} of {heats}, {len(kept)} trials left, led by {kept[0].values or 'defaults'}"
            self._score(stages.next(f"heat {at + 1}", budget.pairs[at], kept.copy))
        return self._ranked()

    def _new_trials(self, count: int, listed: bool) -> list[Version]:
        first = [] if self._candidates else [self.untuned]
        if listed:
            proposed = sampler.every_combination(self.space)
        else:
            scored = [(candidate.values, candidate.total.win_rate) for candidate in self._candidates.values()]
            seed = int.from_bytes(self._plan.secret_for(f"trials {len(scored)}")[:4])
            proposed = sampler.propose(self.space, scored, count - len(first), seed)
        # A stage needs someone to play, even if nothing new could be found.
        return list(dict.fromkeys([*first, *map(self._entrant, proposed)])) or [self.untuned]

    def _entrant(self, values: Values) -> Version:
        held = parameters.given(self._declared, self._plan.held)
        return versions.with_values(self._store, self._base, parameters.written(self._declared, held | values))

    def _score(self, stage: Tournament) -> None:
        sides = [side for side in tallies.of_tournament(self._store, stage.id) if side.side == 0]
        for bot in dict.fromkeys(pairing.bots[0] for pairing in tournaments.pairings(self._store, stage.id)):
            first_heat = stage.secret == self._plan.secret_for("heat 1")
            if bot.id not in self._candidates:
                self._candidates[bot.id] = Candidate(bot, parameters.with_defaults(self._declared, bot.values))
            elif first_heat:
                continue
            self._candidates[bot.id].heats.append(tallies.total(side.mine for side in sides if side.bot == bot.id))

    def _ranked(self) -> list[Candidate]:
        def order(candidate: Candidate) -> tuple[int, float, int]:
            changed = sum(candidate.values[parameter.name] != parameter.default for parameter in self.space)
            return -len(candidate.heats), -candidate.total.win_rate, changed

        return sorted(self._candidates.values(), key=order)
