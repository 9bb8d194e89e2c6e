"""Gets the bots that a user names ready to play: finds, builds and stores them."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.bots import registry
from arena.bots.building import unsubmitted
from arena.bots.building.accepted import build_entries, keep_build, ready_to_run
from arena.bots.building.cache import BuildCache, BuiltBot
from arena.bots.intake import Submission, stage
from arena.bots.manifest import MANIFEST
from arena.bots.registry import Entrant
from arena.bots.resolve import resolve
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.errors import ArenaError, DamagedSourceError, InputError, StoppedError
from arena.referee.conditions import Conditions
from arena.runs.machines import Machines, local_conditions
from arena.settings import Settings
from arena.store import audit, participation, season, versions
from arena.store.audit import AuditAction, AuditEntry
from arena.store.database import Store
from arena.store.versions import Version
from arena.text import one_line


@dataclass(frozen=True)
class Entered:
    bots: list[Version]
    conditions: Conditions
    left_out: dict[str, str]
    """By name, why each bot that could not be built is not among them."""


@dataclass(frozen=True)
class ReadyBot:
    """A bot that is only being tried, so that no version and no game is stored."""

    label: str
    built: BuiltBot
    conditions: Conditions


def find_entrants(
    context: Context, store: Store, texts: Sequence[str], workspace: Path, *, prefer_folder: bool = False
) -> list[Entrant]:
    """The bots that a user has named for play, with a warning of whatever may surprise them."""
    found = []
    for text in texts:
        meaning = resolve(store, text, prefer_folder=prefer_folder)
        bot = meaning.entrant(workspace)
        if not bot.digest:
            raise InputError(f"{bot.name} has only ever been attached by hand. Give its path, or use --attach.")
        if isinstance(bot, Submission):
            for note in bot.notes:
                context.warn(one_line(f"{text}: {note}", 2000))
        # Someone who has just edited `mybot/` may not expect `mybot` to mean the submitted version.
        if not meaning.is_path and meaning.text == bot.name and Path(bot.name, MANIFEST).is_file():
            which = "house bot" if bot.house else "submitted bot"
            context.warn(f"Playing the {which} {bot.name}. For the folder as it is now, write ./{bot.name}")
        found.append(bot)
    return found


def check_opponents(bots: Sequence[Entrant]) -> None:
    for (name, _, _), times in Counter((bot.name, bot.digest, bot.values) for bot in bots).items():
        if times > 1:
            raise InputError(f"--against names {name} twice. Give each opponent once.")


def enter(
    context: Context,
    machines: Machines,
    find: Callable[[Store, Path], list[Entrant]],
    *,
    as_entry: bool,
    needed: int | None = None,
) -> Entered:
    """Build and store the bots that `find` looks up. Nothing is stored until all the input is good.

    A path becomes its team's entry, or without `as_entry` a snapshot. The first `needed` bots must build, by default
    all. Any other that fails is left out.
    """
    with temporary_folder() as workspace:
        with context.store() as store:
            found = find(store, Path(workspace))
        if as_entry:
            _warn_of_edits(context, found, Path(workspace))
        conditions = machines.conditions(found)
        with context.store(create=True) as store:
            build = partial(
                build_entries,
                store,
                conditions=conditions,
                note=context.note,
                as_entry=as_entry,
                for_cluster=bool(machines.scheduler),
                stop=context.stop,
            )
            built = found[:needed]
            holds = [build(built)]  # They keep other commands from discarding the files before they are stored.
            left_out = {}
            for bot in found[len(built) :]:
                context.raise_if_stopped()
                try:
                    holds.append(build([bot]))
                    built.append(bot)
                except (StoppedError, DamagedSourceError):
                    raise
                except ArenaError as error:
                    left_out[bot.name] = str(error)
                    context.warn(f"{error}\nLeaving {bot.name} out.")
            if left_out and len(built) < 2:
                raise ArenaError(f"Too few bots are left to play, without {', '.join(left_out)}. Mend their builds.")
            bots = [_admit(store, bot) for bot in built] if as_entry else registry.snapshots(store, built)
            for version in bots:
                keep_build(store, version, conditions)
    for version in bots:
        for sentence in BuildCache(context.home.root).stated_needs(version.digest).unmet(conditions):
            context.warn(f"{version.title} {sentence}")
    return Entered(bots, conditions, left_out)


def _admit(store: Store, bot: Entrant) -> Version:
    """Store an entrant as a version. One given by its path is submitted without the checks, and the audit says so."""
    with store.writing():
        before = versions.current(store, bot.name)
        is_off_the_ladder = before is None or bot.name in participation.retired_names(store)
        version = registry.admit(store, replace(bot, values=""), as_entry=True)
        if isinstance(bot, Submission) and not bot.house and (before != version or before.replaced):
            said = "Entered in a tournament by its path, without the checks."
            audit.add(store, AuditEntry(AuditAction.ACCEPTED, version.team, version.name, version.id, text=said))
        if is_off_the_ladder and not bot.house and season.rules(store):  # The organiser's play puts no bot on it.
            versions.set_retired(store, version.name, True)
        return versions.with_values(store, version, bot.values)


def _warn_of_edits(context: Context, bots: Sequence[Entrant], workspace: Path) -> None:
    """Say which submitted bots differ from the folder or script that they came from."""
    for bot in bots:
        if isinstance(bot, Submission) or bot.house or bot.replaced:
            continue
        source = Path(bot.source or bot.name)
        if os.path.isdir(source) or source.suffix == ".py":
            with suppress(InputError, OSError), TemporaryDirectory(dir=workspace) as copy:
                if stage(source, Path(copy)).digest != bot.digest:
                    context.warn(
                        f"{one_line(os.path.relpath(source))} has changed since it was submitted. {bot.label} plays"
                        " as it was then: `arena submit` enters the change."
                    )


def make_ready(context: Context, text: str, settings: Settings, *, prefer_folder: bool = False) -> ReadyBot:
    """Find, freeze and build any BOT. Raises BuildError."""
    with temporary_folder() as workspace, context.store() as store:
        (bot,) = find_entrants(context, store, [text], Path(workspace), prefer_folder=prefer_folder)
        conditions = local_conditions(context, settings, [bot])
        context.home.create()
        built = ready_to_run(store, bot, conditions, context.note, context.stop)
    values = f":{bot.values}" if bot.values else ""
    if not isinstance(bot, Submission):
        return ReadyBot(bot.title + values, built, conditions)
    with context.store() as store:  # Afresh: a store may have been made, and versions added, during a long build.
        unsubmitted.remember(store, bot.name, bot.digest)
    return ReadyBot(bot.name + values, built, conditions)
