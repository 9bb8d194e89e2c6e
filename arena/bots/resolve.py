"""Which bot a text means. Every command, and the library, asks here.

A text is a bot's name, `name@version`, a team's name or a path, with any `:parameter=value`. They are tried in this
order: anything with a slash is a path; then a house bot or a submitted bot; then a file or folder that exists; then a
snapshot; then a team, which stands for its entry.
"""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots import parameters, registry
from arena.bots.intake import stage
from arena.bots.manifest import checked_name, normal_name
from arena.bots.registry import SAMPLES, Entrant
from arena.bots.runtime.temporary import temporary_folder
from arena.errors import InputError, suggest
from arena.home import expanded
from arena.store import teams, versions
from arena.store.database import Store
from arena.store.teams import Team
from arena.store.versions import Version


def resolve(store: Store, text: str, *, prefer_folder: bool = False) -> "Meaning":
    """Read `text`. With `prefer_folder`, a file or folder of that name wins over a bot of that name."""
    plain, values = text, ""
    if not _is_literal(store, text):
        plain, values = parameters.split(text)
    name, number = _name_and_number(plain)
    is_label = number is None or number.isdigit() or number.startswith("0-")
    is_bot = is_label and name in registry.known_names(store)
    is_path = "/" in plain or (os.path.lexists(plain) and (prefer_folder or not is_bot))
    return Meaning(store, plain, name, number, values, is_path)


def _is_literal(store: Store, text: str) -> bool:
    """Whether a bot or a file really has this name, though its end may look like values."""
    name, number = _name_and_number(text)
    is_name = ":" not in (number or "") and any(not version.base for version in versions.history(store, name))
    return is_name or os.path.lexists(os.path.expanduser(text))


def _name_and_number(text: str) -> tuple[str, str | None]:
    name, at, number = normal_name(text).partition("@")
    return name, number if at else None


