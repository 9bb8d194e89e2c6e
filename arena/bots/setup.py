"""Getting started: a new bot from a starter kit, and what this machine has."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from arena.bots import kits
from arena.bots.kits import LANGUAGES as LANGUAGES
from arena.context import Context

if TYPE_CHECKING:
    from arena.bots.doctor import Check


@dataclass(frozen=True)
class NewBot:
    name: str
    kit: kits.Kit
    missing: str | None
    """The tools that it needs and this machine lacks, with the cure."""


def new_bot(folder: Path, language: str) -> NewBot:
    from arena.bots.building import toolchains

    kit = kits.kit(language)
    return NewBot(kits.create(kit, folder), kit, toolchains.describe(toolchains.lacking(kit.tools)))


def doctor(context: Context) -> list["Check"]:
    from arena.bots.doctor import examine

    return examine(context.home)
