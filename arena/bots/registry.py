"""From the BOT on a command line to a frozen version in the store."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import sample_bots
from arena.bots import parameters
from arena.bots.building.cache import BuildCache
from arena.bots.intake import Submission, stage
from arena.bots.manifest import MANIFEST, normal_name, read_manifest
from arena.bots.parameters import Parameters
from arena.errors import InputError, suggest
from arena.home import expanded
from arena.store import participation, teams, versions
from arena.store.database import Store
from arena.store.teams import Team
from arena.store.versions import Version

SAMPLES = Path(sample_bots.__file__).parent
Entrant = Version | Submission
"""A bot that is in the store, or one that `admit` will put there."""
_ON_REQUEST = ("master",)
"""House bots that join a home only when they are first named. Until then, anyone may take the name."""


def house_names() -> list[str]:
    """The house bots that every home has."""
    return [name for name in _shipped_names() if name not in _ON_REQUEST]


def _shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SAMPLES.glob(f"*/{MANIFEST}"))


def known_names(store: Store) -> list[str]:
    return sorted({*house_names(), *versions.ladder_names(store)})


def entry_names(store: Store) -> list[str]:
    """The house bots, and the name that each team's bot has now."""
    return sorted({*house_names(), *(bot.version.name for bot in versions.ladder(store))})


def active_names(store: Store) -> list[str]:
    disqualified = {bot.version.name for bot in versions.ladder(store) if bot.version.disqualified}
    out = participation.retired_names(store) | disqualified
    return [name for name in entry_names(store) if name not in out]


def disqualified_team(store: Store, bot: Entrant) -> Team | None:
    """The team that this bot plays for, or would if it were submitted, provided that it is disqualified."""
    team = (None if bot.house else teams.owner(store, bot.name)) or teams.named(store, bot.name, house=bot.house)
    return team if team and team.disqualified else None


def find(store: Store, text: str, workspace: Path) -> Entrant:
    """What a BOT means: a name, `name@version` or path. It stores nothing. A name wins over a folder of that name.

    Any values that it is given with are checked, and `admit` makes of them an entrant with a name of its own.
    """
    plain, typed = split_values(store, text)
    bot = _find_plain(store, plain, workspace)
    return replace(bot, values=_checked_values(store, bot, typed)) if typed else bot


def split_values(store: Store, text: str) -> tuple[str, str]:
    """As `parameters.split`, unless a bot or a file really has that name."""
    name, number = _name_and_number(text)
    named = ":" not in (number or "") and any(not one.base for one in versions.history(store, name))
    return (text, "") if named or os.path.lexists(os.path.expanduser(text)) else parameters.split(text)


def parameters_of(store: Store, bot: Entrant) -> Parameters:
    if isinstance(bot, Submission):
        return read_manifest(bot.folder).parameters
    if not bot.digest:
        return ()
    return read_manifest(BuildCache(store.home.root).check_source(bot.digest, bot.name).folder).parameters


def _checked_values(store: Store, bot: Entrant, typed: str) -> str:
    declared = parameters_of(store, bot)
    try:
        return parameters.written(declared, parameters.given(declared, typed))
    except InputError as error:
        raise InputError(f"{bot.name} cannot take those values. {error}") from None


def _find_plain(store: Store, text: str, workspace: Path) -> Entrant:
    name, number = _name_and_number(text)
    if _is_path(store, text):
        staged = stage(expanded(text), workspace)
        if staged.name not in _shipped_names() or stage(SAMPLES / staged.name, workspace).digest != staged.digest:
            return staged
        name, number = staged.name, None  # A house bot, given by its path.
    current = versions.current(store, name)
    if name in _shipped_names() and (current.house and number is None if current else number in (None, "1")):
        shipped = replace(stage(SAMPLES / name, workspace), house=True)
        return current if current and current.digest == shipped.digest else shipped
    if number is None and (current := current or _entry_of_team(store, name)):
        return current
    return _stored(store, name, number)[-1]


def _entry_of_team(store: Store, name: str) -> Version | None:
    """A team's name stands for its entry, unless a bot has had that name."""
    team = None if versions.history(store, name) else teams.named(store, name)
    return versions.get(store, team.entry) if team and team.entry else None


def versions_meant(store: Store, text: str, workspace: Path, *, unedited: bool = False) -> list[Version]:
    """Every stored version that a BOT could mean. A path means its content, or unless `unedited`, else its name."""
    plain, typed = split_values(store, text)
    meant = _plain_versions_meant(store, plain, workspace, unedited)
    if not typed:
        return meant
    found, refusals = [], []
    for base in meant:
        try:
            values = _checked_values(store, base, typed)
        except InputError as error:  # Another version may have those parameters.
            refusals.append(error)
        else:
            found += [one for one in (base, *versions.varied(store, base)) if one.values == values]
    if refusals and len(refusals) == len(meant):
        raise refusals[-1]
    return found


