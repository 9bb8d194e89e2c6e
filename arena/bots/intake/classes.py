"""Splits a class into students. Every entry becomes part of someone's submission, or is named as passed over."""

from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from arena.bots.intake import exports, gradescope, naming
from arena.bots.intake.clutter import is_litter, tidy
from arena.bots.intake.locate import open_archive
from arena.bots.intake.platforms import parse_download
from arena.bots.intake.sources import PYTHON, USUAL_ENTRIES, holds_a_bot, spellings
from arena.bots.intake.staging import Received
from arena.bots.intake.tree import A_CLASS, File, Folder, Node, some
from arena.bots.manifest import MANIFEST
from arena.errors import InputError

Note = Callable[[str], None]


def split_class(received: Received, workspace: Path, stack: ExitStack, note: Note) -> list[Received]:
    """One entry for each student in a folder or archive. They can be read until `stack` closes."""
    node, shown = received.node, received.shown.rstrip("/")
    if isinstance(node, File) and not PYTHON.fullmatch(shown):
        node = open_archive(node, shown, A_CLASS, workspace, stack)
    if not isinstance(node, Folder) or (spellings(MANIFEST, node) and len(_bots_below(node)) < 2):
        raise InputError(f"{shown} is one bot, not a class's submissions. Leave out --all.")
    *wrappers, (folder, shown) = _way_in(node, shown)
    for wrapper, path in wrappers:
        _pass_over(wrapper, set(_handed_in(wrapper)), path, note)
    entries, plain = tidy(folder), _handed_in(folder)
    uploads = parse_download(entries)
    batch, used = exports.by_sender(uploads, entries, shown), set(uploads)
    if isinstance(metadata := entries.get(gradescope.METADATA), File):
        listed = _from_gradescope(metadata, folder, shown, note)
        batch += listed.values()
        used |= {gradescope.METADATA, *listed}
    for name, entry in plain.items():
        if name not in used:
            batch.append(Received(entry, f"{shown}/{name}", naming.title(name, is_file=isinstance(entry, File))))
    _pass_over(folder, used | set(plain), shown, note)
    if not batch:
        raise InputError(f"{shown} holds no submissions. Put a folder, an archive or a Python file there for each bot.")
    return sorted(batch, key=lambda part: (part.title.casefold(), part.shown))


def _from_gradescope(metadata: File, folder: Folder, shown: str, note: Note) -> dict[str, Received]:
    senders = gradescope.read_senders(metadata, shown)
    missing = [f"{sender.name} ({name})" for name, sender in senders.items() if name not in folder.entries]
    if missing:
        note(f"{shown}/{gradescope.METADATA} lists submissions that are not there: {some(missing, len(missing))}.")
    namesakes = Counter(sender.name for sender in senders.values())
    listed = {}
    for name, sender in senders.items():
        if name in folder.entries:
            title = sender.name
            if namesakes[sender.name] > 1:
                title = exports.numbered(sender.name, name.rpartition("_")[2])
            listed[name] = Received(folder.entries[name], f"{shown}/{name}", title, sender=sender)
    return listed


def _pass_over(folder: Folder, used: set[str], shown: str, note: Note) -> None:
    kept, reasons = tidy(folder), dict[str, list[str]]()
    for name in sorted(folder.entries.keys() - used):
        if name not in kept:
            why = "a Python environment, an arena's home or part of one"
        elif PYTHON.fullmatch(name):
            why = "a loose file with no student's name"
        else:
            why = "not a folder, an archive or a Python file"
        if not is_litter(name):
            reasons.setdefault(why, []).append(name)
    for why, names in reasons.items():
        note(f"Passing over what is {why} in {shown}: {some(names, len(names))}.")


def _handed_in(folder: Folder) -> dict[str, Node]:
    """The entries that could each be one student's. A bot.py beside the students' folders is the handout."""
    entries = {
        name: node
        for name, node in tidy(folder).items()
        if not isinstance(node, File) or PYTHON.fullmatch(name) or naming.ARCHIVE.search(name)
    }
    loose = {name for name in entries if PYTHON.fullmatch(name) and naming.is_generic(naming.title(name, is_file=True))}
    if loose and len(_bots_below(folder)) > 1:
        return {name: node for name, node in entries.items() if name not in loose}
    return entries


def _bots_below(folder: Folder) -> list[str]:
    """Its folders and archives that seem to hold a bot."""
    found, manifests = [], spellings(MANIFEST, folder)
    for name, node in tidy(folder).items():
        try:
            if not PYTHON.fullmatch(name) and name not in manifests and holds_a_bot({name: node}):
                found.append(name)
        except InputError:  # Its owner will be told.
            found.append(name)
    return found


def _way_in(top: Folder, shown: str) -> list[tuple[Folder, str]]:
    """The folders from `top` down to the one that holds the students' submissions, each with its path to show.

    It steps into any folder that stands alone. If those lead to just one bot, the way ends at `top`.
    """
    way = [(top, shown)]
    while not _is_export(folder := way[-1][0]):
        entries = _handed_in(folder)
        name, node = next(iter(entries.items()), ("", None))
        if len(entries) != 1 or not isinstance(node, Folder) or spellings(MANIFEST, folder):
            if len(way) > 1 and len(entries) > 1 and not _is_one_bot(folder):
                return way
            return way[:1]
        way.append((node, f"{way[-1][1]}/{name}"))
    return way


def _is_export(folder: Folder) -> bool:
    return gradescope.METADATA in folder.entries or bool(parse_download(tidy(folder)))


def _is_one_bot(folder: Folder) -> bool:
    below = _bots_below(folder)
    if spellings(MANIFEST, folder) or any(name.lower() in USUAL_ENTRIES for name in folder.entries):
        return len(below) < 2
    return len(below) == 1 and naming.is_generic(below[0])  # Such as src, beside data.
