"""The bots that a home has, the names that they may take, and storing a new one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import sample_bots
from arena.bots.building.cache import BuildCache
from arena.bots.intake import Submission, naming
from arena.bots.manifest import MANIFEST, MAX_NAME, read_manifest
from arena.bots.parameters import Parameters
from arena.errors import InputError
from arena.store import audit, participation, season, teams, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.teams import Team, name_key
from arena.store.versions import Version

SAMPLES = Path(sample_bots.__file__).parent
Entrant = Version | Submission
"""A bot that is in the store, or one that `admit` will put there."""
_ON_REQUEST = ("master",)
"""House bots that join a home only when they are first named. Until then, anyone may take the name."""


def house_names() -> list[str]:
    """The house bots that every home has."""
    return [name for name in shipped_names() if name not in _ON_REQUEST]


def shipped_names() -> list[str]:
    """Those too that join a home only when they are named."""
    return sorted(path.parent.name for path in SAMPLES.glob(f"*/{MANIFEST}"))


def known_names(store: Store) -> list[str]:
    return sorted({*house_names(), *versions.submitted_names(store)})


def entry_names(store: Store) -> list[str]:
    """The house bots, and the name that each team's bot has now."""
    return sorted({*house_names(), *(bot.version.name for bot in versions.entries(store))})


def active_names(store: Store) -> list[str]:
    disqualified = {bot.version.name for bot in versions.entries(store) if bot.version.disqualified}
    out = participation.retired_names(store) | disqualified
    return [name for name in entry_names(store) if name not in out]


def disqualified_team(store: Store, bot: Entrant) -> Team | None:
    """The team that this bot plays for, or would if it were submitted, provided that it is disqualified."""
    team = (None if bot.house else teams.owner(store, bot.name)) or teams.named(store, bot.name, house=bot.house)
    return team if team and team.disqualified else None


def parameters_of(store: Store, bot: Entrant) -> Parameters:
    if isinstance(bot, Submission):
        return read_manifest(bot.folder).parameters
    if not bot.digest:
        return ()
    return read_manifest(BuildCache(store.home.root).check_source(bot.digest, bot.name).folder).parameters


def name_for(store: Store, team: int, wanted: str) -> str:
    """`wanted` if the team may call its bot that. Otherwise the name that its bot has now, or else its own."""
    own = teams.get(store, team)
    title = naming.title(own.name, is_file=False) or "team"
    present = versions.get(store, own.entry).name if own.entry else ""
    numbered = (f"{title[: MAX_NAME - 5]} {number}" for number in count(2))
    return next(name for name in chain((wanted, present, title), numbered) if name and _is_free(store, team, name))


def _is_free(store: Store, team: int, name: str) -> bool:
    """A name is kept for the team that first used it, and until then for the team that is called so."""
    holder = teams.owner(store, name) or teams.named(store, name)
    return name_key(name) not in house_names() and (holder is None or holder.id == team)


def choose_entry(store: Store, team: int, version: int) -> Version:
    """Make one of a team's versions, by its id, the one that plays for it."""
    with store.writing():
        chosen = versions.by_id(store, [version]).get(version)
        if chosen is None or chosen.team != team or chosen.base:
            raise InputError("That is not one of this team's versions.")
        if chosen.replaced:
            teams.set_entry(store, team, version)
            audit.add(store, AuditEntry(AuditAction.CHOOSE_ENTRY, team, chosen.name, version))
        return versions.get(store, version)


def check_entry_name(store: Store, submission: Submission) -> None:
    current = versions.current(store, submission.name)
    if not submission.house and (current.house if current else submission.name in house_names()):
        raise InputError(
            f"'{submission.name}' is a house bot's name, so this bot cannot be submitted under it."
            f' Put name = "my-{submission.name}" in its {MANIFEST}, or use `arena submit --name`.'
        )


def admit(store: Store, entry: Entrant, *, as_entry: bool, team: int | None = None, source: str = "") -> Version:
    """Store a bot: as its team's entry, or else as a snapshot. A house bot is never a snapshot."""
    if entry.values:
        base = admit(store, replace(entry, values=""), as_entry=as_entry, team=team, source=source)
        return versions.with_values(store, base, entry.values)
    if isinstance(entry, Version):
        return entry
    BuildCache(store.home.root).freeze(entry.folder, entry.digest)
    with store.writing():
        if as_entry or entry.house:
            is_new = versions.current(store, entry.name) is None
            version = versions.submit(store, entry.name, entry.digest, house=entry.house, team=team, source=source)
            if is_new and entry.house and season.rules(store):
                keep_off_the_ladder(store, [entry.name])
        else:
            version = versions.snapshot(store, entry.name, entry.digest)
        if as_entry or not version.number:  # A match leaves a submitted version as it is.
            versions.set_sent(store, version.id, entry.sent)
        return versions.get(store, version.id)


def keep_off_the_ladder(store: Store, names: Sequence[str] = _ON_REQUEST) -> None:
    """Retire those of these house bots that the organiser has only tried. `arena retire --undo` lets one in."""
    for name in set(names) & set(_ON_REQUEST):
        if (version := versions.current(store, name)) and version.house:
            versions.set_retired(store, name, True)


def snapshots(store: Store, entries: Sequence[Entrant]) -> list[Version]:
    """Store entrants without submitting them. Different snapshots of one name are told apart by a suffix."""
    contents: dict[str, list[str]] = {}
    found = []
    for entry in entries:
        if isinstance(entry, Submission) and not entry.house:
            digests = contents.setdefault(entry.name, [])
            if entry.digest not in digests:
                digests.append(entry.digest)
            if place := digests.index(entry.digest):
                entry = replace(entry, name=f"{entry.name}~{place + 1}")
        found.append(admit(store, entry, as_entry=False))
    return found
