"""`arena similar`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import COURSE, command
from arena.cli.options import LIMITS
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, Row, print_table
from arena.context import Context
from arena.course import similarity
from arena.home import expanded
from arena.settings import Settings
from arena.text import plural


def _bot(row: Row, side: str) -> str:
    bot, team = row[side], row[f"{side}_team"]
    return str(bot) if team in (None, bot.rpartition("@")[0]) else f"{bot} ({team})"


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.1%}"


_COLUMNS = (
    Column("Bot", lambda row: _bot(row, "first"), left=True),
    Column("Is like", lambda row: _bot(row, "second"), left=True),
    Column("Why", "{reason}", left=True),
    Column("Alike", lambda row: _share(row["alike"])),
    Column("Baseline", lambda row: _share(row["baseline"])),
    Column("Note", "{note}", left=True, optional=True),
)


@command(COURSE, "rules", *LIMITS)
def similar(
    context: Context,
    settings: Settings,
    all_versions: Annotated[bool, typer.Option("--all", help="Compare the play of replaced versions too.")] = False,
    sources: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Instead, write each team's source here, for JPlag or Dolos.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """List the pairs of bots that have the same content or play alike. A reason to look, never a verdict."""
    if sources:
        written = similarity.write_sources(context, expanded(sources))
        say(f"Wrote the source of {plural(len(written), 'team')} to {sources}.")
        return
    note("Putting the same positions to every bot...")
    pairs = similarity.similar(context, settings, all_versions=all_versions)
    notes = [
        f"Alike: the share of {pairs[0].positions if pairs else 0} close positions in which both chose the same move.",
        f"A pair is listed from {similarity.ALIKE:.0%}, or {similarity.ALIKE_IF_PLAIN:.0%} if they just shed deadwood.",
        "Baseline: the median for the pairs that are not listed.",
        "This is a reason to read the source, never a verdict: simple bots that were written apart can play alike.",
    ]
    empty = "No two bots have the same content or play alike, and none is a starter kit."
    print_table(list(map(vars, pairs)), _COLUMNS, form, notes=notes, empty=empty)
