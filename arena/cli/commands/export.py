"""`arena export`."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import TournamentOption
from arena.cli.output.console import note
from arena.cli.output.exports import replacing, write_csv, write_json_lines, write_parquet
from arena.context import Context
from arena.errors import InputError
from arena.home import expanded
from arena.results import history
from arena.results.export.tables import flat_table


class ExportFormat(StrEnum):
    jsonl = "jsonl"
    csv = "csv"
    parquet = "parquet"


@command(RESULTS)
def export(
    context: Context,
    tournament: TournamentOption = None,
    bot: Annotated[
        str | None, typer.Option("--bot", metavar="BOT", help="Only the games of this bot, version or team.")
    ] = None,
    rows: Annotated[
        str | None, typer.Option(metavar="games|hands|decisions", help="Write a flat table, with a row for each.")
    ] = None,
    form: Annotated[
        ExportFormat | None,
        typer.Option("--format", case_sensitive=False, help="Default: as --output ends, or else jsonl."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here, and not to stdout.")
    ] = None,
) -> None:
    """Write games as JSON Lines, or a flat table as CSV or Parquet, in schedule order. Default: every tournament."""
    output = None if output is None or output == Path("-") else expanded(output)
    form = form or _format_of(output)
    if form is ExportFormat.parquet:
        if find_spec("pyarrow") is None:
            raise InputError("Parquet needs pyarrow. In gin-arena's folder, run: pip install '.[parquet]'")
        if output is None and sys.stdout.isatty():
            raise InputError("Parquet is not text. Name a file for it, as in: --output games.parquet")
    with replacing(output) if output else nullcontext(sys.stdout) as file:
        if form is ExportFormat.jsonl and rows is None:
            write_json_lines(map(vars, history.games(context, tournament, bot)), file)
        else:
            table = flat_table(context, "games" if rows is None else rows, tournament, bot)
            if form is ExportFormat.parquet:
                write_parquet(table, file.buffer)
            elif form is ExportFormat.csv:
                write_csv(table, file)
            else:
                write_json_lines((row._asdict() for row in table.rows), file)
        file.flush()
    if output:
        note(f"Wrote {output}.")


def _format_of(output: Path | None) -> ExportFormat:
    ending = output.suffix.lower()[1:] if output else ""
    if ending in ("", "json", "ndjson"):
        return ExportFormat.jsonl
    if ending not in ExportFormat.__members__:
        raise InputError(f"{output} does not end in .jsonl, .csv or .parquet. Rename it, or give --format.")
    return ExportFormat(ending)
