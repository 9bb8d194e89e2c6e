import pytest

from arena.bots import kits
from arena.bots.building import toolchains
from arena.bots.manifest import read_manifest
from arena.errors import ArenaError, InputError
from tests.harness import ROOT


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_every_kit_folder_is_a_language():
    assert {path.parent.name for path in kits.KITS.glob("*/kit.toml")} == set(kits.LANGUAGES)


@pytest.mark.parametrize("language", kits.LANGUAGES)
def test_a_new_bot_is_named_by_its_folder_and_has_what_its_kit_promises(language, tmp_path):
    kit, folder = kits.kit(language), tmp_path / "Zoë Smith" / "bot 2"
    assert kits.create(kit, folder) == "bot 2"
    assert read_manifest(folder).name is None
    assert {kit.strategy, "README.md"} <= files_in(folder)
    assert not {"kit.toml", "gitignore"} & files_in(folder)
    assert set(toolchains.needed_by(kit.tools)) <= set(toolchains.TOOLS)
    if kit.proto:
        assert (folder / kit.proto).read_text() == (ROOT / "protos/arena/protocol/v1/referee.proto").read_text()


def test_a_kit_lies_over_its_base(tmp_path):
    java, eaai = kits.kit("java"), kits.kit("eaai")
    kits.create(eaai, tmp_path / "bot")
    assert {"pom.xml", ".gitignore"} <= files_in(tmp_path / "bot")
    assert java.strategy not in files_in(tmp_path / "bot")
    assert (tmp_path / "bot/bot.toml").read_text() == (kits.KITS / "eaai/bot.toml").read_text()


@pytest.mark.parametrize(("typed", "meant"), [("pyhton", "python"), ("JS", "javascript"), ("c++", "cpp")])
def test_a_near_language_is_suggested(typed, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        kits.kit(typed)


@pytest.mark.parametrize("typed", ["haskell", "../patient", ""])
def test_any_other_language_is_pointed_to_stdio(typed):
    with pytest.raises(InputError, match="With --lang stdio"):
        kits.kit(typed)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mine", "is not empty"),
        ("mine/bot.py", "is a file"),
        ("mine/bot.py/inside", "Cannot make the folder"),
        ("simple", "house bot's name"),
        ("me@school", "cannot be a bot's name"),
        ("x" * 300, "name"),
    ],
)
def test_an_unfit_folder_is_refused_and_nothing_is_written(name, cause, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/bot.py").write_text("a term's work")
    with pytest.raises(InputError, match=cause):
        kits.create(kits.kit("python"), tmp_path / name)
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "mine", tmp_path / "mine/bot.py"]
    assert (tmp_path / "mine/bot.py").read_text() == "a term's work"


def test_a_fresh_git_repository_counts_as_empty(tmp_path):
    (tmp_path / "bot/.git").mkdir(parents=True)
    kits.create(kits.kit("python"), tmp_path / "bot")
    assert (tmp_path / "bot/bot.py").is_file()


def test_a_copy_that_fails_part_way_leaves_the_folder_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(kits, "PROTO", tmp_path / "gone")
    with pytest.raises(ArenaError, match="Cannot write"):
        kits.create(kits.kit("go"), tmp_path / "bot")
    assert not any((tmp_path / "bot").iterdir())


def test_without_the_toolchain_it_writes_the_bot_and_says_how_to_get_it(arena):
    arena.env["PATH"] = str(arena.folder)
    done = arena("new", "my bot", "--lang", "Go")
    assert "arena check './my bot'" in done.stdout and "my bot/strategy.go" in done.stdout
    assert "needs Go, which is not installed" in done.stderr
    assert (arena.folder / "my bot/go.mod").is_file() and not arena.home.exists()
