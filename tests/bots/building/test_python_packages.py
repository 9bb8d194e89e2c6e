"""A bot gets the packages that it declares, however it declares them, and pip never looks for the arena."""

import json
import re
import tomllib

import pytest

from arena.bots.build.declarations import declared, declares_packages
from arena.bots.build.requirements import SDK_NEEDS, Wanted
from tests.harness import ROOT, sdk_bot
from tests.uploads import wheel, write

PROJECT = '[project]\nname = "mine"\nversion = "0.1"\ndependencies = ["greeting", "gin-arena"]\n'


@pytest.fixture
def sort(tmp_path, monkeypatch):
    """What is wanted, and the notes, given a requirements.txt."""

    def run(text, files=None, uses_sdk=True):
        folder, notes = write(tmp_path / "bot", {"requirements.txt": text} | (files or {})), []
        monkeypatch.chdir(folder)
        wanted = Wanted(folder, notes.append, uses_sdk)
        wanted.add_file(folder / "requirements.txt")
        return wanted, notes

    return run


@pytest.mark.parametrize(
    "line",
    [
        *("gin-arena", "Gin_Arena==0.1.0", "gin.arena[plot]>=0.1 ; python_version > '3'", "arena", "ginarena"),
        *("gin-arena @ file:///home/student/gin-arena", "gin-arena @ git+https://example.org/a.git@1f"),
        *("-e git+ssh://git@example.org/a/b.git@1f#egg=gin_arena", "git+https://example.org/a/gin-arena.git"),
        *("-e /home/student/gin-arena", "--editable=../gin-arena/", r"-e c:\users\me\gin-arena", "./gin-arena[plot]"),
        *("dist/gin_arena-0.1.0-py3-none-any.whl", "gin-arena==0.1 --hash=sha256:ab", "gin-arena=0.1=pypi_0"),
        *("pywin32==306", "pyobjc-core==10.1", "pkg_resources==0.0.0", "conda==24.1", "random", "python>=3.9"),
        *("protobuf==3.20.3", "protobuf<4", "Protobuf~=4.25", "grpcio==1.48.*", "-e /home/student/other"),
    ],
)
def test_a_line_that_cannot_or_must_not_be_installed_is_skipped_with_a_note(sort, line):
    wanted, [note] = sort(f"numpy\n{line}  # why\n")
    assert (wanted.packages, wanted.projects) == (["numpy"], []) and note.startswith(f"Skipped `{line}`")


@pytest.mark.parametrize(
    ("line", "meant"),
    [("toolz @ file:///C:/b/abs_1/work", "toolz"), ("a[b] @ file:///croot/a/work", "a[b]"), ("t==2.5+cu121", "t==2.5")],
)
def test_a_copy_on_the_authors_machine_is_read_as_its_name(sort, line, meant):
    wanted, [note] = sort(line)
    assert wanted.packages == [meant] and f"`{line}` as `{meant}`" in note


@pytest.mark.parametrize(
    "line",
    ["numpy==2.0 --hash=sha256:ab", "protobuf>=3", "protobuf==6.33.0", "a @ https://example.org/a.zip", "not a line"],
)
def test_any_other_line_goes_to_pip_as_it_is(sort, line):
    wanted, notes = sort(line)
    assert (wanted.packages, notes) == ([line], [])


def test_a_bot_with_its_own_stubs_keeps_its_old_protobuf(sort):
    assert sort("protobuf==3.20.3", uses_sdk=False)[0].packages == ["protobuf==3.20.3"]


def test_included_files_and_pasted_commands_are_sorted_too(sort):
    files = {"more/a.txt": "-r b.txt\n-r ../requirements.txt", "more/b.txt": "gin-arena\nscipy \\\n >=1"}
    assert sort("-r more/a.txt\npip install numpy gin_arena", files)[0].packages == ["scipy >=1", "numpy"]


@pytest.mark.parametrize("line", ["mine==0.1", "mine @ file:///home/a/m", "-e git+https://example.org/m#egg=mine"])
def test_the_bots_own_project_is_never_fetched(sort, tmp_path, line):
    wanted, _ = sort(line, {"pyproject.toml": PROJECT})
    assert (wanted.packages, [one.path for one in wanted.projects]) == ([], [tmp_path / "bot"])


