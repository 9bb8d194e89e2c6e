"""One bot's style: how it plays, how it fails, and how it fares against each opponent."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena.analysis.style import Play, Style, style
from arena.bots import registry
from arena.bots.runtime.temporary import temporary_folder
from arena.errors import InputError
from arena.rules.presets import Rules
from arena.service.context import Context
from arena.service.corrections import left_out
from arena.service.ratings import played_rules
from arena.service.standings import WinRate, win_rate_fields
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Named, Tournament
from arena.store.versions import Version


@dataclass(frozen=True, kw_only=True)
class BotStats(WinRate):
    hands: int
    dead_hands: int
    dead_hand_rate: float
    for_: Play
    against: Play
    opponents: list[WinRate]
    tournaments: list[int]


def stats(
    context: Context, text: str, tournament: Named = None, rules: object = None, *, by_opponent: bool = False
) -> tuple[list[Rules], list[BotStats]]:
    """The rules that it played under, and its figures: over all those games, and `by_opponent` against each."""
    with context.store() as store, store.reading():
        # There is no pool 0, so rules that were never played match no game.
        pool = None if rules is None else tournaments.rule_set_of(store, played_rules(store, rules)) or 0
        chosen = tournaments.named(store, tournament)
        measure = partial(style, store, _version(store, text, chosen), rule_set=pool, within={one.id for one in chosen})
        for sentence in left_out(store, pool):
            context.note(sentence)
        whole = measure()
        parts = [measure(opponent=other.id) for other, _ in whole.opponents] if by_opponent else []
    return [one.rules for one in whole.tournaments], list(map(_stats, [whole, *parts]))


def _version(store: Store, text: str, chosen: list[Tournament]) -> Version:
    """The version that played last in these tournaments, if any is given, and else the newest."""
    with temporary_folder() as workspace:
        meant = registry.versions_meant(store, text, Path(workspace), unedited=True)
    if not meant and text.partition("@")[0] in registry.house_names():
        raise InputError(f"{text} has not played here yet. Try: arena tournament")
    if not meant:
        raise InputError(f"{text} has not played as it is now. Play it with `arena match`, or give a name@version.")
    entrants = [bot for one in chosen for bot in tournaments.entrants(tournaments.pairings(store, one.id))]
    return ([one for one in meant if one in entrants] or meant)[-1]


def _stats(found: Style) -> BotStats:
    return BotStats(
        *win_rate_fields(found.version, found.record),
        hands=found.record.tally.hands,
        dead_hands=found.record.tally.dead_hands,
        dead_hand_rate=found.dead_hand_rate,
        for_=found.mine,
        against=found.theirs,
        opponents=[WinRate(*win_rate_fields(*opponent)) for opponent in found.opponents],
        tournaments=[one.id for one in found.tournaments],
    )
