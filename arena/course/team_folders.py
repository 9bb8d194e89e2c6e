"""Writing a folder for each team."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from pathlib import Path

from arena.errors import InputError
from arena.files import replacing
from arena.store.teams import Team, name_key

GRADEBOOK = "gradebook.csv"
GRADES = "grades.csv"


def folder_names(teams: Sequence[Team]) -> dict[int, str]:
    """A folder name for each team id. Each is safe on any disk, and no two differ only in case."""
    names, taken = {}, {GRADEBOOK, GRADES}
    for team in teams:
        safe = re.sub(r"[^\w ,.&()+'-]|^[.-]", "_", team.name)[:60].rstrip(". ") or "team"
        choices = chain([safe], (f"{safe} {number}" for number in count(2)))
        names[team.id] = next(name for name in choices if name_key(name) not in taken)
        taken.add(name_key(names[team.id]))
    return names


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yield a folder to write in, whose contents then move into `folder`. If writing fails, nothing is left there."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(not name.startswith(".") for name in os.listdir(folder)):
                raise InputError(f"{folder} is not empty, and nothing was written. Name a new or empty folder.")
            draft = stack.enter_context(replacing(folder))
            draft.mkdir()
        except OSError as error:
            raise InputError(f"Cannot write to {folder}: {error.strerror}. Name a new or empty folder.") from None
        yield draft
