"""Reads a bot's source, without running it, for where it starts and what it uses. Every pattern takes linear time."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from arena.bots.intake import naming
from arena.bots.intake.tree import File, Folder, Link, Node, Parts
from arena.bots.manifest import MANIFEST
from arena.text import decode

PYTHON = re.compile(r".+\.pyw?(\.txt)?", re.IGNORECASE)
USUAL_ENTRIES = ("bot.py", "main.py", "__main__.py")
DOCUMENT = re.compile(
    r".*\.(pdf|docx?|odt|rtf|pages|pptx?|md|rst|html?|png|jpe?g|gif|svg|mp4|mov|ipynb)|(README|LICEN[CS]E|COPYING).*",
    re.IGNORECASE,
)
_SETTINGS = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg")
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +([\w.]+) +import\b *(\([^()]*\)|.*)|import +(.*))")
# Comments, and strings that are keys.
_NOT_A_PATH = re.compile(r"""(?m)^[ \t]*#.*|[ \t]# .*|(?<=[{,\s])(['"])\w+\1:|(?<=[\w\]])\[(['"])\w+\2\]""")
_MOST_FILES, _MOST_TEXT = 5_000, 4_000_000


def spellings(name: str, folder: Folder) -> list[str]:
    """The entries meant as `name`, in whatever case, and with any extension that an editor added unseen."""
    pattern = re.compile(rf"{re.escape(name)}(\.txt|\.toml)*\s*", re.IGNORECASE)
    files = [other for other, node in sorted(folder.entries.items()) if isinstance(node, File | Link)]
    return [name] if name in files else [other for other in files if pattern.fullmatch(other)]


def starters(entries: Mapping[str, Node]) -> list[str]:
    """The Python files that call the SDK's `run`, or that speak the protocol themselves."""
    scripts = {name: node for name, node in entries.items() if isinstance(node, File) and PYTHON.fullmatch(name)}
    return [name for name, file in scripts.items() if _starts_a_bot(decode(file.head()))]


def _starts_a_bot(source: str) -> bool:
    imports = re.search(r"(?m)^[^\S\n]*(from|import) +arena\b", source)
    return bool(imports and re.search(r"(?m)(^|:|\bsdk\.)[ \t]*run\(", source)) or "ARENA_TOKEN" in source


def holds_a_bot(entries: Mapping[str, Node], depth: int = 3, *, packed: bool = True) -> bool:
    """Whether a bot seems to start among these, or up to `depth` folders below. With `packed`, any archive does."""
    names = [name for name, node in entries.items() if isinstance(node, File)]
    if any(name.lower() in USUAL_ENTRIES or (packed and naming.ARCHIVE.search(name)) for name in names):
        return True
    if spellings(MANIFEST, Folder(lambda: dict(entries))) or starters(entries):
        return True
    below = [node for name, node in entries.items() if isinstance(node, Folder) and not name.startswith(".")]
    return depth > 0 and any(holds_a_bot(node.entries, depth - 1, packed=packed) for node in below)


@dataclass(frozen=True)
class Code:
    """Some of a bot's files, as one text."""

    text: str

    @classmethod
    def of(cls, files: Iterable[File]) -> "Code":
        texts, room = [], _MOST_TEXT
        for file in files:
            head = file.head() if room > 0 else b""
            if head and (b"\0" not in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))):
                texts.append(decode(head))
                room -= len(head)
        return cls("\n".join(texts))

    @classmethod
    def reached(cls, start: Iterable[str], files: Iterable[tuple[Parts, File]]) -> "Code":
        """The modules with these names, all that they may import, and the settings that they name."""
        by_name = defaultdict(list)
        for parts, file in islice(files, _MOST_FILES):
            if PYTHON.fullmatch(parts[-1]):
                stem = parts[-1].partition(".")[0]
                by_name[parts[-2] if stem == "__init__" and parts[1:] else stem].append(file)
            elif parts[-1].endswith(_SETTINGS) and file.size < 20_000:
                by_name[parts[-1]].append(file)
        ahead, texts, room = list(start), [], _MOST_TEXT
        while ahead and room > 0:
            if found := by_name.pop(ahead.pop(), None):
                code = cls(_NOT_A_PATH.sub("", cls.of(found).text))
                texts.append(code.text)
                room -= len(code.text)
                ahead += sorted(code.imported_words | code.path_parts)
        return cls("\n".join(texts))

    @cached_property
    def imports(self) -> set[str]:
        """The top-level names that it imports absolutely."""
        names = set()
        for package, _, plain in _IMPORT.findall(self.text):
            for imported in [package] if package else plain.partition("#")[0].split(","):
                names.update(re.findall(r"^\w+", imported.strip()))
        return names

    @cached_property
    def imported_words(self) -> set[str]:
        return {word for found in _IMPORT.finditer(self.text) for word in re.findall(r"\w+", found[0])}

    @cached_property
    def path_parts(self) -> set[str]:
        """Whatever stands between quotes or slashes."""
        return set(re.findall(r"""(?<=['"/\\])[^'"/\\\n]+(?=['"/\\])""", self.text))

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"[\w.-]+", self.text))

    def mentions(self, name: str) -> bool:
        return name in self._words or name in self.path_parts or name.removesuffix(".py") in self.imported_words


def files_in(entries: Mapping[str, Node], at: Parts = ()) -> Iterator[tuple[Parts, File]]:
    """Yield each file with its path, a folder's own before those below. Skips hidden folders and installed packages."""
    yield from (((*at, name), node) for name, node in entries.items() if isinstance(node, File))
    for name, node in entries.items():
        ours = name not in ("node_modules", "site-packages", "__MACOSX") and not name.startswith(".")
        if isinstance(node, Folder) and ours and len(at) < 12:
            yield from files_in(node.entries, (*at, name))
