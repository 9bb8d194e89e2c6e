"""What a Python project declares in files other than requirements.txt: its packages, their sources and its Python."""

import configparser
import platform
import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from arena.text import decode

REQUIREMENTS = "requirements.txt"
_LARGEST = 1_000_000
_PUBLIC_INDEX = re.compile(r"https?://pypi\.(python\.)?org/simple/?")
_PLACES = {"path", "git", "url", "file"}
_CONDA_NAMES = {"pytorch": "torch"}
_MODULES = {"scikit-learn": "sklearn", "pyyaml": "yaml", "pillow": "PIL"}

_Indexes = tuple[list[tuple[str, str]], dict[str, str]]
"""Each searched index's option and address, and the address for each package that is tied to an index."""


class UnreadableDeclarationError(Exception):
    """Its text names the file and the fault."""


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Any value in a bot's file may be missing, or of another type than it should be."""
    try:
        yield
    except KeyError as error:
        raise UnreadableDeclarationError(f"{name} cannot be read (it lacks {error})") from None
    except (ValueError, TypeError, AttributeError, RecursionError, configparser.Error) as error:
        raise UnreadableDeclarationError(f"{name} cannot be read ({error})") from None


def name_in(line: str) -> str:
    """The standard spelling of the name that a requirement starts with."""
    return canonicalize_name(re.split(r"[^\w.-]", line)[0])


def text_of(path: Path, most: int = _LARGEST) -> str:
    if not path.is_file():
        return ""
    with open(path, "rb") as file:
        return decode(file.read(most))


def sources_in(folder: Path, pattern: str = "*.py") -> Iterator[str]:
    """The text of the bot's own files."""
    own = (path for path in folder.rglob(pattern) if not path.relative_to(folder).parts[0].startswith("."))
    return map(text_of, islice(own, 2000))


def declares_packages(folder: Path) -> bool:
    """Whether a folder with no requirements.txt has anything to install."""
    try:
        declares = bool(declared(folder)) or is_own_package(folder)
    except UnreadableDeclarationError:  # The installer will say so.
        declares = True
    return declares and any(folder.rglob("*.py"))


def is_own_package(folder: Path) -> bool:
    """Whether the project has to be installed before it can import itself, or list what it needs."""
    described = (folder / "pyproject.toml").is_file() or (folder / "setup.cfg").is_file()
    return (folder / "setup.py").is_file() or (described and any(folder.glob("src/*/__init__.py")))


def declared(folder: Path, extras: frozenset[str] = frozenset()) -> list[str]:
    """Lines for a requirements file, from the first source that has any."""
    readers: dict[str, Callable[[str], list[str]]] = {
        "pyproject.toml": lambda text: _pyproject(tomllib.loads(text), extras, folder),
        "setup.cfg": _setup_cfg,
        "Pipfile": lambda text: table_lines(tomllib.loads(text).get("packages", {}), folder),
        **dict.fromkeys(("environment.yml", "environment.yaml"), lambda text: _conda(text, folder)),
        **dict.fromkeys(("requirements.in", "requirements/base.txt"), str.splitlines),
        **dict.fromkeys(_with_inline_lists(folder), lambda text: _inline(text, folder)),
    }
    for name, read in readers.items():
        with reading(name):
            if (folder / name).is_file() and (lines := read(text_of(folder / name))):
                return [line.strip() for line in lines]
    return []


def settings_of(folder: Path) -> dict[str, Any]:
    """Its pyproject.toml, or nothing if that is broken, which `declared` reports."""
    try:
        return tomllib.loads(text_of(folder / "pyproject.toml"))
    except (ValueError, RecursionError):
        return {}


def uv_settings(folder: Path) -> dict[str, Any]:
    with reading("pyproject.toml"):
        return dict(settings_of(folder).get("tool", {}).get("uv", {}))


def project_name(folder: Path) -> str:
    settings = settings_of(folder)
    try:
        return name_in((settings.get("project") or settings["tool"]["poetry"])["name"])
    except (KeyError, TypeError, AttributeError):
        return ""


def other_python_asked(folder: Path) -> tuple[str, SpecifierSet] | None:
    """The versions of Python that the project is written for, and the file that says so, unless this is one of them."""
    readers: dict[str, Callable[[str], str]] = {
        "pyproject.toml": lambda text: _python_of_project(tomllib.loads(text)),
        **dict.fromkeys(_with_inline_lists(folder), lambda text: _script_block(text)["requires-python"]),
        **dict.fromkeys(("setup.cfg", "setup.py"), lambda text: _found(r"python_requires *=[ '\"]*([^'\"\n]+)", text)),
        "Pipfile": lambda text: ">=" + tomllib.loads(text)["requires"]["python_version"],
        ".python-version": lambda text: ">=" + _found(r"(3\.\d+)", text),
        "environment.yml": lambda text: ">=" + _found(r"- *python *>?=+ *(3\.\d+)", text),
    }
    for name, read in readers.items():
        with suppress(UnreadableDeclarationError), reading(name):
            versions = SpecifierSet(read(text_of(folder / name))[:200])
            if not versions.contains(platform.python_version()):
                return name, versions
    return None


