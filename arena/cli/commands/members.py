"""`arena members`."""

from arena.cli.app import LADDER, command
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context


@command(LADDER)
def members(context: Context, form: FormatOption = Format.table) -> None:
    """List who has joined the ladder, with the number of each one's token."""
    from arena.ladder.members import tokens

    columns = [
        Column("Token", "{id}"),
        *(Column(key.title(), f"{{{key}}}", left=True) for key in ("team", "name", "joined")),
    ]
    print_table(list(map(vars, tokens(context))), columns, form, empty="Nobody has joined. Try: arena invite TEAM")
