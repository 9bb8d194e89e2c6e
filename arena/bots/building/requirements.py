"""Sorts the lines of a requirements file before uv sees them. A line that needs no help is passed on as it is."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from arena.bots.building import declarations
from arena.bots.building.declarations import name_in, text_of

SDK_NEEDS = {"grpcio": Version("1.76"), "protobuf": Version("6.31.1")}
ARENA_NAMES = ("gin-arena", "ginarena", "arena")
_ARENA_AT = re.compile(r"(^|[/\\=])gin[-_.]?arena(\.git|-(main|master|\d[^/\\]*))?[/\\]?($|[@#&\[ ]|archive/)", re.I)
# What `pip freeze` lists on Windows, on macOS, under conda and in Ubuntu's own Python, and no index has for others.
_ONLY_ON = {
    "win32": re.compile(
        r"py(pi)?win32|pywinpty|windows-curses|winsdk|winrt-.*|wmi|tensorflow-intel|twisted-iocpsupport"
    ),
    "darwin": re.compile(r"appnope|appscript|pyobjc(-.*)?|tensorflow-(macos|metal)|jax-metal|mlx-metal"),
    "linux": re.compile(r"nvidia-.*-cu\d+|triton"),
    "": re.compile(
        r"pkg-resources|(ana)?conda(-.*)?|libmambapy|menuinst|mkl-(fft|random|service)|navigator-updater|python-apt"
        r"|distro-info|command-not-found|ubuntu-.*|ufw|unattended-upgrades|cloud-init|dbus-python|systemd-python"
    ),
}
_ARCHIVES = (".whl", ".zip", ".tar.gz", ".tgz", ".tar.bz2")
_SHORT_OPTIONS = {
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-i": "--index-url",
    "-f": "--find-links",
    "-C": "--config-settings",
}
_TAKES_A_VALUE = re.compile(
    r"--(requirement|constraint|editable|(extra-)?index-url|find-links|(no|only)-binary|trusted-host|group|src|log"
    r"|cache-dir|(default-)?timeout|retries|progress-bar|upgrade-strategy|config-settings|root-user-action|proxy|cert"
    r"|use-(feature|deprecated)|exists-action)"
)
# pip's options that uv shares. Those of `_NO_EFFECT` change nothing that a bot's environment ends up with.
_INDEX_OPTIONS = ("--index-url", "--extra-index-url", "--find-links", "--no-index", "--trusted-host", "--cert")
_NO_EFFECT = re.compile(
    r"-[UIqv]+|--(user|break-system-packages|upgrade(-strategy)?|force(-reinstall)?|ignore-.*|quiet|verbose|isolated"
    r"|no-(input|warn-.*|color|clean|cache(-dir)?)|(no-)?(compile|use-pep517)|disable-pip-version-check|prefer-binary"
    r"|cache-dir|(default-)?timeout|retries|progress-bar|root-user-action|use-.*|exists-action|src|log|proxy)"
)


@dataclass(frozen=True)
class LocalProject:
    """A folder, wheel or source archive among the bot's files."""

    path: Path
    extras: frozenset[str] = frozenset()
    editable: bool = False


