"""Uses the compiled form of the core's modules when there is one that was made from exactly these sources.

Each module is plain Python, and the `.pxd` beside it gives Cython its types. scripts/compile_core.py puts the results
in a folder named for a hash of the sources, so after an edit they are not found, and the sources are interpreted.
"""

import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import source_hash, spec_from_file_location

MODULES = (
    "arena.rules.cards",
    "arena.rules.solver",
    "arena.rules.melds",
    "arena.rules.legal",
    "arena.rules.scoring",
    "arena.rules.hand",
    "arena.rules.game",
    "arena.protocol.wire",
    "arena.protocol.writer",
    "arena.protocol.answers",
    "arena.referee.dealing",
    "arena.referee.records",
    "arena.referee.table",
    "arena.referee.batch",
    "arena.rules.quick_policy",
    "arena.encodings.encoding",
    "arena.encodings.planes",
    "arena.encodings.choice_list",
    "arena.encodings.evidence",
    "arena.encodings.choices",
    "arena.engine.prospects",
    "arena.engine.options",
    "arena.engine.sampler",
    "arena.env.episodes",
    "arena.statistics.luck",
    "arena.sdk.moves",
    "arena.sdk.view",
    "arena.sdk.tables",
)
INLINED = ("arena.engine.layers",)
"""These are not compiled. Their `.pxd` holds a second form of their functions, for compiled modules to call."""
REFEREE_MODULES = tuple(name for name in MODULES if name.split(".")[1] in ("rules", "protocol", "referee"))
"""Those that a bot's reply can reach, which `make fuzz` builds under a sanitizer."""
SWITCH = "ARENA_COMPILED"
"""Set to 0, this variable keeps the core from being compiled or used compiled."""

_PACKAGE = os.path.dirname(__file__)
BUILDS = os.path.join(_PACKAGE, "_compiled")


def sources() -> list[str]:
    stems = [os.path.join(_PACKAGE, *module.split(".")[1:]) for module in MODULES + INLINED]
    return [stem + suffix for stem in stems for suffix in (".py", ".pxd")]


def folder() -> str:
    """Where the compiled form of today's sources is, if it has been made for this Python."""
    text = b""
    for path in sources():
        with open(path, "rb") as file:
            text += file.read()
    return os.path.join(BUILDS, source_hash(text + EXTENSION_SUFFIXES[0].encode()).hex())


def switched_off() -> bool:
    return os.environ.get(SWITCH) == "0"


class Finder:
    """An import hook that loads the core's modules from a folder of compiled ones."""

    def __init__(self, place: str, modules: tuple[str, ...] = MODULES) -> None:
        self._place = place
        self._modules = modules

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        return spec_from_file_location(name, os.path.join(self._place, name + EXTENSION_SUFFIXES[0]))


def install() -> None:
    if not switched_off() and os.path.isdir(place := folder()):
        sys.meta_path.insert(0, Finder(place))


def in_use() -> bool:
    return any(isinstance(finder, Finder) for finder in sys.meta_path)


def why_not() -> str:
    """Why the core is interpreted, and the cure."""
    if switched_off():
        return f"{SWITCH} is 0. Unset it."
    if os.path.isdir(BUILDS):
        return "It was compiled from other sources, or for another Python. Run `make setup`, or install again."
    return (
        "It was not compiled at install. Install a C compiler and Python's headers, then run `make setup`, "
        "or install again with pip's --force-reinstall --no-cache-dir."
    )
