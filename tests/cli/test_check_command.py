from arena.bots.building.cache import BuildCache
from arena.bots.intake import stage
from arena.home import Home
from arena.store import versions
from arena.store.database import Store
from tests.harness import sdk_bot


def test_check_builds_for_submit_and_stores_nothing_and_then_checks_the_edited_folder(arena, tmp_path):
    folder = arena.bot("mybot", sdk_bot(tables=2)).rename(arena.folder / "mybot")
    (folder / "bot.toml").write_text('run = "python bot.py"\nbuild = "touch built"\n')
    checked = arena("check", "mybot")
    assert "Building" in checked.stderr and " 9. ok      Gin" in checked.stdout
    assert "mybot passed 16 checks, thinking" in checked.stdout
    assert not (arena.home / "arena.db").exists()
    digest = stage(folder, tmp_path).digest
    assert BuildCache(arena.home).has_source(digest) and list(arena.home.glob(f"builds/{digest}-*.json"))
    with Store(Home(arena.home), create=True) as store:
        versions.submit(store, "mybot", digest)

    (folder / "bot.py").write_text("def broken(:\n")
    failed = arena("check", "mybot", code=1).stdout
    assert " 1. FAILED" in failed and "SyntaxError" in failed


def test_a_failed_build_shows_the_compilers_output(arena):
    folder = arena.bot("mybot")
    (folder / "bot.toml").write_text('run = "./bot"\nbuild = "echo bot.c:3: no semicolon; exit 1"\n')
    assert "bot.c:3: no semicolon" in arena("check", folder, code=1).stderr
    assert not list(arena.home.glob("bots/*"))
