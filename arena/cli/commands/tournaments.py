"""`arena tournaments`."""

from arena.cli.app import RESULTS, command
from arena.cli.output.columns import GAMES_OF_PLANNED
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context
from arena.results import history

_COLUMNS = (
    Column("Id", "{id}"),
    Column("Name", lambda row: row["name"] or "", left=True, optional=True),
    Column("Kind", "{kind}", left=True),
    Column("Started (UTC)", lambda row: row["started"][:16].replace("T", " "), left=True),
    Column("Rules", "{rules}", left=True),
    GAMES_OF_PLANNED,
    Column("Status", lambda row: "void" if row["void"] else row["status"], left=True),
    Column("Sandbox", lambda row: "yes" if row["filtered"] else "unfiltered" if row["sandboxed"] else "no", left=True),
    Column("Bots", lambda row: f"{len(row['bots'])} bots" if row["bots"][3:] else ", ".join(row["titles"]), left=True),
    Column("Verdict", lambda row: row["verdict"] or "", left=True, optional=True),
    Column("Why void", lambda row: row["void"] or "", left=True, optional=True),
)


@command(RESULTS)
def tournaments(context: Context, form: FormatOption = Format.table) -> None:
    """List tournaments, matches and comparisons. JSON and CSV add each one's hash and, once finished, its secret."""
    rows = list(map(vars, history.list_tournaments(context)))
    print_table(rows, _COLUMNS, form, empty="No tournaments yet. Play one with: arena tournament")
