"""`arena doctor`."""

from arena.bots import setup
from arena.cli.app import SETUP, command
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context

_COLUMNS = (
    Column("Check", lambda row: f"{row['name']} kit" if row["kind"] == "kit" else row["name"], left=True),
    Column("Status", lambda row: "ok" if row["ok"] else "MISSING", left=True),
    Column("Detail", "{detail}", left=True),
)


@command(SETUP)
def doctor(context: Context, form: FormatOption = Format.table) -> None:
    """Report the protections and toolchains on this machine, and how to get any that are missing."""
    checks = setup.doctor(context)
    fixes = [f"{check.name}: {check.fix}" for check in checks if check.fix]
    print_table(list(map(vars, checks)), _COLUMNS, form, notes=fixes or ["Nothing is missing."])
