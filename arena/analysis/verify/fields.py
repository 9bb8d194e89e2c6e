"""Reading a line of an export, which anybody may have edited."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from arena.errors import InputError
from arena.referee.dealing import commitment
from arena.rules.presets import Rules, house_rules
from arena.text import one_line

Json = Mapping[str, Any]

_KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list", dict: "an object"}
_HEADING = ("kind", "rules", "pairs", "pairings", "mirrored", "withheld", "commitment", "secret")


class WrongError(Exception):
    """Something in a game is not as it should be. `hand` and `move` count from 1."""

    def __init__(self, problem: str, *, hand: int | None = None, move: int | None = None) -> None:
        super().__init__(problem)
        self.hand = hand
        self.move = move


def shown(value: object) -> str:
    return one_line(json.dumps(value, ensure_ascii=False), 80)


def field(record: Json, key: str, kind: type) -> Any:
    if key not in record:
        raise WrongError(f"`{key}` is missing")
    if type(record[key]) is not kind:
        raise WrongError(f"`{key}` must be {_KINDS[kind]}, not {shown(record[key])}")
    return record[key]


def below(record: Json, key: str, limit: int) -> int:
    value: int = field(record, key, int)
    if not 0 <= value < limit:
        raise WrongError(f"`{key}` must be from 0 to {limit - 1}, not {value}")
    return value


def expect(record: Json, key: str, right: object, source: str) -> None:
    if key not in record:
        raise WrongError(f"`{key}` is missing")
    if record[key] != right:
        raise WrongError(f"`{key}` is {shown(record[key])}, but {source} {shown(right)}")


def labels(game: Json) -> tuple[str, str]:
    bots = field(game, "bots", list)
    if len(bots) != 2 or not all(isinstance(bot, str) and _is_label(bot) for bot in bots):
        raise WrongError(f'`bots` must be two of "name@version", not {shown(bots)}')
    return bots[0], bots[1]


@lru_cache(maxsize=4096)
def _is_label(text: str) -> bool:
    return text.isprintable() and re.fullmatch(r"[^@/]+@[0-9]{1,18}", text) is not None


@dataclass(frozen=True)
class Heading:
    """What every game of a tournament repeats."""

    kind: str
    rules: Rules
    pairs: int
    pairings: int
    mirrored: bool
    withheld: bool
    commitment: str
    secret: bytes | None
    source: Json

    @classmethod
    def of(cls, game: Json) -> "Heading":
        kind, mirrored = field(game, "kind", str), field(game, "mirrored", bool)
        if kind not in ("tournament", "gauntlet", "match", "compare"):
            raise WrongError(f"there is no kind of tournament called {shown(kind)}")
        if not mirrored and kind != "match":
            raise WrongError("only a match can be unmirrored")
        try:
            rules = house_rules(field(game, "rules", dict))
        except InputError as error:
            raise WrongError(f"its rules are not ones that this release can play. {error}".rstrip(".")) from None
        published, secret = _hex(game, "commitment"), None if game.get("secret") is None else _hex(game, "secret")
        if secret is not None and commitment(secret) != published.hex():
            raise WrongError(f"the secret's hash is {commitment(secret)}, not the commitment {published.hex()}")
        sizes = field(game, "pairs", int), field(game, "pairings", int)
        if not all(0 < size < 1 << 32 for size in sizes):
            raise WrongError(f"no tournament has {sizes[0]} pairs for each of {sizes[1]} pairings")
        source = {key: game.get(key) for key in _HEADING}
        return cls(kind, rules, *sizes, mirrored, field(game, "withheld", bool), published.hex(), secret, source)

    def check_same(self, game: Json, first_game: int) -> None:
        for key, value in self.source.items():
            if game.get(key) != value:
                raise WrongError(f"`{key}` differs from that of game {first_game}, in the same tournament")


def _hex(game: Json, key: str) -> bytes:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", field(game, key, str)):
        raise WrongError(f"`{key}` must be 64 hexadecimal digits")
    return bytes.fromhex(game[key])
