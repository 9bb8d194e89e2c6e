"""What the coordinator of a cluster builds, and what it leaves to the workers."""

import pytest

from arena.bots.building.accepted import build_entries
from arena.bots.building.builder import BuildError
from arena.bots.building.cache import BuildCache
from arena.bots.resolve import resolve
from arena.bots.runtime import sandbox
from arena.home import Home
from arena.referee.conditions import Conditions
from arena.store.database import Store


@pytest.fixture
def build(tmp_path):
    """Build one bot for each command. Returns what the user was told, and whether each bot is frozen."""

    def run(*commands, sandboxed=False, for_cluster=True):
        folders, told = [tmp_path / f"bot{number}" for number in range(len(commands))], []
        for folder, command in zip(folders, commands, strict=True):
            folder.mkdir()
            (folder / "bot.toml").write_text(f'run = "./bot"\nbuild = "{command}"\n')
        (tmp_path / "workspace").mkdir()
        with Store(Home(tmp_path / "home"), create=True) as store:
            bots = [resolve(store, str(folder)).entrant(tmp_path / "workspace") for folder in folders]
            build_entries(store, bots, Conditions(sandboxed=sandboxed), told.append, for_cluster=for_cluster)
            return "\n".join(told), [BuildCache(store.home.root).source(bot.digest).is_dir() for bot in bots]

    return run


@pytest.fixture
def broken_go(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/go").write_text("#!/bin/sh\necho 'no toolchain is set' >&2; exit 1\n")
    (tmp_path / "bin/go").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")


@pytest.mark.parametrize(("command", "why"), [("no-such-compiler", "is not installed"), ("go build", "does not work")])
def test_a_build_that_lacks_a_tool_here_is_left_to_the_workers(build, broken_go, command, why):
    told, frozen = build(command, "touch bot")
    assert why in told and told.count("Leaving that build to the workers") == 1
    assert frozen == [True, True]


def test_it_is_an_error_without_a_cluster(build):
    with pytest.raises(BuildError, match="no-such-compiler"):
        build("no-such-compiler", for_cluster=False)


def test_a_broken_build_is_reported_even_after_one_that_was_left(build, tmp_path):
    with pytest.raises(BuildError, match="bot1 failed with status 3"):
        build("no-such-compiler", "exit 3")
    assert not list((tmp_path / "home/bots").iterdir())


def test_a_coordinator_with_no_sandbox_runs_no_build_of_a_sandboxed_run(build, monkeypatch):
    monkeypatch.setattr(sandbox, "problem", lambda: "the sandbox needs Linux")
    assert build("exit 3", sandboxed=True) == ("", [True])