def _plain_versions_meant(store: Store, text: str, workspace: Path, unedited: bool) -> list[Version]:
    name, number = _name_and_number(text)
    if versions.history(store, name) and (not _is_path(store, text) or (unedited and text == name)):
        return _stored(store, name, number)
    try:
        bot = find(store, text, workspace)
    except InputError:  # The folder of a bot that has played may since have been broken.
        if not (named := versions.history(store, normal_name(text))):
            raise
        return named
    if isinstance(bot, Version) and bot.name != name and not bot.house:  # A team, by its name.
        return versions.of_team(store, bot.team or 0)
    named = versions.history(store, bot.name)
    same = versions.with_content(store, bot.digest)
    return [version for version in same if version in named] or ([] if unedited or bot.house else same or named)


def _is_path(store: Store, text: str) -> bool:
    name, number = _name_and_number(text)
    is_name = name in known_names(store) and (number is None or number.isdigit() or number.startswith("0-"))
    return "/" in text or (not is_name and os.path.lexists(text))


def _name_and_number(text: str) -> tuple[str, str | None]:
    name, at, number = normal_name(text).partition("@")
    return name, number if at else None


def _stored(store: Store, name: str, number: str | None) -> list[Version]:
    """A name's versions, oldest first, or those with this number. Version 0 is each of its snapshots."""
    history = versions.history(store, name)
    if not history:
        if name in _shipped_names():
            cure = f"arena match {name} simple" if name in _ON_REQUEST else "arena tournament"
            raise InputError(f"{name} has not played here yet. Try: {cure}")
        names = sorted({*known_names(store), *versions.all_names(store)})
        cure = suggest(name, names) or f" The bots: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
        raise InputError(f"There is no bot or folder called '{name if number is None else f'{name}@{number}'}'.{cure}")
    if not (found := [one for one in history if number is None or f"{name}@{number}" in (one.label, one.title)]):
        labels = ", ".join(version.title for version in history)
        raise InputError(f"There is no version '{number}' of {name}. Its versions: {labels}.")
    return found


def ladder_name(store: Store, text: str) -> str:
    """The house bot or submitted bot that `text` names as a whole: by its name, or by its newest version."""
    name = normal_name(text).rstrip("/")  # A shell completes `alice` to `alice/` beside her folder.
    if name in known_names(store):
        return name
    if entry := _entry_of_team(store, name):
        return entry.name
    if name.removesuffix("@1") in house_names() and not versions.current(store, name.removesuffix("@1")):
        return name.removesuffix("@1")
    if split_values(store, name)[1]:
        raise InputError(f"{text} has values, so it plays only when named. Give the bot's name alone.")
    if "/" in name:
        raise InputError(f"Give a bot's name, not the path {text}. `arena bots` lists the names.")
    version = _stored(store, *_name_and_number(name))[-1]
    if not version.number:
        raise InputError(
            f"{text} is only a snapshot, which is not on the ladder. `arena bots` lists the bots that are."
        )
    if version != versions.current(store, version.name):
        raise InputError(
            f"{version.label} has been replaced, and plays only when named. For the bot, write: {version.name}"
        )
    return version.name


def check_ladder_name(store: Store, submission: Submission) -> None:
    current = versions.current(store, submission.name)
    if not submission.house and (current.house if current else submission.name in house_names()):
        raise InputError(
            f"'{submission.name}' is a house bot's name, so this bot cannot join the ladder under it."
            f' Put name = "my-{submission.name}" in its {MANIFEST}, or use `arena submit --name`.'
        )


def admit(store: Store, entry: Entrant, *, ladder: bool, team: int | None = None, source: str = "") -> Version:
    """Store an entry: as its team's, or else as a snapshot. House bots always join the ladder."""
    if entry.values:
        base = admit(store, replace(entry, values=""), ladder=ladder, team=team, source=source)
        return versions.with_values(store, base, entry.values)
    if isinstance(entry, Version):
        return entry
    BuildCache(store.home.root).freeze(entry.folder, entry.digest)
    with store.writing():
        if ladder or entry.house:
            version = versions.submit(store, entry.name, entry.digest, house=entry.house, team=team, source=source)
        else:
            version = versions.snapshot(store, entry.name, entry.digest)
        if ladder or not version.number:  # A match leaves a submitted version as it is.
            versions.set_sent(store, version.id, entry.sent)
        return versions.get(store, version.id)


def snapshots(store: Store, entries: Sequence[Entrant]) -> list[Version]:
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
        found.append(admit(store, entry, ladder=False))
    return found
