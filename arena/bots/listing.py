"""The bots of a home: listing them, retiring them, and finding their logs."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.bots.runtime import game_log
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.errors import InputError
from arena.store import audit, games, participation, tournaments, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.tournaments import Named
from arena.store.versions import Version


class BotStatus(StrEnum):
    ACTIVE = "active"
    RETIRED = "retired"
    DISQUALIFIED = "disqualified"
    REPLACED = "replaced"
    SNAPSHOT = "snapshot"
    VARIANT = "variant"


@dataclass(frozen=True)
class BotRow:
    bot: str
    version: int
    status: BotStatus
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
    text: str
    attached: bool


def list_bots(context: Context, *, all_versions: bool = False) -> list[BotRow]:
    with context.store() as store, temporary_folder() as workspace, store.reading():
        newest = [_newest(store, name, Path(workspace)) for name in registry.entry_names(store)]
        shown = {*newest, *(versions.by_id(store).values() if all_versions else ())}
        retired, games = participation.retired_names(store), participation.games_played(store)
    return [
        BotRow(
            bot=version.name,
            version=version.number,
            status=_status(version, version in newest, version.name in retired),
            house=version.house,
            content_hash=version.digest or None,
            games=games.get(version.id, 0),
            submitted=version.created_at or None,
            team=None if version.house else version.team_name,
            source=version.source or None,
            title=version.title,
        )
        for version in sorted(
            shown, key=lambda version: (version.name.casefold(), version.name, version.number, version.id)
        )
    ]


def _status(version: Version, is_newest: bool, is_retired: bool) -> BotStatus:
    if is_newest:
        if version.disqualified:
            return BotStatus.DISQUALIFIED
        return BotStatus.RETIRED if is_retired else BotStatus.ACTIVE
    if version.base:
        return BotStatus.VARIANT
    return BotStatus.REPLACED if version.number else BotStatus.SNAPSHOT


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
            is_a_change = name in before if undo else name not in before
            if is_a_change:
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
    if missed := [run for run in chosen if run.id not in played]:
        cure = f" It played in: {', '.join(map(str, played[-10:]))}." if played else ""
        raise InputError(f"{text} did not play in {missed[0].title}.{cure}")
    return [
        BotLog(
            f"{version.label} ({version.digest[:12] or 'attached'}) in {where.title}",
            game_log.whole_log(store.home.log(where.id, version.id)),
            not version.digest,
        )
        for where in chosen
        for version in entered
        if where.id in entered[version]
    ]


def logs_of_game(context: Context, text: str | None, number: int) -> list[BotLog]:
    """What a bot printed in one game, or with no `text` what each of the two did."""
    with context.store() as store:
        game = games.get(store, number)
        played = [versions.get(store, bot) for bot in dict.fromkeys(game.bots)]
        meant = played if text is None else resolve(store, text).stored_versions()
    if not any(version in meant for version in played):
        who = " and ".join(version.title for version in played)
        raise InputError(f"{text} did not play in game {number}, which was between {who}.")
    place = game.record.pairing, game.record.pair, game.record.leg
    return [
        BotLog(
            f"{version.title} in game {number}",
            game_log.of_game(context.home.log(game.tournament, version.id), place).text,
            not version.digest,
        )
        for version in played
        if version in meant
    ]
