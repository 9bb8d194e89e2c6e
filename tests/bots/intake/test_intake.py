"""A messy submission is the same bot as the clean one."""

import codecs
import os
import shutil
import subprocess
import unicodedata
import zipfile

import pytest

from arena.bots.building.cache import BuildCache
from arena.bots.intake import content_hash, stage
from arena.bots.manifest import read_manifest
from arena.errors import InputError
from tests.uploads import BOT, MANIFEST, SOURCE, Link, contents, tarred, under, write, zipped

CLEAN = {
    "bot.toml": 'run = "./run.sh"\n',
    "run.sh": "#!/bin/sh\nexec python bot.py\n",
    "bot.py": SOURCE,
    "requirements.txt": "numpy\n",
    "tools/prepare": "#!/bin/sh\ntrue\n",
    "données/poids.bin": b"\xff\xfe\r\n\0\r\n",
}
TEXT = [name for name, data in CLEAN.items() if isinstance(data, str)]
ELF = b"\x7fELF\0"


@pytest.fixture
def staged(tmp_path):
    workspace = write(tmp_path / "workspace", {})
    return lambda name, content: stage(write(tmp_path / "downloads" / name, content), workspace)


def saved_as(encode):
    return CLEAN | {name: encode(CLEAN[name]) for name in TEXT}


def renamed(old, new):
    return {new if name == old else name: data for name, data in CLEAN.items()}


def legacy_zip(encoding):
    """zipfile would mark a name that is not ASCII as UTF-8, so the bytes go in afterwards."""
    raw = "données".encode(encoding)
    stand_in = "#" * len(raw)
    return zipped({name.replace("données", stand_in): data for name, data in CLEAN.items()}).replace(
        stand_in.encode(), raw
    )


