"""What to do about a failed check, and what to warn of, worked out from the bot's log and its source."""

import platform
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import arena.sdk
from arena.bots.building.cache import BuiltBot
from arena.bots.building.declarations import other_python_asked
from arena.bots.checks import lint
from arena.bots.checks.sources import is_own, modules_of
from arena.bots.manifest import MANIFEST
from arena.errors import suggest
from arena.referee.records import Fault
from arena.sdk.bot import WARNING
from arena.text import one_line

_ERROR = re.compile(r"(?m)^[\w.]*(?:Error|Exception|BdbQuit)\b.*")
_SDK_CLASSES = ("View", "Move", "Card", "HandEnd", "GameEnd", "Rules", "Event", "Action", "Decision")
_HOOK = "(wants_upcard|discard|decide|hand_ended|game_ended)"

# A pattern for the fault's reason or the last error in the log, and its cure. The first that matches is given.
_CURES = {
    "EOFError: EOF when reading": "A bot has no keyboard, so remove the call to input(). All it may know is in view.",
    "BdbQuit": "Remove breakpoint(). To use a debugger, start the bot by hand with `arena match --attach`.",
    "returned None, not a Move": "Every path through discard or decide must end with return and a move.",
    r"returned [\[(].*, not a Move": "Return one move, not a list of them, as in: return view.best_discards[0]",
    "returned <coroutine": "The arena does not await methods. Write def in place of async def.",
    ", not a Move": "Return one of view.legal, or make a move from a card with Move.discard(card) or Move.knock(card).",
    r"object has no attribute '(decide|hand_ended|game_ended)'": "Derive the class from Bot, as in: class MyBot(Bot):",
    rf"{_HOOK}\(\) (takes \d|missing \d)": r"\1 takes self and exactly one more argument, as in: def \1(self, view):",
    r"__init__\(\) missing \d": "The arena makes the bot with no arguments. Give each one of __init__ a default value.",
    r"'(list|tuple|int|bool|Card)' object is not callable": "The parts of a view are not methods: view.hand, no ().",
    r"'tuple' object (has no attribute '(remove|sort|append|pop|copy)'|does(n't| not) support item)": (
        "A view's cards and moves cannot be changed. Work on a copy, as in: cards = list(view.hand)"
    ),
    "Read-only file system": "Large files, packages and the system's folders are read-only. Write under /tmp instead.",
    "No space left on device|of scratch files": f'Write less, or ask for more in {MANIFEST}: scratch = "500M"',
    "FileNotFoundError": (
        "A bot sees only its own folder. Put the file there, name it by a relative path in the right letter case,"
        " and give the arena the whole folder."
    ),
    "Network is unreachable|failure in name resolution": (
        f"A bot has no network. Put what it needs in its folder, or fetch it with a build command in {MANIFEST}."
    ),
    "attempted relative import": "Import the files beside a script by their plain names, with no dot in front.",
    "^(Indentation|Tab)Error": "Mend the indentation at the line shown above. Use four spaces a step, and no tabs.",
    "^SyntaxError": "Python cannot read the line shown above. The slip may also be on the line before it.",
    "^RecursionError": "A function calls itself without end. Give it a case in which it returns at once.",
    "used more than .* of memory": (
        f'Look for something that grows without end, or ask for more in {MANIFEST}: memory = "2G"'
    ),
    "was silent for": "Look for a loop that never ends, or a long wait. Each decision must return in time.",
    "did not say hello within": (
        f"Look for a loop or a wait before it connects. If it only loads slowly, add to {MANIFEST}: start-time = 90"
    ),
    "exited with status 0$": "A bot plays many games and must not exit. Remove any exit(), quit() or sys.exit().",
}


def for_failure(program: BuiltBot, fault: Fault, log: str) -> list[str]:
    """Lines that tell the author what to change, after any warnings. An unknown mistake gets no cure."""
    modules = modules_of(program)
    errors = _ERROR.findall(log)
    error: str = errors[-1][:1000] if errors else ""
    if fault.ending in ("timeout", "resource_limit", "illegal_move"):
        error = ""  # Any traceback is of something that it survived.
    if fault.reason == "exited with status 0 before it said hello" and lint.uses_the_sdk(modules):
        cures = [lint.why_not_started(modules)]
    elif "needs a method" in error:
        cures = list(lint.uncalled_methods(modules)) or ["Add that method to the class that is passed to run."]
    else:
        named = _shadowing(program.folder, log, error) or _missing_module(program.folder, error) or _misspelt(error)
        cures = [named] if named else list(_from_the_table(error, fault.reason, log))[:1]
    if other_python := _other_python(program.folder, error):
        cures = [other_python] if error.startswith("SyntaxError") else [*cures, other_python]
    warned = [f"Warning: {text}" for text in _warnings(modules, log) if text not in cures]
    return [one_line(line, 500) for line in (*warned, *(f"To mend it: {cure}" for cure in cures))]


