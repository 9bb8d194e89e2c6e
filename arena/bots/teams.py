"""A team's entry, and the names that its bot may take."""

from itertools import count

from arena.bots import registry
from arena.bots.intake import naming
from arena.bots.manifest import MAX_NAME
from arena.errors import InputError
from arena.store import audit, teams, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.teams import name_key
from arena.store.versions import Version


def name_for(store: Store, team: int, wanted: str) -> str:
    """`wanted` if the team may call its bot that. Otherwise the name that its bot has now, or else its own."""
    own = teams.get(store, team)
    title = naming.title(own.name, is_file=False) or "team"
    for name in (wanted, *([versions.get(store, own.entry).name] if own.entry else []), title):
        if name and _is_free(store, team, name):
            return name
    return next(name for n in count(2) if _is_free(store, team, name := f"{title[: MAX_NAME - 5]} {n}"))


def _is_free(store: Store, team: int, name: str) -> bool:
    """A name is kept for the team that first used it, and until then for the team that is called so."""
    holder = teams.owner(store, name) or teams.named(store, name)
    return name_key(name) not in registry.house_names() and (holder is None or holder.id == team)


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
