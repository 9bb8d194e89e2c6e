"""Frozen bots and their builds, by content hash. The home has one cache, and so does each cluster worker."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

from arena.bots import parameters
from arena.bots.building import folders, integrity
from arena.bots.building.integrity import Seal
from arena.bots.manifest import read_manifest
from arena.bots.needs import Needs
from arena.errors import DamagedSourceError
from arena.files import FileLock
from arena.machine import platform_name
from arena.referee.conditions import Conditions
from arena.store import builds, versions
from arena.store.builds import BuildRun, Pins
from arena.store.database import Store
from arena.store.versions import Version


@dataclass(frozen=True)
class BuiltBot:
    """A bot that is ready to run."""

    folder: Path
    run: str
    home: Path
    """The folder that it must not see the rest of."""
    needs: Needs = field(default_factory=Needs)
    seal: Seal | None = None
    hold: FileLock | None = None
    """Keeps other commands from discarding its files."""
    variables: dict[str, str] = field(default_factory=dict)
    """Its parameters, as its environment has them."""
    is_build: bool = False
    """False if it has nothing to build, so that `folder` is its frozen source."""


class BuildCache:
    """While this object lives, no other command discards the content that it has frozen or built."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.runs: list[BuildRun] = []
        """The sandboxed builds that it has run."""
        self._holds: dict[str, FileLock] = {}

    def source(self, digest: str) -> Path:
        return self.root / "bots" / digest

    def has_source(self, digest: str) -> bool:
        """Whether it is there and undamaged."""
        return integrity.check_source(self.source(digest), digest) is not None

    def check_source(self, digest: str, name: str) -> Seal:
        if seal := integrity.check_source(self.source(digest), digest):
            return seal
        raise DamagedSourceError(name, self.source(digest))

    def freeze(self, folder: Path, digest: str) -> bool:
        """Keep a copy of `folder`, and say whether one was lacking or damaged."""
        self._hold(digest)
        if self.has_source(digest):
            return False
        source = self.source(digest)
        partial = source.with_suffix(".partial")
        with self._lock(digest).take():
            if self.has_source(digest):
                return False
            try:
                folders.remove(partial)
                shutil.copytree(folder, partial, symlinks=True, copy_function=shutil.copyfile)
                for path in (partial, *partial.rglob("*")):
                    if not path.is_symlink():
                        path.chmod(0o755)  # Every file may be executed, since archives lose that bit.
                folders.sync_tree(partial)
                folders.remove(source)
                partial.rename(source)
            finally:
                folders.remove(partial)
            folders.sync(source.parent)
            folders.sync(self.root)
        return True

    def program(
        self,
        digest: str,
        name: str,
        conditions: Conditions,
        *,
        owner: str | None = None,
        values: str = "",
        stop: Event | None = None,
        on_output: Callable[[str], None] | None = None,
    ) -> BuiltBot:
        """Content that is not yet a version, built first unless it has been. Raises BuildError and DamagedSourceError.

        Builds that have one `owner`, a team's name or by default the bot's, share their downloads and compiled objects.
        `on_output` is given what a build printed, if one runs and succeeds. `values` do not change the build.
        """
        source, cache = self._held_source(digest, name), self.owners_cache(name, owner)
        if not _has_build(source.folder):
            return self._built_bot(source, source, values)
        folder = self._trial_folder(digest, cache, conditions)
        build = self._build(name, source, folder, cache, conditions, None, stop, on_output)
        return self._built_bot(source, build, values)

    def finished(self, version: Version, conditions: Conditions, values: str = "") -> BuiltBot | None:
        """The version as it plays here, or None if it has no sound build. This never builds."""
        source = self._held_source(version.digest, version.plain_name)
        if not _has_build(source.folder):
            return self._built_bot(source, source, values)
        for folder in self._folders_of(version, conditions):
            if build := integrity.check_build(folder):
                return self._built_bot(source, build, values)
        return None

    def build_again(
        self,
        version: Version,
        conditions: Conditions,
        pins: Pins | None,
        values: str = "",
        *,
        beside: bool = False,
        stop: Event | None = None,
    ) -> BuiltBot:
        """Build a version that has no sound build, or with `beside`, one whose own build does not work here."""
        source = self._held_source(version.digest, version.plain_name)
        cache, places = self.owners_cache(version.plain_name, version.team_name), self._folders_of(version, conditions)
        folder = places[0] if beside else places[-1]
        if beside and folder.name != version.build:
            folders.remove(integrity.record_of(folder))
        build = self._build(version.plain_name, source, folder, cache, conditions, pins, stop, None)
        return self._built_bot(source, build, values)

    def surroundings(self, conditions: Conditions) -> str:
        """What a build could depend on. The sandbox shows it at the same paths wherever the home is."""
        if conditions.sandboxed:
            return platform_name()
        return f"{platform_name()}, unsandboxed in {self.root.resolve()} under {sys.prefix}"

    def build_folder(self, name: str) -> Path:
        return self.root / "builds" / name

    def take_build(self, name: str, files: Path, fingerprint: str) -> bool:
        """Move in a build that was made on another machine, unless its files are not those that were sent."""
        folder = self.build_folder(name)
        with self._lock(name).take():
            if integrity.fingerprint_of(folder) != fingerprint:
                _clear(folder)
                shutil.move(files, folder)
                integrity.record_build(folder)
            if integrity.fingerprint_of(folder) != fingerprint:
                _clear(folder)
                return False
        return True

    def stated_needs(self, digest: str) -> Needs:
        """Nothing for a bot with no sound frozen files, such as one that is attached by hand."""
        return read_manifest(self.source(digest)).needs if digest and self.has_source(digest) else Needs()

    def needs_building(self, digest: str, name: str, conditions: Conditions, *, owner: str | None = None) -> bool:
        if not self.has_source(digest) or not _has_build(self.source(digest)):
            return False
        return integrity.check_build(self.first_build_folder(digest, name, conditions, owner=owner)) is None

    def first_build_folder(self, digest: str, name: str, conditions: Conditions, *, owner: str | None = None) -> Path:
        """Where `program` builds."""
        return self._trial_folder(digest, self.owners_cache(name, owner), conditions)

    def discard(self, store: Store, digest: str) -> bool:
        """Remove content unless a version has it. False if another command is using it, so that it must stay."""
        if own := self._holds.pop(digest, None):
            own.close()
        with self._lock(f"{digest}-use") as lock:
            if not lock.try_to_take():
                return False
            # Asked under the lock, since whoever stores a version holds its content until it is stored.
            if not versions.in_use(store, digest):
                for path in (self.source(digest), *self.root.glob(f"builds/{digest}-*")):
                    folders.remove(path)
        return True

    def builds_by_content(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for folder in self.root.glob(f"builds/*-{'[0-9a-f]' * 16}"):
            found.setdefault(folder.name.partition("-")[0], []).append(folder)
        return found

    def remove_builds(self, store: Store, digest: str) -> bool:
        """Remove this content's builds, and keep its source. False if they are in use, or have become an entry's."""
        with self._lock(f"{digest}-use") as lock:
            if not lock.try_to_take() or builds.is_an_entrys(store, digest):
                return False
            for path in self.root.glob(f"builds/{digest}-*"):
                folders.remove(path)
        return True

    def _held_source(self, digest: str, name: str) -> Seal:
        self._hold(digest)
        return self.check_source(digest, name)

    def _built_bot(self, source: Seal, files: Seal, values: str) -> BuiltBot:
        manifest, hold = read_manifest(source.folder), self._hold(source.folder.name)
        variables = parameters.variables(manifest.parameters, values)
        return BuiltBot(files.folder, manifest.run, self.root, manifest.needs, files, hold, variables, files != source)

    def _build(
        self,
        name: str,
        source: Seal,
        folder: Path,
        cache: Path,
        conditions: Conditions,
        pins: Pins | None,
        stop: Event | None,
        on_output: Callable[[str], None] | None,
    ) -> Seal:
        """Unless a sound build is there. In the folder where it stays, since it may write its own path into files."""
        from arena.bots.building.builder import Build, build_command, run_build

        if built := integrity.check_build(folder):
            return built
        self._remove_unfinished()
        with self._lock(folder.name).take(stop=stop):
            if built := integrity.check_build(folder):
                return built
            command = build_command(source.folder, read_manifest(source.folder)) or ""
            try:
                _clear(folder)
                shutil.copytree(source.folder, folder, symlinks=True)
                build = Build(name, command, source.folder, folder, cache, self.root, conditions, pins)
                output = run_build(build, stop, self.runs.append)
                if on_output:
                    on_output(output)
                return integrity.record_build(folder)
            except BaseException:
                folders.remove(folder)
                raise

    def _remove_unfinished(self) -> None:
        """What killed commands left half built. A build in progress holds its lock, and a finished one has a record."""
        for folder in self.root.glob(f"builds/*-{'[0-9a-f]' * 16}"):
            if not integrity.record_of(folder).exists():
                with self._lock(folder.name) as lock:
                    if lock.try_to_take() and not integrity.record_of(folder).exists():
                        folders.remove(folder)

    def _folders_of(self, version: Version, conditions: Conditions) -> list[Path]:
        """Where its build may be: one that was made for these surroundings, and then the one that was accepted."""
        if not version.build:
            cache = self.owners_cache(version.plain_name, version.team_name)
            return [self._trial_folder(version.digest, cache, conditions)]
        for_here = self.build_folder(f"{version.digest}-{_short_hash(version.build + self.surroundings(conditions))}")
        return [for_here, self.build_folder(version.build)] if version.platform == platform_name() else [for_here]

    def owners_cache(self, name: str, owner: str | None) -> Path:
        """Snapshots of one name differ by a suffix, and have one owner."""
        return self.root / "cache" / _short_hash(owner or name.partition("~")[0])

    def _trial_folder(self, digest: str, cache: Path, conditions: Conditions) -> Path:
        """Named for all that shapes a first build. The cache is among that: another team's could hold anything."""
        key: list[object] = [cache.name, self.surroundings(conditions)]
        if conditions.sandboxed:
            key += [conditions.build_mirror, conditions.build_hosts, conditions.build_credentials]
        return self.build_folder(f"{digest}-{_short_hash(repr(key))}")

    def _hold(self, digest: str) -> FileLock:
        if digest not in self._holds:
            self._holds[digest] = self._lock(f"{digest}-use").take(shared=True)
        return self._holds[digest]

    def _lock(self, name: str) -> FileLock:
        return FileLock(self.root / "locks" / f"{name}.lock")


def _has_build(source: Path) -> bool:
    from arena.bots.building.builder import build_command  # Commands that only read have no use for psutil.

    return build_command(source, read_manifest(source)) is not None


def _clear(folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    folders.remove(integrity.record_of(folder))
    folders.remove(folder)


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:16]
