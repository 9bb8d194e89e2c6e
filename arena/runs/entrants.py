"""Gets the bots that a user names ready to play: finds, builds and stores them."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.bots import registry
from arena.bots.building import unsubmitted
from arena.bots.building.accepted import build_entries, keep_build, ready_to_run
from arena.bots.building.cache import BuildCache, BuiltBot
from arena.bots.intake import Submission, stage
from arena.bots.manifest import MANIFEST
from arena.bots.parameters import split
from arena.bots.registry import Entrant
from arena.bots.runtime.temporary import temporary_folder
from arena.context import Context
from arena.errors import ArenaError, DamagedSourceError, InputError, StoppedError
from arena.referee.conditions import Conditions
from arena.runs.machines import Machines, local_conditions
from arena.settings import Settings
from arena.store import audit, versions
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


def find_players(context: Context, store: Store, texts: Sequence[str], workspace: Path) -> list[Entrant]:
    found = [registry.find(store, text, workspace) for text in texts]
    for text, bot in zip(texts, found, strict=True):
        if not bot.digest:
            raise InputError(f"{bot.name} has only ever been attached by hand. Give its path, or use --attach.")
        for note in bot.notes if isinstance(bot, Submission) else ():
            context.warn(one_line(f"{text}: {note}", 2000))
        # Someone who has just edited `mybot/` may not expect `mybot` to mean the submitted version.
        if (
            (isinstance(bot, Version) or bot.house)
            and split(text)[0] == bot.name
            and Path(bot.name, MANIFEST).is_file()
        ):
            which = "house bot" if bot.house else "submitted bot"
            context.warn(f"Playing the {which} {bot.name}. For the folder as it is now, write ./{bot.name}")
    return found


def check_opponents(bots: Sequence[Entrant]) -> None:
    known = [(bot.name, bot.digest, bot.values) for bot in bots]
    if twice := [one[0] for one in known if known.count(one) > 1]:
        raise InputError(f"--against names {twice[0]} twice. Give each opponent once.")


def enter(
    context: Context,
    machines: Machines,
    find: Callable[[Store, Path], list[Entrant]],
    *,
    ladder: bool,
    needed: int | None = None,
) -> Entered:
    """Build and store the bots that `find` looks up. Nothing is stored until all the input is good.

    The first `needed` of them must build, by default all. Any other that fails is left out.
    """
    with temporary_folder() as workspace:
        with context.store() as store:
            found = find(store, Path(workspace))
        if ladder:
            _warn_of_edits(context, found, Path(workspace))
        conditions, built, left_out, holds = machines.conditions(found), [], {}, []
        with context.store(create=True) as store:

            def build(bots: list[Entrant]) -> None:
                remote = bool(machines.scheduler)
                holds.append(
                    build_entries(
                        store, bots, conditions, context.note, ladder=ladder, for_cluster=remote, stop=context.stop
                    )
                )
                built.extend(bots)

            build(found[:needed])
            for bot in found[len(built) :]:
                context.raise_if_stopped()
                try:
                    build([bot])
                except (StoppedError, DamagedSourceError):
                    raise
                except ArenaError as error:
                    left_out[bot.name] = str(error)
                    context.warn(f"{error}\nLeaving {bot.name} out.")
            if left_out and len(built) < 2:
                raise ArenaError(f"Too few bots are left to play, without {', '.join(left_out)}. Mend their builds.")
            bots = [_admit(store, bot) for bot in built] if ladder else registry.snapshots(store, built)
            for version in bots:
                keep_build(store, version, conditions)
    for bot in bots:
        for sentence in BuildCache(context.home.root).stated_needs(bot.digest).unmet(conditions):
            context.warn(f"{bot.title} {sentence}")
    return Entered(bots, conditions, left_out)


def _admit(store: Store, bot: Entrant) -> Version:
    """A bot that is given by its path joins the ladder, and the audit says so."""
    with store.writing():
        before = versions.current(store, bot.name)
        version = registry.admit(store, replace(bot, values=""), ladder=True)
        if isinstance(bot, Submission) and not bot.house and (before != version or before.replaced):
            said = "Entered in a tournament by its path, without the checks."
            audit.add(store, AuditEntry(AuditAction.ACCEPTED, version.team, version.name, version.id, text=said))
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


def make_ready(context: Context, text: str, settings: Settings) -> ReadyBot:
    """Find, freeze and build any BOT. Raises BuildError."""
    with temporary_folder() as workspace, context.store() as store:
        (bot,) = find_players(context, store, [text], Path(workspace))
        conditions = local_conditions(context, settings, [bot])
        context.home.create()
        built = ready_to_run(store, bot, conditions, context.note, context.stop)
    values = f":{bot.values}" if bot.values else ""
    if not isinstance(bot, Submission):
        return ReadyBot(bot.title + values, built, conditions)
    with context.store() as store:  # Afresh: a store may have been made, and versions added, during a long build.
        unsubmitted.remember(store, bot.name, bot.digest)
    return ReadyBot(bot.name + values, built, conditions)
