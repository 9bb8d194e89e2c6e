"""The commands about bots: `check`, `submit`, `bots`, `retire` and `logs`."""

import os
import shlex
import sys
import textwrap
from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.app import BOTS, command
from arena.cli.options import LIMITS, TournamentOption
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, print_table
from arena.context import Context
from arena.errors import InputError
from arena.settings import Settings
from arena.text import one_line

if TYPE_CHECKING:
    from arena.bots.checks.checklist import CheckStep


_COLOURS = {"ok": "green", "skipped": "yellow", "FAILED": "red"}


@command(BOTS, "rules", *LIMITS)
def check(
    context: Context,
    settings: Settings,
    path: Annotated[str, typer.Argument(metavar="PATH", help="A bot's folder, archive or file, or a stored bot.")],
) -> None:
    """Build a bot and take it through every kind of decision. Nothing is submitted."""
    from arena.bots.checks.checklist import check_program
    from arena.runs.entrants import make_ready

    bot = make_ready(context, path, settings, prefer_folder=True)  # Whoever checks `mybot` has just edited that folder.
    under = f" under {one_line(settings.rules.name)} rules" if settings.rules else ""
    say(f"Checking {bot.label}{under}, {'sandboxed' if bot.conditions.sandboxed else 'with no sandbox'}.\n")
    report = check_program(bot.built, bot.conditions, _print_step, settings.rules)
    if report.details:
        say(f"\n{report.details}")
    say(f"\n{bot.label} {report.summary}.")
    if not report.passed:
        raise typer.Exit(1)


def _print_step(step: "CheckStep") -> None:
    status = f"{step.status:<8}"
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        status = typer.style(status, fg=_COLOURS[step.status])
    print(f"{step.number:>2}. {status}{step.title:<38}{step.remark}".rstrip(), flush=True)


_SUBMIT_COLUMNS = (
    Column("Status", "{status}", left=True),
    Column("Team", lambda row: row["team"] or "", left=True),
    Column("Result", "{summary}", left=True),
)


@command(BOTS, *LIMITS)
def submit(
    context: Context,
    settings: Settings,
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="A bot's folder, zip or tarball, or a Python file.")
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Its name. Default: from bot.toml, or the folder's.")
    ] = None,
    whole_class: Annotated[
        bool, typer.Option("--all", help="PATH is a folder or archive with one submission for each student.")
    ] = False,
    team: Annotated[
        str | None, typer.Option("--team", metavar="TEAM", help="Make it this team's entry, whoever sent it.")
    ] = None,
    due: Annotated[
        str | None, typer.Option(metavar="TIME", help="With --all, mark as late what was sent after this time.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """Build and check bots, and freeze each as a version. Exits 1 if any fails."""
    from arena.bots.submit import SubmitStatus
    from arena.course.submissions import submit_paths

    results = []
    for result in submit_paths(context, paths, settings, name=name, whole_class=whole_class, team=team, due=due):
        results.append(result)
        if form is Format.table:
            say(f"{result.status:<10}{one_line(result.summary, 2000)}")
            sys.stdout.flush()
        if result.details.strip():
            note(f"\n{result.bot}, from {result.source}:\n{textwrap.indent(result.details.rstrip(), '    ')}\n")
    if form is not Format.table:
        print_table(list(map(vars, results)), _SUBMIT_COLUMNS, form)
    counts = Counter(result.status for result in results)
    if whole_class or len(paths) > 1:
        missing = [result.team for result in results if result.status == SubmitStatus.MISSING]
        unknown = [result.bot for result in results if result.unknown]
        late = [
            result.team or result.bot for result in results if result.late and result.status != SubmitStatus.SKIPPED
        ]
        for heading, names in (("Sent nothing", missing), ("Unknown", unknown), ("Late", late)):
            if names:
                note(f"{heading}: {'; '.join(map(str, dict.fromkeys(names)))}.")
        tried = (SubmitStatus.ACCEPTED, SubmitStatus.UNCHANGED, SubmitStatus.FAILED)
        note(", ".join(f"{counts[status]} {status}" for status in tried) + ".")
    if counts[SubmitStatus.FAILED]:
        raise typer.Exit(1)


_BOT_COLUMNS = (
    Column("Bot", "{bot}", left=True),
    Column("Version", lambda row: row["title"].rpartition("@")[2]),
    Column("Team", lambda row: row["team"] or "", left=True, optional=True),
    Column("Status", "{status}", left=True),
    Column("Hash", lambda row: (row["content_hash"] or "")[:12], left=True),
    Column("Games", "{games:,}"),
    Column(
        "Submitted (UTC)",
        lambda row: "house bot" if row["house"] else row["submitted"][:16].replace("T", " "),
        left=True,
    ),
    Column("From", lambda row: _near(row["source"] or ""), left=True, optional=True),
)


def _near(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)


@command(BOTS)
def bots(
    context: Context,
    all_versions: Annotated[
        bool, typer.Option("--all", help="Show every version and snapshot, not only each bot's newest.")
    ] = False,
    form: FormatOption = Format.table,
) -> None:
    """List the bots. `arena tournament` plays the active ones."""
    from arena.bots import listing

    print_table(list(map(vars, listing.list_bots(context, all_versions=all_versions))), _BOT_COLUMNS, form)


@command(BOTS)
def retire(
    context: Context,
    texts: Annotated[list[str], typer.Argument(metavar="BOT...", help="A house bot's or submitted bot's name.")],
    undo: Annotated[bool, typer.Option("--undo", help="Bring retired bots back.")] = False,
) -> None:
    """Leave bots out of `arena tournament` from now on. Their games and ratings stay."""
    from arena.bots import listing
    from arena.ladder import table

    before = listing.retire(context, texts, undo=undo)
    table.catch_up(context)
    for name, was_retired in before.items():
        if undo:
            say(f"{name} is active again." if was_retired else f"{name} was not retired.")
        else:
            say(f"{name} was already retired." if was_retired else f"{name} is retired. Its games and ratings stay.")
    if not undo:
        note(f"To undo this: arena retire --undo {shlex.join(before)}")


@command(BOTS)
def logs(
    context: Context,
    bot: Annotated[
        str | None, typer.Argument(metavar="[BOT]", help="A name, name@version or path. With --game, both by default.")
    ] = None,
    tournament: TournamentOption = None,
    game: Annotated[int | None, typer.Option("--game", metavar="ID", help="Only what it printed in this game.")] = None,
) -> None:
    """Show what a bot printed in a tournament or match. Default: the latest that it played in."""
    from arena.bots import listing

    if game is not None and tournament:
        raise InputError("A game's id says which tournament it was in. Leave out --tournament or --game.")
    if game is not None:
        found = listing.logs_of_game(context, bot, game)
    elif bot is not None:
        found = listing.logs(context, bot, tournament)
    else:
        raise InputError("Say whose log: arena logs BOT, or arena logs --game ID")
    if not found:
        note(f"{bot} has not played yet, so it has no log. Try: arena tournament")
    for log in found:
        if not log.text:
            note(f"{log.heading} {'was started by hand, so it printed there' if log.attached else 'printed nothing'}.")
            continue
        # One log is printed bare, for a pipe. Several need their headings among them.
        (say if found[1:] else note)(f"Log of {log.heading}:")
        say(log.text.replace("\r\n", "\n").removesuffix("\n"))
        sys.stdout.flush()
    if game is not None and not all(log.text for log in found):
        note("What a bot prints outside a decision, or without the table's mark, is in its whole log: arena logs BOT")
