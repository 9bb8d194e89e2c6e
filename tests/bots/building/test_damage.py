"""What a power cut or a careless hand does to stored files is never a bot's forfeit."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from arena.bots.building import integrity
from arena.bots.building.cache import BuildCache
from arena.bots.runtime.launch import LaunchedBot
from arena.bots.runtime.log import CappedLog
from arena.errors import ArenaError, DamagedSourceError
from arena.home import Home
from arena.referee.conditions import Conditions
from arena.store.database import Store
from tests.builds import build, freeze
from tests.harness import sdk_bot, wait_for

DAMAGE = {
    "emptied": lambda file: file.write_text(""),
    "zeroed": lambda file: (file.write_bytes(bytes(file.stat().st_size)), os.utime(file, (1, 1))),
    "deleted": Path.unlink,
    "folder gone": lambda file: shutil.rmtree(file.parent),
}
each_damage = pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)


@each_damage
def test_a_damaged_build_is_made_again_and_a_sound_one_is_not(tmp_path, damage):
    home, command = tmp_path / "home", 'echo program >bot; echo >>"$HOME/runs"'
    damage(build(home, command) / "bot")
    assert [(build(home, command) / "bot").read_text() for _ in range(2)] == ["program\n"] * 2
    assert [runs.read_text() for runs in home.glob("cache/*/runs")] == ["\n\n"]


def test_a_build_whose_record_is_lost_is_not_trusted(tmp_path):
    folder = build(tmp_path / "home", "echo program >bot")
    integrity.record_of(folder).write_text("")
    (folder / "bot").write_text("")
    assert (build(tmp_path / "home", "echo program >bot") / "bot").read_text() == "program\n"


@each_damage
def test_a_damaged_source_is_named_and_the_same_content_repairs_it(tmp_path, damage):
    cache = BuildCache(tmp_path / "home")
    digest = freeze(cache.root, "touch bot", data="weights")
    damage(cache.source(digest) / "data")
    with pytest.raises(DamagedSourceError, match=r"files of ann are missing or damaged.*arena submit"):
        cache.program(digest, "ann", Conditions())
    freeze(cache.root, "touch bot", data="weights")
    assert (cache.program(digest, "ann", Conditions()).folder / "data").read_text() == "weights"


@pytest.mark.skipif(sys.platform != "linux", reason="names descriptors through /proc")
def test_every_file_is_synced_before_its_folder_is_published(tmp_path, monkeypatch):
    home, synced = tmp_path.resolve() / "home", []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(Path(os.readlink(f"/proc/self/fd/{descriptor}"))))
    folder = build(home, "mkdir out; touch out/bot")
    partial = home / "bots" / f"{folder.name.partition('-')[0]}.partial"
    assert synced[:4] == [partial / "bot.toml", partial, home / "bots", home]
    assert set(synced[4:-2]) == {folder, *folder.rglob("*")}
    assert synced[-2:] == [integrity.record_of(folder), folder.parent]


def test_files_in_use_by_one_command_are_not_discarded_by_another(tmp_path):
    home = tmp_path / "home"
    digest = freeze(home, "touch bot")
    with Store(Home(home), create=True) as store:
        program = BuildCache(home).program(digest, "bot", Conditions())
        assert not BuildCache(home).discard(store, digest) and program.seal.intact()
        del program
        assert BuildCache(home).discard(store, digest)
    assert not [*home.glob("bots/*"), *home.glob("builds/*")]


def test_files_lost_during_a_run_stop_it_before_the_bot_is_started_again(tmp_path):
    program = BuildCache(tmp_path / "home").program(freeze(tmp_path / "home", "echo : >bot"), "bot", Conditions())
    (program.folder / "bot").unlink()
    bot = LaunchedBot(program, Conditions(), CappedLog(1000))
    with pytest.raises(ArenaError, match="changed or lost while it played"):
        try:
            bot.start("token")
        finally:
            bot._process.end()


@pytest.mark.slow
def test_resume_rebuilds_a_build_and_stops_for_a_source_until_it_is_sent_again(arena):
    bot = arena.bot("mybot", **{"source.py": sdk_bot("time.sleep(0.01)", tables=2)})
    (bot / "bot.toml").write_text('run = "python built.py"\nbuild = "cp source.py built.py"\n')
    arena("submit", bot)
    terms = ("--games", 40, "--rules", "first-to-knock", "--tables", 2, "--jobs", 1)
    with arena.start("tournament", "mybot", "simple", *terms) as process:
        wait_for(lambda: any(row["games"] for row in arena.json("tournaments")))
        process.kill()
    for file in [*arena.home.glob("builds/*/built.py"), *arena.home.glob("bots/*/*.py")]:  # The house bot's too.
        file.write_text("")
    assert "files of mybot are missing or damaged" in arena("resume", code=1).stderr
    assert "are repaired" in arena("submit", bot).stdout
    assert "Building mybot" in arena("resume").stderr
    assert [game["ending"] for game in arena.games()] == ["played"] * 40
