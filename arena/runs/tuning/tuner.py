"""Tuning a bot from start to end: the plan, the search, and the confirmation of its winner on fresh deals."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import uuid4

from arena.bots import parameters, registry
from arena.bots.parameters import Parameters, Value
from arena.bots.registry import Entrant
from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import ArenaError, InputError
from arena.results.losses import forfeits_in
from arena.runs import life_cycle
from arena.runs.entrants import check_opponents, enter, find_entrants
from arena.runs.machines import Machines
from arena.runs.tuning import sampler
from arena.runs.tuning.search import Search, searched
from arena.runs.tuning.stages import Stages, TuningPlan, playing
from arena.settings import Settings, in_range
from arena.statistics import halving
from arena.store import games, tournaments, verdicts, versions
from arena.store.database import Store
from arena.store.tournaments import Kind, RunState, Terms, Tournament
from arena.text import plural

_MOST_TRIALS = 2_000


@dataclass(frozen=True)
class Trial:
    values: dict[str, Value]
    heats: int
    games: int
    win_rate: float
    """Over the heats that it played. Those that went far were picked for it, so it flatters them."""
    forfeits: int


@dataclass(frozen=True, kw_only=True)
class TuningResult:
    """docs/authors/tuning.md explains each field."""

    best: dict[str, Value]
    improved: bool
    gain: float
    interval_low: float
    interval_high: float
    win_rate: float | None
    untuned_win_rate: float | None
    bot: str
    untuned: str
    against: list[str]
    searched: list[str]
    log_scale: list[str] = field(repr=False)
    games: int
    confirmation_games: int
    rules: str
    tournaments: list[int]
    trials: list[Trial] = field(repr=False)
    summary: str = ""


def tune(context: Context, text: str, against: Sequence[str], settings: Settings, trials: int | None) -> TuningResult:
    """Search for the best values of a bot's parameters, and confirm the winner on fresh deals.

    With no opponents, the trials play the bot as it is. Values given with the bot are held, and not searched.
    """
    sampler.require_optuna()
    asked = None if trials is None else in_range("--trials", trials, 2, _MOST_TRIALS)
    round_games = 2 * max(1, len(against))
    pairs = settings.value("max_games") // round_games
    with context.store() as store:
        meaning = resolve(store, text)
    plain, held = meaning.text, meaning.values

    def trials_for(declared: Parameters) -> int:
        if (most := sampler.combinations(searched(declared, held))) < 2:
            cure = "Leave out a value" if held else "Declare [parameters] in its bot.toml, with a range or choices"
            raise InputError(f"{plain} has no parameter to search. {cure}: see docs/authors/tuning.md.")
        count = int(min(most, asked or halving.usual_trials(pairs)))
        if pairs < (least := halving.least_pairs(count)):
            raise InputError(f"--max-games must be at least {least * round_games} for {count} trials.")
        return count

    def find(store: Store, workspace: Path) -> list[Entrant]:
        bot, *opponents = find_entrants(context, store, [text, *against], workspace)
        trials_for(registry.parameters_of(store, bot))
        check_opponents(opponents)
        return [bot, *(opponents or [bot])]

    entered = enter(context, Machines(context, settings), find, as_entry=False)
    context.raise_if_stopped()
    bot, *opponents = entered.bots
    terms = life_cycle.terms_for(Kind.TUNING, settings, entered.conditions)
    with context.store(create=True) as store:
        plan = TuningPlan(
            key=uuid4().hex,
            secret=terms.secret.hex(),
            bot=bot.base or bot.id,
            held=held,
            opponents=[opponent.id for opponent in opponents],
            trials=trials_for(registry.parameters_of(store, bot)),
            pairs=pairs,
        )
        return _play(context, store, plan, terms, settings)


def resume_tuning(context: Context, store: Store, stage: Tournament, settings: Settings) -> TuningResult:
    """Go on with the tuning that `stage` belongs to. A finished one plays nothing, and gives its result again."""
    sampler.require_optuna()
    return _play(context, store, TuningPlan(**stage.options), stage, settings)


def state(store: Store, stage: Tournament) -> RunState:
    """The state of the whole tuning that `stage` belongs to, which may have been interrupted between two stages.

    A tuning with a void stage counts as finished.
    """
    plan = TuningPlan(**stage.options)
    stages = tournaments.of_tuning(store, plan.key)
    if verdicts.has(store, stages[-1].id) or any(stage.void for stage in stages):
        return RunState.FINISHED
    with plan.lock(store) as lock:
        return RunState.INTERRUPTED if lock.try_to_take(shared=True) else RunState.RUNNING


def _play(context: Context, store: Store, plan: TuningPlan, terms: Terms, settings: Settings) -> TuningResult:
    declared = registry.parameters_of(store, versions.get(store, plan.bot))
    budget = halving.share_out(plan.pairs, plan.trials)
    with playing(context, store, plan, terms, settings) as stages:
        search = Search(store, stages, plan, declared)
        names = [parameter.name for parameter in search.space]
        against = [opponent.title for opponent in stages.opponents]
        context.note(
            f"Tuning {', '.join(names)} of {search.untuned.title} against {', '.join(against)}: {plan.trials} trials,"
            f" up to {plural(2 * plan.pairs * len(against), 'game')}, {terms.rules.name} rules."
        )
        ranked = search.run(budget)
        winner, searching = ranked[0], stages.games
        rates: Sequence[float | None] = (None, None)
        gain = low = high = 0.0
        if winner.bot != search.untuned:
            stages.detail = f"confirming {winner.bot.values} on fresh deals"
            stage = stages.next("confirmation", budget.confirming, [winner.bot, search.untuned].copy)
            new, old = _rates_by_deal(store, stage)
            rates = sum(new) / len(new), sum(old) / len(old)
            gain, low, high = halving.gain_interval([tuned - other for tuned, other in zip(new, old, strict=True)])
        forfeits, forfeited = _forfeits(store, stages)
        if forfeits == stages.games:
            verdict = "undecided"
        elif low > 0:
            verdict = "improved"
        else:
            verdict = "no gain"
        if not verdicts.has(store, stages.played[-1].id):
            verdicts.add(store, stages.played[-1].id, {"verdict": verdict})
    if verdict == "undecided":
        raise ArenaError(f"Nothing was learnt, since every game was forfeited. {forfeited}")
    if forfeits:
        context.warn(f"Forfeits decided {plural(forfeits, 'game')}. {forfeited}")
    result = TuningResult(
        best=parameters.with_defaults(declared, winner.bot.values),
        improved=low > 0,
        gain=gain,
        interval_low=low,
        interval_high=high,
        win_rate=rates[0],
        untuned_win_rate=rates[1],
        bot=winner.bot.title,
        untuned=search.untuned.title,
        against=against,
        searched=names,
        log_scale=[parameter.name for parameter in search.space if parameter.log],
        games=stages.games,
        confirmation_games=stages.games - searching,
        rules=terms.rules.name,
        tournaments=[heat.id for heat in stages.played],
        trials=[
            Trial(trial.values, len(trial.heats), trial.total.games, trial.total.win_rate, trial.total.forfeits)
            for trial in ranked
        ],
    )
    return replace(result, summary=_summary(result, winner.bot.values))


def _rates_by_deal(store: Store, stage: Tournament) -> tuple[list[float], list[float]]:
    """For each pair number, the winner's win rate over all opponents, and the untuned bot's."""
    opponents = stage.pairing_count // 2
    points: dict[tuple[int, int], int] = defaultdict(int)
    for game in games.of_tournament(store, stage, hands=False):
        points[game.record.pairing // opponents, game.record.pair] += game.record.half_points(0)
    new, old = ([points[bot, pair] / (4 * opponents) for pair in range(stage.pairs)] for bot in (0, 1))
    return new, old


def _forfeits(store: Store, stages: Stages) -> tuple[int, str]:
    """How many games were forfeited, and a word on the first."""
    if not (found := [forfeited for stage in stages.played for forfeited in forfeits_in(store, stage)]):
        return 0, ""
    count, first = sum(sum(forfeited.faults.values()) for forfeited in found), found[0]
    return count, f"In game {first.game}, {first.bot} {first.reason}. `arena logs` has what it printed."


def _summary(result: TuningResult, values: str) -> str:
    if not result.confirmation_games:
        return f"No gain: no trial did better than {result.untuned} as it is."
    found = (
        f"On {plural(result.confirmation_games, 'fresh game')}, {values} won {result.win_rate:.1%} and the untuned bot"
        f" {result.untuned_win_rate:.1%}: {100 * result.gain:+.1f} points"
        f" (95% interval {100 * result.interval_low:+.1f} to {100 * result.interval_high:+.1f})."
    )
    if not result.improved:
        return f"No gain shown. {found}"
    return f"Improved. {found} Play it as {shlex.quote(result.bot)}"