def for_pass(program: BuiltBot, log: str) -> list[str]:
    """Warnings of mistakes that cost no game."""
    modules = modules_of(program)
    found = (*_warnings(modules, log), *lint.unlisted_packages(modules, program.folder))
    return [one_line(f"Warning: {text}", 500) for text in found]


def _warnings(modules: lint.Modules, log: str) -> list[str]:
    from_the_sdk = dict.fromkeys(re.findall(f"{WARNING}(.*)", log))
    return [*lint.uncalled_methods(modules), *from_the_sdk][:10]


def _from_the_table(error: str, reason: str, log: str) -> Iterator[str]:
    for text in (error, reason):
        for pattern, cure in _CURES.items():
            if found := re.search(pattern, text):
                yield found.expand(cure)
    if error.startswith("IndexError") and re.search(r"\.knocks\[0\]", log):
        yield "view.knocks is empty when you cannot knock. Test it first, with: if view.knocks:"
    if "can't open file" in log:
        yield f"The file that run names in {MANIFEST} is not there. Match its name, letter case included."


def _other_python(folder: Path, error: str) -> str | None:
    """A hint that the bot asks for another Python, if newer syntax or a newer library could explain the error."""
    is_likely = error.startswith(("SyntaxError", "ImportError", "ModuleNotFoundError", "AttributeError", "TypeError"))
    if not is_likely or not (asked := other_python_asked(folder)):
        return None
    file, versions = asked
    if not is_own(folder, Path(file)):
        return None
    return (
        f"{file} asks for Python {versions}, and this arena has Python {platform.python_version()}."
        " Write the line shown above for that Python, or run the arena on one that the bot asks for."
    )


def _shadowing(folder: Path, log: str, error: str) -> str | None:
    """The cure, if a file of the bot's own was imported in place of a module that Python or the SDK needs."""
    frames = re.findall(r'File "(?:.*?/bot/)?([^"\n]+)", line \d+, in <module>', log.rpartition("Traceback (")[2])
    script = Path(frames[0]) if frames else Path("bot.py")
    suspects = [*re.findall(r"(?:module|from|named) '(\w+)[.']", error), *(Path(file).stem for file in frames[1:])]
    # The compiled SDK does not say which module lacked a name.
    suspects += [name.lower() for name in re.findall(r"cannot import name (\w+)", error)]
    for name in suspects if error else ():
        file = script.parent / f"{name}.py"
        if (name in sys.stdlib_module_names or name in ("arena", "grpc", "google")) and is_own(folder, file):
            return (
                f"Your {file} hides the module {name}, which Python or the SDK needs."
                f" Rename it, say to my_{name}.py, and change whatever names it."
            )
    return None


def _missing_module(folder: Path, error: str) -> str | None:
    if not (found := re.search(r"No module named '((\w+)[\w.]*)'", error)):
        return None
    dotted, name = found.groups()
    if name.lower() in ("arena", "gin_arena", "ginarena", "sdk"):
        return "The SDK is imported as in: from arena.sdk import Bot, run"
    if dotted != name:
        return f"{name} is there, but has no {dotted}. Check the spelling, and the version in requirements.txt."
    own = {path.stem: path.relative_to(folder) for depth in ("*.py", "[!.]*/*.py") for path in folder.glob(depth)}
    if name in own:
        return f"Import {own[name]} by its place in the folder, as {'.'.join(own[name].with_suffix('').parts)}."
    importable = [*own, *sys.stdlib_module_names]
    same = [module for module in importable if module.lower() == name.lower() and module != name]
    if same:
        return f"Letter case counts here. Write: import {same[0]}"
    return (
        f"If {name} is a package, add the line {lint.package_of(name)} to a requirements.txt in the bot's folder."
        f" If it is a file of yours, put it in that folder, and give the arena the whole folder.{suggest(name, own)}"
    )


def _misspelt(error: str) -> str | None:
    """The cure, if the error is about a name that the SDK does not have, or that was not imported from it."""
    names = arena.sdk.__all__
    if (found := re.search(r"name '(\w+)' is not defined", error)) and found[1] in names:
        return f"Import it at the top of the file: from arena.sdk import {found[1]}"
    if found := re.search(r"cannot import name '(\w+)' from 'arena(\.sdk)?'", error):
        if found[1] in names:
            return f"Write: from arena.sdk import {found[1]}"
        return f"arena.sdk has no {found[1]}.{suggest(found[1], names)} It has: {', '.join(names)}."
    found = re.search(r"'(\w+)' (?:object )?has no attribute '(\w+)'", error)
    if found and found[1] in _SDK_CLASSES:
        kind = getattr(arena.sdk, found[1])
        members = {*vars(kind), *getattr(kind, "__annotations__", ())}
        parts = sorted(name for name in members if not name.startswith("_"))
        return f"A {found[1]} has no {found[2]}.{suggest(found[2], parts)} It has: {', '.join(parts)}."
    return None
