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
from arena.times import show_time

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
    from arena.ladder.season import current_season
    from arena.results.season_states import NEW_TERM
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
        if current_season(context).published:
            note(f"This season is over, and its result is published. {NEW_TERM}")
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
    teams: Annotated[list[str] | None, typer.Argument(metavar="TEAM...", help="A team, or a listed student.")] = None,
    everyone: Annotated[bool, typer.Option("--all", help="Every team here, as `arena roster` has them.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """Make codes for joining the ladder: one for each student on the class list, or with no list for each team.

    Earlier codes work until revoked.
    """
    from arena.ladder import members

    rows = members.invite(context, teams or (), roster=everyone)
    student = Column("Student", lambda row: row["student"] or "", left=True, optional=True)
    columns = [Column("Team", "{team}", left=True), student, Column("Code", "{code}", left=True)]
    print_table(list(map(vars, rows)), columns, form, notes=["Hand them out now: a code cannot be shown again."])


@command(LADDER)
def members(context: Context, form: FormatOption = Format.table) -> None:
    """List who has joined the ladder, with the number of each one's token."""
    from arena.ladder.members import tokens

    columns = [
        Column("Token", "{id}"),
        Column("Team", "{team}", left=True),
        Column("Name", "{name}", left=True),
        Column("Joined", lambda row: show_time(row["joined"]), left=True),
    ]
    print_table(list(map(vars, tokens(context))), columns, form, empty="Nobody has joined. Try: arena invite TEAM")


@command(LADDER)
def revoke(
    context: Context,
    team: Annotated[str, typer.Argument(metavar="TEAM")],
    codes: Annotated[bool, typer.Option("--codes", help="Only its codes. Those who have joined stay.")] = False,
    token: Annotated[int | None, typer.Option(metavar="N", help="Only this token, from `arena members`.")] = None,
    student: Annotated[str | None, typer.Option(metavar="NAME", help="Only this student's, by name or id.")] = None,
) -> None:
    """Revoke a team's codes and its members' tokens, and cancel their queued uploads. Its bot goes on playing."""
    from arena.ladder import members

    say(members.revoke(context, team, codes=codes, token=token, student=student))


class SeasonStep(StrEnum):
    freeze = "freeze"
    open = "open"
    final = "final"
    publish = "publish"
    extend = "extend"


@command(LADDER, "games", "deals", "jobs", "scheduler")
def season(
    context: Context,
    settings: Settings,
    step: Annotated[SeasonStep | None, typer.Argument(help="Without one, show how the season stands.")] = None,
    team: Annotated[str | None, typer.Argument(metavar="[TEAM]", help="For extend.")] = None,
    deadline: Annotated[
        str | None, typer.Option(metavar="TIME", help="Freeze at this time, such as '2030-05-17 23:59'; or none.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME", help="For extend: the team's own deadline.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="For extend: end the team's extension.")] = False,
    notice: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Show this on the site and in `status`. '' takes it down.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Show the ladder's season, set its deadline, freeze or open it, extend it for a team, play its final, or publish.

    After an entry changes, `final` plays only that team's pairings, and `publish` amends the result.
    """
    from arena.ladder import table
    from arena.ladder.final import play_final, publish
    from arena.ladder.season import current_season, extend, freeze, reminders, reopen, set_deadline, set_notice

    if step is SeasonStep.extend and (team is None or (until is not None) == undo):
        raise InputError("Write: arena season extend TEAM --until TIME, or arena season extend TEAM --undo")
    if step is not SeasonStep.extend and (team is not None or until is not None or undo):
        raise InputError("TEAM, --until and --undo go with: arena season extend")
    if step is SeasonStep.open:
        reopen(context, deadline)
    elif deadline is not None:
        set_deadline(context, deadline)
    if notice is not None:
        set_notice(context, notice)
    if step is SeasonStep.final:
        final = play_final(context, settings)
        title = f"The final, tournament {final.id}"
        print_standing(final.ratings, form, title, table.left_out(context), rated=final.published)
        if not final.published:
            note("\nOnly you can see this, until: arena season publish")
        return
    if step is SeasonStep.freeze:
        freeze(context)
    if step is SeasonStep.publish and not publish(context):
        note("Nothing has changed since it was published.")
    if team is not None:
        (say if form.for_people else note)(extend(context, team, until))
    now = current_season(context)
    if form is Format.json:
        print_json(asdict(now))
    elif step or deadline is not None or notice is not None:
        say(season_in_words(now))
    else:
        table.catch_up(context)
        print_standing(table.leaderboard(context), form, season_in_words(now), table.left_out(context))
    for sentence in reminders(context) if team is None else ():
        note(sentence)


@command(LADDER)
def backup(context: Context, folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the home, though it is being served or played in. The copy is a home: point ARENA_HOME at it."""
    from arena.backup import back_up

    say(f"Backed up to {back_up(context, folder)}")
