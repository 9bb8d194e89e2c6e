"""Who plays whom, and on which deals."""

from collections.abc import Sequence
from itertools import combinations

from arena.referee.dealing import deal_names, pairing_key
from arena.store.versions import Version

PlannedPairing = tuple[Version, Version, str]
"""A pairing to be: its first bot, its second, and the key of its deals."""


def head_to_head(first: Version, second: Version) -> PlannedPairing:
    return first, second, pairing_key(first.name, second.name)


def round_robin(bots: Sequence[Version], gauntlet: Version | None = None) -> list[PlannedPairing]:
    """Pair each bot with every other, or with `gauntlet` only that bot with the rest.

    The order of the pairings does not depend on how the bots were listed.
    """
    names = deal_names([bot.label for bot in bots])
    return [
        (first, second, pairing_key(names[first.label], names[second.label]))
        for first, second in combinations(sorted(bots, key=lambda bot: (bot.name, bot.number)), 2)
        if gauntlet in (None, first, second)
    ]
