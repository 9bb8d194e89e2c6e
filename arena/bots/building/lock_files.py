"""The versions and hashes that a project's lock file fixes, as lines of a constraints file.

A lock's download addresses are not used, so that it works through this machine's mirror.
"""

import json
import tomllib
from pathlib import Path
from typing import Any

from arena.bots.building.declarations import name_in, other_python_asked, reading, table_lines, text_of
from arena.bots.building.requirements import parsed
from arena.bots.building.uv_command import run_uv

_LARGEST = 20_000_000


def locked(folder: Path) -> list[str]:
    """From the first lock file there is. A line with an address fixes a commit or an archive."""
    if (folder / "uv.lock").is_file() and (folder / "pyproject.toml").is_file():
        options = ["--frozen", "--all-extras", "--no-default-groups", "--no-emit-local", "--no-header", "--no-annotate"]
        if other_python_asked(folder):  # Then it holds no hashes of the wheels for this Python.
            options.append("--no-hashes")
        return run_uv(["export", "--project", folder, *options]).replace("\\\n", " ").splitlines()
    if (folder / "poetry.lock").is_file():
        with reading("poetry.lock"):
            return _poetry(tomllib.loads(text_of(folder / "poetry.lock", _LARGEST)), folder)
    if (folder / "Pipfile.lock").is_file():
        with reading("Pipfile.lock"):
            packages = json.loads(text_of(folder / "Pipfile.lock", _LARGEST)).get("default", {})
            return [line for name, entry in packages.items() for line in _lines(name, entry, folder)]
    return []


def contradiction(lock: list[str], asked: list[str]) -> str | None:
    """How the project was edited after it was locked, if so. Its own tool would then lock it anew."""
    needs = {name_in(needed.name): needed for needed in map(parsed, asked) if needed}
    for pin in filter(None, map(parsed, lock)):
        needed = needs.get(name_in(pin.name))
        if needed is None or (pin.marker and not pin.marker.evaluate({"extra": ""})):
            continue
        if not all(needed.specifier.contains(exact.version, prereleases=True) for exact in pin.specifier):
            return f"it has {pin.name}{pin.specifier}, and the project asks for {needed}"
    return None


def _poetry(lock: dict[str, Any], folder: Path) -> list[str]:
    versions: dict[str, list[dict[str, Any]]] = {}
    for package in lock.get("package", []):
        versions.setdefault(package["name"], []).append(package)
    lines = []
    for name, packages in versions.items():
        # Locks before Poetry 2 do not say which of a package's versions is for which machine.
        if len(packages) > 1 and not all("markers" in package for package in packages):
            continue
        for package in packages:
            source, markers = package.get("source", {}), package.get("markers")
            entry = {
                "version": package["version"],
                "hashes": [file["hash"] for file in package.get("files", [])],
                "markers": markers.get("main") if isinstance(markers, dict) else markers,
            }
            if source.get("type") == "git":
                entry |= {"git": source["url"], "rev": source["resolved_reference"]}
                entry["subdirectory"] = source.get("subdirectory")
            if source.get("type") in (None, "legacy", "git"):
                lines += _lines(name, entry, folder)
    return lines


def _lines(name: str, entry: dict[str, Any], folder: Path) -> list[str]:
    if entry.keys() & {"path", "file"}:
        return []
    hashes = "".join(f" --hash={digest}" for digest in entry.get("hashes", []) if digest.startswith("sha"))
    return [line + hashes for line in table_lines({name: entry}, folder)]
