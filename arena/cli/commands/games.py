"""The commands that read stored games: `replay`, `export` and `verify`."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from arena.cli.app import RESULTS, command
from arena.cli.options import CertificateOption, KeyOption, ListenOption, TournamentOption
from arena.cli.output.console import note, say
from arena.cli.output.tables import GAMES_OF_PLANNED, Column, Format, FormatOption, Row, print_table
from arena.context import Context
from arena.errors import InputError
from arena.home import expanded
from arena.settings import Settings
from arena.text import one_line, plural


@command(RESULTS, "sandbox")
def replay(
    context: Context,
    settings: Settings,
    game: Annotated[int, typer.Argument(metavar="GAME", help="A game's id.")],
    viewer: Annotated[
        str | None, typer.Option("--as", metavar="BOT", help="Show only what this bot, or seat 0 or 1, could see.")
    ] = None,
    hand: Annotated[int | None, typer.Option(metavar="H", help="Only this hand, counted from 1.")] = None,
    move: Annotated[int | None, typer.Option(metavar="M", help="Only this decision of that hand.")] = None,
    ask: Annotated[str | None, typer.Option(metavar="BOT", help="Put that decision to this bot.")] = None,
    attach: Annotated[
        bool, typer.Option("--attach", help="Put it to a bot that you start by hand, with its clock off.")
    ] = False,
    ladder: Annotated[bool, typer.Option("--ladder", help="Fetch it from the ladder that you have joined.")] = False,
    export: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Read the game from this export, not from the home.")
    ] = None,
    review: Annotated[
        bool, typer.Option("--review/--no-review", help="Whether to mark mistakes and graph the win chance.")
    ] = True,
    listen: ListenOption = None,
    tls_cert: CertificateOption = None,
    tls_key: KeyOption = None,
) -> None:
    """Tell a game move by move, or put one of its decisions to a bot."""
    from arena.cli.output.narration import print_judgement, print_replay
    from arena.results.replays import finding
    from arena.results.replays.exported import load_exported
    from arena.results.review.reviews import review_game
    from arena.runs.attaching import endpoint_for

    if (ask is not None or attach) and (hand is None or move is None):
        raise InputError(f"Say which decision to ask with --hand and --move. `arena replay {game}` numbers them.")
    if move is not None and hand is None:
        raise InputError("Moves are numbered within a hand, so --move needs --hand.")
    endpoint = endpoint_for(context, attach, listen, tls_cert, tls_key)
    if ladder:
        from arena.ladder.client import joined

        found = joined(context).replay(game)
    else:
        found = load_exported(export, game) if export else finding.load(context, game)
    seat = None if viewer is None else found.seat_of(viewer)
    reviewed = partial(review_game, context.home, found.game.record, found.replay.rules)
    if hand is None or move is None:
        print_replay(found, seat, hand, reviewed((0, 1) if seat is None else [seat]) if review else None)
        return
    from arena.runs.decisions import GameDecision  # Only this part needs grpc.
    from arena.runs.entrants import make_ready

    decision = GameDecision(found, hand, move, seat)
    bot = None if ask is None or attach else make_ready(context, ask, settings)
    say("\n".join(decision.position()))
    sys.stdout.flush()  # It should be there to read while the bot is stopped in a debugger.
    if bot or attach:
        answered = decision.ask(bot) if bot else decision.ask_attached(context, endpoint)
        say("\n".join(answered.lines))
        raise typer.Exit(0 if answered.legal else 1)
    if review:
        print_judgement(reviewed([found.mover(hand, move)]), hand, move)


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
    from arena.cli.output.exports import open_output, write_csv, write_json_lines, write_parquet
    from arena.results import history
    from arena.results.export.tables import flat_table

    output = None if output is None or output == Path("-") else expanded(output)
    form = form or _format_of(output)
    if form is ExportFormat.parquet:
        if find_spec("pyarrow") is None:
            raise InputError("Parquet needs pyarrow. In gin-arena's folder, run: pip install '.[parquet]'")
        if output is None and sys.stdout.isatty():
            raise InputError("Parquet is not text. Name a file for it, as in: --output games.parquet")
    with open_output(output) if output else nullcontext(sys.stdout) as file:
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


_CHECKED = {"all": "moves, scores, deals", "play": "moves and scores only", "nothing": "nothing: no cards"}
_VERIFY_COLUMNS = (
    Column("Id", "{tournament}"),
    Column("Kind", "{kind}", left=True),
    Column("Rules", lambda row: row["rules"] + (" (house)" if row["house_rules"] else ""), left=True),
    Column("Bots", lambda row: str(len(row["bots"]))),
    GAMES_OF_PLANNED,
    Column("Forfeits", "{forfeits:,}"),
    Column("Checked", lambda row: "nothing: pruned" if row["pruned"] else _CHECKED[row["checked"]], left=True),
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
    from arena.results.verify.verification import verify_export, verify_stored

    if file is None:
        verified = verify_stored(context, tournament, hashes or ())
    else:
        with _open(file) as stream:
            name = "the input" if file == "-" else file
            verified = verify_export(context, stream, name, tournament or (), hashes or (), partial)
    rows: list[Row] = list(map(vars, verified))
    print_table(rows, _VERIFY_COLUMNS, form, notes=_conclusion(rows, bool(hashes)))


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
        if row["pruned"]:
            lines.append(f"Tournament {row['tournament']} was NOT checked: the ladder has pruned its cards.")
        elif row["checked"] == "nothing":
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