@dataclass(frozen=True)
class Meaning:
    """A text as `resolve` has read it. Each method gives what one sort of command needs, or raises InputError."""

    store: Store
    text: str
    """As it was typed, less its values."""
    name: str
    number: str | None
    """What follows the @."""
    values: str
    """As they were typed."""
    is_path: bool

    def entrant(self, workspace: Path) -> Entrant:
        """The one bot to play. A path is staged in `workspace`, and nothing is stored."""
        bot = self._entrant_without_values(workspace)
        return replace(bot, values=self._values_for(bot)) if self.values else bot

    def stored_versions(self, *, unedited: bool = False) -> list[Version]:
        """Every stored version that it could mean, oldest first, for looking up games and logs.

        A path means its content. If that was never stored, and unless `unedited`, it means the bot of its name.
        """
        bases = self._stored_without_values(unedited)
        if not self.values:
            return bases
        found, refusals = [], []
        for base in bases:
            try:
                values = self._values_for(base)
            except InputError as error:  # Another version may have those parameters.
                refusals.append(error)
                continue
            found += [version for version in (base, *versions.varied(self.store, base)) if version.values == values]
        if refusals and len(refusals) == len(bases):
            raise refusals[-1]
        return found

    def entry_name(self) -> str:
        """The present name of the house bot or submitted bot that it means as a whole, as for retiring it."""
        name = self._whole_bot()
        owner = teams.owner(self.store, name)
        return versions.get(self.store, owner.entry).name if owner and owner.entry else name

    def team(self) -> Team:
        """The team of this name, or of this bot. A text that could mean two teams is refused."""
        store, (name, number) = self.store, self._label
        current = versions.current(store, name)
        owner = teams.get(store, current.team) if current and current.team else teams.owner(store, name)
        if owner and number is not None and all(str(own.number) != number for own in versions.of_team(store, owner.id)):
            owner = None
        called = teams.named(store, normal_name(self.text).rstrip("/"))
        if owner and called and owner != called:
            theirs = f" For that team, write {versions.get(store, called.entry).label}." if called.entry else ""
            raise InputError(
                f"'{name}' is a team, and also a bot of team {owner.name}.{theirs} For the bot's team, write {name}@1."
            )
        if found := owner or called:
            return found
        if name in registry.house_names() and not current:
            raise InputError(f"The house bot {name} has not played here. To keep it out: arena retire {name}")
        near = suggest(name, [*registry.known_names(store), *(team.name for team in teams.every(store))])
        raise InputError(f"There is no bot or team called '{self.text}'.{near} `arena bots` lists them.")

    def attached_name(self) -> str:
        """A bot that is attached by hand need not exist here, so its name is all there is to it."""
        if self.values:
            raise InputError("An attached bot takes no values. Set its ARENA_PARAM_ variables where you start it.")
        if "/" in self.text or self.text == ".":
            return checked_name(Path(self.text).resolve().name)
        return checked_name(self.name)

    @property
    def _label(self) -> tuple[str, str | None]:
        """Its name and number where no path is taken. A shell completes `alice` to `alice/` beside her folder."""
        return _name_and_number(normal_name(self.text).rstrip("/"))

    def _entrant_without_values(self, workspace: Path) -> Entrant:
        if not self.is_path:
            return self._by_name(self.name, self.number, workspace)
        staged = stage(expanded(self.text), workspace)
        if staged.name in registry.shipped_names() and stage(SAMPLES / staged.name, workspace).digest == staged.digest:
            return self._by_name(staged.name, None, workspace)
        return staged

    def _by_name(self, name: str, number: str | None, workspace: Path) -> Entrant:
        current = versions.current(self.store, name)
        if current is None:
            means_house_bot = name in registry.shipped_names() and number in (None, "1")
        else:
            means_house_bot = name in registry.shipped_names() and current.house and number is None
        if means_house_bot:  # As it ships today, which may be newer than the stored one.
            shipped = replace(stage(SAMPLES / name, workspace), house=True)
            return current if current and current.digest == shipped.digest else shipped
        if number is None and (entry := current or self._entry_of_team(name)):
            return entry
        return self._history(name, number)[-1]

    def _entry_of_team(self, name: str) -> Version | None:
        """A team's name stands for its entry, unless a bot has had that name."""
        if versions.history(self.store, name):
            return None
        team = teams.named(self.store, name)
        return versions.get(self.store, team.entry) if team and team.entry else None

    def _history(self, name: str, number: str | None) -> list[Version]:
        """A name's versions, oldest first, or those with this number. Version 0 is each of its snapshots."""
        history = versions.history(self.store, name)
        if not history:
            raise self._unknown(name, number)
        if number is None:
            return history
        if found := [version for version in history if f"{name}@{number}" in (version.label, version.title)]:
            return found
        labels = ", ".join(version.title for version in history)
        raise InputError(f"There is no version '{number}' of {name}. Its versions: {labels}.")

    def _unknown(self, name: str, number: str | None) -> InputError:
        if name in registry.shipped_names():
            cure = "arena tournament" if name in registry.house_names() else f"arena match {name} simple"
            return InputError(f"{name} has not played here yet. Try: {cure}")
        names = sorted({*registry.known_names(self.store), *versions.all_names(self.store)})
        cure = suggest(name, names) or f" The bots: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
        label = name if number is None else f"{name}@{number}"
        return InputError(f"There is no bot or folder called '{label}'.{cure}")

    def _values_for(self, bot: Entrant) -> str:
        """Its values, checked against what this bot declares, and written as the store has them."""
        declared = registry.parameters_of(self.store, bot)
        try:
            return parameters.written(declared, parameters.given(declared, self.values))
        except InputError as error:
            raise InputError(f"{bot.name} cannot take those values. {error}") from None

    def _stored_without_values(self, unedited: bool) -> list[Version]:
        store = self.store
        by_name = not self.is_path or (unedited and self.text == self.name)
        if by_name and versions.history(store, self.name):
            return self._history(self.name, self.number)
        try:
            with temporary_folder() as workspace:
                bot = self._entrant_without_values(Path(workspace))
        except InputError:  # The folder of a bot that has played may since have been broken.
            if named := versions.history(store, normal_name(self.text)):
                return named
            raise
        if isinstance(bot, Version) and bot.team and bot.name != self.name and not bot.house:  # A team's name.
            return versions.of_team(store, bot.team)
        same_name, same_content = versions.history(store, bot.name), versions.with_content(store, bot.digest)
        both = [version for version in same_content if version in same_name]
        if both or unedited or bot.house:
            return both
        return same_content or same_name

    def _whole_bot(self) -> str:
        """The name of a house bot or submitted bot, given as that, as its team's, or by its newest version."""
        store, (name, number) = self.store, self._label
        if self.values:
            raise InputError(
                f"{self.text}:{self.values} has values, so it plays only when named. Give the bot's name alone."
            )
        if number is None and name in registry.known_names(store):
            return name
        if number is None and (entry := self._entry_of_team(name)):
            return entry.name
        if number == "1" and name in registry.house_names() and not versions.current(store, name):
            return name
        if "/" in self.text.rstrip("/"):
            raise InputError(f"Give a bot's name, not the path {self.text}. `arena bots` lists the names.")
        version = self._history(name, number)[-1]
        if not version.number:
            raise InputError(f"{self.text} is only a snapshot. `arena bots` lists the bots that are submitted.")
        if version != versions.current(store, name):
            raise InputError(
                f"{version.label} has been replaced, and plays only when named. For the bot, write: {name}"
            )
        return name
