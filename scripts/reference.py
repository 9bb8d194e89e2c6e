"""`make reference` writes the references of commands and of settings from the code. A test fails if they are stale."""

import inspect
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import typer

from arena.cli.app import app
from arena.cli.main import load_commands
from arena.settings import SETTINGS, Group

FOLDER = Path(__file__).resolve().parent.parent / "docs" / "reference"
GENERATED = "<!-- Written by `make reference`. To change it, change the help in the code. -->"
COMMANDS_INTRO = """# Commands

`arena COMMAND --help` gives the same text. Every command takes `--verbose`, and one with [settings](settings.md) takes
`--contest FILE`. [Conventions](conventions.md) says how to name a bot, and gives the formats and exit codes."""
SETTINGS_INTRO = """# Settings

Each is a key of the [contest file](conventions.md#the-contest-file), a flag of the [commands](commands.md) that it
applies to, and with `_` for `-` a keyword of the [library](library.md). A ladder's quotas are set only in the file."""


def table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def spelling(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return str(parameter.metavar or parameter.name.upper())
    flags = ", ".join([*parameter.opts, *parameter.secondary_opts])
    if parameter.is_flag:
        return flags
    choices = [str(getattr(choice, "value", choice)) for choice in parameter.type_descriptor.choices or ()]
    return f"{flags} {parameter.metavar or '|'.join(choices) or parameter.name.upper()}"


def command_section(name: str, command: Any) -> str:
    rows, settings = [], []
    for parameter in command.params:
        flag = parameter.opts[0]
        if flag in ("--verbose", "--contest") or parameter.hidden:
            continue
        setting = SETTINGS.get(parameter.name)
        if setting and (parameter.help or "").startswith(setting.help):
            settings.append(f"`{flag}`")
        else:
            rows.append((f"`{spelling(parameter)}`", parameter.help or ""))
    parts = [f"### {name}", inspect.cleandoc(command.help)]
    if rows:
        parts.append(table(("Argument or flag", "Meaning"), rows))
    if settings:
        parts.append(f"[Settings](settings.md): {', '.join(settings)}.")
    return "\n\n".join(parts)


def commands_page() -> str:
    load_commands()
    commands = typer.main.get_command(app).commands  # type: ignore[attr-defined]
    parts = [GENERATED, COMMANDS_INTRO]
    for panel in sorted({command.rich_help_panel for command in commands.values()}):
        parts.append(f"## {panel}")
        parts += [
            command_section(name, commands[name])
            for name in sorted(commands)
            if commands[name].rich_help_panel == panel
        ]
    return "\n\n".join(parts) + "\n"


def settings_page() -> str:
    parts = [GENERATED, SETTINGS_INTRO]
    for group in Group:
        rows = [
            (f"`{setting.key}`", f"`{setting.metavar or 'true|false'}`", setting.shown_default, setting.help)
            for setting in SETTINGS.values()
            if setting.group is group
        ]
        parts += [f"## {group}", table(("Setting", "Value", "Default", "Meaning"), rows)]
    return "\n\n".join(parts) + "\n"


PAGES = {"commands.md": commands_page, "settings.md": settings_page}

if __name__ == "__main__":
    for file, page in PAGES.items():
        (FOLDER / file).write_text(page(), encoding="utf-8")
