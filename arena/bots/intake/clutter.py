"""Files to leave out of a submission. Only those that no bot could need are left out by name alone."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from arena.bots.intake.sources import holds_a_bot
from arena.bots.intake.tree import File, Folder, Node, Parts, lookup
from arena.bots.manifest import Manifest
from arena.bots.shell import scripts_called
from arena.errors import InputError
from arena.text import decode

_ALWAYS = re.compile(
    r"""__MACOSX | \._.* | \.DS_Store | \.AppleDouble | \.localized | \.Spotlight-V100 | \.Trash(es|-\d+) | \.fseventsd
    | Icon\r | (eh)?thumbs\.db | desktop\.ini | \$RECYCLE\.BIN | .*[:\uf03a]Zone\.Identifier | \.directory
    | \.git(ignore|attributes|modules|keep|hub)? | \.hg | \.svn | \.idea | \.vscode | \.vs | \.ipynb_checkpoints
    | .+~ | \..+\.sw[op] | \.\#.* | \#.*\# | ~\$.* | \.~lock\..*
    | __pycache__ | \.(mypy|pytest|ruff)_cache | \.tox | \.venv | \.gradle | \.arena(-packages)?""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_A_HOME = ("arena.db", "arena.db-wal", "arena.db-shm", "locks", "bots", "builds", "cache", "logs", "trials")
_IN_AN_ENVIRONMENT = {"pyvenv.cfg", "bin", "lib", "lib64", "include", "share", "Scripts", "Lib", "Include"}
_INSTALLED = re.compile(r"(python|pypy)[\d.]*t?|site-packages|pkgconfig")
_YARN_INSTALLS = re.compile(r"\byarn( +install\b| +--| *($|[;&\n]))")
_USES_NODE = re.compile(r"\b(node|nodejs|node_modules|npm|npx|pnpm|yarn|bun|deno|tsx?|[cm]?js)\b")
_NATIVE = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_COMPILED_FROM = {".class": (".java", ".kt"), ".o": (".c", ".cc", ".cpp", ".cxx")}
# A build tool's folder, the project file that it sits beside, and what only that tool would put in it.
_TOOL_FOLDERS = (
    ("target", "Cargo.toml", {"CACHEDIR.TAG", ".rustc_info.json", "debug", "release"}),
    ("target", "pom.xml", {"classes", "maven-status", "maven-archiver", "generated-sources"}),
    ("build", "build.gradle", {"classes", "libs", "tmp"}),
    ("build", "build.gradle.kts", {"classes", "libs", "tmp"}),
)


def tidy(folder: Folder) -> dict[str, Node]:
    """A folder's entries, sorted, without what systems, editors, Python and the arena itself leave behind."""
    mixed_in = set(_IN_A_HOME if _is_home(folder) else ())
    own: dict[str, Node] = {}
    if "pyvenv.cfg" in folder.entries:
        own = _own_libraries(folder)
        mixed_in.update(_IN_AN_ENVIRONMENT - own.keys())
    return {
        name: own.get(name, node)
        for name, node in sorted(folder.entries.items())
        if not is_litter(name)
        and name not in mixed_in
        and not (name.endswith(".pyc") and name[:-1] in folder.entries)
        and not (isinstance(node, Folder) and _is_all_clutter(node))
    }


def is_litter(name: str) -> bool:
    """Whether only a system, an editor or a tool makes things of this name."""
    return bool(_ALWAYS.fullmatch(name))


def _own_libraries(folder: Folder) -> dict[str, Node]:
    """The author's own files in `lib` or `Lib`, which an environment made by `python -m venv .` shares with them."""
    found: dict[str, Node] = {}
    for name in ("lib", "Lib"):
        if isinstance(shared := folder.entries.get(name), Folder):
            own = {inner: node for inner, node in shared.entries.items() if not _INSTALLED.fullmatch(inner)}
            if own:
                found[name] = Folder(own.copy)
    return found


def _is_all_clutter(folder: Folder) -> bool:
    try:
        return is_environment(folder) or (_is_home(folder) and not tidy(folder))
    except InputError:  # It is reported when it is copied, so that it fails only the student whose folder it is.
        return False


