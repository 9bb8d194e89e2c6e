"""The organiser's commands for a ladder: `serve`, `invite`, `members`, `revoke`, `season` and `backup`."""

import logging
import sys
from dataclasses import asdict
from enum import StrEnum
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.options import LIMITS
from arena.cli.output.console import note, say
from arena.cli.output.ladder import print_standing, season_in_words
from arena.cli.output.tables import Column, Format, FormatOption, print_json, print_table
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
    from arena.web.app import create_app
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
            note("There is no TLS, so others on the network could read tokens. See docs/organisers/ladder.md.")
        note(f"Serving the ladder in {context.home.root}. `arena invite TEAM` makes a code. Ctrl-C stops it.")
        say(listener.url)
        sys.stdout.flush()
        listener.serve(create_app(context.home, ladder=ladder, https=bool(proxy)), proxy or None)
    note("Stopped. Whatever was in hand will be taken up by the next `arena serve`.")


def _keep_logs(home: Home) -> None:
    """Requests go to a file, and whatever needs the organiser to stderr."""
    from logging.handlers import RotatingFileHandler

    (home.root / "logs").mkdir(exist_ok=True)
    file = RotatingFileHandler(home.root / "logs" / "requests.log", maxBytes=_LOG_SIZE, backupCount=_OLD_LOGS)
    file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("arena.requests").addHandler(file)
    logging.getLogger("arena.requests").setLevel(logging.INFO)
    if not logging.getLogger("arena").isEnabledFor(logging.DEBUG):
        failures = logging.StreamHandler()
        failures.setLevel(logging.ERROR)
        logging.getLogger("arena").addHandler(failures)


@command(LADDER)
def invite(
    context: Context,
    teams: Annotated[list[str] | None, typer.Argument(metavar="TEAM...", help="A team's name, new or not.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every team here, as `arena roster` has them.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Make a code with which a team's members join the ladder. Earlier codes work until revoked."""
    from arena.ladder import members

    rows = members.invite(context, teams or (), roster=everyone)
    columns = [Column("Team", "{team}", left=True), Column("Code", "{code}", left=True)]
    print_table(list(map(vars, rows)), columns, form, notes=["Hand them out now: a code cannot be shown again."])


@command(LADDER)
def members(context: Context, form: FormatOption = Format.table) -> None:
    """List who has joined the ladder, with the number of each one's token."""
    from arena.ladder.members import tokens

    columns = [
        Column("Token", "{id}"),
        *(Column(key.title(), f"{{{key}}}", left=True) for key in ("team", "name", "joined")),
    ]
    print_table(list(map(vars, tokens(context))), columns, form, empty="Nobody has joined. Try: arena invite TEAM")


@command(LADDER)
def revoke(
    context: Context,
    team: Annotated[str, typer.Argument(metavar="TEAM")],
    codes: Annotated[bool, typer.Option("--codes", help="Only its codes. Those who have joined stay.")] = False,
    token: Annotated[int | None, typer.Option(metavar="N", help="Only this token, from `arena members`.")] = None,
) -> None:
    """Revoke a team's codes and its members' tokens. Its bot goes on playing."""
    from arena.ladder import members

    say(members.revoke(context, team, codes=codes, token=token))


class SeasonStep(StrEnum):
    freeze = "freeze"
    open = "open"
    final = "final"
    publish = "publish"


@command(LADDER, "games", "deals", "jobs", "scheduler")
def season(
    context: Context,
    settings: Settings,
    step: Annotated[SeasonStep | None, typer.Argument(help="Without one, show how the season stands.")] = None,
    deadline: Annotated[
        str | None, typer.Option(metavar="TIME", help="Freeze at this time, such as '2030-05-17 23:59'; or none.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Show the ladder's season, set its deadline, freeze or open it, play its final, or publish that."""
    from arena.ladder import table
    from arena.ladder.season import current_season, freeze, publish, reopen, set_deadline

    if deadline is not None:
        set_deadline(context, deadline)
    if step is SeasonStep.final:
        from arena.ladder.final import play_final

        final = play_final(context, settings)
        published = current_season(context).final == final.id  # Until then, its skills are nobody's rating.
        print_standing(
            final.ratings, form, f"The final, tournament {final.id}", table.left_out(context), rated=published
        )
        if not published:
            note("\nOnly you can see this, until: arena season publish")
        return
    if step is not None:
        {"freeze": freeze, "open": reopen, "publish": publish}[step](context)
    now = current_season(context)
    if form is Format.json:
        print_json(asdict(now))
    elif step or deadline is not None:
        say(season_in_words(now))
    else:
        print_standing(table.leaderboard(context), form, season_in_words(now), table.left_out(context))


@command(LADDER)
def backup(context: Context, folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the home, though it is being served or played in. The copy is a home: point ARENA_HOME at it."""
    from arena.backup import back_up

    say(f"Backed up to {back_up(context, folder)}")
