"""Which form of the core is loaded."""

import os
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from arena import compiled
from tests.harness import ROOT, Arena

REPORT = "from arena import compiled as c; import arena.rules.hand as h; print(h.__file__, c.in_use() or c.why_not())"


@pytest.fixture
def checkout(tmp_path):
    if not compiled.in_use():
        pytest.skip("the core is not compiled")
    shutil.copytree(ROOT / "arena", tmp_path / "arena", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def report(folder, **env):
    run = [sys.executable, "-c", REPORT]
    return subprocess.run(run, cwd=folder, env=os.environ | env, check=True, capture_output=True, text=True).stdout


def test_every_module_with_types_is_in_the_form_that_is_reported():
    typed = {".".join(path.relative_to(ROOT).with_suffix("").parts) for path in (ROOT / "arena").rglob("*.pxd")}
    assert typed == {*compiled.MODULES, *compiled.INLINED}
    assert {import_module(name).__file__.endswith(".py") for name in compiled.MODULES} == {not compiled.in_use()}


def test_ci_has_the_compiled_form_unless_it_is_switched_off():
    if os.environ.get("CI") != "true":
        pytest.skip("a C compiler is needed only in CI")
    assert compiled.in_use() != compiled.switched_off()


@pytest.mark.parametrize("source", ["solver.py", "hand.pxd"])
def test_an_edit_is_never_hidden_by_an_older_build(checkout, source):
    assert report(checkout).endswith(".so True\n")
    with open(checkout / "arena" / "rules" / source, "a") as file:
        file.write("# An edit.\n")
    assert "hand.py It was compiled from other sources" in report(checkout)


@pytest.mark.parametrize("rules", ["standard", pytest.param("oklahoma", marks=pytest.mark.slow)])
def test_both_forms_play_the_same_whole_games_and_find_the_same_luck(tmp_path, rules):
    if not compiled.in_use():
        pytest.skip("the core is not compiled")

    def play(switch):
        arena = Arena(tmp_path / switch, {compiled.SWITCH: switch})
        assert ("core: compiled" in arena("--version").stdout) == (switch == "1")
        arena("match", "patient", "simple", "--games", 6, "--rules", rules, "--seed", "forms", "--jobs", 1)
        games = [{key: value for key, value in game.items() if "think" not in key} for game in arena.games()]
        return games, arena.json("standings", "--tournament", 1, "--luck")

    in_c, in_python = play("1"), play("0")
    assert {game["ending"] for game in in_c[0]} == {"played"}
    assert in_c == in_python


def test_it_can_be_switched_off(checkout):
    assert "hand.py ARENA_COMPILED is 0" in report(checkout, ARENA_COMPILED="0")
