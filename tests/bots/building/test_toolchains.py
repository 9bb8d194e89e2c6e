import json
import os
import subprocess
import sys

import pytest

from arena.bots import doctor, kits
from arena.bots.building import toolchains
from arena.bots.building.builder import Build, BuildError, run_build
from arena.bots.runtime import interpreters, sandbox
from arena.home import Home
from arena.referee.conditions import Conditions
from arena.store.database import Store


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Empty the PATH, and return a function that puts a shell script on it."""

    def write(name, script="", folder="bin"):
        path = tmp_path / folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    monkeypatch.setenv("PATH", f"{tmp_path}/shims:{tmp_path}/bin")
    monkeypatch.setattr(sys, "platform", "linux")
    yield write
    for remembered in (interpreters.search_path, interpreters.runtime_paths):
        remembered.cache_clear()


def bot(tmp_path, run, build="", **files):
    folder = tmp_path / "bot"
    folder.mkdir()
    for name, text in {"bot.toml": f"run = {json.dumps(run)}\nbuild = {json.dumps(build)}", **files}.items():
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize(
    ("language", "named"),
    [
        ("javascript", "apt install nodejs npm"),
        ("go", "Get Go from https://go.dev/dl"),
        ("rust", "Get Rust from https://rustup.rs"),
        ("cpp", "libgrpc++-dev"),
        ("java", "apt install default-jdk maven"),
        ("eaai", "apt install default-jdk maven"),
        ("stdio", "apt install perl"),
    ],
)
def test_a_kit_without_its_toolchain_is_told_how_to_get_it(language, named, install, tmp_path):
    for ordinary in ("cp", "rm", "grep", "sed"):
        install(ordinary)
    kits.create(kits.kit(language), tmp_path / "bot")
    said = toolchains.missing_for(tmp_path / "bot")
    assert named in said and "the program" not in said


@pytest.mark.parametrize(
    ("run", "files", "named"),
    [
        ("cd src && LEVEL=2 exec node bot.js", {}, "Node.js"),
        ("sh run.sh", {"run.sh": "# go on\r\nhelper() { :; }\r\nhelper\r\nmvn exec:java\r\n"}, "Maven"),
        ("./bot.rb", {"bot.rb": "#!/usr/bin/env ruby\n"}, "the program 'ruby'"),
        ("ghc -e main", {}, "the program 'ghc'"),
    ],
)
def test_a_missing_program_is_found_in_commands_and_scripts(run, files, named, install, tmp_path):
    assert named in toolchains.missing_for(bot(tmp_path, run, **files))


@pytest.mark.parametrize("run", ["python bot.py go 'a; node' # cargo", "./bot 2>&1", "python 'unclosed", "$TOOL x"])
def test_words_that_start_no_program_are_not_blamed(run, install, tmp_path):
    assert toolchains.missing_for(bot(tmp_path, run, **{"Cargo.toml": ""})) is None


def test_an_old_version_is_blamed_only_for_a_bot_made_from_a_kit(install, tmp_path):
    install("go", "echo go version go1.19.8 linux/amd64")
    folder = bot(tmp_path, "./bot", "go build")
    assert toolchains.missing_for(folder) is None
    (folder / "referee.proto").touch()
    assert "Go, which is version 1.19.8, not 1.24 or later" in toolchains.missing_for(folder)
    install("go", "echo go version go1.100.0 linux/amd64")
    assert toolchains.missing_for(folder) is None


def test_a_tool_that_is_there_but_fails_is_quoted(install):
    install("rustc")
    install("cargo", "echo 'error: no default toolchain' >&2; exit 1")
    assert "no default toolchain" in toolchains.examine("cargo").problem


def test_a_mac_is_given_its_own_cure(install, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert toolchains.cure(toolchains.lacking(["npm"])) == "On macOS: brew install node"


def test_a_failed_build_names_the_missing_program(tmp_path):
    folder = bot(tmp_path, "./bot", "no-such-compiler bot.x")
    with pytest.raises(BuildError) as failure:
        run_build(Build("bot", "no-such-compiler bot.x", folder, folder, tmp_path / "cache", tmp_path, Conditions()))
    assert "needs the program 'no-such-compiler', which is not installed" in failure.value.summary


def test_a_build_sees_its_files_as_newer_than_its_cache(tmp_path):
    folder = bot(tmp_path, "./bot", **{"source": ""})
    (tmp_path / "cache").mkdir()
    for path, seconds in ((folder / "source", 1000), (tmp_path / "cache/object", 2000)):
        path.touch()
        os.utime(path, (seconds, seconds))
    command = '[ source -nt "$HOME/object" ] && : > rebuilt'
    run_build(Build("bot", command, folder, folder, tmp_path / "cache", tmp_path, Conditions()))
    assert (folder / "rebuilt").exists()


def test_a_version_managers_shim_gives_way_to_the_toolchain_and_nothing_beside_it_is_shown(install, tmp_path):
    real = install("node", folder="manager/installs/22/bin")
    install("node", f"echo {real.parent.parent}", folder="shims")
    for remembered in (interpreters.search_path, interpreters.runtime_paths):
        remembered.cache_clear()
    found = subprocess.run(["/bin/sh", "-c", "command -v node"], env={"PATH": interpreters.search_path()}, stdout=-1)
    assert found.stdout.decode().strip() == str(real)
    assert [path for path in interpreters.runtime_paths() if path.is_relative_to(tmp_path)] == [real.parent.parent]


def test_doctor_gives_a_fix_for_all_that_is_missing(arena):
    (arena.folder / "file").touch()
    arena.env |= {"PATH": str(arena.folder), "ARENA_HOME": str(arena.folder / "file/home")}
    rows = {row["name"]: row for row in arena.json("doctor")}
    assert list(rows) == ["home", "sandbox", "filter", "limits", "fair clock", "core", *kits.LANGUAGES]
    assert [language for language in kits.LANGUAGES if rows[language]["ok"]] == ["python"]
    assert all(bool(row["fix"]) != row["ok"] for row in rows.values())
    assert "ARENA_HOME" in rows["home"]["fix"] and sandbox.UNPROTECTED in rows["sandbox"]["fix"]


def test_doctor_names_a_damaged_store(tmp_path):
    Store(home := Home(tmp_path), create=True).close()
    assert doctor.examine(home)[0].ok
    home.database.write_bytes(b"")
    assert not (check := doctor.examine(home)[0]).ok and "Restore it" in check.fix


def test_doctor_reports_versions_and_makes_no_home(install, tmp_path, monkeypatch):
    install("go", "echo go version go1.25.3 linux/amd64")
    monkeypatch.setattr(sandbox, "problem", lambda: None)
    monkeypatch.setattr(doctor, "_SCHEDSTAT", tmp_path / "absent")
    checks = {check.name: check for check in doctor.examine(Home(tmp_path / "home"))}
    assert (checks["go"].ok, checks["go"].detail) == (True, "Go 1.25.3")
    assert checks["home"].ok and not (tmp_path / "home").exists()
    assert checks["sandbox"].ok and not checks["fair clock"].ok