FORMS = {
    "a flat zip": ("alice.zip", zipped(CLEAN)),
    "a top folder": ("hand-in.zip", zipped(under("alice", CLEAN))),
    "nested top folders": ("x.zip", zipped(under("Users/me/alice/bot", CLEAN) | {"Users/notes.pdf": "x"})),
    "a folder around the folder": ("outer", under("alice", CLEAN)),
    "a second download": ("alice (1).ZIP", zipped(CLEAN)),
    "a zip in a zip": ("upload.zip", zipped({"alice.zip": zipped(CLEAN)})),
    "a zip with no extension": ("alice", zipped(CLEAN)),
    "bzip2 in a zip": ("alice.zip", zipped(CLEAN, zipfile.ZIP_BZIP2)),
    "LZMA in a zip": ("alice.zip", zipped(CLEAN, zipfile.ZIP_LZMA)),
    "a tar": ("alice.tar", tarred(under(".", CLEAN))),
    "gzip": ("alice.tgz", tarred(CLEAN, "gz")),
    "bzip2": ("alice.tar.bz2", tarred(CLEAN, "bz2")),
    "xz under the wrong extension": ("alice.tar.gz", tarred(CLEAN, "xz")),
    "backslashes": ("a.zip", zipped({f"alice/{name}".replace("/", "\\"): data for name, data in CLEAN.items()})),
    "names in code page 437": ("alice.zip", legacy_zip("cp437")),
    "names in Latin-1": ("alice.zip", legacy_zip("latin-1")),
    "names in unmarked UTF-8": ("alice.zip", legacy_zip("utf-8")),
    "decomposed names": ("alice", {unicodedata.normalize("NFD", name): data for name, data in CLEAN.items()}),
    "the Finder's zip": (
        "Archive.zip",
        zipped(under("alice", CLEAN | {".DS_Store": "x", "._bot.py": "x"}) | {"__MACOSX/alice/._bot.toml": "x"}),
    ),
    "Windows and editors": (
        "alice",
        CLEAN | dict.fromkeys(("Thumbs.db", "bot.py~", ".idea/a", "a:Zone.Identifier"), ""),
    ),
    "tools' folders": ("alice", CLEAN | dict.fromkeys((".git/HEAD", "__pycache__/a.pyc", "node_modules/a/b.js"), "")),
    "an environment": ("alice.tar", tarred(CLEAN | {"e/pyvenv.cfg": "", "e/bin/python": Link("/usr/bin/python3")})),
    "an arena's home": (
        "alice",
        CLEAN | {"state/arena.db": "x", "state/locks/1.lock": "", "state/bots/a/bot.toml": ""},
    ),
    "being an arena's home": ("alice", CLEAN | {"arena.db": "x", "locks/1.lock": "", "logs/1/1.log": ""}),
    "a home that has only checked": (
        "alice",
        CLEAN | {f"h/locks/{'a' * 64}.lock": "", "h/trials/a": "", "h/bots/a/b": ""},
    ),
    "being an environment": ("alice", CLEAN | {"pyvenv.cfg": "", "bin/python": Link("/usr/bin/python3")}),
    "CRLF": ("alice", saved_as(lambda text: text.replace("\n", "\r\n"))),
    "CR": ("alice", saved_as(lambda text: text.replace("\n", "\r"))),
    "byte-order marks": ("alice", saved_as(lambda text: text.encode("utf-8-sig"))),
    "UTF-16": ("alice", saved_as(lambda text: text.replace("\n", "\r\n").encode("utf-16"))),
    "big-endian UTF-16": ("alice", saved_as(lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"))),
    "Bot.toml": ("alice", renamed("bot.toml", "Bot.toml")),
    "bot.toml.txt": ("alice", renamed("bot.toml", "bot.toml.txt")),
    "requirements.txt.txt": ("alice", renamed("requirements.txt", "Requirements.txt.txt")),
    "curly quotes": ("alice", CLEAN | {"bot.toml": "run\u00a0= \u201c./run.sh\u201d\n"}),
    "a code fence": ("alice", CLEAN | {"bot.toml": '```toml\nrun = "./run.sh"\n```\n'}),
    "a Canvas download": ("alice_LATE_1234_56789_bot-1.zip", zipped(CLEAN)),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_messy_form_has_the_name_and_hash_of_the_clean_one(staged, tmp_path, form):
    clean = write(tmp_path / "clean", CLEAN)
    bot = staged(*FORMS[form])
    assert contents(bot.folder) == contents(clean)
    assert (bot.name, bot.digest) == ("alice", content_hash(clean))
    assert os.access(bot.folder / "run.sh", os.X_OK)


@pytest.mark.parametrize("program", ["zstd", "lz4"])
def test_a_compression_that_python_lacks_goes_through_its_program(staged, monkeypatch, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    packed = subprocess.run([program, "-c"], input=tarred(CLEAN), capture_output=True, check=True).stdout
    assert staged("alice.tar.zst", packed).digest == staged("alice", CLEAN).digest
    with pytest.raises(InputError, match="cut short"):
        staged("short.tar.zst", packed[:-3])
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=f"needs the program {program}"):
        staged("alice.tar.zst", packed)


def test_data_keeps_every_byte(staged):
    data = {
        "table.csv": b"\xef\xbb\xbfa,b\r\n",
        "words.txt": "a\r\n".encode("utf-16"),
        "weights": b"1\r\n2\r\n",
        "weights.json": b"[\r\n]",
        "installer.sh": b"#!/bin/sh\r\n\0\r\n",
        "latin.py": b"# coding: latin-1\n'\xe9'\n",
        "model.zip": zipped(BOT),
    }
    assert contents(staged("alice", BOT | data).folder).items() >= data.items()


def test_a_script_with_no_extension_or_shebang_is_known_by_being_run(staged):
    bot = staged("alice", {"bot.toml": 'run = "sh start weights"', "start": "a\r\n", "weights": "a\r\n"})
    assert (contents(bot.folder)["start"], contents(bot.folder)["weights"]) == (b"a\n", b"a\r\n")


def test_any_real_change_changes_the_hash(staged):
    changes = [{}, {"a": ""}, {"b": ""}, {"a": "bot.py"}, {"a": Link("bot.py")}, {"a": Link("bot.toml")}, {"d/a": ""}]
    assert len({staged(str(at), BOT | change).digest for at, change in enumerate(changes)}) == len(changes)


@pytest.mark.parametrize(
    ("run", "build", "kept", "dropped"),
    [
        ("node bot.js", "", ["bot.js", "node_modules/a/index.js", "node_modules/a/node_modules/b/x"], []),
        ("node src/bot.js", "node make.js", ["node_modules/a/index.js"], []),
        ("node bot.js", "npm ci --silent", ["bot.js", "package.json"], ["node_modules/a/index.js"]),
        ("python bot.py", "make", ["build/table.bin", "target/debug/x", "venv/notes", "env/a.py", "dist/a"], []),
        ("target/release/bot", "cargo build", ["Cargo.toml"], ["target/release/bot", "target/CACHEDIR.TAG"]),
        ("target/release/bot", "", ["Cargo.toml", "target/release/bot"], []),
        ("./bot", "cargo build", ["Cargo.toml", "target/scores.bin"], []),
        ("java -jar target/bot.jar", "mvn package", ["pom.xml"], ["target/classes/A.class", "target/bot.jar"]),
        ("build/bot", "cmake -B build", ["CMakeLists.txt"], ["build/CMakeCache.txt", "build/bot"]),
        ("./bot", "go build -o bot .", ["main.go", "engine"], ["bot", "bot.exe"]),
        ("./bot", "cargo build && cp $HOME/bot bot", ["Cargo.toml"], ["bot"]),
        ("./bot", "chmod +x bot", ["bot"], []),
        ("java Bot", "javac Bot.java", ["Bot.java", "Given.class"], ["Bot.class", "Bot$1.class"]),
        ("java -cp out Bot", "javac -d out src/*.java", ["src/Bot.java", "out/weights"], ["out/Bot.class"]),
    ],
)
def test_only_what_the_build_makes_again_is_left_out(staged, run, build, kept, dropped):
    files = {"bot.toml": f'run = "{run}"\nbuild = "{build}"'} | dict.fromkeys(kept + dropped, ELF)
    assert set(contents(staged("alice", files).folder)) == {"bot.toml", *kept}


def test_commands_are_followed_into_scripts_and_makefiles(staged):
    files = {"bot.toml": 'run = "./run.sh"\nbuild = "make"', "run.sh": "node src/a.js", "Makefile": "bot: a.c\n"}
    bot = staged("alice", files | {"bot": ELF, "node_modules/a/x": ""})
    assert set(contents(bot.folder)) == {*files, "node_modules/a/x"}


@pytest.mark.parametrize(
    ("path", "content", "name"),
    [
        ("alice.py", SOURCE, "alice"),
        ("alice/bot.py", SOURCE.replace("\n", "\r\n"), "alice"),
        ("bot.py", SOURCE, "bot"),
        ("alice.py.txt", SOURCE, "alice"),
        ("alice", {"strategy.py": SOURCE, ".DS_Store": ""}, "alice"),
        ("alice.zip", zipped({"bot.py": SOURCE}), "alice"),
        ("alice/bot.zip", zipped(BOT), "alice"),
        ("Zoe\u0308 Smith/bot 2", BOT, "bot 2"),
        ("x.zip", zipped(under("Zoë Smith/bot 2", BOT)), "bot 2"),
        ("alice/bot", BOT, "bot"),
        ("zoe@school.py", SOURCE, "zoe_school"),
        ("z" * 100, BOT, "z" * 60),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 24 else "",
)
def test_a_lone_script_is_the_same_bot_as_its_folder_and_takes_a_telling_name(staged, tmp_path, path, content, name):
    bot = staged(path, content)
    assert (bot.name, bot.digest) == (name, content_hash(write(tmp_path / "clean", BOT)))


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"my player.py": SOURCE, "util.py": "x = 1"}, "python 'my player.py'"),
        ({"bot.py": "class Mine: ...", "main.py": SOURCE}, "python main.py"),
        ({"bot.py": SOURCE, "old.py": SOURCE, "data.zip": zipped({})}, "python bot.py"),
        ({"bot.py": "import mine", "mine.py": "", "data.zip": zipped({})}, "python bot.py"),
        ({"src/bot.py": SOURCE, "requirements.txt": "", "setup.py": ""}, "python src/bot.py"),
    ],
)
def test_the_obvious_python_entry_needs_no_manifest(staged, files, run):
    bot = staged("alice", files)
    assert read_manifest(bot.folder).run == run
    assert set(contents(bot.folder)) == {"bot.toml", *files}


