"""Gets bots ready to run. A version is built once, and the build that was accepted is what plays."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from arena.bots import trust
from arena.bots.building import integrity, pins, pruning, toolchains
from arena.bots.building.cache import BuildCache, BuiltBot
from arena.bots.intake import Submission, stage
from arena.bots.registry import SAMPLES, Entrant
from arena.bots.runtime import sandbox
from arena.bots.runtime.temporary import temporary_folder
from arena.errors import ArenaError, BuildError
from arena.machine import platform_name
from arena.referee.conditions import Conditions
from arena.store import builds, teams, versions
from arena.store.builds import Pins
from arena.store.database import Store
from arena.store.versions import Version

Note = Callable[[str], None]
_NOT_SINCE_REBUILT = "before it was built again"


def build_entries(
    store: Store,
    entries: Sequence[Entrant],
    conditions: Conditions,
    note: Note,
    *,
    as_entry: bool = False,
    for_cluster: bool = False,
    stop: Event | None = None,
) -> BuildCache:
    """Freeze and build every entry. If one fails, nothing new is left in the cache.

    Keep the result until the new entries are stored: it holds their files against other commands.
    A cluster's workers build what this machine has no sandbox or tool for.
    """
    trust.check_may_run(entries, conditions)
    holder = BuildCache(store.home.root)
    may_build = not (for_cluster and sandbox.falls_short_of(conditions))
    try:
        for entry in entries:
            if not entry.digest:
                continue
            # A stored version is never discarded, and holding hundreds would take as many open files.
            cache = holder if isinstance(entry, Submission) else BuildCache(store.home.root)
            _freeze(cache, entry)
            if not may_build:
                continue
            try:
                _built(store, cache, entry, conditions, note, as_entry, stop)
            except BuildError as error:
                if not (for_cluster and error.for_want_of_a_tool):
                    raise
                note(f"{error.summary}\nLeaving that build to the workers.")
    except ArenaError:
        for entry in entries:
            if isinstance(entry, Submission):
                holder.discard(store, entry.digest)
        raise
    return holder


def ready_to_run(store: Store, bot: Entrant, conditions: Conditions, note: Note, stop: Event | None) -> BuiltBot:
    """One bot, for this process to start. Its files are held for as long as the result is kept."""
    cache = build_entries(store, [bot], conditions, note, stop=stop)
    return _built(store, cache, bot, conditions, note, False, stop)


def build_on_a_worker(cache: BuildCache, version: Version, conditions: Conditions, installed: Pins) -> BuiltBot:
    """A cluster's worker has no store to say what is checked, so it keeps a build only if that passes."""
    from arena.bots.checks.checklist import check_program

    built = cache.build_again(version, conditions, installed, version.values)
    if version.checked and not (report := check_program(built, conditions)).passed:
        integrity.record_of(built.folder).unlink()
        raise BuildError(version.name, f"was made again here, and {report.summary.rstrip('.')}", report.details)
    return built


def accept(store: Store, version: Version, built: BuiltBot, conditions: Conditions) -> None:
    """Make a build that has just passed the checks the version's own."""
    with store.writing():
        _record(store, version, built)
        builds.set_checked(store, version.id, _surroundings(built, conditions))


def keep_build(store: Store, version: Version, conditions: Conditions) -> None:
    """Record, for a folder that has just become a version, the build that `build_entries` made of it."""
    if not version.build and not version.house:
        built = BuildCache(store.home.root).finished(version, conditions)
        if built:
            _record(store, versions.get(store, version.base or version.id), built)


def owner_of(store: Store, entry: Entrant, *, as_entry: bool = False, team: int | None = None) -> str | None:
    """The name of the team whose build cache an entry uses. `as_entry` and `team` are as for `registry.admit`."""
    if not isinstance(entry, Submission):
        return entry.team_name
    if entry.house or not as_entry:
        return None
    found = teams.get(store, team) if team else teams.owner(store, entry.name)
    return found.name if found else None


def _built(
    store: Store,
    cache: BuildCache,
    bot: Entrant,
    conditions: Conditions,
    note: Note,
    as_entry: bool,
    stop: Event | None,
) -> BuiltBot:
    if version := _stored_as(store, bot, as_entry):
        return _VersionBuild(store, cache, version, conditions, note, stop).ready(bot.values)
    return first_build(store, cache, bot, conditions, note, owner=owner_of(store, bot, as_entry=as_entry), stop=stop)


def first_build(
    store: Store,
    cache: BuildCache,
    bot: Entrant,
    conditions: Conditions,
    note: Note,
    *,
    owner: str | None,
    stop: Event | None,
    on_output: Callable[[str], None] | None = None,
) -> BuiltBot:
    """Build frozen content that is not yet a version, unless that has been done. Raises BuildError."""
    if cache.needs_building(bot.digest, bot.name, conditions, owner=owner):
        note(f"Building {bot.name}...")
        # An earlier version of this content may have had its build in the same folder, and would now play this one.
        folder = cache.first_build_folder(bot.digest, bot.name, conditions, owner=owner)
        for version in versions.with_content(store, bot.digest):
            if version.checked and version.build == folder.name:
                builds.set_checked(store, version.id, _NOT_SINCE_REBUILT)
        pruning.make_room_to_build(store)
    team = teams.named(store, owner) if owner and bot.sent else None
    with _audited(store, cache, team.id if team else None, bot.name, None):
        return cache.program(
            bot.digest, bot.name, conditions, owner=owner, values=bot.values, stop=stop, on_output=on_output
        )


