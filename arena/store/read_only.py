"""The store, opened so that SQLite itself refuses to create, migrate or write it."""

import sqlite3
from pathlib import Path

from arena.errors import InputError
from arena.home import Home
from arena.store import schema
from arena.store.database import Store, StoreError

_BUSY_SECONDS = 10


class ReadOnlyStore(Store):
    """A home with no store, or with one that another process is still creating, reads as empty."""

    def __init__(self, home: Home) -> None:
        self.home = home
        if home.root.is_file():
            raise InputError(f"The arena's home, {home.root}, is a file. Set ARENA_HOME to a folder.")
        self.exists = home.database.exists() and self._connect(home.database)
        if not self.exists:
            self._db = sqlite3.connect(":memory:", isolation_level=None)
            self._prepare()

    def _connect(self, path: Path) -> bool:
        with self._explained():
            uri = f"{path.absolute().as_uri()}?mode=ro"
            self._db = sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
            found = 0
            try:
                found = self._format()
            finally:
                if found != len(schema.MIGRATIONS):
                    self._db.close()
        if 0 < found < len(schema.MIGRATIONS):
            raise StoreError(f"{path} is from an older release of gin-arena. Run `arena tournaments` to upgrade it.")
        return bool(found)
