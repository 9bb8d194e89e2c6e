"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from arena.settings import DEFAULT_GAMES, usual_limit

_RUNNING, _LIMITS, _TEST, _ATTACHING = "Running", "Limits for each bot", "The test", "Attaching by hand"
_BUILDS = "Builds"


class Sandbox(StrEnum):
    auto = "auto"
    require = "require"
    off = "off"


def option(kind: Any, metavar: str | None, text: str, panel: str | None = None) -> Any:
    """An option that is None unless it is given."""
    return Annotated[kind | None, typer.Option(metavar=metavar, help=text, rich_help_panel=panel)]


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


RulesOption = Annotated[str | None, typer.Option(metavar="PRESET|FILE", help="A preset, or a house-rules TOML file.")]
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
CONTEST = option(str, "FILE", "Take defaults from this contest file. Default: contest.toml in the home.")
VERBOSE = Annotated[bool, typer.Option("--verbose", "-v", help="Show the arena's log on stderr.")]

_LIMIT_OPTIONS = {
    name: option(kind, metavar, f"{text} Default: {usual_limit(name)}.", _LIMITS)
    for name, kind, metavar, text in (
        ("tables", int, "N", "Games that a bot may play at once."),
        ("clock", float, "S", "Thinking time for a game, in seconds."),
        ("move_time", float, "S", "The longest silence with a prompt open."),
        ("start_time", float, "S", "Time to start and say hello."),
        ("memory", str, "SIZE", "Memory, such as 512M or 2G."),
        ("processes", int, "N", "Processes and threads."),
        ("scratch", str, "SIZE", "Space for temporary files."),
        ("message_size", str, "SIZE", "The largest message."),
        ("log_size", str, "SIZE", "The log kept for a tournament."),
    )
}
_BUILD_OPTIONS = {
    "build_time": option(float, "S", f"Time for a build. Default: {usual_limit('build_time')}.", _BUILDS),
    "build_disk": option(
        str, "SIZE", f"Disk for a build and its cache. Default: {usual_limit('build_disk')}.", _BUILDS
    ),
    "build_mirror": option(str, "HOSTS", "Private hosts that a build may reach, besides your indexes.", _BUILDS),
    "build_hosts": option(str, "HOSTS", "Let a sandboxed build reach only these, mirrors and named indexes.", _BUILDS),
    "build_credentials": option(bool, None, "Give builds the passwords in your package settings.", _BUILDS),
}
SETTINGS = {
    "games": option(int, "N", f"Games for each pairing; even. Default: {DEFAULT_GAMES}."),
    "rules": RulesOption,
    "seed": option(str, "TEXT", "Derive the deals from this text, to repeat a run."),
    "deals": option(str, "mirrored|independent", "Play each deal from both seats (the default), or only once."),
    "jobs": option(int, "N", "Worker processes. Default: one a core.", _RUNNING),
    "scheduler": option(str, "ADDRESS", "Play on this Dask cluster.", _RUNNING),
    "keep_going": option(bool, None, "Leave out a bot that fails to build, and play the rest.", _RUNNING),
    "sandbox": option(Sandbox, None, "Confine bots where possible (the default), insist on it, or do not.", _LIMITS),
    **_LIMIT_OPTIONS,
    **_BUILD_OPTIONS,
    "margin": option(float, "POINTS", "A gap in win rate smaller than this counts as equal. Default: 2.", _TEST),
    "alpha": option(str, "RATE", "The chance of a false `better` or `worse`. Default: 5%.", _TEST),
    "beta": option(str, "RATE", "The chance of a false `equal`. Default: 5%.", _TEST),
    "max_games": option(int, "N", "The most games to play. Default: 40,000.", _TEST),
    "luck": option(bool, None, "Subtract luck. Default: while it saves time.", _TEST),
    "allow_equal": option(bool, None, "Exit 0 for `equal` too.", _TEST),
}
"""The options that a contest file can also set, by their names in `Settings`."""

LIMITS = (*_LIMIT_OPTIONS, *_BUILD_OPTIONS, "sandbox")
PLAYING = ("rules", "seed", "deals", "jobs", "scheduler", *LIMITS)
