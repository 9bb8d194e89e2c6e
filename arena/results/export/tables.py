"""Stored games as one flat table, for analysis and for learning from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, get_args, get_type_hints

from arena.context import Context
from arena.errors import ArenaError, InputError, suggest
from arena.results import history
from arena.results.export.rows import ROWS
from arena.rules.moves import IllegalMoveError
from arena.store import versions
from arena.store.tournaments import Named


@dataclass(frozen=True)
class FlatTable:
    columns: dict[str, type]
    """Each is `int`, `float`, `bool` or `str`, and may hold None."""
    rows: Iterator[Any]
    """Named tuples, read from the store as they are asked for."""
    ascii_names: bool
    """Whether every bot and team of the home has a name in plain ASCII."""


def flat_table(context: Context, rows: str, tournament: Named = None, bot: str | None = None) -> FlatTable:
    """`rows` is `games`, `hands` or `decisions`. Bad input is refused now, and not at the first row."""
    if (word := f"{str(rows).strip().lower().removesuffix('s')}s") not in ROWS:
        raise InputError(f"--rows must be one of {', '.join(ROWS)}, not {rows!r}.{suggest(word, ROWS)}")
    kind, rows_of = ROWS[word]

    def stream() -> Iterator[Any]:
        for game in history.games(context, tournament, bot, to_verify=False):
            try:
                yield from rows_of(game)
            except IllegalMoveError as error:
                raise ArenaError(f"Game {game.id} cannot be replayed, since {error}. Run: arena verify") from None

    with context.store() as store:
        known = versions.by_id(store).values()
    ascii_names = all(f"{version.name}{version.team_name}".isascii() for version in known)
    columns = {name: _without_none(hint) for name, hint in get_type_hints(kind).items()}
    found = stream()
    first_row = list(islice(found, 1))  # Read now, so that any refusal comes before the caller writes anything.
    return FlatTable(columns, chain(first_row, found), ascii_names)


def _without_none(hint: type) -> type:
    """`int` for `int | None`."""
    choices: tuple[type, ...] = get_args(hint)
    return choices[0] if choices else hint
