"""What the site calls bots, pairings and games: by their own names and ids, or by ones that give no name away."""

import hashlib
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from arena.store.tournaments import Tournament
from arena.store.versions import Version, title

_ALIASES = range(100, 1000)


@dataclass(frozen=True)
class ShownBot:
    """All that a page may say of a version."""

    slug: str
    """Its part of a URL."""
    name: str
    number: int
    house: bool
    digest: str = ""
    submitted: str = ""
    team: str = ""
    """Empty if it is only the bot's own name."""
    flags: tuple[str, ...] = ()
    """Those of `disqualified`, `replaced`, `retired`, `house` and `snapshot` that hold now."""

    @cached_property
    def title(self) -> str:
        """As `Version.title`. An anonymous site shows no hash, so there a snapshot ends in the count from its slug."""
        count = self.slug.partition("-")[2]
        return f"{self.name}@0-{count}" if count and not self.number else title(self.name, self.number, self.digest)

    @cached_property
    def tag(self) -> str:
        """The end of its title, from the @."""
        return self.title[len(self.name) :]

    @cached_property
    def order(self) -> tuple[str, int, str]:
        return self.name.casefold(), self.number, self.slug


def named(versions: Iterable[Version], retired: Container[str] = ()) -> dict[int, ShownBot]:
    bots = {}
    for version in versions:
        team = version.team_name if version.team_name and version.team_name != version.name else ""
        facts = version.house, version.digest, version.created_at, team, _flags(version, retired)
        bots[version.id] = ShownBot(str(version.id), version.name, version.number, *facts)
    return bots


def _flags(version: Version, retired: Container[str]) -> tuple[str, ...]:
    holds = {
        "disqualified": version.disqualified,
        "replaced": version.replaced,
        "retired": version.number and version.name in retired,
        "house": version.house,
        "snapshot": not version.number,
    }
    return tuple(flag for flag in holds if holds[flag])


def anonymous(versions: Iterable[Version], retired: Container[str] = ()) -> dict[int, ShownBot]:
    """Each name becomes `Bot N`. Older names choose first, so an alias never changes as the store grows.

    N depends on the first version's content hash and time, so a list of names is not enough to compute it.
    Version ids follow the order of submission, which is often alphabetical, so the slugs do not use them.
    """
    aliases: dict[str, int] = {}
    taken: set[int] = set()
    seen: Counter[str] = Counter()
    bots = {}
    for version in sorted(versions, key=lambda version: version.id):
        if version.name not in aliases:
            drawn = hashlib.sha256(f"{version.digest} {version.created_at} {version.name}".encode()).digest()
            alias = _ALIASES[int.from_bytes(drawn) % len(_ALIASES)]
            while alias in taken:
                alias += len(_ALIASES)
            aliases[version.name] = alias
            taken.add(alias)
        alias = aliases[version.name]
        seen[version.name] += 1
        slug, flags = f"{alias}-{seen[version.name]}", _flags(version, retired)
        bots[version.id] = ShownBot(slug, f"Bot {alias}", version.number, version.house, flags=flags)
    return bots


class Numbering:
    """The numbers under which a tournament's pairings and games are shown.

    Pairings are scheduled in the alphabetical order of their bots, and a game's id is its place in the schedule.
    So with `by_alias` they are shown under the numbers they would have had if the aliases were the real names.
    """

    def __init__(self, tournament: Tournament, sides: Sequence[tuple[ShownBot, ShownBot]], by_alias: bool) -> None:
        self._tournament = tournament
        self._swapped = [int(by_alias and first.order > second.order) for first, second in sides]
        self.stored = list(range(len(sides)))
        """The stored number of each pairing, by its shown number."""
        if by_alias:
            self.stored.sort(key=lambda number: sorted(bot.order for bot in sides[number]))
        self.shown = {stored: shown for shown, stored in enumerate(self.stored)}

    def first_side(self, pairing: int) -> int:
        """The side of a stored pairing that is shown first."""
        return self._swapped[pairing]

    def shown_game(self, pairing: int, pair: int, leg: int) -> int:
        return self._tournament.game_id(self.shown[pairing], pair, leg ^ self._swapped[pairing])

    def stored_game(self, shown: int) -> int:
        place, leg = divmod(shown - self._tournament.first_game, 2)
        pair, number = divmod(place, self._tournament.pairing_count)
        pairing = self.stored[number]
        return self._tournament.game_id(pairing, pair, leg ^ self._swapped[pairing])
