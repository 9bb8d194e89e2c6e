"""One table in five formats, and the columns that tables share. JSON and CSV get every key of every row."""

import csv
import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

import typer

from arena.cli.output.console import note, say
from arena.rules import Rules
from arena.text import aligned, column_widths, csv_cell, one_line

Row = Mapping[str, Any]


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    markdown = "markdown"
    latex = "latex"

    @property
    def for_people(self) -> bool:
        return self in (Format.table, Format.markdown, Format.latex)


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the table.", case_sensitive=False)]


@dataclass(frozen=True)
class Column:
    title: str
    cell: str | Callable[[Row], str]
    """A format string over the row's keys, such as `{mu:.2f}`, or a function of the row."""
    left: bool = False
    optional: bool = False
    """Whether to leave the column out when every cell is empty."""

    def text(self, row: Row) -> str:
        return one_line(self.cell.format_map(row) if isinstance(self.cell, str) else self.cell(row))


def print_table(
    rows: Sequence[Row],
    columns: Sequence[Column],
    form: Format,
    *,
    title: str = "",
    notes: Sequence[str] = (),
    empty: str = "",
    gap: int = 2,
) -> None:
    """Print rows in the chosen format.

    `notes` go under the table, for people only. `empty` says, on stderr, what to do when there are no rows.
    """
    if form is Format.json:
        print_json(rows)
    elif form is Format.csv:
        _print_csv(rows)
    elif rows:
        columns = [column for column in columns if not column.optional or any(column.text(row) for row in rows)]
        cells = [[column.text(row) for column in columns] for row in rows]
        if form is Format.markdown:
            _print_markdown(title, columns, cells, notes)
        elif form is Format.latex:
            lines = [[column.title for column in columns], *cells]
            say("\n".join(_latex_table(title, [column.left for column in columns], lines, notes)))
        else:
            _print_aligned(title, columns, cells, notes, gap)
    if not rows and empty:
        note(empty)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_sentence(text: str, form: Format) -> None:
    """A line of prose for people, after a table."""
    say()
    if form is Format.markdown:
        say(_markdown(text))
    elif form is Format.latex:
        say(latex_escaped(text))
    else:
        say(text)


def _print_aligned(
    title: str, columns: Sequence[Column], cells: list[list[str]], notes: Sequence[str], gap: int
) -> None:
    headings = [column.title for column in columns]
    rule = ["-" * width for width in column_widths([headings, *cells])]
    right = {at for at, column in enumerate(columns) if not column.left}
    head, *body = aligned([headings, rule, *cells], right, gap)
    if title:
        say(f"{title}\n")
    typer.secho(head, bold=True)
    say("\n".join(body))
    if notes:
        say("\n" + "\n".join(notes))


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", one_line(text, 1000))


def _print_markdown(title: str, columns: Sequence[Column], cells: list[list[str]], notes: Sequence[str]) -> None:
    if title:
        say(f"**{_markdown(title)}**\n")
    say(f"| {' | '.join(_markdown(column.title) for column in columns)} |")
    say(f"|{'|'.join(':---' if column.left else '---:' for column in columns)}|")
    for line in cells:
        say(f"| {' | '.join(map(_markdown, line))} |")
    for text in notes:
        say(f"\n{_markdown(text)}")


def _print_csv(rows: Sequence[Row]) -> None:
    if not rows:
        return
    lines = [[csv_cell(key) for key in rows[0]], *([csv_cell(row[key]) for key in rows[0]] for row in rows)]
    if not all(str(cell).isascii() for line in lines for cell in line):
        sys.stdout.write("\ufeff")  # Without this mark, Excel reads UTF-8 as a legacy encoding.
    csv.writer(sys.stdout, lineterminator="\n").writerows(lines)


_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # At the start of a row, \\ would take them as its own.
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
    }
)


def latex_escaped(text: str) -> str:
    escaped = one_line(text, 1000).translate(_LATEX_ESCAPES)
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)  # Doubled, these characters would be set as ligatures.


def _latex_table(
    title: str, left: Sequence[bool], lines: Sequence[Sequence[str]], notes: Sequence[str]
) -> Iterator[str]:
    """LaTeX that needs no package. The first of `lines` is the head, and `left` says which columns are aligned left."""
    head, *body = (rf"{' & '.join(map(latex_escaped, line))} \\" for line in lines)
    yield from (r"\begin{table}[htbp]", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}")
    if title:
        yield rf"\caption{{{latex_escaped(title)}}}"
    yield rf"\begin{{tabular}}{{{''.join('l' if is_left else 'r' for is_left in left)}}}"
    yield from (r"\hline", head, r"\hline", *body, r"\hline", r"\end{tabular}")
    for text in notes:
        yield rf"\par\smallskip {latex_escaped(text)}"
    yield r"\end{table}"


BOT = Column("Bot", lambda row: row.get("title") or f"{row['bot']}@{row['version']}", left=True)
TEAM = Column("Team", lambda row: "" if row["team"] in (None, row["bot"]) else row["team"], left=True, optional=True)
WIN_RATE = Column("Win rate", lambda row: f"{row['win_rate']:.1%}" if row["games"] else "")
INTERVAL = Column("95% interval", lambda row: f"{100 * row['interval_low']:.1f}-{100 * row['interval_high']:.1f}")
GAMES_OF_PLANNED = Column(
    "Games", lambda row: f"{row['games']:,}" + (f"/{row['planned']:,}" if row["games"] < row["planned"] else "")
)


def record_columns(rules: Rules) -> list[Column]:
    """Wins, losses, how many of those were forfeits, and winnings where there are stakes."""
    return [
        Column("Games", "{games:,}"),
        Column("Won", "{wins:,}"),
        Column("Lost", "{losses:,}"),
        Column("Forfeits", "{forfeits:,}"),
        Column("Drawn", lambda row: f"{row['draws']:,}" if row["draws"] else "", optional=True),
        *([Column("Net winnings", "{winnings:+,}")] if rules.payout != "none" else []),
    ]
