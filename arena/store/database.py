"""Opening the store, migrating it, and its transactions."""

import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, InputError, NoStoreError
from arena.files import FileLock
from arena.home import Home
from arena.store import migrations, schema

_log = logging.getLogger(__name__)
_LONGEST_PATH = 480  # SQLite refuses a path of more than 512 bytes, suffixes included.
_SMALLEST_DATABASE = 512
LARGEST_ID = (1 << 63) - 1


class StoreError(ArenaError):
    """The store could not be read or written. What was committed before is intact."""


class DamagedStoreError(StoreError):
    """The file is not as it was written."""


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Store:
    """One connection, for one thread. The queries are functions in this package's other modules.

    A home with no store raises NoStoreError. With `create` it gets one, and with `missing_ok` it is left as it is
    and reads as an empty store that refuses writes. With `read_only`, SQLite refuses to migrate or write it.
    A home that cannot be written can still be read, whatever its format.
    """

    def __init__(self, home: Home, *, create: bool = False, missing_ok: bool = False, read_only: bool = False) -> None:
        self.home = home
        self._busy_seconds = 10 if read_only else 120
        if len(os.fsencode(os.path.realpath(home.database))) > _LONGEST_PATH:
            raise InputError(f"SQLite cannot open a path as long as {home.database}. Set a shorter ARENA_HOME.")
        if create:
            home.create()
        elif os.path.isfile(home.root):
            raise InputError(f"The arena's home, {home.root}, is a file. Set ARENA_HOME to a folder.")
        self.exists = create or os.path.exists(home.database)
        if not (self.exists or missing_ok):
            raise NoStoreError(home.root)
        self._writable = self.exists and all(os.access(path, os.W_OK) for path in (home.root, home.database))
        with self._explained():
            if create and not os.path.exists(home.database):
                self._writable = True
                self._create()
            self._connect(self._uri(read_only) if self.exists else ":memory:")
            try:
                if (found := self._format()) < len(migrations.MIGRATIONS):
                    if self.exists and not found:
                        raise self.damaged("it holds no tables")
                    if found and not self._writable:
                        self._switch_to_a_copy()
                    elif found and read_only:
                        raise StoreError(f"{home.database} is from an older release. `arena tournaments` upgrades it.")
                    self._migrate()
                self._db.execute("PRAGMA synchronous = FULL")  # Some builds default to less.
                self._db.execute("PRAGMA foreign_keys = ON")
                self._db.execute(f"PRAGMA query_only = {not self._writable}")
            except BaseException:
                self._db.close()
                raise

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    def rows(self, sql: str, values: Sequence[object] = ()) -> Iterator[Any]:
        """Stream a query's rows, as tuples."""
        with self._explained():
            for row in self._db.execute(sql, values):  # noqa: UP028 (yield from would close the cursor late)
                yield row

    def row(self, sql: str, values: Sequence[object] = ()) -> Any:
        """A query's first row, or None."""
        try:
            return self._db.execute(sql, values).fetchone()
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def execute(self, sql: str, values: Sequence[object] = ()) -> int:
        """Run a statement inside `writing`, and return the id of the last row inserted."""
        return self._db.execute(sql, values).lastrowid or 0

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._db.executemany(sql, rows)

    def copy_to(self, path: "os.PathLike[str]") -> None:
        """Write the store as it stands at one moment to a new file, though others are writing."""
        with self._explained(), closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing, and one writer at a time across processes. It may be nested."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Queries inside see the store as it was at one moment, though a tournament is running."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def caching(self) -> Iterator[None]:
        """As `writing`, but for data that can be worked out again.

        If the home cannot be written, the data goes to a temporary copy of the store, which lasts until `close`.
        """
        if not self._writable:
            with self._explained():
                self._switch_to_a_copy()
        try:
            with self.writing():
                yield
        finally:
            self._db.execute(f"PRAGMA query_only = {not self._writable}")

    def damaged(self, problem: object) -> StoreError:
        return DamagedStoreError(
            f"{self.home.database} is damaged: {problem}. Restore it from a copy, or set another ARENA_HOME."
        )

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._db.in_transaction:
            yield
            return
        with self._explained():
            self._db.execute(begin)
            try:
                yield
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    def _connect(self, uri: str) -> None:
        self._db = sqlite3.connect(uri, uri=True, timeout=self._busy_seconds, isolation_level=None)
        self._db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain fsync stops at the drive's cache.

    def _uri(self, read_only: bool) -> str:
        path = self.home.database.absolute()
        if path.stat().st_size < _SMALLEST_DATABASE:  # SQLite would take it for a new one, and delete its log.
            raise self.damaged("it is empty or cut short")
        if self._writable:
            return f"{path.as_uri()}?mode={'ro' if read_only else 'rw'}"
        # With no log to read, SQLite would try to make one. With one, `immutable` would miss the newest games.
        log = Path(f"{path}-wal")
        return f"{path.as_uri()}?mode=ro&immutable={not (log.exists() and log.stat().st_size):d}"

    def _create(self) -> None:
        """Make a new store under another name, and then move it into place.

        So it appears whole or not at all, and an empty store can only be a damaged one.
        """
        path = self.home.database.resolve()
        draft = Path(f"{path}.new")
        with FileLock(self.home.root / "locks" / "new-store").take():
            if path.exists():
                return
            for leftover in (draft, f"{draft}-wal", f"{draft}-journal", f"{path}-wal", f"{path}-shm"):
                Path(leftover).unlink(missing_ok=True)
            self._connect(draft.as_uri())
            with closing(self._db):
                self._migrate()
                self._db.execute("PRAGMA journal_mode = WAL")
            draft.rename(path)

    def _switch_to_a_copy(self) -> None:
        """Go on with a copy of the store, which SQLite keeps in a temporary file and deletes on closing."""
        with closing(self._db) as original:
            self._connect("")
            original.backup(self._db)

    def _migrate(self) -> None:
        _log.debug("Bringing the store in %s to format %d", self.home.root, len(migrations.MIGRATIONS))
        with self.writing():
            found = self._format()  # Read again: another process may have been first.
            migrations.migrate(self._db, self.home.root, found)

    def _format(self) -> int:
        found, owner, tables = self._db.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if found > len(migrations.MIGRATIONS):
            raise StoreError(
                f"{self.home.database} is from a newer release of gin-arena (format {found}; this one reads up to"
                f" {len(migrations.MIGRATIONS)}). It was left untouched. Upgrade gin-arena, or set another ARENA_HOME."
            )
        if tables and owner != schema.APPLICATION_ID:
            raise InputError(f"{self.home.database} is another program's database. Set another ARENA_HOME.")
        return int(found)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explain(error) from None

    def _explain(self, error: sqlite3.Error) -> Exception:
        code, path = getattr(error, "sqlite_errorcode", 0) & 0xFF, self.home.database
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            return StoreError(f"Cannot write to {path}: {error}. If the disk is full, free some space.")
        if code == sqlite3.SQLITE_CANTOPEN and self.exists and not self._writable:
            return InputError(f"Cannot read {path} where it is: {error}. Copy the home to a folder you can write.")
        if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
            return InputError(f"Cannot write to {path}: {error}. Set ARENA_HOME to a folder you can write.")
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return self.damaged(error)
        if str(error).startswith("Could not decode"):  # It has no code, and quotes the text.
            return self.damaged("some of its text cannot be read")
        if code == sqlite3.SQLITE_BUSY:
            return StoreError(
                f"Another program has kept {path} locked for {self._busy_seconds} s. Close it and try again."
            )
        return error  # The arena's own mistake.
