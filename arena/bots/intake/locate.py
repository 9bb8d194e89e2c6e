"""Finds the one bot in what was handed in, however it was wrapped."""

import json
import shlex
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from arena.bots.intake import naming
from arena.bots.intake.clutter import tidy
from arena.bots.intake.pointers import is_pointer
from arena.bots.intake.projects import declares, find_start
from arena.bots.intake.sources import DOCUMENT, PYTHON, USUAL_ENTRIES, files_in, spellings, starters
from arena.bots.intake.tree import ONE_BOT, File, Folder, Limit, Link, Node, Parts, destination, holding, lookup, some
from arena.bots.manifest import MANIFEST
from arena.errors import InputError, advice

_DEEPEST_BOT, _MOST_ARCHIVES, _MOST_FOLDERS = 12, 3, 5_000
_EXPORT_NOTEBOOK = (
    "Export it as Python, with `jupyter nbconvert --to script` or in Colab File > Download > .py, take out the lines"
    " that only a notebook runs (% and !), and send that file."
)


@dataclass(frozen=True)
class Found:
    root: Folder
    """The bot's folder, with a manifest under its proper name."""
    shown: str
    trail: tuple[str, ...]
    """The titles of the folders and archives on the way in."""
    notes: tuple[str, ...] = ()
    from_archive: bool = False


@dataclass(frozen=True)
class _Candidate:
    parts: Parts
    node: Folder | File
    """The bot's folder, or an archive to look in."""
    scripts: tuple[str, ...] = ()
    """With no manifest, the Python files that may start it."""
    sure: bool = True


def open_archive(file: File, shown: str, limit: Limit, workspace: Path, stack: ExitStack) -> Folder:
    from arena.bots.intake.archives import unpack  # Most commands never need the decompressors.

    folder = unpack(file, shown, limit, workspace, stack)
    if folder is not None:
        return folder
    if not file.size:
        raise InputError(f"{shown} is an empty file. Make or download it again.")
    if is_pointer(file):
        raise InputError(f"{shown} is only a Git LFS pointer. Run `git lfs pull` in the repository.")
    if shown.lower().endswith(".ipynb"):
        raise InputError(f"{shown} is a notebook, which cannot play. {_EXPORT_NOTEBOOK}")
    if naming.ARCHIVE.search(shown):
        raise InputError(f"{shown} is named like an archive but is not one. Make or download it again.")
    cure = _forms() if limit is ONE_BOT else "Give a folder, a zip or a tarball."
    raise InputError(f"{shown} is not {limit.of}. {cure} A bot in another language is a folder with a {MANIFEST}.")


def locate(node: Node, shown: str, workspace: Path, stack: ExitStack) -> Found:
    """The bot in a folder, an archive or a Python file. It can be read until `stack` closes."""
    trail: list[str] = []
    outside: list[str] = []
    from_archive = False
    for _ in range(_MOST_ARCHIVES + 1):
        if isinstance(node, File) and PYTHON.fullmatch(shown) and not node.head().startswith(b"PK\3\4"):
            return Found(_with_manifest({"bot.py": node}, "python bot.py"), shown, ())
        if isinstance(node, File):
            node, from_archive = open_archive(node, shown, ONE_BOT, workspace, stack), True
        if not isinstance(node, Folder):
            what = "a link: give the path that it leads to" if isinstance(node, Link) else "a device, pipe or socket"
            raise InputError(f"{shown} is {what}. {_forms()}")
        bot = _only_candidate(node, shown)
        parts, root = _bots_folder(node, bot, shown) if isinstance(bot.node, Folder) else (bot.parts, None)
        shown = _below(shown, parts)
        outside += _beside(node, parts)
        last_file = len(parts) - (root is None)
        trail += [naming.title(part, is_file=at == last_file) for at, part in enumerate(parts)]
        if root is not None:
            note = f"Left out, as outside the bot's folder: {some(outside, 20)}. A {MANIFEST} marks that folder."
            return Found(root, shown, tuple(trail), (note,) if outside else (), from_archive)
        node = bot.node
    raise InputError(f"{shown} is packed inside more than {_MOST_ARCHIVES} archives. Pack the bot's folder once.")


def _forms() -> str:
    return advice(
        "Give a folder, a zip, a tarball or a Python file.",
        to_a_member="Upload a zip of the bot's folder, a tarball or a Python file.",
    )


def _below(shown: str, parts: Parts) -> str:
    return "/".join((shown.rstrip("/"), *parts))


def _beside(top: Folder, parts: Parts) -> list[str]:
    """The paths that are left out by going from `top` down to `parts`. Reports and other documents are not listed."""
    passed = []
    for depth, step in enumerate(parts):
        if isinstance(folder := lookup(top, parts[:depth]), Folder):
            names = [name for name in tidy(folder) if name != step and not DOCUMENT.fullmatch(name)]
            passed += ["/".join((*parts[:depth], name)) for name in names]
    return passed