def test_the_sdks_needs_are_those_of_the_arena():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert {f"{name}>={version}" for name, version in SDK_NEEDS.items()} <= set(needs)


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("pyproject.toml", PROJECT, ["greeting", "gin-arena"]),
        ("pyproject.toml", "[tool.ruff]\nline-length = 99", []),
        ("pyproject.toml", '[tool.setuptools.dynamic]\ndependencies = {file = "a.in"}', ["-r a.in"]),
        ("pyproject.toml", PROJECT + '[tool.uv.sources]\ngreeting = {path = "g"}', ["greeting @ file:g", "gin-arena"]),
        (
            "pyproject.toml",
            '[tool.poetry.dependencies]\npython = "^3.11"\na = "^1.2"\nb = "^0.2.3"\nc = "~1.2.3"\nd = "1.0"\n'
            'e = {version = "*", extras = ["x"]}\nf = {version = "*", optional = true}',
            ["a>=1.2,<2", "b>=0.2.3,<0.3", "c>=1.2.3,<1.3", "d==1.0", "e[x]"],
        ),
        ("setup.cfg", "[options]\ninstall_requires =\n  a\n  b>=1", ["a", "b>=1"]),
        ("Pipfile", '[packages]\na = "*"\nb = "~=1.2"\n[dev-packages]\npytest = "*"', ["a", "b~=1.2"]),
        (
            "environment.yml",
            "dependencies:\n- python=3.9\n- libgcc=13=h7\n- pytorch=2.1=cpu\n- pip:\n  - a==1",
            ["torch==2.1.*", "a==1"],
        ),
        ("player.py", '# /// script\n# dependencies = [\n#   "a<3",\n# ]\n# ///\n', ["a<3"]),
    ],
)
def test_the_usual_ways_to_declare_packages(tmp_path, name, text, lines):
    folder = write(tmp_path, {"bot.py": "import torch", name: text.replace("\n", "\r\n").encode("utf-8-sig")})
    if name.endswith(".py"):
        write(folder / name, text)  # Intake has mended a script's line ends by now.
    assert (declared(folder), declares_packages(folder)) == (lines, bool(lines))


OLD_PROTOBUF = wheel("protobuf", "3.20.3", files={"google/protobuf/__init__.py": "raise SystemExit('too old')"})
WHEELS = wheel("greeting") | OLD_PROTOBUF | wheel("dated", needs=["protobuf<4"])
BACKEND = """
import shutil
def build_wheel(folder, config_settings=None, metadata_directory=None):
    return shutil.copy("ready/mine-1-py3-none-any.whl", folder).rpartition("/")[2]
"""
BUILT_BY_PIP = {
    "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["ready"]',
    "ready/backend.py": BACKEND,
    "ready": wheel("mine", needs=["greeting", "gin-arena", "absent; extra == 'dev'"]),
}


def built_by(command):
    return {"bot.toml": f'run = "python bot.py"\nbuild = {json.dumps(command)}', "needs.txt": "greeting\ngin-arena\n"}


def slow(*values, id):
    return pytest.param(*values, id=id, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("imports", "files", "said"),
    [
        pytest.param(
            "mine, greeting",
            {"pyproject.toml": PROJECT, "src/mine/__init__.py": "", "requirements.txt": "-e .\n"},
            "Skipped `gin-arena`",
            id="an editable install of itself",
        ),
        pytest.param("greeting", built_by("pip install -r needs.txt"), "Skipped `gin-arena`", id="pip in a build"),
        slow("greeting", built_by("cd wheels && python3 -m pip install --user -U pip gr*.whl"), "", id="python -m pip"),
        slow("greeting", {"pyproject.toml": PROJECT}, "", id="pyproject.toml"),
        slow("mine, greeting", {"pyproject.toml": PROJECT, "src/mine/__init__.py": ""}, "", id="a src layout"),
        slow("mine, greeting", BUILT_BY_PIP | {"requirements.txt": "."}, "Skipped `gin-arena`", id="a built project"),
        slow("mine, greeting", BUILT_BY_PIP | {"setup.py": ""}, "Skipped `gin-arena`", id="setup.py"),
        slow(
            "greeting",
            {"requirements.txt": "gin-arena @ file:///home/a/gin-arena\npywin32==306\ngreeting @ file:///C:/b/work"},
            "Skipped `gin-arena @.*Skipped `pywin32==306`.*as `greeting`",
            id="a freeze",
        ),
        slow("sys", {"requirements.txt": "protobuf==3.20.3"}, "Skipped `protobuf==3.20.3`", id="an old protobuf"),
        slow("dated", {"requirements.txt": "dated"}, "Left out protobuf 3.20.3", id="one that a package brings"),
        slow("sys", {"Pipfile": '[packages]\nabsent = "*"'}, "could not be installed.*absent", id="a needless list"),
        slow("sys", {"pyproject.toml": "[project"}, "pyproject.toml cannot be read", id="a broken one"),
    ],
)
def test_it_is_built_and_plays(arena, imports, files, said):
    """The only packages on offer are in the bot's own folder."""
    arena.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "wheels"}
    folder = write(arena.folder / "mine", {"bot.py": sdk_bot(prelude=f"import {imports}", tables=1)} | files)
    write(folder / "wheels", WHEELS)
    done = arena("submit", folder)
    assert done.stdout.startswith("accepted") and re.search(said, done.stderr, re.DOTALL)
