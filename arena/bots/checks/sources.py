"""Reads a Python bot's own files, without running them."""

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.bots.building.cache import BuiltBot

_LARGEST = 300_000
_MOST_FILES = 100


def is_own(folder: Path, file: Path) -> bool:
    """Whether this is an ordinary file inside `folder`. The bot may have chosen the path."""
    with suppress(OSError, ValueError, RuntimeError):
        path = (folder / file).resolve()
        return path.is_relative_to(folder.resolve()) and path.is_file()
    return False


def read_source(folder: Path, file: Path) -> str:
    """The text of a file in the bot's folder. Empty if the file is not the bot's own, or is too large."""
    with suppress(OSError):
        if is_own(folder, file) and (folder / file).stat().st_size <= _LARGEST:
            return (folder / file).read_text(encoding="utf-8", errors="replace")
    return ""


def modules_of(program: BuiltBot) -> dict[Path, ast.Module]:
    """The parsed scripts that start the bot, and then its own files that they import, by path in its folder."""
    queue = [Path(word) for word in re.split(r"[\s;&|'\"]+", program.run) if word.endswith(".py")]
    roots, modules = [script.parent for script in queue], {}
    for name in re.findall(r" -m +(\w+(?:\.\w+)*)", program.run):
        for root in (Path(), Path("src")):
            base = root.joinpath(*name.split("."))
            found = [
                candidate
                for candidate in (Path(f"{base}.py"), base / "__main__.py")
                if is_own(program.folder, candidate)
            ]
            if found:
                queue += found
                roots.append(root)
    for file in queue:
        if len(queue) > _MOST_FILES or (module := _parse(program.folder, file)) is None:
            continue
        modules[file] = module
        for name in (name for node in ast.walk(module) for name in imported_by(node)):
            for base in (root.joinpath(*name.split(".")) for root in (*roots, file.parent)):
                options = (Path(f"{base}.py"), base / "__init__.py")
                queue += [
                    candidate for candidate in options if candidate not in queue and is_own(program.folder, candidate)
                ]
    return modules


def imported_by(node: ast.AST) -> Iterator[str]:
    """The dotted names that a statement may import as modules."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from filter(None, [node.module])
        yield from (".".join(filter(None, [node.module, alias.name])) for alias in node.names)


def _parse(folder: Path, file: Path) -> ast.Module | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        return ast.parse(read_source(folder, file))
    return None
