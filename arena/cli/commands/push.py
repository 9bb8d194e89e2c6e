"""`arena push`."""

from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.options import WaitOption
from arena.cli.output.console import say
from arena.context import Context
from arena.text import one_line


@command(LADDER)
def push(
    context: Context,
    path: Annotated[str, typer.Argument(metavar="PATH", help="A bot's folder, zip or tarball, or a Python file.")],
    wait: WaitOption = True,
) -> None:
    """Send a bot to the ladder that you have joined, and follow its build and checks. Exits as `arena submit` does."""
    from arena.ladder.client import joined

    upload = joined(context).push(path, wait=wait)
    say(f"{upload.status:<10}{one_line(upload.summary, 2000) or '`arena status` shows how it ends.'}")
    raise typer.Exit(upload.exit_code or 0)
