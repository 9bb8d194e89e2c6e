"""Writes the clean copy of a bot, and hashes it."""

import errno
import hashlib
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from arena.bots.intake import naming, scripts
from arena.bots.intake.clutter import Commands, is_environment, tidy
from arena.bots.intake.locate import Found, locate
from arena.bots.intake.platforms import Sender
from arena.bots.intake.pointers import check_pointers
from arena.bots.intake.sources import spellings
from arena.bots.intake.tree import DEEPEST, ONE_BOT, File, Folder, Link, Node, Parts, destination, from_disk, lookup
from arena.bots.manifest import MANIFEST, Manifest, checked_name, read_manifest
from arena.bots.shell import scripts_called
from arena.errors import InputError

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Submission:
    """A clean copy of a bot that is not yet in the store."""

    name: str
    digest: str
    folder: Path
    house: bool = False
    notes: tuple[str, ...] = ()
    """What its author should know of how it was read."""
    values: str = ""
    """Values for its parameters, if it is to play with any but their defaults."""
    sent: bool = False
    """Whether it is someone else's code: see `trust`."""


@dataclass(frozen=True)
class Received:
    """One thing that was handed in, not yet opened."""

    node: Node
    shown: str
    title: str
    around: str = ""
    """The title of the folder that it is in."""
    sender: Sender | None = None
    notes: tuple[str, ...] = ()
    refusal: str = ""
    """Why it cannot be opened, if that is already known."""


@dataclass(frozen=True)
class Staged:
    """A clean copy, and the names that it could go by."""

    folder: Path
    digest: str
    size: int
    declared: str | None
    own: str
    owner: str
    notes: tuple[str, ...]
    from_archive: bool


def stage(path: Path, workspace: Path, name: str | None = None) -> Submission:
    """Copy the bot in a folder, archive or Python file to a new folder under `workspace`, which the caller removes."""
    chosen = None if name is None else checked_name(name)
    staged = stage_received(received_at(path, workspace), workspace)
    try:
        name = chosen or checked_name(staged.declared or staged.own)
        return Submission(name, staged.digest, staged.folder, notes=staged.notes, sent=staged.from_archive)
    except InputError:
        shutil.rmtree(staged.folder.parent)
        raise


def received_at(path: Path, workspace: Path) -> Received:
    node = from_disk(path, workspace)
    if isinstance(node, File) and spellings(MANIFEST, Folder(lambda: {path.name: node})):
        return received_at(path.parent, workspace)
    full = path.absolute() if isinstance(node, File) else path.resolve()
    title = naming.title(full.name, is_file=isinstance(node, File))
    return Received(node, str(path), title, naming.title(full.parent.resolve().name, is_file=False))


def stage_received(received: Received, workspace: Path) -> Staged:
    """Write a clean copy of the bot under `workspace`, and hash it. If that fails, nothing is left there."""
    if received.refusal:
        raise InputError(received.refusal)
    folder = Path(tempfile.mkdtemp(dir=workspace)) / "bot"
    with ExitStack() as undo, ExitStack() as archives:
        undo.callback(shutil.rmtree, folder.parent, ignore_errors=True)
        found = locate(received.node, received.shown, workspace, archives)
        try:
            manifest, size, notes = _write(found, folder)
        except OSError as error:
            if error.errno not in (errno.ENAMETOOLONG, errno.EEXIST, errno.EILSEQ):
                raise
            name = os.path.relpath(error.filename2 or error.filename, folder)[:200]
            raise InputError(f"This disk cannot hold {name} of {found.shown}: {error.strerror}. Rename it.") from None
        digest = content_hash(folder)
        undo.pop_all()
    _log.debug("Read %s: %d bytes, hash %s", found.shown, size, digest)
    trail = (received.title, *found.trail)
    # A folder is named as its owner typed it, but many people's files are all called bot.py or bot.zip.
    own = naming.own_name(trail)
    if isinstance(received.node, File) and not naming.is_generic(received.around):
        own = naming.own_name((received.around, *trail))
    owner = naming.owner_name((*trail, received.around))
    return Staged(folder, digest, size, manifest.name, own, owner, (*found.notes, *notes), found.from_archive)


