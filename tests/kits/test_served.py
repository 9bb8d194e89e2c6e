"""Each kit as a member gets it: downloaded from a ladder, and uploaded unchanged."""

import shutil

import httpx
import pytest

from arena.bots import kits
from tests.harness import Arena
from tests.kits.conftest import BUILD_SECONDS
from tests.ladder.hosted import decided, only_house_bot, serving

pytestmark = pytest.mark.kits


@pytest.mark.parametrize("language", kits.LANGUAGES)
def test_it_is_accepted(workshop, tmp_path):
    arena = Arena(tmp_path, workshop.arena.env, workshop.arena.program)
    if (cache := workshop.arena.home / "cache").exists():  # The team is called mybot too, and need not compile gRPC.
        shutil.copytree(cache, arena.home / "cache", symlinks=True)
    with serving(only_house_bot(arena), f"ladder-games = 2\nbuild-time = {BUILD_SECONDS}") as server:
        kit = httpx.get(f"{server.url}kits/{workshop.language}.zip", trust_env=False, timeout=60).raise_for_status()
        member = server.members("mybot")["mybot"]
        upload = decided(member, member.post("submissions", content=kit.content).json()["id"], BUILD_SECONDS)
        log = member.get(f"submissions/{upload['id']}/log").text
    if workshop.language == "eaai":  # It is a wrapper with no player, and must say where one goes.
        assert upload["status"] == "failed" and "player/" in log
    else:
        assert upload["status"] == "accepted", log
