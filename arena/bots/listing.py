"""The bots of a home: listing them, retiring them, and finding their logs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.errors import InputError
from arena.store import audit, participation, tournaments, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.tournaments import Named
from arena.store.versions import Version


@dataclass(frozen=True)
class BotRow:
    bot: str
    version: int
    status: str
    """`active`, `retired`, `disqualified`, `replaced`, `snapshot`, or `variant` for a version with other values."""
    house: bool
    content_hash: str | None
    games: int
    submitted: str | None
    team: str | None
    source: str | None
    """The file or folder that it came from."""
    title: str


@dataclass(frozen=True)
class BotLog:
    heading: str
    path: Path
    """It may not exist, if the bot printed nothing."""
    attached: bool


def list_bots(context: Context, *, all_versions: bool = False) -> list[BotRow]:
    with context.store() as store, temporary_folder() as workspace, store.reading():
        newest = [_newest(store, name, Path(workspace)) for name in registry.entry_names(store)]
        shown = {*newest, *(versions.by_id(store).values() if all_versions else ())}
        retired, games = participation.retired_names(store), participation.games_played(store)
    rows = []
    for one in sorted(shown, key=lambda one: (one.name.casefold(), one.name, one.number, one.id)):
        status = "variant" if one.base else "replaced" if one.number else "snapshot"
        if one in newest:
            status = "disqualified" if one.disqualified else "retired" if one.name in retired else "active"
        played, submitted = games.get(one.id, 0), one.created_at or None
        origin = None if one.house else one.team_name, one.source or None, one.title
        rows.append(BotRow(one.name, one.number, status, one.house, one.digest or None, played, submitted, *origin))
    return rows


def _newest(store: Store, name: str, workspace: Path) -> Version:
    """A house bot is stored when it first plays. Until then, this is the version that it will be."""
    if isinstance(bot := resolve(store, name).entrant(workspace), Version):
        return bot
    current = versions.current(store, name)
    number, out = (current.number + 1, current.disqualified) if current else (1, None)
    return Version(0, name, number, bot.digest, True, "", disqualified=out)


def retire(context: Context, texts: Sequence[str], *, undo: bool = False) -> dict[str, bool]:
    """Returns each bot's name, and whether it was retired before."""
    with context.store() as store:
        names = [resolve(store, text).entry_name() for text in texts]
    with context.store(create=True) as store, store.writing():
        before = participation.retired_names(store)
        for name in dict.fromkeys(names):
            versions.set_retired(store, name, not undo)
            if (name in before) == undo:
                team = current.team if (current := versions.current(store, name)) else None
                audit.add(store, AuditEntry(AuditAction.UNDO_RETIRE if undo else AuditAction.RETIRE, team, name))
    return {name: name in before for name in names}


def logs(context: Context, text: str, tournament: Named = None) -> list[BotLog]:
    """One for each of its versions that played in the tournaments, by default its latest. None if it never played."""
    with context.store() as store:
        meant = resolve(store, text).stored_versions()
        entered = {version: participation.tournaments_of(store, version.id) for version in meant}
        played = sorted({number for numbers in entered.values() for number in numbers})
        chosen = tournaments.named(store, tournament) or tournaments.named(store, played[-1:])
    if missed := [one for one in chosen if one.id not in played]:
        cure = f" It played in: {', '.join(map(str, played[-10:]))}." if played else ""
        raise InputError(f"{text} did not play in {missed[0].title}.{cure}")
    return [
        BotLog(
            f"{one.label} ({one.digest[:12] or 'attached'}) in {where.title}",
            store.home.log(where.id, one.id),
            not one.digest,
        )
        for where in chosen
        for one in entered
        if where.id in entered[one]
    ]
