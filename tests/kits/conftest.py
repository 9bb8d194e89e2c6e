"""The starter kits as a user gets them: from a wheel, installed outside the checkout."""

import fcntl
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from arena.bots import kits
from arena.bots.building import toolchains
from arena.bots.runtime import sandbox
from tests.harness import ROOT, Arena, without_compiling

BUILD_SECONDS = 1200


@pytest.hookimpl(wrapper=True)  # So that it comes before xdist reads the marks.
def pytest_collection_modifyitems(items):
    """A language's tests take turns in one home, so each language goes to one worker, and no worker waits."""
    for item in items:
        if item.path.parent == Path(__file__).parent:
            parameters = item.callspec.params if hasattr(item, "callspec") else {}
            item.add_marker(pytest.mark.xdist_group(parameters.get("language", "eaai")))
    return (yield)


@dataclass
class Workshop:
    """One language's home. Every bot in it is called mybot, so they share a build cache and meet the same deals."""

    language: str
    arena: Arena

    def new(self, purpose):
        folder = self.arena.folder / purpose / "mybot"
        shutil.rmtree(folder, ignore_errors=True)
        assert not self.arena("new", folder, "--lang", self.language).stderr
        if self.language == "eaai":
            shutil.copytree(ROOT / "tests/kits/eaai_standin", folder / "player", dirs_exist_ok=True)
        return folder

    def __call__(self, *args):
        return self.arena(*args, timeout=BUILD_SECONDS)

    def match(self, *args, games):
        self("match", *args, "--games", games, "--seed", "kits", "--jobs", 1)
        return self.arena.games()[-games:]


@contextmanager
def alone_in(folder: Path):
    """Workers share these folders, so that nothing is built twice."""
    folder.mkdir(exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield folder


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def installed(shared):
    """The `bin` folder of a fresh environment that holds the wheel."""
    with alone_in(shared / "wheel") as folder:
        scripts = folder / "venv" / "bin"
        if not (scripts / "arena").exists():
            pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
            subprocess.run(
                [*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], env=without_compiling(), check=True
            )
            subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
            install = ["--python", scripts / "python", "install", "--constraint", ROOT / "constraints.txt"]
            subprocess.run([*pip, *install, *folder.glob("*.whl")], check=True)
    return scripts


@pytest.fixture
def workshop(language, installed, shared):
    missing = toolchains.describe(toolchains.lacking(kits.kit(language).tools)) or sandbox.problem()
    if missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(missing)
    with alone_in(shared / language) as folder:
        yield Workshop(language, Arena(folder, {"PYTHONPATH": ""}, (str(installed / "arena"),)))
