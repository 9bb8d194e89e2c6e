"""How to start a Python bot that has no bot.toml, and how much of the project around it belongs to it.

A bot that needs nothing outside its own folder is that folder alone, however it was wrapped, and so has one hash.
"""

import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from arena.bots.intake.clutter import tidy
from arena.bots.intake.sources import DOCUMENT, USUAL_ENTRIES, Code, files_in, spellings
from arena.bots.intake.tree import File, Folder, Parts, lookup
from arena.text import decode

_PROVIDED = {"arena", "grpc", "google", *sys.stdlib_module_names}
_DECLARATIONS = {"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "environment.yml", "environment.yaml"}
_OPENED = re.compile(
    r"""\b(?:open|Path|join|glob|listdir|load\w{0,9}|read_\w{1,9})\( ?[rf]?['"](?:\./)?([^'"/\\\n]+)"""
)


@dataclass(frozen=True)
class Start:
    root: Parts
    """The folder to keep."""
    command: str
    package: str = ""
    """If the root is itself a package: the name of a folder to put it in."""


def find_start(top: Folder, script: Parts) -> Start:
    """Work out the command that starts the bot, and the folder to keep for it.

    `script` is the file, under `top`, that calls the SDK.
    """
    script = _launcher(top, script)
    if declared := _entry_point(top, script):
        return declared
    levels = [folder for depth in range(len(script)) if isinstance(folder := lookup(top, script[:depth]), Folder)]
    own, stem, here = levels[-1], script[-1].partition(".")[0], len(levels) - 1
    dots = max(map(len, re.findall(r"(?m)^from +(\.+)", _text(top, script))), default=0)
    start = [stem, "__init__"] if dots else [stem]
    # The code in the bot's own folder decides how far up to look. The code found up there may reach higher still.
    code = Code.reached(start, files_in(tidy(own)))
    root = _outermost_needed(levels, script, code, max(here - dots, 0))
    if root < here:
        code = Code.reached(start, files_in(tidy(levels[root])))
        root = _outermost_needed(levels, script, code, root)
    missing = code.imports - _PROVIDED - _modules(own)
    if dots:
        base = here - dots
        while base > 0 and ("__init__.py" in levels[base].entries or script[base - 1] in missing):
            base -= 1
        if base < 0 or (base == 0 and "__init__.py" in top.entries and here):
            package = min(missing, default="bot") if len(missing) == 1 and not declares(top) else "bot"
            return Start((), f"python -m {_dotted((package, *script))}", package)
        root = min(root, base)
        return Start(script[:root], f"{_search_path([script[root:base]], [()])}python -m {_dotted(script[base:])}")
    if root == here:
        return Start(script[:root], _python(script[-1:]))
    places = [(*script[:depth], *extra) for depth in range(root, here) for extra in ((), ("src",))]
    found = [place[root:] for place in places if missing & _modules(lookup(top, place))]
    prefix = "" if "sys.path" in code.text else _search_path(list(dict.fromkeys(found)), [])
    if _runs_in_its_folder(code, own, levels[root]):
        inside = shlex.quote("./" + "/".join(script[root:-1]))
        export = f"export {prefix}&& " if prefix else ""
        return Start(script[:root], f"{export}cd {inside} && {_python(script[-1:])}")
    return Start(script[:root], prefix + _python(script[root:]))


def _launcher(top: Folder, script: Parts) -> Parts:
    """The file to run: `script` itself, or a main.py or the like that imports it.

    The latter is looked for only if `script` just defines things, or is part of a package.
    """
    text = _text(top, script)
    if not _only_defines(text) and not re.search(r"(?m)^from +\.", text):
        return script
    stem = script[-1].partition(".")[0]
    for depth in reversed(range(len(script))):
        for other in ((*script[:depth], name) for name in USUAL_ENTRIES):
            if other != script and stem in Code(_text(top, other)).imported_words:
                return other
    return script


def _only_defines(source: str) -> bool:
    return "__name__" not in source and not re.search(r"(?m)^(?:[\w.]+\(|try:|with |if |for |while )", source)


def _entry_point(top: Folder, script: Parts) -> Start | None:
    """If `script` only defines things, the function in it that pyproject.toml names as a command."""
    if not _only_defines(_text(top, script)):
        return None
    for depth in reversed(range(len(script))):
        settings = _text(top, (*script[:depth], "pyproject.toml"))
        for module, function in re.findall(r"""= *['"](\w[\w.]*):(\w+)['"]""", settings):
            for source in ((), ("src",)):
                if "/".join((*source, *module.split("."))) + ".py" == "/".join(script[depth:]):
                    call = shlex.quote(f"from {module} import {function}; {function}()")
                    return Start(script[:depth], f"{_search_path([source], [()])}python -c {call}")
    return None


def _outermost_needed(levels: Sequence[Folder], script: Parts, code: Code, least: int) -> int:
    """The depth of the outermost folder that has something that the code uses, and at most `least`."""
    missing = code.imports - _PROVIDED - _modules(levels[-1])
    named = code.path_parts - levels[-1].entries.keys()
    climbs = ".." in code.path_parts or "pardir" in code.text or _goes_above_its_folder(code)
    undeclared = bool(missing) and not declares(levels[-1])
    for depth in reversed(range(len(levels) - 1)):
        folder = levels[depth]
        beside = tidy(folder).keys() - {script[depth]}
        guessed = climbs and any(not DOCUMENT.fullmatch(name) for name in beside)
        provided = missing & (_modules(folder) | _modules(folder.entries.get("src")))
        paths = beside & named or any(f"{quote}{script[depth]}/" in code.text for quote in "'\"")
        if guessed or provided or paths or spellings("requirements.txt", folder) or (undeclared and declares(folder)):
            least = min(least, depth)
        climbs, missing = climbs and not guessed, missing - provided
    return least


def _goes_above_its_folder(code: Code) -> bool:
    """Follows `__file__` through variables, counting the steps up. One step is the script's own folder."""
    steps = {"__file__": 0}
    for line in code.text.splitlines():
        if known := [steps[word] for word in re.findall(r"\w+", line) if word in steps]:
            ups = re.findall(r"\.parent\b|\bdirname\(|\.parents(?:\[(\d)\])?", line)
            total = max(known) + sum(int(index or 0) + 1 for index in ups)
            if total > 1 or re.search(r"\.parents\b(?!\[0)", line):
                return True
            if assigned := re.match(r"(?:self\.)?(\w+)(?:: *[\w.]+)? *=", line.strip()):
                steps[assigned[1]] = total
    return False


def declares(folder: Folder) -> bool:
    """Whether it has a file that may list packages."""
    return bool(_DECLARATIONS & folder.entries.keys() or spellings("requirements.txt", folder))


def _modules(folder: object) -> set[str]:
    """The names that can be imported from a folder."""
    entries = tidy(folder) if isinstance(folder, Folder) else {}
    return {
        name.partition(".")[0]
        for name, node in entries.items()
        if isinstance(node, Folder) or name.endswith((".py", ".pyc", ".so"))
    }


def _runs_in_its_folder(code: Code, own: Folder, root: Folder) -> bool:
    """Whether its relative paths start from its own folder, and not from the project's."""
    opened = set(_OPENED.findall(code.text))
    if opened & root.entries.keys():
        return False
    return bool(opened & {"..", *own.entries}) or (".." in code.path_parts and "__file__" not in code.text)


def _text(top: Folder, parts: Parts) -> str:
    return decode(file.head()) if isinstance(file := lookup(top, parts), File) else ""


def _python(script: Parts) -> str:
    path = "/".join(script)
    return f"python {shlex.quote('./' + path if path.startswith('-') else path)}"


def _dotted(script: Parts) -> str:
    return shlex.quote(".".join(script).removesuffix(".py").removesuffix(".__main__"))


def _search_path(folders: list[Parts], already: list[Parts]) -> str:
    """What to put before a command so that Python also imports from these folders."""
    added = [
        '"$PWD"' + (shlex.quote("/" + "/".join(parts)) if parts else "") for parts in folders if parts not in already
    ]
    return f'PYTHONPATH={":".join(added)}:"$PYTHONPATH" ' if added else ""
