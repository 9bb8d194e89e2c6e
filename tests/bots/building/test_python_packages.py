"""A bot gets the packages that it declares, however it declares them, and uv never looks for the arena."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from platform import python_version
from tempfile import mkdtemp
from threading import Thread

import pytest

from arena.bots.building.builder import build_command
from arena.bots.building.declarations import declared, declares_packages, other_python_asked
from arena.bots.building.python_packages import PINS, build_notes, installed
from arena.bots.building.requirements import SDK_NEEDS, Wanted
from arena.bots.manifest import read_manifest
from arena.bots.runtime import environment
from arena.bots.runtime.environment import PACKAGES
from arena.bots.runtime.interpreters import uv_program
from tests.harness import ROOT, sdk_bot
from tests.uploads import Link, wheel, write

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
def test_any_other_line_goes_to_uv_as_it_is(sort, line):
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
        (
            "Pipfile",
            '[packages]\na = {git = "https://example.org/r", ref = "v1", subdirectory = "a"}',
            ["a @ git+https://example.org/r@v1#subdirectory=a"],
        ),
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


PUBLIC = (
    wheel("word", "1")
    | wheel("word", "2")
    | wheel("word", "3")
    | wheel("talker", needs=["word"])
    | wheel("modern", needs=["word>=3"])
    | wheel("quiet", needs=["word<3"])
    | wheel("secret", "9")
    | wheel("left", files={"shared/left.py": ""})
    | wheel("right", files={"shared/right.py": ""})
    | wheel("hooked", files={"hooked.pth": "inner", "inner/hooked.py": "", "argparse.py": "raise SystemExit(1)"})
    | wheel(
        "tool",
        files={"tool.py": "main = print", "tool-1.dist-info/entry_points.txt": "[console_scripts]\nsay=tool:main"},
    )
)


class Workshop:
    """Builds a bot as the arena does, against a public and a private index of its own."""

    def __init__(self, place):
        self.place, self.folder, self.asked = place, place / "bot", []
        for index, wheels in (("public", PUBLIC), ("private", wheel("secret", "1") | wheel("word", "1"))):
            for name, content in wheels.items():
                write(place / "served" / index / name.partition("-")[0] / name, content)
        asked = self.asked

        class Handler(SimpleHTTPRequestHandler):
            def log_message(self, *_):
                asked.append(self.path)

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=place / "served"))
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.settings = {"PIP_INDEX_URL": f"{self.url}/public", "PIP_CONFIG_FILE": os.devnull}

    def shell(self, command):
        run, home = Path(mkdtemp(dir=self.place)), self.place / "home"
        environment.write_run_folder(run, str(run))
        variables = environment.base(str(self.folder), str(run), str(run), str(home)) | self.settings
        return subprocess.run(command, shell=True, cwd=self.folder, env=variables, capture_output=True, text=True)

    def add(self, files):
        for name, text in files.items():
            write(self.folder / name, text.replace("SERVER", self.url) if isinstance(text, str) else text)

    def build(self, files, command=None):
        self.add({"bot.py": ""} | files | (built_by(command) if command else {"bot.toml": 'run = "python bot.py"'}))
        return self.shell(build_command(self.folder, read_manifest(self.folder)))

    def packages(self, files, command=None):
        done = self.build(files, command)
        assert done.returncode == 0, done.stderr
        return installed(self.folder)


@pytest.fixture
def shop(tmp_path):
    shop = Workshop(tmp_path)
    Thread(target=shop.server.serve_forever, args=(0.01,), daemon=True).start()
    yield shop
    shop.server.shutdown()
    shop.server.server_close()


def project(*needs, more=""):
    return f'[project]\nname = "mine"\nversion = "1"\ndependencies = {json.dumps(needs)}\n{more}'


def test_a_later_install_keeps_earlier_pins_and_packages_and_the_build_can_be_moved(shop):
    files = {"requirements.txt": "word==1\nleft\nhooked\ntool"}
    assert "word==1" in shop.packages(files, "pip install -qU --no-cache-dir talker right && say")
    shop.folder = shutil.move(shop.folder, shop.place / "moved")
    done = shop.shell("say && python -c 'import argparse, arena.sdk, hooked, shared.left, shared.right, talker'")
    assert (done.returncode, done.stderr) == (0, "")
    assert (shop.folder / PACKAGES / "bin/say").read_text().startswith("#!/usr/bin/env python\n")


@pytest.mark.parametrize(("first", "held"), [("word==1", "word==1"), slow("quiet", "word<3", id="a package's need")])
def test_a_later_install_that_would_break_an_earlier_one_fails(shop, first, held):
    done = shop.build({"requirements.txt": first}, "pip install modern")
    assert done.returncode and f"Earlier installs in this build need {held}" in done.stderr


@pytest.mark.slow
def test_a_later_install_may_move_a_version_that_nothing_pinned(shop):
    assert shop.packages({"requirements.txt": "word"}, "pip install quiet") == ["quiet==1", "word==2"]


@pytest.mark.parametrize(
    ("files", "command"), [({"requirements.txt": "talker"}, None), slow({}, "pip install talker", id="pip in a build")]
)
def test_a_rebuild_gets_the_recorded_versions(shop, files, command):
    shop.settings[PINS] = "talker==1\nword==2"
    assert shop.packages(files, command) == ["talker==1", "word==2"]


@pytest.mark.slow
def test_a_rebuild_fails_if_a_recorded_version_is_gone(shop):
    shop.settings[PINS] = "word==1.5"
    done = shop.build({"pyproject.toml": project("talker")})
    assert done.returncode and "word==1.5" in done.stderr


def locks(digest):
    poetry = f'[[package]]\nname = "word"\nversion = "2"\nfiles = [{{file = "w", hash = "sha256:{digest}"}}]'
    pipenv = {"default": {"word": {"version": "==2", "hashes": [f"sha256:{digest}"], "index": "pypi"}}}
    return {
        "poetry": {"pyproject.toml": '[tool.poetry.dependencies]\ntalker = "*"', "poetry.lock": poetry},
        "pipenv": {"Pipfile": '[packages]\ntalker = "*"', "Pipfile.lock": json.dumps(pipenv)},
    }


LOCKS = locks(sha256(PUBLIC["word-2-py3-none-any.whl"]).hexdigest())


@pytest.mark.parametrize("tool", LOCKS)
def test_a_lock_fixes_versions(shop, tool):
    assert shop.packages(LOCKS[tool]) == ["talker==1", "word==2"]


@pytest.mark.slow
@pytest.mark.parametrize("tool", LOCKS)
def test_a_file_other_than_the_locked_one_is_not_installed(shop, tool):
    assert shop.packages(locks("0" * 64)[tool]) == [] and "Hash mismatch" in build_notes(shop.folder)[0]


@pytest.mark.parametrize("python", [">=3.11", slow(">=3.99", id="for a newer Python")])
def test_uvs_lock_fixes_versions(shop, python):
    shop.add({"pyproject.toml": project("talker", "word<3", more='requires-python = ">=3.11"')})
    assert shop.shell(f"{uv_program()} lock --no-config --default-index {shop.url}/public").returncode == 0
    lock = (shop.folder / "uv.lock").read_text().replace(">=3.11", python)
    files = {"pyproject.toml": project("talker", more=f'requires-python = "{python}"'), "uv.lock": lock}
    assert shop.packages(files) == ["talker==1", "word==2"]


@pytest.mark.slow
def test_a_project_edited_since_it_was_locked_gets_what_it_asks_for(shop):
    assert shop.packages(LOCKS["pipenv"] | {"Pipfile": '[packages]\nword = ">2"'}) == ["word==3"]
    assert "out of date" in build_notes(shop.folder)[0]


UV_INDEX = '[[tool.uv.index]]\nname = "ours"\nurl = "SERVER/private"\n'
UV_TIED = f'{UV_INDEX}explicit = true\n[tool.uv.sources]\nsecret = {{index = "ours"}}\n'
POETRY_SOURCE = '[[tool.poetry.source]]\nname = "ours"\nurl = "SERVER/private"\n'
POETRY_TIED = f'{POETRY_SOURCE}priority = "explicit"\n[tool.poetry.dependencies]\nsecret = {{source = "ours"}}'
PIPENV_SOURCE = '[[source]]\nname = "ours"\nurl = "SERVER/private"\n'
PIPENV_PUBLIC = '[[source]]\nname = "pypi"\nurl = "SERVER/public"\n'
SCRIPT = "".join(f"# {line}\n" for line in ["/// script", 'dependencies = ["secret"]', *UV_TIED.splitlines(), "///"])
PRIVATE = {
    "uv": {"pyproject.toml": project("secret", more=UV_TIED)},
    "poetry": {"pyproject.toml": POETRY_TIED},
    "uv's searched index": {"pyproject.toml": project("secret", more=UV_INDEX)},
    "uv's default index": {"pyproject.toml": project("secret", more=f"{UV_INDEX}default = true")},
    "uv.toml": {"pyproject.toml": project("secret"), "uv.toml": UV_INDEX.replace("tool.uv.", "")},
    "another uv": {"pyproject.toml": project("secret", more=f'[tool.uv]\nrequired-version = "==0.5"\n{UV_TIED}')},
    "uv's export": {"pyproject.toml": project("secret", more=UV_TIED), "requirements.txt": "secret"},
    "a src layout": {"pyproject.toml": project("secret", more=UV_TIED), "src/mine/__init__.py": ""},
    "poetry 2": {"pyproject.toml": project("secret", more=POETRY_TIED)},
    "poetry's primary": {"pyproject.toml": f'{POETRY_SOURCE}[tool.poetry.dependencies]\nsecret = "*"'},
    "pipenv": {"Pipfile": f'{PIPENV_PUBLIC}{PIPENV_SOURCE}[packages]\nsecret = {{index = "ours"}}'},
    "pipenv's first": {"Pipfile": f'{PIPENV_SOURCE}[packages]\nsecret = "*"'},
    "a script": {"bot.py": SCRIPT},
    "an index in requirements.txt": {"requirements.txt": "-i SERVER/private\nsecret"},
    "an extra one": {"requirements.txt": "--extra-index-url SERVER/private\nsecret"},
}


def quick_and_slow(cases, quick):
    return [pytest.param(case, id=name) if name in quick else slow(case, id=name) for name, case in cases.items()]


@pytest.mark.parametrize("files", quick_and_slow(PRIVATE, quick=("uv", "poetry")))
def test_a_private_package_is_never_asked_of_the_public_index(shop, files):
    assert shop.packages(files) == ["secret==1"] and "/public/secret/" not in shop.asked


IN_TREE = {
    "libs/secret/pyproject.toml": BUILT_BY_PIP["pyproject.toml"] + '\n[project]\nname = "secret"\nversion = "1"',
    "libs/secret/ready/backend.py": BACKEND.replace("mine", "secret"),
    "libs/secret/ready": wheel("secret"),
}
WORKSPACE = '[tool.uv.workspace]\nmembers = ["libs/*"]\n[tool.uv.sources]\nsecret = {workspace = true}'
LOCAL = {
    "a workspace": {"pyproject.toml": project("secret", "gin-arena", more=WORKSPACE)},
    "uv's path": {"pyproject.toml": project("secret", more='[tool.uv.sources]\nsecret = [{path = "libs/secret"}]')},
    "poetry's path": {"pyproject.toml": '[tool.poetry.dependencies]\nsecret = {path = "libs/secret"}'},
    "a subdirectory": {"requirements.txt": "secret @ file:libs#subdirectory=secret"},
}


@pytest.mark.parametrize("files", quick_and_slow(LOCAL, quick=("a workspace",)))
def test_a_package_in_the_bots_folder_is_taken_from_there(shop, files):
    assert (shop.packages(IN_TREE | files), shop.asked) == (["secret==1"], [])


LOST = {
    "an index": {"pyproject.toml": project("secret", more=UV_TIED.replace("private", "gone"))},
    "an unknown index": {"Pipfile": '[packages]\nsecret = {index = "ours"}'},
    "a workspace": {"pyproject.toml": project("secret", more=WORKSPACE)},
    "uv's path": {"pyproject.toml": project("secret", more='[tool.uv.sources]\nsecret = {path = "../secret"}')},
    "poetry's path": {"pyproject.toml": '[tool.poetry.dependencies]\nsecret = {path = "../secret"}'},
    "a subdirectory": {"requirements.txt": "secret @ file:///home/a/repository#subdirectory=secret"},
}


@pytest.mark.parametrize("files", quick_and_slow(LOST, quick=("poetry's path",)))
def test_a_source_that_is_missing_is_not_replaced_by_the_public_index(shop, files):
    assert shop.packages(files) == [] and "/public/secret/" not in shop.asked
    assert "secret" in build_notes(shop.folder)[0]


@pytest.mark.slow
def test_an_extra_index_that_lacks_a_version_is_one_place_among_others_as_in_pip(shop):
    files = {"requirements.txt": "--extra-index-url SERVER/private\nword==2\nsecret"}
    assert shop.packages(files) == ["secret==1", "word==2"]


@pytest.mark.slow
@pytest.mark.parametrize("lines", ["-f wheels\nown", "wheels/own-1-py3-none-any.whl"])
def test_a_wheel_that_changed_and_kept_its_version_does_not_come_from_the_cache(shop, lines):
    for text in ("first", "later"):
        shutil.rmtree(shop.folder, ignore_errors=True)
        shop.packages({"requirements.txt": lines, "wheels": wheel("own", files={"own.py": f"print('{text}')"})})
        assert shop.shell("python -m own").stdout == f"{text}\n"


def test_pips_own_files_say_where_packages_are(shop):
    text = f"[global]\nindex-url = {shop.url}/gone\nfind-links = /absent\n[install]\nindex_url = {shop.url}/private"
    shop.settings = {"PIP_CONFIG_FILE": str(write(shop.place / "pip.conf", text))}
    assert shop.packages({"requirements.txt": "secret"}) == ["secret==1"]


def test_only_true_records_count_as_installed(tmp_path):
    names = ("Foo_Bar-1.0", "six-1.15.0", "six-1.17.0", "bad-x", "a\n--index-url=b-1", "-e-1")
    packages = write(tmp_path / "bot" / PACKAGES, {f"{name}.dist-info": {} for name in names})
    write(packages, {"file-1.dist-info": "", "link-1.dist-info": Link("six-1.15.0.dist-info")})
    os.utime(packages / "six-1.17.0.dist-info", (0, 0))
    assert installed(tmp_path / "bot") == ["foo-bar==1.0", "six==1.15.0"]
    assert installed(write(tmp_path / "other", {PACKAGES: Link(packages)})) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pyproject.toml", '[tool.poetry.dependencies]\npython = "^3.99"'),
        ("bot.py", '# /// script\n# requires-python = ">=3.99"\n# ///\n'),
        ("setup.py", 'setup(python_requires=">=3.99")'),
        ("Pipfile", '[requires]\npython_version = "3.99"'),
        (".python-version", "3.99.1\n"),
        ("environment.yml", "dependencies:\n- python=3.99"),
    ],
)
def test_the_usual_ways_to_ask_for_a_python(tmp_path, name, text):
    file, versions = other_python_asked(write(tmp_path, {name: text}))
    assert file == name and ">=3.99" in str(versions)
    assert other_python_asked(write(tmp_path, {name: text.replace("3.99", "3.11")})) is None


def test_check_says_which_python_a_bot_asks_for_when_this_one_cannot_read_it(arena):
    files = {"bot.py": sdk_bot(prelude="new syntax"), "pyproject.toml": project(more='requires-python = ">=3.99"')}
    done = arena("check", write(arena.folder / "mine", files), code=1)
    assert f"asks for Python >=3.99, and this arena has Python {python_version()}" in " ".join(done.stdout.split())
