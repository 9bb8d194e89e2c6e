"""Who plays whom: from the bots on a command line to a stored tournament."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from arena.bots import registry
from arena.bots.intake import Submission
from arena.bots.registry import Entry
from arena.errors import InputError
from arena.referee.dealing import pairing_key
from arena.store.database import Store
from arena.store.versions import Version

Meeting = tuple[Version, Version, str]
"""A pairing to be: its first bot, its second, and the key of its deals."""


def find_field(texts: Sequence[str], gauntlet: str | None, store: Store, workspace: Path) -> list[Entry]:
    """A tournament's entrants, with the gauntlet's bot first. Checks them all and stores nothing."""
    late = [find_one(store, gauntlet, workspace)] if gauntlet else []
    if texts:
        others = [entry for entry in find_each(texts, store, workspace) if not any(_same(entry, one) for one in late)]
    else:
        names = [name for name in registry.active_names(store) if all(name != one.name for one in late)]
        others = [registry.find(store, name, workspace) for name in names]
    entries = late + others
    for entry in entries:
        if isinstance(entry, Submission):
            registry.check_ladder_name(store, entry)
        elif not entry.number:
            raise InputError(f"{entry.name} has only played as a snapshot. Give its path, or `arena submit` it.")
    for first, second in combinations(entries, 2):
        if _same(first, second):
            raise InputError(f"{first.name} is entered twice. For self-play use: arena match BOT BOT")
        if isinstance(first, Submission) and isinstance(second, Submission) and first.name == second.name:
            raise InputError(f"Two of the bots are called '{first.name}'. Set another name in one's bot.toml.")
    if len(entries) < 2:
        raise InputError("A tournament needs at least two bots. Add one, such as the house bot 'simple'.")
    return entries


def find_each(texts: Sequence[str], store: Store, workspace: Path) -> list[Entry]:
    return [find_one(store, text, workspace) for text in texts]


def find_one(store: Store, text: str, workspace: Path) -> Entry:
    entry = registry.find(store, text, workspace)
    if isinstance(entry, Submission) and not entry.house and registry.is_house_copy(entry, workspace):
        return registry.find(store, entry.name, workspace)
    if isinstance(entry, Version) and not entry.digest:
        raise InputError(f"{entry.name} has only ever been attached by hand. Give its path, or use --attach.")
    return entry


def _same(first: Entry, second: Entry) -> bool:
    if isinstance(first, Version) and isinstance(second, Version):
        return first.id == second.id
    return (first.name, first.digest) == (second.name, second.digest)


def snapshots(store: Store, entries: Sequence[Entry]) -> list[Version]:
    """Store entries without joining the ladder. Different snapshots of one name are told apart by a suffix."""
    contents: dict[str, list[str]] = {}
    found = []
    for entry in entries:
        if isinstance(entry, Submission) and not entry.house:
            digests = contents.setdefault(entry.name, [])
            if entry.digest not in digests:
                digests.append(entry.digest)
            if place := digests.index(entry.digest):
                entry = replace(entry, name=f"{entry.name}~{place + 1}")
        found.append(registry.admit(store, entry, ladder=False))
    return found


def head_to_head(first: Version, second: Version) -> Meeting:
    return first, second, pairing_key(first.name, second.name)


def round_robin(bots: Sequence[Version], gauntlet: Version | None = None) -> list[Meeting]:
    """In an order that does not depend on how the bots were listed. With `gauntlet`, only its pairings."""
    uses = Counter(bot.name for bot in bots)
    # Two versions of one bot must not share deals against a third.
    dealt_as = {bot: bot.name if uses[bot.name] == 1 else bot.label for bot in bots}
    return [
        (first, second, pairing_key(dealt_as[first], dealt_as[second]))
        for first, second in combinations(sorted(bots, key=lambda bot: (bot.name, bot.number)), 2)
        if gauntlet in (None, first, second)
    ]
