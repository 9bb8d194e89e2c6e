"""`submit`, `bots`, `retire` and `logs`, with real bots."""

import os
import shutil

import pytest

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.errors import InputError
from arena.home import Home
from arena.store import versions
from arena.store.database import Store
from tests.harness import Arena, sdk_bot
from tests.uploads import BOT, MANIFEST, under, write, zipped

SOUND = sdk_bot(tables=1)
WHEEL = {
    "greeting.py": 'TEXT = "from the wheel \\x1b[31m"',
    "greeting-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: greeting\nVersion: 1\n",
    "greeting-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "greeting-1.dist-info/RECORD": "",
}
ZOE = {
    "Bot.toml.txt": '\ufeffrun = "./run.sh"\r\n',
    "run.sh": "#!/bin/sh\r\nexec python bot.py\r\n",
    "bot.py": sdk_bot(prelude="import greeting; print(greeting.TEXT)", tables=1),
    "requirements.txt": "--no-index\r\n./greeting-1-py3-none-any.whl\r\n".encode("utf-16"),
    "greeting-1-py3-none-any.whl": zipped(WHEEL),
}
CLASS = {
    "ann.zip": b"PK\3\4",
    "bob/bot.py": "import greeting",
    "cy/bot.toml": f'{MANIFEST}build = "echo line 7: oops; false"',
    "di/bot.py": SOUND,
    "simple/bot.py": SOUND,
    "Zoë Smith_4711_assignsubmission_file/hand-in.zip": zipped(under("bot 2", ZOE)),
}


def test_notes_on_what_was_read_reach_the_user(arena):
    attempts = {f"1-7 - Ann - Mar {day}, 2026 905 AM/bot.py": f"{SOUND}# {day}" for day in (3, 12)}
    done = arena("submit", "--all", write(arena.folder / "class", attempts))
    assert done.stdout.startswith("accepted  Ann@1") and "this is the last: Mar 12, 2026 905 AM" in done.stderr


def shelved(arena):
    return {name[:64] for part in ("bots", "builds") for name in os.listdir(arena.home / part)}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("term"))
    write(arena.folder / "class.zip", zipped(CLASS))
    return arena, arena("submit", "--all", "class.zip", code=1)


@pytest.fixture
def after_class(term, arena):
    shutil.copytree(term[0].home, arena.home, symlinks=True)
    return arena


def test_each_student_gets_one_line_and_no_broken_bot_blocks_another(term):
    arena, done = term
    starts = [
        "failed    ann: class.zip/ann.zip is damaged",
        "failed    bob: It failed check 1",
        "failed    cy: The build of cy",
        "accepted  di@1 (",
        "failed    simple: 'simple' is a house bot's name",
        "accepted  Zoë Smith@1 (",
    ]
    assert [line[: len(start)] for line, start in zip(done.stdout.splitlines(), starts, strict=True)] == starts
    assert "No module named 'greeting'" in done.stderr and "line 7: oops" in done.stderr
    assert done.stderr.endswith("2 accepted, 0 unchanged, 4 failed.\n")
    with Store(Home(arena.home)) as store:
        assert shelved(arena) == {version.digest for version in versions.by_id(store).values()}


def test_only_a_sound_change_makes_a_new_version(after_class):
    arena, before = after_class, shelved(after_class)
    write(arena.folder / "zoe", ZOE)
    same = arena("submit", "zoe", "--name", "Zoë Smith")
    assert same.stdout.startswith("unchanged Zoë Smith@1") and "Building" not in same.stderr
    failed = arena("submit", write(arena.folder / "di.py", sdk_bot("1 / 0", tables=1)), code=1)
    assert failed.stdout.endswith("di@1 stays active.\n") and "ZeroDivisionError" in failed.stderr
    assert "di@1 stays active" in arena.refuses("submit", write(arena.folder / "di.zip", b"PK\3\4"))
    assert shelved(arena) == before
    accepted = arena("submit", write(arena.folder / "di.py", SOUND + "# better\n")).stdout
    rows = [row for row in arena.json("bots", "--all") if row["bot"] == "di"]
    assert [(row["version"], row["status"]) for row in rows] == [(1, "replaced"), (2, "active")]
    assert accepted.startswith(f"accepted  di@2 ({rows[1]['content_hash'][:12]})") and "replaces di@1" in accepted


def test_retiring_keeps_history_and_can_be_undone(after_class):
    arena = after_class
    arena("retire", *(name for name in registry.house_names() if name != "random"), "di")
    assert "stays retired" in arena("submit", write(arena.folder / "di.py", SOUND)).stdout
    arena("tournament", "--games", 2, "--jobs", 1)
    log = arena("logs", "Zoë Smith").stdout
    assert "from the wheel \\x1b[31m\n" in log and "\x1b" not in log
    assert "did not play in tournament 1" in arena.refuses("logs", "di", "--tournament", 1)
    arena("retire", "Zoë Smith@1")
    arena("retire", "--undo", "simple")
    found = {row["bot"]: (row["status"], row["games"]) for row in arena.json("bots")}
    expected = {"Zoë Smith": ("retired", 2), "di": ("retired", 0), "random": ("active", 2), "simple": ("active", 0)}
    assert found.items() >= expected.items()


def test_bad_input_stores_nothing(arena):
    good = write(arena.folder / "good", BOT)
    assert "There is nothing at missing" in arena.refuses("submit", good, "missing")
    assert "house bot's name" in arena.refuses("submit", good, "--name", "simple")
    assert "Did you mean 'simple'?" in arena.refuses("retire", "random", "simpel")
    assert not arena.home.exists()


def test_a_bot_on_a_command_line_is_resolved_to_its_versions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "al", BOT)
    write(tmp_path / "al@school.zip", zipped(BOT))
    with Store(Home(tmp_path / "home"), create=True) as store:
        tried = registry.admit(store, resolve(store, "al").entrant(tmp_path), as_entry=False)
        other = versions.snapshot(store, "al", "other")
        assert resolve(store, "./al").stored_versions() == [tried]
        with pytest.raises(InputError, match="only a snapshot"):
            resolve(store, "al").entry_name()
        first, second = (versions.submit(store, "al", digest) for digest in "12")
        assert resolve(store, "al@0").stored_versions() == [tried, other]
        assert resolve(store, "al").stored_versions() == [tried, other, first, second]
        assert resolve(store, "simple").stored_versions() == []
        assert resolve(store, "al@school.zip").entrant(tmp_path).name == "al_school"
        assert resolve(store, "al@2").entry_name() == resolve(store, "al/").entry_name() == "al"
        with pytest.raises(InputError, match="has been replaced"):
            resolve(store, "al@1").entry_name()
