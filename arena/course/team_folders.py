"""Writing a folder for each team."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.errors import InputError
from arena.store.teams import Team, name_key

GRADEBOOK = "gradebook.csv"


def folder_names(teams: Sequence[Team]) -> dict[int, str]:
    """By team id, names that any disk can hold, that stay inside their parent, and that differ in more than case."""
    names, taken = {}, {GRADEBOOK}
    for team in teams:
        safe = re.sub(r"[^\w ,.&()+'-]|^[.-]", "_", team.name)[:60].rstrip(". ") or "team"
        choices = chain([safe], (f"{safe} {number}" for number in count(2)))
        names[team.id] = next(name for name in choices if name_key(name) not in taken)
        taken.add(name_key(names[team.id]))
    return names


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a folder to write in, whose contents then move into `folder`. If writing fails, nothing is left there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(not name.startswith(".") for name in os.listdir(folder)):
            raise InputError(f"{folder} is not empty, and nothing was written. Name a new or empty folder.")
        temporary = TemporaryDirectory(prefix=".arena-", dir=folder)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}. Name a new or empty folder.") from None
    with temporary as staging:
        yield Path(staging)
        for path in list(Path(staging).iterdir()):
            path.rename(folder / path.name)