@dataclass
class Wanted:
    """What a bot asks for."""

    folder: Path
    note: Callable[[str], None]
    uses_sdk: bool
    options: list[str] = field(default_factory=list)
    """uv's options that say where packages are."""
    flags: list[str] = field(default_factory=list)
    """Its other options."""
    included: list[str] = field(default_factory=list)
    """Lines that name a file for uv to read."""
    constraints: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    projects: list[LocalProject] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Names that uv must leave out, if it meets them in a file that it reads itself."""
    declaring: dict[Path, LocalProject] = field(default_factory=dict)
    """The projects whose own lists of packages are among `packages`."""
    private: dict[str, str] = field(default_factory=dict)
    """The index of each package that is tied to one, where uv cannot read that itself."""
    _read: set[Path] = field(default_factory=set)

    @cached_property
    def _own_name(self) -> str:
        return declarations.project_name(self.folder)

    def add_declared(self, project: LocalProject) -> None:
        lines = declarations.declared(project.path, project.extras)
        self.add_sources(project)
        self.add_lines(lines, project.path)

    def add_sources(self, project: LocalProject) -> None:
        self.declaring[project.path] = project
        options, private = declarations.indexes(project.path)
        self.private |= private
        for option in options:
            self._add_index_option(option)

    def sourced(self) -> tuple[list[str], list[LocalProject]]:
        """The lines that must not be looked up by name, and the projects in which uv finds their sources."""
        # The bot's sources hold for a name wherever it is asked for, as in a requirements.txt that was exported.
        if self.folder not in self.declaring:
            with suppress(declarations.UnreadableDeclarationError):
                self.private |= declarations.indexes(self.folder)[1]
        asked, inherited = set(map(name_in, self.packages)), _names_with_sources(self.folder)
        names, projects = set(self.private), []
        for project in ({self.folder: LocalProject(self.folder)} | self.declaring).values():
            is_project = "project" in declarations.settings_of(project.path)
            if is_project and (found := asked & (inherited | _names_with_sources(project.path))):
                names |= found
                projects.append(project)
        return [line for line in self.packages if name_in(line) in names and " @ " not in line], projects

    def add_file(self, path: Path) -> None:
        if not path.is_file():
            self.included.append(f"-r {path}")  # uv will say that it is missing.
        elif path.resolve() not in self._read:
            self._read.add(path.resolve())
            self.add_lines(_lines_in(path), path.parent)

    def add_lines(self, lines: Iterable[str], beside: Path) -> None:
        """`beside` is where the files that they include are."""
        for line in map(_without_comment, lines):
            if pasted := re.fullmatch(r"[!%]?(?:python3? -m )?pip3? install (.+)", line):
                self.add_arguments(_words(pasted[1]), beside)
            elif option := re.fullmatch(r"(-[rce]|--(?:requirement|constraint|editable))[ =]?(.+)", line):
                self._add_option(option[1], option[2].strip("'\""), beside, line)
            elif line.startswith("-"):
                self.add_arguments(_words(line), beside)
            elif line:
                self._add(line, line, editable=False)

    def add_arguments(self, arguments: Iterable[str], beside: Path) -> None:
        """Those of `pip install`."""
        words = iter(arguments)
        for word in words:
            if not word.startswith("-"):
                self._add(word, word, editable=False)
                continue
            if word[:2] in _SHORT_OPTIONS:
                name, value = word[:2], word[2:]
            else:
                name, _, value = word.partition("=")
            if not value and _TAKES_A_VALUE.fullmatch(_SHORT_OPTIONS.get(name, name)):
                value = next(words, "")
            self._add_option(name, value, beside, f"{name} {value}")

    def _add_option(self, name: str, value: str, beside: Path, line: str) -> None:
        name, is_address = _SHORT_OPTIONS.get(name, name), "://" in value
        if name == "--editable":
            self._add(value, line, editable=True)
        elif name in ("--requirement", "--constraint") and is_address:
            self.included.append(f"{name} {value}")
        elif name == "--requirement":
            self.add_file(beside / value)
        elif name == "--constraint":
            self.flags.append(f"--constraints={beside / value}")
            self.constraints += map(_without_comment, _lines_in(beside / value))
        elif name == "--find-links" and not is_address:
            places = [place for place in (beside / value, Path(value)) if os.path.exists(place)]
            self.options += [f"{name}={place}" for place in places[:1]]
        elif name in _INDEX_OPTIONS:
            self._add_index_option(f"{name}={value}" if value else name)
        elif not _NO_EFFECT.fullmatch(name):
            flag = f"{name}={value}" if value else name
            if flag not in self.flags:
                self.flags.append(flag)

    def _add_index_option(self, option: str) -> None:
        """As in pip, the last main index replaces the others."""
        main = ("--index-url=", "--default-index=")
        if option.startswith(main):
            self.options = [earlier for earlier in self.options if not earlier.startswith(main)]
        if option not in self.options:
            self.options.append(option)

    def _add(self, text: str, line: str, *, editable: bool) -> None:
        if found := re.fullmatch(r"([\w.-]+)=(\d[\w.]*)=\w+", text):  # As `conda list --export` writes it.
            text = f"{found[1]}=={found[2]}"
        wanted = None if editable and "@" not in text else parsed(text)
        place = (wanted.url or "") if wanted else text
        egg = re.search(r"[#&]egg=([\w.-]+)", place)
        name = canonicalize_name(wanted.name if wanted else egg[1] if egg else "")
        if wanted and wanted.marker and not wanted.marker.evaluate({"extra": ""}):
            return
        here = self._local(place, editable)
        if name in ARENA_NAMES if name else _ARENA_AT.search(place):
            self.note(f"Skipped `{line}`: the arena gives every bot its SDK.")
        elif here:
            self._add_project(LocalProject(here.path, frozenset(wanted.extras) if wanted else here.extras, editable))
        elif name and name == self._own_name:
            self.note(f"Read `{line}` as the bot's own project.")
            self._add_project(LocalProject(self.folder.resolve(), editable=True))
        elif why := self._unwanted(name, wanted):
            self.note(f"Skipped `{line}`: {why}.")
            self.skipped.append(name)
        elif wanted and (_is_frozen_copy(place) or self._is_special_build(wanted)):
            plain = wanted.name + (f"[{','.join(sorted(wanted.extras))}]" if wanted.extras else "")
            plain += str(wanted.specifier).partition("+")[0]
            self.note(f"Read `{line}` as `{plain}`: that copy is not on this machine.")
            self.packages.append(plain)
        elif _is_elsewhere(place):
            self.note(f"Skipped `{line}`: it is not among the bot's files.")
            self.skipped.append(name)
        else:
            self.packages.append(re.sub(r" --(config-settings|global-option)[ =]\S+", "", text))
            self.flags += [f"--config-settings={value}" for value in re.findall(r" --config-settings[ =](\S+)", text)]

    def _add_project(self, project: LocalProject) -> None:
        if not any(known.path == project.path and known.extras >= project.extras for known in self.projects):
            self.projects.append(project)

    def _local(self, place: str, editable: bool) -> LocalProject | None:
        found = re.fullmatch(r"([^\[#;]+)(?:\[([^\]]*)\])?(#.*)?", place)
        if not found:
            return None
        path = unquote(re.sub(r"^file:(//)?", "", found[1])) if place.startswith("file:") else found[1]
        subdirectory = "".join(re.findall(r"[#&]subdirectory=([^&]+)", found[3] or ""))
        try:
            target = (Path.cwd() / path.replace("\\", "/") / subdirectory).resolve(strict=True)
        except (OSError, ValueError, RuntimeError):
            return None
        inside = target.is_relative_to(self.folder.resolve()) or (target.is_file() and not _is_elsewhere(place))
        extras = frozenset(filter(None, re.split(r"[, ]", found[2] or "")))
        return LocalProject(target, extras, editable) if inside else None

    def _unwanted(self, name: str, wanted: Requirement | None) -> str | None:
        if name in ("python", "pip") or name in sys.stdlib_module_names:
            return "it comes with Python"
        if any(system != sys.platform and names.fullmatch(name) for system, names in _ONLY_ON.items()):
            return "it belongs to another system"
        if self.uses_sdk and wanted and name in SDK_NEEDS and _is_held_below(wanted, SDK_NEEDS[name]):
            return f"the SDK needs {name} {SDK_NEEDS[name]} or later, and has its own"
        return None

    def _is_special_build(self, wanted: Requirement) -> bool:
        """Such as torch==2.5.1+cu121, which only its maker's index has."""
        if "+" not in str(wanted.specifier) or name_in(wanted.name) in self.private:
            return False
        return not any(re.match(r"--(extra-|default-|index|find)", option) for option in self.options)


