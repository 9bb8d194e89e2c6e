"""Installs a bot's Python packages into its own folder. It runs inside the build, and uv resolves and installs them.

With no arguments it installs what the bot declares. With `pip ARGUMENTS` it stands in for pip in the bot's `build`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from platform import python_version

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from arena.bots.building import declarations, lock_files
from arena.bots.building.declarations import REQUIREMENTS, UnreadableDeclarationError, name_in
from arena.bots.building.python_packages import NOTES, PINS
from arena.bots.building.requirements import ARENA_NAMES, SDK_NEEDS, LocalProject, Wanted, parsed
from arena.bots.building.uv_command import OWN_INDEX_OPTIONS, UvError, index_options, run_uv
from arena.bots.runtime.environment import PACKAGES

_TAKEN = {"arena", *sys.stdlib_module_names}
_COMPILERS = re.compile("maturin|meson|scikit_build")
_ELSEWHERE = re.compile(r"-t.*|--(target|prefix|root)(=.*)?|-h|--help")
_THIS_PYTHON = re.compile(rb"\A#!(/bin/sh\n'''exec' .*\n' '''|%b\n)" % re.escape(os.fsencode(sys.executable)))


class Installer:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self._folder, self._scratch, self._target = folder, scratch, folder / PACKAGES
        texts = (text for pattern in ("*.py", "*.sh", "bot.toml") for text in declarations.sources_in(folder, pattern))
        uses_sdk = any(re.search(r"\b(from|import|-m) arena\b", text) for text in texts)
        self._wanted = Wanted(folder, self._note, uses_sdk)
        # What this build's earlier installs asked for, and the projects that they took from the bot's folder.
        self._earlier_pins = self._target / "arena-pins.txt"
        self._own_projects = self._target / "arena-projects.txt"

    def install_declared(self) -> None:
        if (self._folder / REQUIREMENTS).is_file():
            self._wanted.add_file(self._folder / REQUIREMENTS)
            self._install()
            return
        # Such files serve other tools too, and a bot may play without what they list. If it cannot, the check says so.
        try:
            if declarations.is_own_package(self._folder):
                self._wanted.projects.append(LocalProject(self._folder, editable=True))
            else:
                self._wanted.add_declared(LocalProject(self._folder))
            self._install()
        except UnreadableDeclarationError as error:
            self._note(f"No packages were installed: {error}.")
        except UvError as error:
            if os.environ.get(PINS):  # An earlier build of this version had packages, so this one needs them.
                raise
            self._note(f"The project's packages could not be installed. uv says: {error.summary}")

    def act_as_pip(self, arguments: list[str]) -> None:
        if "install" not in arguments or any(map(_ELSEWHERE.fullmatch, arguments)):
            self._run_pip(arguments)
            return
        arguments.remove("install")
        self._wanted.add_arguments(arguments, Path.cwd())
        self._install()

    def _install(self) -> None:
        wanted, wheels = self._wanted, []
        self._target.mkdir(exist_ok=True)
        for project in wanted.projects:  # The list grows, as one project names another.
            wheels += self._prepare(project)
        _append(self._own_projects, [declarations.project_name(project.path) for project in wanted.projects])
        _append(self._own_projects, [name_in(wheel.name.partition("-")[0]) for wheel in wheels])
        if wanted.packages or wanted.included or any(flag.startswith("--group") for flag in wanted.flags):
            self._resolve_with_lock()
        if wheels:
            # Their dependencies are in by now, sorted like any other line.
            self._uv_install(["--no-deps", "--no-index", *dict.fromkeys(wheels)])
        if wanted.uses_sdk:
            self._uncover_the_sdk()
        self._make_scripts_portable()

    def _resolve_with_lock(self) -> None:
        lock = lock_files.locked(self._folder) if self._folder in self._wanted.declaring else []
        if edit := lock_files.contradiction(lock, self._wanted.packages):
            self._note(f"The lock file is out of date and was not used: {edit}.")
            lock = []
        try:
            self._resolve(lock)
        except UvError as error:
            if not (lock and "No solution" in str(error) and declarations.other_python_asked(self._folder)):
                raise
            self._resolve([])
            self._note(f"The lock file was not used, since its versions are not for Python {python_version()}.")

    def _resolve(self, lock: list[str]) -> None:
        wanted = self._wanted
        from_sources, projects = wanted.sourced()
        listed = [line for line in wanted.packages if line not in from_sources]
        pins = [*self._held(), *os.environ.get(PINS, "").splitlines(), *map(_pin, from_sources)]
        files = {
            "requirements": [*wanted.included, *listed],
            "constraints": [*pins, *(line for line in lock if " @ " not in line)],
            "overrides": [line for line in lock if " @ " in line],
            "excludes": [*ARENA_NAMES, *wanted.skipped, *_lines_of(self._own_projects)],
        }
        arguments = [*index_options(wanted.options), *wanted.flags]
        if any(option.startswith("--find-links") for option in arguments):
            arguments.append("--refresh")  # A wheel in such a folder may have changed, and kept its version.
        for kind, lines in files.items():
            if any(lines):
                (self._scratch / f"{kind}.txt").write_text("\n".join(lines), encoding="utf-8")
                arguments.append(f"--{kind}={self._scratch / kind}.txt")
        for project in projects:
            arguments.append(f"--requirements={project.path / 'pyproject.toml'}")
            arguments += [f"--extra={extra}" for extra in project.extras]
        if wanted.private:
            arguments.append(f"--requirements={self._project_of_private(from_sources)}")
        has_own_index = any(option.partition("=")[0] in OWN_INDEX_OPTIONS for option in wanted.options)
        try:
            self._uv_install(arguments)
        except UvError as error:
            # uv stays with the first index that lists a name. To pip, an extra index is only one more place to look.
            if has_own_index or "--index-strategy" not in str(error):
                raise
            self._uv_install([*arguments, "--index-strategy=unsafe-first-match"])
        _append(self._earlier_pins, map(_pin, [*wanted.packages, *wanted.constraints, *lock]))
        for found in self._distributions():
            name = canonicalize_name(found.name)
            # A later install does not know where these came from, and would look for another version by name.
            if has_own_index or name in map(name_in, from_sources) or found.read_text("direct_url.json"):
                _append(self._earlier_pins, [f"{name}=={found.version}"])

    def _held(self) -> list[str]:
        """What earlier installs asked for and what their packages need. uv heeds only the request in hand."""
        found = self._distributions()
        versions = {canonicalize_name(package.name): package.version for package in found}
        lines = [*_lines_of(self._earlier_pins), *(line for package in found for line in package.requires or [])]
        held = []
        for needed in filter(None, map(parsed, lines)):
            version = versions.get(canonicalize_name(needed.name))
            applies = not needed.marker or needed.marker.evaluate({"extra": ""})
            if version and applies and needed.specifier.contains(version, prereleases=True):
                held.append(f"{needed.name}{needed.specifier}")
        return held

    def _project_of_private(self, lines: list[str]) -> Path:
        """uv ties a package to one index only in a pyproject.toml."""
        private = self._wanted.private
        dependencies = [line.partition(" --")[0] for line in lines if name_in(line) in private]
        text = f'[project]\nname = "arena-bot"\nversion = "0"\ndependencies = {json.dumps(dependencies)}\n'
        names = {url: f"index-{number}" for number, url in enumerate(private.values())}
        for url, index in names.items():
            text += f'[[tool.uv.index]]\nname = "{index}"\nurl = {json.dumps(url)}\nexplicit = true\n'
        for package, url in private.items():
            text += f'[tool.uv.sources.{json.dumps(package)}]\nindex = "{names[url]}"\n'
        (self._scratch / "pyproject.toml").write_text(text, encoding="utf-8")
        return self._scratch / "pyproject.toml"

    def _uv_install(self, arguments: Iterable[str | Path]) -> None:
        options = ["--target", str(self._target), "--no-editable", "--compile-bytecode"]
        settings = declarations.uv_settings(self._folder) if self._folder in self._wanted.declaring else {}
        # uv would refuse a project that asks for another version of uv. Its sources and indexes hold either way.
        configured = bool(settings) and "required-version" not in settings
        try:
            run_uv(["pip", "install", *options, *arguments], configured_in=self._folder if configured else None)
        finally:
            (self._target / ".lock").unlink(missing_ok=True)

    def _prepare(self, project: LocalProject) -> list[Path]:
        """Add what the project needs to what is wanted. Returns its wheel, unless it is used where it lies."""
        path = project.path
        backend = str(declarations.settings_of(path).get("build-system", ""))
        if path.is_dir() and project.editable and not (path / "setup.py").exists() and not _COMPILERS.search(backend):
            self._link(project)
            return []
        try:
            wheel = path if path.suffix == ".whl" else self._wheel_of(path)
        except UvError as error:
            if not path.is_dir():
                raise
            self._note(f"The project is used where it lies, since uv could not build it: {error.summary}")
            self._link(project)
            return []
        self._wanted.add_sources(project)
        for needed in map(Requirement, _requires(wheel) if "--no-deps" not in self._wanted.flags else []):
            if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in ("", *project.extras)):
                needed.marker = None
                self._wanted.add_lines([str(needed)], path)
        if project.editable and not wheel.name.endswith("-any.whl"):
            return [wheel]
        return [] if project.editable and self._link_packages(path) else [wheel]

    def _link(self, project: LocalProject) -> None:
        self._link_packages(project.path)
        self._wanted.add_declared(project)

    def _link_packages(self, project: Path) -> bool:
        """As in an editable install, its code stays beside its data. Unlike uv's, these links survive a move."""
        found = [path for path in project.glob("src/*") if path.suffix == ".py" or any(path.rglob("*.py"))]
        found += [path.parent for path in project.glob("*/__init__.py")]
        if project != self._folder:
            found += [path for path in project.glob("*.py") if path.name != "setup.py"]
        for path in found:
            if not os.path.lexists(link := self._target / path.name) and path.stem not in _TAKEN:
                link.symlink_to(os.path.relpath(path, self._target))
        return any(path.name not in ("tests", "test") for path in found)

    def _wheel_of(self, path: Path) -> Path:
        made = Path(tempfile.mkdtemp(dir=self._scratch))
        flags = [flag for flag in self._wanted.flags if flag.startswith(("--no-build-isolation", "--config-settings"))]
        run_uv(["build", "--wheel", "--out-dir", made, *index_options(self._wanted.options), *flags, path])
        return next(made.glob("*.whl"))

    def _uncover_the_sdk(self) -> None:
        """Another package may have brought an old protobuf with it, which Python would find first."""
        for found in self._distributions():
            name = canonicalize_name(found.name)
            if name in SDK_NEEDS and Version(found.version) < SDK_NEEDS[name]:
                self._note(
                    f"Left out {name} {found.version}: the SDK needs {SDK_NEEDS[name]} or later, and has its own."
                )
                run_uv(["pip", "uninstall", "--target", self._target, name])

    def _make_scripts_portable(self) -> None:
        """A package's commands name this machine's Python, and should start the bot's wherever it plays."""
        for script in self._target.glob("bin/*"):
            if script.is_file() and (found := _THIS_PYTHON.match(text := script.read_bytes())):
                script.write_bytes(b"#!/usr/bin/env python\n" + text[found.end() :])

    def _distributions(self) -> list[metadata.Distribution]:
        return [metadata.Distribution.at(path) for path in self._target.glob("*.dist-info")]

    def _run_pip(self, arguments: list[str]) -> None:
        """Environments made by uv and pipx have no pip, but Python carries one for new environments."""
        python = sys.executable
        if not find_spec("pip"):
            subprocess.run([python, "-P", "-m", "venv", self._scratch / "pip"], check=True)
            python = str(self._scratch / "pip/bin/python")
        subprocess.run([python, "-P", "-m", "pip", *arguments], check=True)

    def _note(self, sentence: str) -> None:
        print(sentence, flush=True)  # For a build that goes on to fail.
        self._target.mkdir(exist_ok=True)
        _append(self._folder / NOTES, [" ".join(sentence.split())])

    def explain(self, error: UvError) -> str:
        """uv's message, and where the limits that it mentions come from."""
        if "No solution" not in str(error):
            return str(error)
        if os.environ.get(PINS):
            return f"{error}\nThis build is held to the versions that the bot was accepted with."
        held = [pin for pin in dict.fromkeys(self._held()) if pin != name_in(pin) and name_in(pin) in str(error)]
        if held:
            return f"{error}\nEarlier installs in this build need {', '.join(held)}. Change one so that they agree."
        return str(error)


def _requires(wheel: Path) -> list[str]:
    if not zipfile.is_zipfile(wheel):  # uv will say so.
        return []
    return [line for found in metadata.distributions(path=[str(wheel)]) for line in found.requires or []]


def _pin(line: str) -> str:
    """Its name and versions alone, or nothing if it has no name."""
    wanted = parsed(line)
    return f"{wanted.name}{wanted.specifier}" if wanted else ""


def _lines_of(path: Path) -> list[str]:
    return declarations.text_of(path).splitlines()


def _append(path: Path, lines: Iterable[str]) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines if line)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        installer = Installer(Path(os.environ.get("ARENA_BUILD_FOLDER", ".")).resolve(), Path(scratch))
        try:
            if sys.argv[1:]:
                installer.act_as_pip(sys.argv[2:])
            else:
                installer.install_declared()
        except UnreadableDeclarationError as error:
            sys.exit(f"{error}. Correct it, or list the packages in {REQUIREMENTS}.")
        except UvError as error:
            sys.exit(installer.explain(error))
        except subprocess.CalledProcessError as error:
            sys.exit(error.returncode)


if __name__ == "__main__":
    main()
