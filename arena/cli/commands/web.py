"""`arena web`."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import RESULTS, command
from arena.cli.output.console import note, say
from arena.errors import InputError
from arena.home import Home, expanded
from arena.settings import MOST_GAMES, in_range
from arena.text import plural

_HOST, _PORT, _REPLAYS = "127.0.0.1", 8000, 200
_NO_GAMES_CURE = "Run this where the contest was played, set ARENA_HOME, or play some with: arena tournament"


@command(RESULTS)
def web(
    host: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help=f"Listen here; 0.0.0.0 lets other machines in. Default: {_HOST}."),
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", help=f"0 picks a free one. Default: {_PORT}.")] = None,
    export: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write the site as static files, and do not serve it.")
    ] = None,
    replays: Annotated[
        int | None, typer.Option(metavar="N", help=f"How many replays an export holds. Default: {_REPLAYS}.")
    ] = None,
    anonymize: Annotated[bool, typer.Option("--anonymize", help="Replace the bots' names with numbers.")] = False,
) -> None:
    """Serve leaderboards, cross-tables and replays as a read-only site, or export it."""
    home = Home.from_environment()
    if export is None:
        if replays is not None:
            raise InputError("--replays goes with --export DIR. The live site has every replay.")
        _serve(home, _HOST if host is None else host, _PORT if port is None else port, anonymize)
    elif host is not None or port is not None:
        raise InputError("--export writes files and serves nothing, so it takes no --host or --port.")
    elif not export:
        raise InputError("--export needs a folder, as in: arena web --export site")
    else:
        _export(home, expanded(export), _REPLAYS if replays is None else replays, anonymize)


def _serve(home: Home, host: str, port: int, anonymize: bool) -> None:
    from arena.web.app import create_app
    from arena.web.server import Listener

    in_range("--port", port, 0, 65535)
    if not _introduce(home, anonymize):
        note(f"No games in {home.root} yet. Play some with: arena tournament")
    listener = Listener.bind(host, port)
    failures = logging.getLogger("arena.web")  # Shown even without --verbose, since visitors are sent here for them.
    failures.addHandler(logging.StreamHandler())
    failures.propagate = False
    site = create_app(home, anonymize=anonymize)
    if not listener.private:
        note("Anyone who can reach this machine can read the site: it has no password.")
    note(f"Serving {home.root}, read-only. Ctrl-C stops it.")
    say(listener.url)
    sys.stdout.flush()
    listener.serve(site)
    raise KeyboardInterrupt  # The server swallows it, and an interrupted command exits with 130.


def _export(home: Home, folder: Path, replays: int, anonymize: bool) -> None:
    from arena.web.export import export

    in_range("--replays", replays, 0, MOST_GAMES)
    if not _introduce(home, anonymize):
        raise InputError(f"There are no games in {home.root}, so {folder} was left alone. {_NO_GAMES_CURE}")
    note(f"Writing the site to {folder}...")
    done = export(home, folder, replays=replays, anonymize=anonymize)
    more = " --replays N changes how many." if done.replays == replays < done.games else ""
    held = f"{plural(done.replays, 'replay')} of {plural(done.games, 'game')}"
    note(f"Wrote {plural(done.pages, 'page')}, with {held}.{more}")
    say((folder.resolve() / "index.html").as_uri())


def _introduce(home: Home, anonymize: bool) -> bool:
    """Migrate the store, or fail now if it cannot be read, and say who is who. Returns whether anything was played."""
    from arena.context import Context
    from arena.results.visibility import Viewer
    from arena.web.pages.reader import open_site

    with open_site(Context(home, may_be_new=True), Viewer(anonymous=anonymize), migrate=True) as site:
        played, names = bool(site.tournament_count), site.real_names()
    if anonymize and names:
        note("The names behind the numbers, which the site does not hold:")
        for alias, name in names.items():
            note(f"  {alias}  {name}")
    return played
