"""A build that misbehaves fails alone. Each one here stops by itself, should its guard be missing."""

from threading import Event

import pytest

from arena.bots.building import limits
from arena.bots.building.cache import BuildCache
from arena.errors import BuildError, StoppedError
from arena.referee.conditions import MIB, Conditions
from tests.builds import build, freeze
from tests.duel import needs_sandbox, with_and_without_sandbox
from tests.harness import sdk_bot

FILL = "head -c 3000000 /dev/zero"


@with_and_without_sandbox
@pytest.mark.parametrize(
    ("command", "conditions", "problem"),
    [
        ("sleep 20", {"build_time": 0.2}, "took more than 0.2 seconds"),
        (f"{FILL}; sleep 20", {}, "printed more than 1 MiB"),
        (f"{FILL} >big", {"build_disk": 2 * MIB}, "more than 2 MiB of disk"),
        (f"{FILL} >$HOME/big; sleep 20; rm $HOME/big", {"build_disk": 2 * MIB}, "more than 2 MiB of disk"),
        (f"exec 3>big; rm big; {FILL} >&3; sleep 20", {"build_disk": 2 * MIB}, "more than 2 MiB of disk"),
        ("mkfifo pipe", {}, "left a pipe, socket or device in its folder, pipe"),
    ],
    ids=["time", "output", "disk", "cache", "deleted", "pipe"],
)
def test_a_build_past_a_limit_fails_and_leaves_nothing(tmp_path, monkeypatch, mode, command, conditions, problem):
    monkeypatch.setattr(limits, "OUTPUT_LIMIT", MIB)
    with pytest.raises(BuildError, match=problem):
        build(tmp_path / "home", command, sandboxed=mode == "require", **conditions)
    assert not list(tmp_path.glob("home/builds/*")) and not list(tmp_path.glob("home/cache/*/big"))


def test_a_build_can_be_stopped(tmp_path):
    digest, stop = freeze(tmp_path / "home", "sleep 20"), Event()
    stop.set()
    with pytest.raises(StoppedError):
        BuildCache(tmp_path / "home").program(digest, "bot", Conditions(), stop=stop)


def test_a_cache_belongs_to_a_team_whatever_its_bot_is_called(tmp_path):
    def names_seen(name, owner, version):
        command = f'echo . >>"$HOME/builds"; cp "$HOME/builds" .  # {version}'
        return (build(tmp_path / "home", command, name=name, owner=owner) / "builds").read_text().count(".")

    assert [names_seen("champ", "ann", 1), names_seen("renamed", "ann", 2)] == [1, 2]
    assert names_seen("champ", "bo", 2) == 1, "even the same content is not built with another team's cache"


@needs_sandbox
def test_a_build_is_keyed_by_its_sandbox_and_its_network_and_stays_where_it_ran(tmp_path):
    modes = [{}, {"sandboxed": True}, {"sandboxed": True, "build_credentials": True}, {}]
    folders = [build(tmp_path / "home", "pwd -P >>place", **mode) for mode in modes]
    assert len(set(folders)) == 3
    assert [(folder / "place").read_text() for folder in folders[:2]] == [f"{folders[0].resolve()}\n", "/bot\n"]


@pytest.mark.slow
def test_in_a_class_the_others_are_accepted(arena):
    for name, command in {"ann": "mkfifo pipe", "bo": "sleep 60", "cy": "touch built"}.items():
        (arena.bot(name, sdk_bot(tables=2)) / "bot.toml").write_text(f'run = "python bot.py"\nbuild = "{command}"\n')
    said = arena("submit", "--all", arena.folder / "bots", "--build-time", 5, code=1).stdout
    assert "build of ann left a pipe" in said and "build of bo took more than 5 seconds" in said and "cy@1" in said
