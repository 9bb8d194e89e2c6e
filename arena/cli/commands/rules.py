"""`arena rules`."""

import json
import textwrap
from dataclasses import asdict
from typing import Annotated

import typer

from arena.cli.app import SETUP, command
from arena.cli.output.console import say
from arena.cli.output.tables import Column, Format, FormatOption, print_json, print_table
from arena.rules.explain import explain
from arena.rules.presets import PRESETS
from arena.settings import load_rules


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
