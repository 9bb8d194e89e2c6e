"""`arena verify`."""

import sys
from typing import Annotated, BinaryIO

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import (
    TournamentOption,
)
from arena.cli.output.columns import GAMES_OF_PLANNED
from arena.cli.output.tables import Column, Format, FormatOption, Row, print_table
from arena.context import Context
from arena.errors import InputError
from arena.home import expanded
from arena.results.verify.verification import verify_export, verify_stored
from arena.text import one_line, plural

_CHECKED = {"all": "moves, scores, deals", "play": "moves and scores only", "nothing": "nothing: no cards"}
_COLUMNS = (
    Column("Id", "{tournament}"),
    Column("Kind", "{kind}", left=True),
    Column("Rules", lambda row: row["rules"] + (" (house)" if row["house_rules"] else ""), left=True),
    Column("Bots", lambda row: str(len(row["bots"]))),
    GAMES_OF_PLANNED,
    Column("Forfeits", "{forfeits:,}"),
    Column("Checked", lambda row: _CHECKED[row["checked"]], left=True),
    Column("Secret's hash", lambda row: row["commitment"][:16] + "...", left=True),
)


@command(RESULTS)
def verify(
    context: Context,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="An export, or - for stdin. Default: the stored games.")
    ] = None,
    tournament: TournamentOption = None,
    hashes: Annotated[
        list[str] | None,
        typer.Option("--hash", metavar="HEX", help="The secret's hash as published before play. May be repeated."),
    ] = None,
    partial: Annotated[bool, typer.Option("--partial", help="FILE is an excerpt: let games be missing.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Replay games and check every move, score and deal. Exits 1 at the first that is wrong."""
    if file is None:
        verified = verify_stored(context, tournament, hashes or ())
    else:
        with _open(file) as stream:
            name = "the input" if file == "-" else file
            verified = verify_export(context, stream, name, tournament or (), hashes or (), partial)
    rows: list[Row] = list(map(vars, verified))
    print_table(rows, _COLUMNS, form, notes=_conclusion(rows, bool(hashes)))


def _open(file: str) -> BinaryIO:
    try:
        return sys.stdin.buffer if file == "-" else expanded(file).open("rb")
    except OSError as error:
        cure = f" For a stored tournament, write --tournament {file}." if file.isdigit() else ""
        raise InputError(f"Cannot read {file}: {error.strerror}.{cure}") from None


def _conclusion(rows: list[Row], matched: bool) -> list[str]:
    games, hands, moves = (
        plural(sum(row[f"{noun}s"] for row in rows if row["checked"] != "nothing"), noun)
        for noun in ("game", "hand", "move")
    )
    lines = [f"Verified {games} ({hands}, {moves}): nothing is wrong."]
    for row in rows:
        if row["void"]:
            lines.append(
                f"Tournament {row['tournament']} is void ({one_line(row['void'])}), so its games do not count."
            )
        for bot, reason in row["disqualified"].items():
            lines.append(f"In tournament {row['tournament']}, {bot} is disqualified ({one_line(reason)}).")
        if row["checked"] == "nothing":
            lines.append(
                f"Tournament {row['tournament']} was NOT checked: it was exported before it finished, or pruned."
            )
        elif row["checked"] == "play":
            lines.append(f"Tournament {row['tournament']}'s deals were NOT checked: its secret is not given.")
    if matched:
        lines.append("Every deal is the one that the published hash committed to.")
    elif any(row["checked"] == "all" for row in rows):
        lines.append("To check the deals against the hash published before play, add --hash HEX.")
    return lines
