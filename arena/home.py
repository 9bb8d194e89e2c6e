"""Where an arena keeps its state."""

import os
from dataclasses import dataclass
from pathlib import Path

from arena.errors import InputError


def expanded(path: str | os.PathLike[str]) -> Path:
    """With `~` read as a shell reads it. `Path.expanduser` raises where it names no user, as in `~games.csv`."""
    return Path(os.path.expanduser(path))


@dataclass(frozen=True)
class Home:
    """The folder `$ARENA_HOME`. Nothing is made until there is something to store."""

    root: Path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(expanded(os.environ.get("ARENA_HOME") or ".arena").absolute())

    def overlooked(self) -> Path | None:
        """A home in a folder above, which was probably meant, if this one is the default and has no store."""
        if os.environ.get("ARENA_HOME") or os.path.exists(self.database):
            return None
        above = (Home(folder / self.root.name) for folder in self.root.parent.parents)
        return next((home.root for home in above if os.path.exists(home.database)), None)

    @property
    def database(self) -> Path:
        return self.root / "arena.db"

    @property
    def contest(self) -> Path:
        return self.root / "contest.toml"

    @property
    def reviews(self) -> Path:
        """What the engine has said of games. It may be deleted."""
        return self.root / "reviews"

    def log(self, tournament: int, version: int) -> Path:
        """A bot's log in a tournament. Names are the users' own, so paths hold ids."""
        return self.root / "logs" / str(tournament) / f"{version}.log"

    def lock(self, tournament: int) -> Path:
        return self.root / "locks" / f"{tournament}.lock"

    def upload(self, number: int) -> Path:
        """An archive that a team has sent to the ladder, until it has been built."""
        return self.root / "uploads" / f"{number}.archive"

    def upload_log(self, number: int) -> Path:
        return self.upload(number).with_suffix(".log")

    def create(self) -> None:
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)  # It holds the secrets of running tournaments.
            (self.root / "locks").mkdir(exist_ok=True)
            problem = None if os.access(self.root, os.W_OK) else "permission denied"
        except OSError as error:
            problem = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        if problem:
            raise InputError(
                f"Cannot write to the arena's home, {self.root}: {problem}. Set ARENA_HOME to a folder you can write."
            )
