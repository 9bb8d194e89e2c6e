"""Builds a bot from inside the test, through the real cache, sandbox and proxy."""

import json
from pathlib import Path
from tempfile import mkdtemp

from arena.bots.building.cache import BuildCache
from arena.bots.intake import content_hash
from arena.referee.conditions import Conditions


def freeze(home, command, **files):
    """The digest of a bot that has this build command, frozen in `home`."""
    folder = Path(mkdtemp(dir=home.parent))
    for name, text in {"bot.toml": f'run = "./bot"\nbuild = {json.dumps(command)}\n', **files}.items():
        (folder / name).write_text(text)
    BuildCache(home).freeze(folder, digest := content_hash(folder))
    return digest


def build(home, command, files=None, *, name="bot", owner=None, **conditions):
    """The folder of the finished build."""
    digest = freeze(home, command, **files or {})
    return BuildCache(home).program(digest, name, Conditions(**conditions), owner=owner).folder