def _lines_in(path: Path) -> list[str]:
    return text_of(path).replace("\\\n", " ").splitlines()


def _without_comment(line: str) -> str:
    return re.split(r"(?:^|\s)#", " ".join(line.split()))[0].strip()


def _words(line: str) -> list[str]:
    try:
        return shlex.split(line.replace("\\", "/"))
    except ValueError:  # A quote is left open, and uv will say what it makes of that.
        return line.split()


def _names_with_sources(project: Path) -> set[str]:
    with declarations.reading("pyproject.toml"):
        return set(map(name_in, declarations.uv_settings(project).get("sources", {})))


def parsed(text: str) -> Requirement | None:
    """None for a path or an address."""
    try:
        wanted = Requirement(text.partition(" --")[0])
    except InvalidRequirement:
        return None
    return None if wanted.name.endswith(_ARCHIVES) else wanted


def _is_elsewhere(place: str) -> bool:
    """Whether it is a path that only its author's machine has."""
    if not re.match(r"file:|[/~]|\.\.|[A-Za-z]:[/\\]", place):
        return False
    path = Path(unquote(re.sub(r"^file:(//)?", "", place)).partition("#")[0][:1000])
    return not (path.name.endswith(_ARCHIVES) and path.is_file())


def _is_frozen_copy(place: str) -> bool:
    """Whether it is how `pip freeze` lists a package that conda or a downloaded wheel put on its author's machine."""
    return place.startswith("file://") and "subdirectory=" not in place and _is_elsewhere(place)


def _is_held_below(wanted: Requirement, least: Version) -> bool:
    for clause in wanted.specifier:
        try:
            version = Version(clause.version.removesuffix(".*"))
        except InvalidVersion:
            continue
        if clause.operator in ("==", "===", "~=", "<", "<=") and version <= least and not clause.contains(least):
            return True
    return False
