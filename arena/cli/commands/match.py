"""`arena match`."""

from typing import Annotated

import typer

from arena.cli.app import PLAY, command
from arena.cli.options import (
    PLAYING,
    BotArgument,
    CertificateOption,
    KeyOption,
    ListenOption,
)
from arena.cli.output.results import print_match
from arena.cli.output.tables import Format, FormatOption
from arena.context import Context
from arena.runs.attaching import endpoint_for
from arena.runs.matches import play_match
from arena.settings import Settings


@command(PLAY, "games", *PLAYING)
def match(
    context: Context,
    settings: Settings,
    first: BotArgument,
    second: Annotated[str, typer.Argument(metavar="BOT", help="Its opponent, which may be the same bot.")],
    attach: Annotated[
        str | None, typer.Option(metavar="BOT", help="Wait for you to start this one by hand, with its clock off.")
    ] = None,
    listen: ListenOption = None,
    tls_cert: CertificateOption = None,
    tls_key: KeyOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Play two bots against each other. The games are stored but not rated."""
    endpoint = endpoint_for(context, attach is not None, listen, tls_cert, tls_key)
    print_match(play_match(context, first, second, settings, attach, endpoint), form)
