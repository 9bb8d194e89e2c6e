"""What a killed build leaves behind is removed by the next one."""

from contextlib import suppress

import psutil
import pytest

from tests.builds import build
from tests.harness import wait_for


@pytest.mark.slow
def test_the_next_command_removes_a_killed_builds_folders_and_no_others(arena, tmp_path):
    (temporary := tmp_path / "t").mkdir()
    (temporary / "arena-mine").mkdir()
    arena.env["TMPDIR"] = str(temporary)
    slow, failing = arena.bot("slow"), arena.bot("failing")
    (slow / "bot.toml").write_text('run = "python bot.py"\nbuild = "touch begun; sleep 60"\n')
    (failing / "bot.toml").write_text('run = "python bot.py"\nbuild = "exit 1"\n')
    with arena.start("submit", slow) as submitting:
        try:
            (begun,) = wait_for(lambda: list(arena.home.glob("builds/*/begun")))
            in_use = set(temporary.iterdir())
            arena("submit", failing, code=1)
            assert begun.exists() and set(temporary.iterdir()) == in_use and len(in_use) > 1
        finally:
            command = psutil.Process(submitting.pid)
            command.suspend()
            for process in (*command.children(recursive=True), command):  # The guards too, as in a power cut.
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    arena("submit", failing, code=1)
    assert [path.name for path in temporary.iterdir()] == ["arena-mine"] and not begun.parent.exists()


def test_a_finished_build_stays(tmp_path):
    first = build(tmp_path / "home", "touch one")
    build(tmp_path / "home", "touch two")
    assert (first / "one").exists()
