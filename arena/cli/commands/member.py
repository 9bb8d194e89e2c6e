"""A member's commands on a hosted ladder: `join`, `push`, `status`, `games`, `activate` and `challenge`."""

from dataclasses import asdict
from enum import StrEnum
from getpass import getuser
from typing import Annotated

import typer

from arena.cli.app import LADDER, command
from arena.cli.options import WaitOption
from arena.cli.output.console import note, say
from arena.cli.output.ladder import print_games, print_status
from arena.cli.output.tables import Format, FormatOption, print_json
from arena.context import Context
from arena.text import one_line


@command(LADDER)
def join(
    context: Context,
    url: Annotated[str, typer.Argument(metavar="URL", help="The ladder's address.")],
    code: Annotated[str, typer.Argument(metavar="CODE", help="Your code, from the organiser.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Yours. Default: your login.")] = None,
) -> None:
    """Join a team on a hosted ladder."""
    from arena.ladder import client

    remote = client.join(context, url, code, name or getuser())
    say(f"You have joined team {one_line(remote.team)} at {remote.url}. Send a bot with: arena push PATH")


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


@command(LADDER)
def status(context: Context, form: FormatOption = Format.table) -> None:
    """Show your team's rank on the ladder, its versions, its uploads and its recent faults."""
    from arena.ladder.client import joined

    remote = joined(context)
    if form is Format.json:
        print_json(asdict(remote.status()))
    else:
        print_status(remote.status(), remote.season(), form)


class GameResultChoice(StrEnum):
    won = "won"
    lost = "lost"
    forfeited = "forfeited"
    drawn = "drawn"


@command(LADDER)
def games(
    context: Context,
    result: Annotated[GameResultChoice | None, typer.Option(help="Only these.")] = None,
    page: Annotated[int, typer.Option(metavar="N", min=1, help="Each page has fifty, and the first the newest.")] = 1,
    log: Annotated[int | None, typer.Option(metavar="GAME", help="Show what your bot printed in this game.")] = None,
    whole: Annotated[bool, typer.Option("--whole", help="With --log, all that it printed in that game's run.")] = False,
    form: FormatOption = Format.table,
) -> None:
    """List your team's latest games on the ladder. `arena replay GAME --ladder` fetches one."""
    from arena.ladder.client import joined
    from arena.ladder.games import MOST_LISTED

    remote = joined(context)
    if log is None:
        found = remote.games(result, page)
        print_games(found, form, "Latest games", "No more such games." if page > 1 else "No such games yet.")
        if len(found) == MOST_LISTED:
            note(f"For earlier ones, add --page {page + 1}.")
    elif text := remote.run_log(log) if whole else remote.game_log(log).text:
        say(text.removesuffix("\n"))
    elif whole:
        note("Your bot printed nothing, or the log was deleted to free the disk.")
    else:
        note(f"No line of your bot's log belongs to game {log}. For the rest of it, add --whole.")


@command(LADDER)
def activate(
    context: Context,
    version: Annotated[int, typer.Argument(metavar="VERSION", help="Its number, from `arena status`.")],
    team: Annotated[
        str | None, typer.Option("--team", metavar="TEAM", help="For the organiser: this team's, even when frozen.")
    ] = None,
) -> None:
    """Go back to one of your team's versions on the ladder. Its games count again."""
    from arena.ladder.client import joined

    if team is None:
        chosen = joined(context).activate(version)
    else:
        from arena.ladder.team import activate_for

        chosen = activate_for(context, team, version)
    say(f"{one_line(chosen.bot)}@{chosen.version} ({chosen.content_hash[:12]}) is active.")


@command(LADDER)
def challenge(context: Context, team: Annotated[str, typer.Argument(metavar="TEAM")], wait: WaitOption = True) -> None:
    """Play a short, unrated match against another team of the ladder."""
    from arena.ladder.client import ChallengeStatus, joined

    match = joined(context).challenge(team, wait=wait)
    if match.status == ChallengeStatus.FINISHED:
        say(f"Version {match.version} won {match.wins} and lost {match.losses} against {one_line(match.opponent)}.")
    note("`arena games` lists the games once they are played.")