def _python_of_project(settings: dict[str, Any]) -> str:
    stated = settings.get("project", {}).get("requires-python")
    return str(stated or _specifiers(settings["tool"]["poetry"]["dependencies"]["python"]))


def _found(pattern: str, text: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""


def indexes(folder: Path) -> tuple[list[str], dict[str, str]]:
    """uv's options for the indexes that a project searches, and the index of each package that is tied to one."""
    options: list[str] = []
    private: dict[str, str] = {}
    readers: dict[str, Callable[[str], list[_Indexes]]] = {
        "pyproject.toml": lambda _: [_uv_indexes(settings_of(folder)), _poetry_indexes(settings_of(folder))],
        "uv.toml": lambda text: [_uv_indexes({"tool": {"uv": tomllib.loads(text)}})],
        "Pipfile": lambda text: [_pipenv_indexes(tomllib.loads(text))],
        **dict.fromkeys(_with_inline_lists(folder), lambda text: [_uv_indexes(_script_block(text))]),
    }
    for name, read in readers.items():
        with reading(name):
            for searched, tied in read(text_of(folder / name)):
                options += [f"{option}={url}" for option, url in searched if not _PUBLIC_INDEX.fullmatch(url)]
                private |= {name_in(package): url for package, url in tied.items() if not _PUBLIC_INDEX.fullmatch(url)}
    return options, private


def _uv_indexes(settings: dict[str, Any]) -> _Indexes:
    uv = settings.get("tool", {}).get("uv", {})
    searched = [("--index", url) for url in uv.get("extra-index-url", [])]
    if "index-url" in uv:
        searched.append(("--default-index", uv["index-url"]))
    for index in uv.get("index", []):
        if not index.get("explicit") and index.get("format") != "flat":
            searched.append(("--default-index" if index.get("default") else "--index", index["url"]))
    if "project" in settings:  # uv reads a project's sources itself, but not a script's.
        return searched, {}
    return searched, _tied(uv.get("sources", {}), "index", uv.get("index", []))


def _poetry_indexes(settings: dict[str, Any]) -> _Indexes:
    poetry = settings.get("tool", {}).get("poetry", {})
    sources = poetry.get("source", [])
    urls = [source["url"] for source in sources if "url" in source and source.get("priority") != "explicit"]
    searched = [("--index", url) for url in urls]
    # A primary source takes the public index's place, unless that is listed too.
    has_primary = any(source.get("priority", "primary") == "primary" for source in sources if "url" in source)
    if has_primary and all("url" in source and not source.get("secondary") for source in sources):
        searched[-1] = ("--default-index", urls[-1])
    return searched, _tied(poetry.get("dependencies", {}), "source", sources)


def _pipenv_indexes(settings: dict[str, Any]) -> _Indexes:
    sources = settings.get("source", [])
    searched = [("--default-index", source["url"]) for source in sources[:1]]
    return searched, _tied(settings.get("packages", {}), "index", sources)


def _tied(packages: dict[str, Any], key: str, sources: list[dict[str, Any]]) -> dict[str, str]:
    """The address of the index that each package names under `key`."""
    urls = {source.get("name", "").lower(): source["url"] for source in sources if "url" in source}
    tied = {}
    for package, value in packages.items():
        for entry in _entries(value):
            index = entry.get(key, "pypi").lower()
            if key in entry and index in urls:
                tied[package] = urls[index]
            elif index != "pypi":
                raise ValueError(f"{package} comes from the index {index}, whose address it does not give")
    return tied


def _pyproject(settings: dict[str, Any], extras: frozenset[str], folder: Path) -> list[str]:
    project, tools = settings.get("project", {}), settings.get("tool", {})
    if not isinstance(listed := project.get("dependencies", []), list):
        raise TypeError('dependencies must be a list, such as ["numpy"]')
    lines = listed + [line for extra in extras for line in project.get("optional-dependencies", {}).get(extra, [])]
    files = tools.get("setuptools", {}).get("dynamic", {}).get("dependencies", {}).get("file", [])
    lines += [f"-r {name}" for name in ([files] if isinstance(files, str) else files)]
    poetry = tools.get("poetry", {}).get("dependencies", {})
    return _with_places(lines, poetry, folder) or table_lines(poetry, folder)


def _with_places(lines: list[str], sources: dict[str, Any], folder: Path) -> list[str]:
    """A table beside the list may say where a package is. Its name alone would fetch someone else's."""
    listed = set(map(name_in, lines))
    placed = {
        name: value
        for name, value in sources.items()
        if name_in(name) in listed and any(entry.keys() & _PLACES for entry in _entries(value))
    }
    replaced = set(map(name_in, placed))
    return [line for line in lines if name_in(line) not in replaced] + table_lines(placed, folder)


def _entries(value: Any) -> list[dict[str, Any]]:
    """A package's value in a table, as those of its alternatives that are for this Python and system."""
    alternatives = value if isinstance(value, list) else [value]
    entries = [entry if isinstance(entry, dict) else {"version": entry} for entry in alternatives]
    return [
        entry
        for entry in entries
        if SpecifierSet(_specifiers(entry.get("python", "*"))).contains(platform.python_version())
        and entry.get("platform", sys.platform) == sys.platform
    ]


def table_lines(packages: dict[str, Any], folder: Path) -> list[str]:
    """Poetry's and Pipenv's `name = "version"` and `name = {...}`. Paths start from `folder`."""
    wanted = [(name, entry) for name, value in packages.items() if name != "python" for entry in _entries(value)]
    return [_line(name, entry, folder) for name, entry in wanted if not entry.get("optional")]


def _line(name: str, entry: dict[str, Any], folder: Path) -> str:
    line = f"{name}[{','.join(entry['extras'])}]" if entry.get("extras") else name
    inside = f"#subdirectory={entry['subdirectory']}" if entry.get("subdirectory") else ""
    if "git" in entry:
        at = next((f"@{entry[key]}" for key in ("rev", "ref", "tag", "branch") if key in entry), "")
        line += f" @ git+{entry['git'].removeprefix('git+')}{at}{inside}"
    elif place := entry.get("path") or entry.get("url") or entry.get("file"):
        line += f" @ {place if '://' in place else 'file:' + quote(str(folder / place))}{inside}"
    else:
        line += _specifiers(entry.get("version", "*"))
    marker = entry.get("markers") or entry.get("marker")
    return f"{line} ; {marker}" if marker else line


def _specifiers(versions: str) -> str:
    if "|" in versions:  # pip's words have no "or".
        return ""
    return ",".join(filter(None, map(_specifier, re.split(r",|(?<=\d) +(?=[<>!])", versions))))


def _specifier(version: str) -> str:
    """One of Poetry's constraints, in pip's words."""
    version = version.strip()
    if found := re.fullmatch(r"([\^~]) *(\d+(?:\.\d+)*)(\S*)", version):
        numbers = [int(part) for part in found[2].split(".")]
        first = next((at for at, number in enumerate(numbers) if number), len(numbers) - 1)
        fixed = first if found[1] == "^" else min(1, len(numbers) - 1)
        return f">={found[2]}{found[3]},<{'.'.join(map(str, [*numbers[:fixed], numbers[fixed] + 1]))}"
    return "" if version == "*" else f"=={version}" if version[:1].isdigit() else version


def _setup_cfg(text: str) -> list[str]:
    settings = configparser.ConfigParser(interpolation=None)
    settings.read_string("\n".join(line[:500] for line in text.splitlines()))
    return [line for line in settings.get("options", "install_requires", fallback="").splitlines() if line]


def _conda(text: str, folder: Path) -> list[str]:
    """Its pip section, and those of conda's packages that the bot imports. Most of the rest are not Python's."""
    import yaml  # Slow to import, and seldom needed.

    try:
        listed = (yaml.load(text[:50_000], yaml.BaseLoader) or {}).get("dependencies", [])
    except yaml.YAMLError as error:
        raise ValueError(error) from None
    statements = (re.findall(r"(?m)^[ \t]*(?:from|import) .*", source) for source in sources_in(folder))
    imported = {word for found in statements for word in re.findall(r"\w+", " ".join(found))}
    lines: list[str] = []
    for entry in listed[:2000]:
        if isinstance(entry, dict):
            lines += entry.get("pip", [])[: 2000 - len(lines)]
        elif found := re.match(r"(?:[\w-]+::)?([\w.-]+) *(?:==?(\d+(?:\.\d+)*)|([<>!][^ ]*))?", entry):
            name = _CONDA_NAMES.get(found[1], found[1])
            if _MODULES.get(name, name.replace("-", "_")) in imported:
                lines.append(f"{name}=={found[2]}.*" if found[2] else name + (found[3] or ""))
    return lines


def _with_inline_lists(folder: Path) -> Iterator[str]:
    for path in sorted([*folder.glob("*.py"), *folder.glob("src/*.py")])[:100]:
        if path.is_file() and path.stat().st_size < _LARGEST and b"# /// script" in path.read_bytes():
            yield str(path.relative_to(folder))


def _script_block(text: str) -> dict[str, Any]:
    """A script's own settings, between `# /// script` and `# ///`."""
    block = text.partition("# /// script\n")[2].partition("# ///")[0]
    return tomllib.loads(re.sub(r"(?m)^# ?", "", block))


def _inline(text: str, folder: Path) -> list[str]:
    block = _script_block(text)
    sources = block.get("tool", {}).get("uv", {}).get("sources", {})
    for name, value in sources.items():
        if any("workspace" in entry for entry in _entries(value)):
            raise ValueError(f"{name} comes from a workspace, and a script has none: give its path")
    return _with_places(_pyproject({"project": block}, frozenset(), folder), sources, folder)
