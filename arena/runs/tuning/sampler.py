"""Chooses the values to try next. The only user of Optuna, which is an extra and slow to import."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import product
from math import floor, inf, log10, prod
from typing import Any

from arena.bots.parameters import Parameter, Parameters, Value
from arena.errors import InputError

Values = dict[str, Value]
_ATTEMPTS = 20


def require_optuna() -> None:
    if find_spec("optuna") is None:
        raise InputError("Tuning needs Optuna. In gin-arena's folder, run: pip install '.[tune]'")


def _every_value(parameter: Parameter) -> Sequence[Value] | None:
    if isinstance(parameter.default, float) and not parameter.choices:
        return [parameter.default] if parameter.low == parameter.high else None
    return parameter.choices or range(int(parameter.low), int(parameter.high) + 1)


def combinations(space: Parameters) -> float:
    """How many sets of values the space holds. It is a float, so that too many to count is infinity."""
    return prod(inf if values is None else float(len(values)) for values in map(_every_value, space))


def every_combination(space: Parameters) -> list[Values]:
    names = [parameter.name for parameter in space]
    return [
        dict(zip(names, values, strict=True))
        for values in product(*(_every_value(parameter) or () for parameter in space))
    ]


def propose(
    space: Parameters, scored: Sequence[tuple[Mapping[str, Value], float]], count: int, seed: int
) -> list[Values]:
    """Propose up to `count` sets of values that have not been tried.

    They are drawn at random if nothing has been scored yet, and otherwise from where the scores look best.
    """
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    try:
        ranges = {parameter.name: _distribution(parameter) for parameter in space}
        study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
        seen = [{name: values[name] for name in ranges} for values, _ in scored]
        for values, (_, score) in zip(seen, scored, strict=True):
            study.add_trial(optuna.trial.create_trial(params=values, distributions=ranges, value=score))
        seen.append({parameter.name: parameter.default for parameter in space})
        known = len(seen)
        for attempt in range(count * _ATTEMPTS):
            if attempt == 2 * count:  # It keeps coming back to values that have been tried.
                study.sampler = optuna.samplers.RandomSampler(seed)
            asked = study.ask(ranges).params
            values = {parameter.name: _rounded(parameter, asked[parameter.name]) for parameter in space}
            if values not in seen:
                seen.append(values)
            if len(seen) - known == count:
                break
        return seen[known:]
    finally:
        optuna.logging.set_verbosity(verbosity)


def _distribution(parameter: Parameter) -> Any:
    from optuna import distributions

    if parameter.choices:
        return distributions.CategoricalDistribution(parameter.choices)
    if isinstance(parameter.default, int):
        return distributions.IntDistribution(int(parameter.low), int(parameter.high), log=parameter.log)
    return distributions.FloatDistribution(parameter.low, parameter.high, log=parameter.log)


def _rounded(parameter: Parameter, value: Value) -> Value:
    """Round a value to a thousandth of its range or finer, since the values become part of a variant's name."""
    if parameter.choices or not isinstance(value, float) or parameter.low == parameter.high:
        return value
    scale = parameter.high - parameter.low
    digits = 3 - floor(log10(min(scale, value) if parameter.log else scale))
    return min(parameter.high, max(parameter.low, round(value, digits) + 0.0))
