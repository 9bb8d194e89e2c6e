"""A Bot in seat 1 of an environment's tables."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from random import Random

from arena.bots.registry import SAMPLES, shipped_names
from arena.env.episodes import Episode, Episodes
from arena.errors import InputError, suggest
from arena.rules import IllegalMoveError
from arena.sdk import Bot, Move
from arena.sdk.position import view_of

OpponentGiven = Callable[[], Bot] | str


class Opponent:
    """Gives seat 1 to the quick policy, to a house bot by its name, or to a class that derives from Bot."""

    def __init__(self, given: OpponentGiven, episodes: Episodes) -> None:
        self._episodes = episodes
        self._bots: dict[Episode, Bot] = {}
        self._rng = Random()
        episodes.alone = True
        if given != "quick":
            self._new_bot = given if callable(given) else house_bot(_checked_name(given))
            episodes.opponent = self._move

    def reset(self, seed: int | None) -> None:
        self._bots.clear()
        if seed is not None:
            self._rng.seed(str(seed))

    def forget_ended_episodes(self) -> None:
        if self._bots:
            self._bots = {table: self._bots[table] for table in self._episodes.tables if table in self._bots}

    def _move(self, table: Episode) -> None:
        if table not in self._bots:
            self._bots[table] = self._new_bot()
        bot = self._bots[table]
        move: object = bot.decide(view_of(table.game, table.hand, 1, self._rng.getrandbits(32)))
        who = f"The opponent, {type(bot).__name__},"
        if not isinstance(move, Move):
            raise InputError(f"{who} returned {move!r}. It must return a Move, such as one of view.legal.")
        try:
            table.hand.play(move.action, move.card or 0, move.melds)
        except IllegalMoveError as error:
            raise InputError(f"{who} played '{move}', but {error}. It must choose from view.legal.") from None


def _checked_name(given: object) -> str:
    names = shipped_names()
    if not isinstance(given, str) or given not in names:
        raise InputError(
            f'opponent must be "quick", a class that derives from Bot, or a house bot ({", ".join(names)}),'
            f" not {given!r}.{suggest(str(given), names)}"
        )
    return given


@cache
def house_bot(name: str) -> type[Bot]:
    """Its modules import each other by names such as `network`, which are lent to it and then given back."""
    folder = SAMPLES / name
    siblings = [path.stem for path in folder.glob("*.py")]
    callers_own = {sibling: sys.modules.pop(sibling) for sibling in siblings if sibling in sys.modules}
    sys.path.insert(0, str(folder))
    try:
        module = import_module(f"sample_bots.{name}.bot")
    finally:
        sys.path.remove(str(folder))
        for sibling in siblings:
            sys.modules.pop(sibling, None)
        sys.modules.update(callers_own)
    return next(found for found in vars(module).values() if isinstance(found, type) and Bot in found.__bases__)
