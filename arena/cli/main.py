"""Gathers the commands, and turns what they raise into a message and an exit code."""

import os
import signal
import sys
import traceback
from contextlib import suppress
from importlib import import_module

from arena.cli import commands
from arena.cli.app import app
from arena.cli.output.console import note
from arena.errors import ArenaError, StoppedError


def load_commands(typed: str | None = None) -> None:
    """Add the command that was typed to the application, or all of them if it is not a command."""
    needed = [module for module, names in commands.MODULES.items() if typed in names]
    for module in needed or commands.MODULES:
        import_module(f"{commands.__name__}.{module}")


def run() -> int:
    load_commands(sys.argv[1] if len(sys.argv) > 1 else None)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115 (it lasts as long as the process)
    if sys.stdout is None:
        note("Error: Standard output is closed, so nothing was done. To discard it, use >/dev/null.")
        return 1
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="arena")
        except SystemExit as leaving:
            with suppress(BrokenPipeError):
                sys.stdout.flush()  # A short result meets a full disk only now.
            return leaving.code if isinstance(leaving.code, int) else int(leaving.code is not None)
    except ArenaError as error:
        note(str(error) if isinstance(error, StoppedError) else f"Error: {error}")
        return error.exit_code
    except OSError as error:
        note(f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}.")
        return 1
    except Exception:
        note(f"{traceback.format_exc()}\nThis is a bug in gin-arena, and no bot was charged for it. Please report it.")
        return 1
    finally:
        _flush()
    return 0


def _flush() -> None:
    """Flush both streams, and point one that fails at /dev/null.

    Otherwise a reader that has gone away would turn the exit code into Python's own 120.
    """
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