def _only_candidate(root: Folder, shown: str) -> _Candidate:
    found = _candidates(root, root, (), shown, iter(range(_MOST_FOLDERS)))
    if not found:
        names = list(tidy(root))
        holds = f"it holds {some(names)}" if names else "it is empty"
        if notebooks := [parts[-1] for parts, _ in files_in(tidy(root)) if parts[-1].lower().endswith(".ipynb")]:
            raise InputError(f"{shown} has no Python file, but {notebooks[0]} is a notebook. {_EXPORT_NOTEBOOK}")
        raise InputError(
            f"{shown} has no {MANIFEST} and no Python file to start: {holds}."
            f' Add a {MANIFEST} with a line such as: run = "python bot.py"'
        )
    if len(found) > 1:
        places = some(["/".join(candidate.parts) or candidate.scripts[0] for candidate in found])
        cure = advice("Give just one, or submit each with: arena submit --all", to_a_member="Upload just one.")
        raise InputError(f"{shown} seems to hold {len(found)} bots: {places}. {cure}")
    return found[0]


def _candidates(root: Folder, folder: Folder, parts: Parts, shown: str, budget: Iterator[int]) -> list[_Candidate]:
    if spellings(MANIFEST, folder):
        return [_Candidate(parts, folder)]
    if next(budget, None) is None:
        raise InputError(f"{shown} has no {MANIFEST}, and too many folders to search for one. Give the bot's own.")
    entries, inside = tidy(folder), []
    for name, node in entries.items():
        if isinstance(node, Folder) and name != "node_modules" and len(parts) < _DEEPEST_BOT:
            inside += _candidates(root, node, (*parts, name), shown, budget)
        elif isinstance(node, File) and naming.ARCHIVE.search(name) and naming.ARCHIVE.sub("", name) not in entries:
            inside.append(_Candidate((*parts, name), node))
        elif isinstance(node, Link) and root.path is None:
            destination(root, (*parts, name), node.target, shown)
    if sure := starters(entries) or (["bot.py"] if isinstance(entries.get("bot.py"), File) else []):
        # Other scripts and archives below are this bot's own. Only a manifest marks a second bot.
        rivals = [candidate for candidate in inside if isinstance(candidate.node, Folder) and not candidate.scripts]
        return [_Candidate(parts, folder, tuple(sure)), *rivals]
    scripts = tuple(name for name, node in entries.items() if isinstance(node, File) and PYTHON.fullmatch(name))
    if sure_inside := [candidate for candidate in inside if candidate.sure]:
        return sure_inside
    return [_Candidate(parts, folder, scripts, sure=False)] if scripts else inside


def _bots_folder(top: Folder, bot: _Candidate, shown: str) -> tuple[Parts, Folder]:
    """Where the bot's folder is, and that folder with a manifest under its proper name."""
    start = find_start(top, (*bot.parts, _only_script(bot, shown))) if bot.scripts else None
    parts = start.root if start else bot.parts
    folder = lookup(top, parts)
    assert isinstance(folder, Folder)
    entries = _respelt(folder, _below(shown, parts))
    if start is None:
        return parts, Folder(lambda: entries, folder.path)
    if start.package:
        inside = Folder(lambda: entries, folder.path)
        return parts, _with_manifest({start.package: inside} | _pointing_to(inside, (start.package,)), start.command)
    if bot.parts[len(parts) :] and isinstance(bot.node, Folder) and not declares(folder):
        entries |= _pointing_to(bot.node, bot.parts[len(parts) :])
    if parts == bot.parts and tuple(tidy(folder)) == bot.scripts[:1]:  # The same bot as that file by itself.
        return parts, _with_manifest({"bot.py": entries[bot.scripts[0]]}, "python bot.py")
    return parts, _with_manifest(entries, start.command, folder.path)


def _pointing_to(inner: Folder, parts: Parts) -> dict[str, Node]:
    """A requirements.txt that points to the packages that `inner` lists, or nothing if it lists none.

    It goes at the top of the bot's folder, which is where the build looks. `parts` is the path to `inner`.
    """
    if listed := spellings("requirements.txt", inner):
        line = f"-r {shlex.quote('/'.join((*parts, listed[0])))}"
    else:
        line = f"-e {shlex.quote('/'.join(('.', *parts)))}"
    return {"requirements.txt": holding(f"{line}\n".encode())} if declares(inner) else {}


def _only_script(bot: _Candidate, shown: str) -> str:
    usual = [script for script in bot.scripts if script.lower() in USUAL_ENTRIES]
    if len(usual or bot.scripts) > 1:
        raise InputError(
            f"{_below(shown, bot.parts)} has no {MANIFEST}, and any of {some(list(bot.scripts))} might start the bot."
            f' Add a {MANIFEST} with a line such as: run = "python {bot.scripts[0]}"'
        )
    return (usual or bot.scripts)[0]


def _respelt(folder: Folder, shown: str) -> dict[str, Node]:
    entries = dict(folder.entries)
    for name in (MANIFEST, "requirements.txt"):
        meant = spellings(name, folder)
        if len(meant) > 1:
            raise InputError(f"{shown} holds both {' and '.join(meant)}. Keep one, called {name}.")
        if meant:
            entries[name] = entries.pop(meant[0])
    return entries


def _with_manifest(entries: dict[str, Node], command: str, path: Path | None = None) -> Folder:
    manifest = holding(f"run = {json.dumps(command, ensure_ascii=False)}\n".encode())
    return Folder(lambda: entries | {MANIFEST: manifest}, path)
