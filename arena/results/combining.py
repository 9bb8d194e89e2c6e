"""Which tournaments belong in one table, and how their terms differ."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from arena.referee.conditions import format_size
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Kind, Tournament

_LIMITS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("clock", "move_time", "start_time"), "{:g} s".format),
    **dict.fromkeys(("memory", "scratch", "message_size"), format_size),
    **dict.fromkeys(("tables", "processes"), str),
    "sandboxed": lambda on: "yes" if on else "no",
}
"""Those that can change a result, each with the way to show it."""
_MOST_IDS = 5


def chosen_tournaments(store: Store, number: int | str | None = None) -> list[Tournament]:
    """A tournament with all that belongs in its table. Default: the newest round robin, else the newest of any kind.

    One that is void belongs in no table but its own.
    """
    if number is not None:
        chosen = tournaments.get(store, number)
    elif newest := tournaments.newest(store, Kind.TOURNAMENT) or tournaments.newest(store):
        chosen = newest
    else:
        return []
    first = tournaments.get(store, chosen.extends) if chosen.extends else chosen
    if chosen.void or first.void:
        return [chosen]
    return [first, *(one for one in tournaments.gauntlets(store, first.id) if not one.void)]


def with_gauntlets(store: Store, rounds: Sequence[Tournament]) -> list[Tournament]:
    """Each of these with all that belongs in its table. None comes twice."""
    return list({one.id: one for named in rounds for one in chosen_tournaments(store, named.id)}.values())


def differences(merged: Sequence[Tournament]) -> list[str]:
    """A sentence if their rules differ, and one if their limits do."""
    said = []
    if len(pools := {one.rule_set: one.rules.name for one in merged}) > 1:
        each = [f"{name} in {_ids([one for one in merged if one.rule_set == pool])}" for pool, name in pools.items()]
        said.append(f"These games were played under different rules: {'; '.join(each)}.")
    limits, unlike = [asdict(one.conditions) for one in merged], []
    for name, show in _LIMITS.items():
        by_value: dict[float, list[Tournament]] = {}
        for one, values in zip(merged, limits, strict=True):
            by_value.setdefault(values[name], []).append(one)
        if len(by_value) > 1:
            each = [f"{show(value)} in {_ids(some)}" for value, some in by_value.items()]
            unlike.append(f"{name.replace('_', '-')} {' but '.join(each)}")
    if unlike:
        said.append(f"These games were played under different limits: {'; '.join(unlike)}.")
    return said


def _ids(some: Sequence[Tournament]) -> str:
    if len(some) == 1:
        return some[0].title
    more = f" and {len(some) - _MOST_IDS:,} more" if len(some) > _MOST_IDS else ""
    return f"tournaments {', '.join(str(one.id) for one in some[:_MOST_IDS])}{more}"