@contextmanager
def _audited(store: Store, cache: BuildCache, team: int | None, bot: str, version: int | None) -> Iterator[None]:
    """With a team, a build that runs inside this leaves a line in the audit: when it ran, and what it reached."""
    try:
        yield
    finally:
        while cache.runs:
            run = cache.runs.pop(0)
            if team:
                builds.add_run(store, team, bot, version, run)


def _stored_as(store: Store, bot: Entrant, as_entry: bool) -> Version | None:
    """The version whose build this bot plays, as it stands now. A folder that has not changed since is that version."""
    if isinstance(bot, Version):
        return versions.get(store, bot.base or bot.id)
    candidates = [versions.current(store, bot.name)] if as_entry else versions.history(store, bot.name)[::-1]
    return next((version for version in candidates if version and version.digest == bot.digest), None)


class _VersionBuild:
    """A stored version's build on this machine."""

    def __init__(
        self, store: Store, cache: BuildCache, version: Version, conditions: Conditions, note: Note, stop: Event | None
    ) -> None:
        self._store = store
        self._cache = cache
        self._version = version
        self._conditions = conditions
        self._note = note
        self._stop = stop

    def ready(self, values: str) -> BuiltBot:
        """Raises BuildError if its build is gone and cannot be made again, or no longer passes the checks here."""
        version = self._version
        built = self._cache.finished(version, self._conditions, values)
        is_new = built is None
        if built is None:
            built = self._build(values)
        is_unknown = built.is_build and not version.build  # Nothing says that this is the build that was accepted.
        if version.checked and (is_new or is_unknown or version.checked != _surroundings(built, self._conditions)):
            failure = self._check(built)
            if failure and built.is_build and not is_new:  # It may hold paths that were true only where it was made.
                built = self._build(values, replacing=built)
                failure = self._check(built)
            if failure:
                raise failure
            builds.set_checked(self._store, version.id, _surroundings(built, self._conditions))
        if built.is_build and builds.pins_of(self._store, version.id) is None:
            _record(self._store, version, built)
        return built

    def _build(self, values: str, replacing: BuiltBot | None = None) -> BuiltBot:
        store, version = self._store, self._version
        if version.build:
            self._note(f"Building {version.name} again, with the packages that it had: {self._why_again(replacing)}...")
        else:
            self._note(f"Building {version.name}...")
        if version.checked:  # First, so that a build whose check is interrupted cannot play.
            builds.set_checked(store, version.id, _NOT_SINCE_REBUILT)
        installed = builds.pins_of(store, version.id)
        beside = replacing is not None
        pruning.make_room_to_build(store)
        with _audited(store, self._cache, version.team if version.sent else None, version.name, version.id):
            return self._cache.build_again(version, self._conditions, installed, values, beside=beside, stop=self._stop)

    def _why_again(self, replacing: BuiltBot | None) -> str:
        if replacing:
            return "its build does not work here"
        if self._version.platform != platform_name():
            return f"it was built for {self._version.platform}"
        return "its build is lost or damaged"

    def _check(self, built: BuiltBot) -> BuildError | None:
        from arena.bots.checks.checklist import check_program  # Most runs never need it.

        self._note(f"Checking {self._version.name} again, since it does not run here as it did when it was accepted...")
        report = check_program(built, self._conditions)
        if report.passed:
            return None
        problem = f"passed its checks when it was accepted, but here it {report.summary.rstrip('.')}"
        cure = "Restore the home from a backup, submit the bot again, or leave it out with --keep-going"
        missing = toolchains.missing_for(self._cache.source(self._version.digest))
        return BuildError(self._version.name, f"{problem}. {cure}", report.details, missing)


def _record(store: Store, version: Version, built: BuiltBot) -> None:
    if built.is_build:
        source = BuildCache(store.home.root).source(version.digest)
        builds.record(store, version.id, built.folder.name, platform_name(), pins.read(built.folder, source))


def _surroundings(built: BuiltBot, conditions: Conditions) -> str:
    """A bot with no build holds no paths, so only the platform can matter to it."""
    return BuildCache(built.home).surroundings(conditions) if built.is_build else platform_name()


def _freeze(cache: BuildCache, entry: Entrant) -> None:
    """A house bot's damaged files are put back from the package, if that still has the same content."""
    if isinstance(entry, Submission):
        cache.freeze(entry.folder, entry.digest)
    elif entry.house and (SAMPLES / entry.name).is_dir() and not cache.has_source(entry.digest):
        with temporary_folder() as workspace:
            if (shipped := stage(SAMPLES / entry.name, Path(workspace))).digest == entry.digest:
                cache.freeze(shipped.folder, entry.digest)
    cache.check_source(entry.digest, entry.name)
