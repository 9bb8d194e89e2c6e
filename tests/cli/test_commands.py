"""How the commands are found and loaded."""

import subprocess
import sys

from arena.cli.app import app
from arena.cli.commands import MODULES
from arena.cli.main import load_commands


def test_every_command_is_listed_under_the_module_that_defines_it():
    load_commands()
    defined = {(added.callback.__module__, added.callback.__name__) for added in app.registered_commands}
    assert defined == {(f"arena.cli.commands.{module}", name) for module in MODULES for name in MODULES[module]}


def test_loading_the_commands_imports_no_heavy_library():
    script = "import sys; from arena.cli.main import load_commands; load_commands(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"grpc", "flask", "httpx", "matplotlib", "chardet", "charset_normalizer"}.intersection(loaded)
