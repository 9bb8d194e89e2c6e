"""A bot that someone sent never runs without the sandbox and its filter, unless the user says so."""

import os

import pytest

from arena.bots.runtime import sandbox
from tests.confined import bubblewrap_without
from tests.harness import sdk_bot
from tests.uploads import under, write, zipped

QUICK = ("--games", 2, "--rules", "first-to-knock", "--jobs", 1)


@pytest.fixture
def trace(tmp_path):
    """The file that the bot's build and the bot write, if they run loose."""
    return tmp_path / "trace"


@pytest.fixture
def files(trace):
    source = sdk_bot(prelude=f"os.system('touch {trace}')")
    return {"bot.toml": f'run = "python bot.py"\nbuild = "touch {trace} || true"\n', "bot.py": source}


@pytest.fixture
def unprotected(arena, tmp_path):
    """The arena on a machine whose bubblewrap does not work."""
    write(tmp_path / "tools/bwrap", "#!/bin/sh\necho 'No permissions' >&2; exit 1").chmod(0o755)
    arena.env["PATH"] = f"{tmp_path / 'tools'}:{os.environ['PATH']}"
    return arena


def assert_refused(arena, trace, *command):
    said = arena(*command, code=1).stderr
    assert "someone else's code" in said and "--sandbox off" in said and "run only bots you trust" not in said
    assert not trace.exists()
    return said


@pytest.mark.parametrize(
    "command",
    ["submit ann.zip", "submit --all class", "check ann.zip", "match ann.zip simple", "tournament wrapped simple"],
)
def test_a_sent_bot_is_refused_before_any_of_it_runs(unprotected, files, trace, command):
    write(unprotected.folder, {"ann.zip": zipped(files), "class": under("ann", files)})
    write(unprotected.folder / "wrapped/ann.zip", zipped(files))
    assert "bubblewrap fails here" in assert_refused(unprotected, trace, *command.split())


@pytest.mark.slow
def test_it_stays_sent_once_it_is_a_version_and_ones_own_folder_plays_anywhere(unprotected, files, trace):
    write(unprotected.folder, {"class": under("ann", files), "mine": files})
    unprotected("submit", "--all", "class", "--sandbox", "off")
    trace.unlink()
    for command in ("tournament", "check ann", "compare ann simple", "similar", "play ann", "submit mine --team ann"):
        assert_refused(unprotected, trace, *command.split())
    assert "No sandbox" in unprotected("match", "mine", "simple", *QUICK).stderr
    unprotected("tournament", "ann", "simple", *QUICK, "--sandbox", "off")
    assert {game["ending"] for game in unprotected.games()} == {"played"}


@pytest.mark.skipif(sandbox.problem() is not None, reason="needs the sandbox")
def test_the_sandbox_without_its_filter_is_not_enough(arena, files, trace, tmp_path):
    arena.env["PATH"] = f"{bubblewrap_without(tmp_path, '--seccomp')}:{os.environ['PATH']}"
    write(arena.folder / "ann.zip", zipped(files))
    assert "refuses the filter" in assert_refused(arena, trace, "submit", "ann.zip")
    assert "filter are required" in arena("match", "simple", "random", "--sandbox", "require", code=1).stderr
