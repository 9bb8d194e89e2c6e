"""Mistakes in a Python bot that show in its source, and may never raise an exception."""

import ast
import difflib
import sys
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

from arena.bots.checks.sources import imported_by

Modules = Mapping[Path, ast.Module]
_HOOKS = ("wants_upcard", "discard", "decide", "hand_ended", "game_ended")
_OTHER_NAMES = {"handover": "hand_ended", "endhand": "hand_ended", "gameover": "game_ended", "endgame": "game_ended"}
_NEVER_ASKED = {
    "knock": "To knock, return one of view.knocks from discard.",
    "draw": "wants_upcard chooses where to draw from.",
    "gamestarted": "Each game gets a new object, so use __init__.",
    "gamestart": "Each game gets a new object, so use __init__.",
    "handstarted": "Use hand_ended, or watch view.hand_number.",
    "handstart": "Use hand_ended, or watch view.hand_number.",
}
_ALWAYS_THERE = {"arena", "grpc", "google", "sample_bots", *sys.stdlib_module_names}
_ON_PYPI = {
    "sklearn": "scikit-learn",
    "cv2": "opencv-python",
    "yaml": "PyYAML",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
}


def package_of(module: str) -> str:
    return _ON_PYPI.get(module, module)


def uncalled_methods(modules: Modules) -> Iterator[str]:
    """Functions that look meant for the arena to call, and that neither it nor the bot ever does."""
    nodes = [(file, node) for file, module in modules.items() for node in ast.walk(module)]
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for _, node in nodes}
    classes = [(file, node) for file, node in nodes if isinstance(node, ast.ClassDef)]
    methods = [(file, cls, node) for file, cls in classes for node in cls.body if isinstance(node, ast.FunctionDef)]
    if not (bots := _bot_classes([cls for _, cls in classes])):
        return
    own = [(file, node) for file, cls, node in methods if cls.name in bots]
    missing = {_plain(hook): hook for hook in _HOOKS if hook not in {node.name for _, node in own}}
    for file, node in own:
        if node.name in used or node.name in _HOOKS or node.name == "__init__":
            continue
        never, plain = f"{node.name} ({file}, line {node.lineno}) is never called.", _plain(node.name)
        if near := difflib.get_close_matches(_plain(_OTHER_NAMES.get(plain, plain)), missing, 1, 0.75):
            yield f"{never} If the arena should call it, rename it {missing[near[0]]}."
        elif plain == "init":
            yield f"{never} Name it __init__, with two underscores on each side."
        elif plain in _NEVER_ASKED:
            yield f"{never} {_NEVER_ASKED[plain]}"
    astray = set(missing.values()) - {node.id for _, node in nodes if isinstance(node, ast.Name)}
    in_classes = {node for _, _, node in methods}
    for file, syntax in nodes:
        if isinstance(syntax, ast.FunctionDef) and syntax.name in astray and syntax not in in_classes:
            yield f"{syntax.name} ({file}, line {syntax.lineno}) is not a method. Indent it one step inside the class."


def unlisted_packages(modules: Modules, folder: Path) -> Iterator[str]:
    """Packages that the bot finds only because they happen to be installed beside the arena."""
    statements = [node for module in modules.values() for node in module.body if not getattr(node, "level", 0)]
    names = {name.partition(".")[0] for node in statements for name in imported_by(node)} - _ALWAYS_THERE
    for name in sorted(names):
        if find_spec(name) and not any(folder.rglob(name)) and not any(folder.rglob(f"{name}.*")):
            yield (
                f"it imports {name}, which is installed here but may not be where it plays."
                f" Add the line {package_of(name)} to requirements.txt."
            )


def why_not_started(modules: Modules) -> str:
    """The cure for a bot that ended, with no error, before it said hello."""
    nodes = [node for module in modules.values() for node in ast.walk(module)]
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    call = f"run({(_bot_classes(classes) or ['MyBot'])[-1]})"
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    if not any("run" in (getattr(callee, "id", None), getattr(callee, "attr", None)) for callee in called):
        return f"It never calls run. Import run from arena.sdk, and end {next(iter(modules))} with the line: {call}"
    return (
        f"It ended without reaching {call}. Put that line at the end of {next(iter(modules))}, outside any class or"
        ' function, either unindented or under exactly: if __name__ == "__main__":'
    )


def uses_the_sdk(modules: Modules) -> bool:
    names = {name for module in modules.values() for node in ast.walk(module) for name in imported_by(node)}
    return "arena.sdk" in names


def _bot_classes(classes: list[ast.ClassDef]) -> list[str]:
    """The names of the classes that derive from Bot, directly or through another."""
    found = ["Bot"]
    for name in found:
        for cls in classes:
            bases = [getattr(base, "id", None) or getattr(base, "attr", None) for base in cls.bases]
            if name in bases and cls.name not in found:
                found.append(cls.name)
    return found[1:]


def _plain(name: str) -> str:
    return name.lower().removeprefix("on_").replace("_", "")