def _is_home(folder: Folder) -> bool:
    """Whether the folder is an arena's home. One where bots have only been checked has locks but no database."""
    if not isinstance(locks := folder.entries.get("locks"), Folder):
        return False
    return "arena.db" in folder.entries or any(re.fullmatch(r"[0-9a-f]{64}\.lock", name) for name in locks.entries)


def is_environment(folder: Folder) -> bool:
    """Whether it is a Python environment. One that also holds a bot, after `python -m venv .`, is not."""
    marks = (("pyvenv.cfg",), ("conda-meta",), ("bin", "activate"), ("Scripts", "activate.bat"))
    if not any(lookup(folder, mark) for mark in marks):
        return False
    others = {name: node for name, node in folder.entries.items() if name not in _IN_AN_ENVIRONMENT}
    # Conda makes many more folders, and pip checks out other people's projects in src/NAME.
    return not holds_a_bot(others, 0 if "conda-meta" in others else 1, packed=False)


@dataclass(frozen=True)
class Commands:
    """A bot's commands, each followed by the text of the shell scripts and the Makefile that it calls."""

    run: str
    build: str

    @classmethod
    def of(cls, root: Folder, manifest: Manifest) -> "Commands":
        return cls(_with_scripts(root, manifest.run), _with_scripts(root, manifest.build or ""))

    @cached_property
    def _installs_node_packages(self) -> bool:
        after = [re.split(r"\b(?:npm|pnpm|bun)\b", step, maxsplit=1)[1:] for step in re.split(r"[;&|\n]", self.build)]
        if any(re.search(r" (ci|i|install)\b", "".join(rest)) for rest in after):
            return True
        return bool(_YARN_INSTALLS.search(self.build))

    @cached_property
    def _uses_node(self) -> bool:
        return bool(_USES_NODE.search(f"{self.run} {self.build}"))

    @cached_property
    def _class_folders(self) -> set[PurePosixPath]:
        """Where javac is told to write: the last -d of each line."""
        after = ["".join(re.split(r"\bjavac\b", line, maxsplit=1)[1:]) for line in self.build.split("\n")]
        folders = [out for rest in after for out in re.findall(r" -d +(?=([\w./-]+))", rest)[-1:]]
        return {PurePosixPath(out) for out in map(os.path.normpath, folders) if out != "."}

    def regenerate(self, parts: Parts, folder: Folder) -> bool:
        """Whether the entry of `folder` at `parts` is something that the build makes again, or that nothing uses."""
        name, node = parts[-1], folder.entries[parts[-1]]
        if "node_modules" in parts[:-1]:
            return False
        if name == "node_modules":
            beside = any(other.endswith((".js", ".mjs", ".cjs", ".ts")) for other in folder.entries)
            return self._installs_node_packages or not (beside or self._uses_node)
        if not self.build:
            return False
        if name in ("CMakeCache.txt", "CMakeFiles"):
            return True
        if isinstance(node, Folder):
            return ("CMakeCache.txt" in node.entries and "CMakeLists.txt" not in node.entries) or any(
                name == usual and project in folder.entries and marks & node.entries.keys()
                for usual, project, marks in _TOOL_FOLDERS
            )
        return isinstance(node, File) and self._compile(PurePosixPath(*parts), node, folder)

    def _compile(self, path: PurePosixPath, file: File, folder: Folder) -> bool:
        """Whether the build makes this file again: a class, an object file or a native program."""
        stem = path.stem.partition("$")[0]
        if any(stem + suffix in folder.entries for suffix in _COMPILED_FROM.get(path.suffix, ())):
            return True
        if path.suffix == ".class":
            return not self._class_folders.isdisjoint((path, *path.parents))
        program = str(path).removesuffix(".exe")
        if program not in self.build or not file.head().startswith(_NATIVE):
            return False
        made = re.search(
            rf"(?m)(\s-o *|\bcp +\S+ +)(\./)?{re.escape(program)}(\s|$)|^{re.escape(program)} *:", self.build
        )
        return bool(made)


def _with_scripts(root: Folder, command: str) -> str:
    called = list(dict.fromkeys(scripts_called(command)))
    if ("make",) in called:
        called += [("Makefile",), ("makefile",)]
    nodes = [lookup(root, parts) for parts in called]
    heads = [node.head() for node in nodes if isinstance(node, File)]
    texts = [text for text in map(decode, heads) if "\0" not in text and "python" not in text.partition("\n")[0]]
    return "\n".join([command, *texts])