def _write(found: Found, folder: Path) -> tuple[Manifest, int, list[str]]:
    folder.mkdir()
    manifest = _manifest(found, folder)
    called = {*scripts_called(manifest.run), *scripts_called(manifest.build or "")}
    plan: list[tuple[Parts, File | Folder | Parts]] = []
    size, commands = 0, Commands.of(found.root, manifest)
    for parts, node in _kept(found.root, (), commands):
        size += node.size if isinstance(node, File) else 0
        ONE_BOT.check(found.shown, size, len(plan) + 1)
        if len(parts) > DEEPEST:
            raise InputError(f"{found.shown} has folders more than {DEEPEST} deep, under {parts[0]}. Remove them.")
        if not isinstance(node, File | Folder | Link):
            raise InputError(f"In {found.shown}, {'/'.join(parts)} is a device, pipe or socket. Remove it.")
        plan.append(
            (parts, destination(found.root, parts, node.target, found.shown) if isinstance(node, Link) else node)
        )
    files = {parts: item for parts, item in plan if isinstance(item, File)}
    notes = check_pointers(files, f"{commands.run}\n{commands.build}", found.shown)
    size = 0
    # Links go last, so that none is written through.
    for parts, item in sorted(plan, key=lambda step: isinstance(step[1], tuple)):
        path = _on_disk(folder, parts)
        if isinstance(item, Folder):
            path.mkdir()
        elif isinstance(item, tuple):
            path.symlink_to(os.path.relpath(_on_disk(folder, item), path.parent))
        else:
            with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o755), "wb") as file:
                for chunk in _contents(parts, item, called):
                    size += file.write(chunk)
                    ONE_BOT.check(found.shown, size, 0)
    if not (folder / MANIFEST).is_file():
        raise InputError(f"In {found.shown}, {MANIFEST} is a link to something that is left out. Put a copy there.")
    return manifest, size, notes


def _on_disk(folder: Path, parts: Parts) -> Path:
    """The path to write `parts` at. Names are written in UTF-8 whatever the locale, as bots will read them."""
    return folder / os.fsdecode("/".join(parts).encode())


def _manifest(found: Found, folder: Path) -> Manifest:
    """Read and check the bot's manifest. That comes before the copying, since it decides which files are kept."""
    node: Node | None = found.root.entries[MANIFEST]
    if isinstance(node, Link):
        node = lookup(found.root, destination(found.root, (MANIFEST,), node.target, found.shown))
    shown = f"{found.shown}/{MANIFEST}"
    if not isinstance(node, File) or node.size > 64_000:
        raise InputError(f'{shown} is not a short text file. Write one with a line such as: run = "python bot.py"')
    data = b"".join(node.chunks())
    if data.startswith((b"{\\rtf", b"PK\3\4")):
        raise InputError(f"{shown} was saved by a word processor. Save it as plain text.")
    (folder / MANIFEST).write_bytes(scripts.normalised(MANIFEST, data))
    manifest = read_manifest(folder, shown)
    (folder / MANIFEST).unlink()
    for first, *rest in filter(None, dict.fromkeys(scripts_called(manifest.run))):
        used = found.root.entries.get(first)
        if rest and not manifest.build and isinstance(used, Folder) and is_environment(used):
            raise InputError(
                f"{shown} uses the virtual environment {first}, which works only where it was made."
                " Start the bot with plain `python`, and list its packages in requirements.txt."
            )
    return manifest


def _kept(folder: Folder, parts: Parts, commands: Commands) -> Iterator[tuple[Parts, Node]]:
    for name, node in tidy(folder).items():
        if not commands.regenerate((*parts, name), folder):
            yield (*parts, name), node
            if isinstance(node, Folder):
                yield from _kept(node, (*parts, name), commands)


def _contents(parts: Parts, file: File, called: set[Parts]) -> Iterator[bytes]:
    chunks = file.chunks()
    head = next(chunks, b"")
    if file.size <= scripts.LARGEST and scripts.is_script(parts, head, called):
        return iter([scripts.normalised(parts[-1], head + b"".join(chunks))])
    return chain([head], chunks)


def content_hash(folder: Path) -> str:
    """The SHA-256 of a folder: of each file's path and bytes, and each link's target.

    Modes and times are left out, since archives lose them.
    """
    names = [
        os.path.relpath(os.path.join(parent, name), folder)
        for parent, folders, files in os.walk(folder)
        for name in (*files, *(name for name in folders if os.path.islink(os.path.join(parent, name))))
    ]
    digest = hashlib.sha256()
    for name in sorted(names):
        if (folder / name).is_symlink():
            # No name ends in a slash, so a link cannot pass for a file.
            entry, content = name + "/", hashlib.sha256(os.fsencode(os.readlink(folder / name)))
        else:
            with open(folder / name, "rb") as file:
                entry, content = name, hashlib.file_digest(file, "sha256")
        digest.update(os.fsencode(entry) + b"\0" + content.digest())
    return digest.hexdigest()
