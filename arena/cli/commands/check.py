"""`arena check`."""

import os
import sys
from typing import Annotated

import typer

from arena.cli.app import BOTS, command
from arena.cli.options import (
    LIMITS,
)
from arena.cli.output.console import say
from arena.context import Context
from arena.runs import checks
from arena.settings import Settings
from arena.text import one_line

_COLOURS = {"ok": "green", "skipped": "yellow", "FAILED": "red"}


@command(BOTS, "rules", *LIMITS)
def check(
    context: Context,
    settings: Settings,
    path: Annotated[str, typer.Argument(metavar="PATH", help="A bot's folder, archive or file, or a stored bot.")],
) -> None:
    """Build a bot and take it through every kind of decision. Nothing joins the ladder."""
    bot = checks.prepare(context, path, settings)
    under = f" under {one_line(settings.rules.name)} rules" if settings.rules else ""
    say(f"Checking {bot.label}{under}, {'sandboxed' if bot.conditions.sandboxed else 'with no sandbox'}.\n")
    report = checks.check(bot, settings, _print_step)
    if report.details:
        say(f"\n{report.details}")
    say(f"\n{bot.label} {report.summary}.")
    if not report.passed:
        raise typer.Exit(1)


def _print_step(step: checks.CheckStep) -> None:
    status = f"{step.status:<8}"
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        status = typer.style(status, fg=_COLOURS[step.status])
    print(f"{step.number:>2}. {status}{step.title:<38}{step.remark}".rstrip(), flush=True)
