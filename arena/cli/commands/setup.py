"""The commands for getting started: `new`, `doctor` and `rules`."""

import json
import os
import shlex
import textwrap
from dataclasses import asdict
from typing import Annotated

import typer

from arena.bots import setup
from arena.cli.app import BOTS, SETUP, command
from arena.cli.output.console import note, say
from arena.cli.output.tables import Column, Format, FormatOption, print_json, print_table
from arena.context import Context
from arena.home import expanded
from arena.rules.explain import explain
from arena.rules.presets import PRESETS
from arena.settings import load_rules
from arena.text import aligned


@command(BOTS)
def new(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A new or empty folder. The bot takes its name.")],
    lang: Annotated[str, typer.Option("--lang", metavar="LANG", help=f"{', '.join(setup.LANGUAGES)}.")] = "python",
) -> None:
    """Start a bot from a kit that already plays."""
    path = expanded(folder)
    bot = setup.new_bot(path, lang)
    # A bare word would mean the submitted bot of that name, once there is one.
    typed = shlex.quote(os.path.join(os.curdir, path) if path.parts else os.curdir)
    steps = {
        f"arena check {typed}": "build it, and try every kind of decision",
        f"arena match {typed} simple": "play it against a house bot",
        f"arena submit {typed}": "freeze it as a version",
        "arena tournament": "rate it",
    }
    say(f"Created {bot.name} from the {bot.kit.language} kit. Its strategy is in {path / bot.kit.strategy}.")
    if bot.kit.next:
        say(bot.kit.next)
    say("\nNext:")
    say("\n".join(aligned([(line, f"# {purpose}") for line, purpose in steps.items()], indent=2)))
    if bot.missing:
        note(f"\n{bot.missing}")


_DOCTOR_COLUMNS = (
    Column("Check", lambda row: f"{row['name']} kit" if row["kind"] == "kit" else row["name"], left=True),
    Column("Status", lambda row: "ok" if row["ok"] else "MISSING", left=True),
    Column("Detail", "{detail}", left=True),
)


@command(SETUP)
def doctor(context: Context, form: FormatOption = Format.table) -> None:
    """Report the protections and toolchains on this machine, and how to get any that are missing."""
    checks = setup.doctor(context)
    fixes = [f"{check.name}: {check.fix}" for check in checks if check.fix]
    print_table(list(map(vars, checks)), _DOCTOR_COLUMNS, form, notes=fixes or ["Nothing is missing."])


@command(SETUP)
def rules(
    name: Annotated[str | None, typer.Argument(metavar="[PRESET|FILE]", help="Default: standard.")] = None,
    form: FormatOption = Format.table,
) -> None:
    """Explain a preset or a house-rules file."""
    chosen = load_rules(name)
    if form is Format.json:
        print_json(asdict(chosen))
    elif form is not Format.table:
        rows = [{"topic": topic, "rule": text} for topic, text in explain(chosen)]
        print_table(rows, [Column("Topic", "{topic}", left=True), Column("Rule", "{rule}", left=True)], form)
    else:
        say(f"The {chosen.name} rules\n")
        for topic, text in explain(chosen):
            say(textwrap.fill(text, 80, initial_indent=f"{topic:<11}", subsequent_indent=" " * 11))
        settings = [f"{key}={json.dumps(value)}" for key, value in asdict(chosen).items() if key != "name"]
        say('\nA house-rules file starts from preset = "NAME" and changes any of these:')
        say(textwrap.fill("  ".join(settings), 80, initial_indent="  ", subsequent_indent="  "))
        say(f"\nPresets: {', '.join(PRESETS)}.")
