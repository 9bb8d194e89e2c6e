"""Writes exports as they stream: JSON Lines, CSV, or Parquet. pyarrow is an extra, so only Parquet imports it."""

import csv
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TextIO

from arena.errors import InputError
from arena.files import replacing
from arena.text import csv_cell

if TYPE_CHECKING:
    from arena.results.export.tables import FlatTable

_ROW_GROUP = 20_000
_FROM_USERS = (
    "bot",
    "bot_0",
    "bot_1",
    "opponent",
    "team_0",
    "team_1",
    "reason",
    "rules",
    "content_hash_0",
    "content_hash_1",
)


def write_json_lines(rows: Iterable[Mapping[str, Any]], file: IO[str]) -> None:
    for row in rows:
        file.write(json.dumps(row, separators=(",", ":")) + "\n")


def write_csv(table: "FlatTable", file: IO[str]) -> None:
    if not table.ascii_names:
        file.write("\ufeff")  # Without this mark, Excel reads UTF-8 as a legacy encoding.
    writer, cell = csv.writer(file, lineterminator="\n"), lru_cache(4096, typed=True)(csv_cell)
    writer.writerow(table.columns)
    respelt = [at for at, (name, kind) in enumerate(table.columns.items()) if name in _FROM_USERS or kind is bool]
    for row in map(list, table.rows):
        for at in respelt:
            row[at] = cell(row[at])
        writer.writerow(row)


def write_parquet(table: "FlatTable", file: IO[bytes]) -> None:
    import pyarrow
    from pyarrow import parquet

    types = {int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_(), str: pyarrow.string()}
    schema = pyarrow.schema({name: types[kind] for name, kind in table.columns.items()})
    with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        while group := list(islice(table.rows, _ROW_GROUP)):
            writer.write_table(pyarrow.table(list(zip(*group, strict=True)), schema=schema))


@contextmanager
def open_output(path: Path) -> Iterator[TextIO]:
    """Open a text file that takes the place of `path` only once it is whole. A pipe or device is written directly."""
    is_special = path.exists() and not path.is_file()
    try:
        with (
            nullcontext(path) if is_special else replacing(path.resolve()) as draft,
            draft.open("w", encoding="utf-8", newline="") as file,
        ):
            if path.is_file():
                shutil.copymode(path, draft)  # Exports hold secrets and cards, so a private file stays private.
            yield file
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give --output a file that you can write.") from None
