"""`arena serve`."""

import logging
import sys
from ipaddress import ip_address
from logging.handlers import RotatingFileHandler
from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.options import LIMITS
from arena.cli.output.console import note, say
from arena.context import Context
from arena.errors import InputError
from arena.home import Home
from arena.settings import Settings, in_range

_LOG_SIZE, _OLD_LOGS = 10 << 20, 3


@command(LADDER, "rules", "jobs", "scheduler", *LIMITS)
def serve(
    context: Context,
    settings: Settings,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Listen here; 0.0.0.0 is all.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", help="0 picks a free one.")] = 8000,
    proxy: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="The IP address of a TLS proxy in front, such as 127.0.0.1.")
    ] = None,
) -> None:
    """Host a ladder: take teams' uploads, build and play them, and serve the table.

    Quotas go in the contest file. Here the sandbox is required, and a build has 300 s unless you say otherwise.
    """
    from arena.ladder.hosting import hosting
    from arena.web.ladder import gate
    from arena.web.server import Listener

    in_range("--port", port, 0, 65535)
    try:
        proxy = proxy and str(ip_address(proxy))
    except ValueError:
        raise InputError(f"--proxy takes the IP address that the proxy calls from, not '{proxy}'.") from None
    listener = Listener.bind(host, port)
    with hosting(context, settings) as ladder:
        _keep_logs(context.home)
        if not (listener.private or proxy):
            note("There is no TLS, so anyone on the network could read members' tokens. See docs/ladder.md.")
        note(f"Serving the ladder in {context.home.root}. `arena invite TEAM` makes a code. Ctrl-C stops it.")
        say(listener.url)
        sys.stdout.flush()
        gate.serve(listener, ladder, proxy)
    note("Stopped. Whatever was in hand will be taken up by the next `arena serve`.")


def _keep_logs(home: Home) -> None:
    """Requests go to a file, and whatever needs the organiser to stderr."""
    (home.root / "logs").mkdir(exist_ok=True)
    file = RotatingFileHandler(home.root / "logs" / "requests.log", maxBytes=_LOG_SIZE, backupCount=_OLD_LOGS)
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("arena.requests").addHandler(file)
    logging.getLogger("arena.requests").setLevel(logging.INFO)
    if not logging.getLogger("arena").isEnabledFor(logging.DEBUG):
        failures = logging.StreamHandler()
        failures.setLevel(logging.ERROR)
        logging.getLogger("arena").addHandler(failures)
