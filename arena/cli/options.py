"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from arena.settings import SETTINGS, Group, Sandbox, names_in

_ATTACHING = "Attaching by hand"


def setting_option(name: str) -> Any:
    """The option for a setting. It is None unless it is given, and the setting's own check reads its text."""
    setting = SETTINGS[name]
    text = f"{setting.help} Default: {setting.shown_default}." if setting.shown_default else setting.help
    option = typer.Option(metavar=setting.metavar, help=text, case_sensitive=False, rich_help_panel=setting.group.value)
    if setting.metavar is None:
        return Annotated[bool | None, option]
    if name == "sandbox":
        return Annotated[Sandbox | None, option]
    return Annotated[str | None, option]


def several_against(last_argument: str) -> type[TyperCommand]:
    """Reads `--against a b` as `--against a --against b`, unless that would leave the command an argument short."""

    class SeveralAgainst(TyperCommand):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            spread: list[str] = []
            for word in args:
                if not word.startswith("-") and spread and ("--against" in spread[-2:-1] or "--against=" in spread[-1]):
                    spread.append("--against")
                spread.append(word)
            whole = isinstance(self.make_parser(ctx).parse_args(spread[:])[0].get(last_argument), str)
            return super().parse_args(ctx, spread if whole else args)

    return SeveralAgainst


RulesOption = Annotated[str | None, typer.Option(metavar=SETTINGS["rules"].metavar, help=SETTINGS["rules"].help)]
TournamentOption = Annotated[
    list[str] | None, typer.Option("--tournament", metavar="ID", help="A tournament's id or name. May be repeated.")
]
BotArgument = Annotated[str, typer.Argument(metavar="BOT", help="A name, name@version or path, with any :name=value.")]
ListenOption = Annotated[
    str | None,
    typer.Option(
        metavar="HOST[:PORT]", help="Where to wait. Default: a free loopback port.", rich_help_panel=_ATTACHING
    ),
]
CertificateOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Use TLS, with this PEM certificate.", rich_help_panel=_ATTACHING)
]
KeyOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.", rich_help_panel=_ATTACHING)]
WaitOption = Annotated[bool, typer.Option("--wait/--no-wait", help="Whether to stay until it is over.")]
CONTEST = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="Take defaults from this contest file. Default: contest.toml in the home."),
]
VERBOSE = Annotated[bool, typer.Option("--verbose", "-v", help="Show the arena's log on stderr.")]

LIMITS = names_in(Group.LIMITS, Group.BUILDS)
PLAYING = ("rules", "seed", "deals", "jobs", "scheduler", *LIMITS)