def test_a_name_comes_from_the_caller_then_the_manifest(tmp_path):
    folder = write(tmp_path / "alice", BOT | {"bot.toml": f'name = "Zoe\u0308\u00a0S\u200d"\n{MANIFEST}'})
    assert stage(folder, tmp_path).name == stage(folder / "bot.toml", tmp_path).name == "Zoë S"
    assert stage(folder, tmp_path, "other").name == "other"


def test_a_workspace_inside_the_bot_is_not_copied(tmp_path):
    folder = write(tmp_path / "alice", BOT | {"scratch": {}})
    assert set(os.listdir(stage(folder, folder / "scratch").folder)) == set(BOT)


@pytest.mark.parametrize("pack", [dict, zipped, tarred])
def test_links_that_stay_inside_still_work_on_the_shelf(staged, tmp_path, pack):
    links = {"bot.py": Link("lib/main.py"), "lib": Link("src"), "src/up": Link(".."), "later": Link("out/made")}
    bot = staged("alice", pack({"bot.toml": MANIFEST, "src/main.py": SOURCE} | links))
    cache = BuildCache(tmp_path / "cache")
    cache.freeze(bot.folder, bot.digest)
    frozen = cache.source(bot.digest)
    assert (frozen / "bot.py").resolve() == frozen / "src/main.py"
    assert (frozen / "lib/up/bot.py").read_text() == SOURCE
    assert content_hash(frozen) == bot.digest


def test_an_absolute_link_to_the_bots_own_file_is_made_relative(staged, tmp_path):
    bot = staged("alice", BOT | {"d/a": Link(str(tmp_path / "downloads/alice/bot.py"))})
    assert os.readlink(bot.folder / "d/a") == "../bot.py"


def test_runs_of_zeros_in_a_tarball_survive(staged):
    files = {"a": bytes(1 << 20) + b"x", "b": b"y", "c": bytes(2 << 20)}
    assert contents(staged("alice.tgz", tarred(BOT | files, "gz")).folder).items() >= files.items()


def test_a_hard_link_in_a_tarball_is_a_copy(staged):
    bot = staged("alice.tar", tarred(BOT | {"again.py": {"type": b"1", "linkname": "bot.py"}}))
    assert (bot.folder / "again.py").read_text() == SOURCE
