"""A real server among bots that cannot be built, start slowly or hang. Everyone else plays on."""

import shutil

import pytest

from arena.context import Context
from arena.home import Home
from arena.store import troubles
from tests.harness import wait_for
from tests.ladder.hosted import SIMPLE, accepted, archive, only_house_bot, serving

pytestmark = pytest.mark.slow
BUILT_ONCE = 'run = "python bot.py"\nbuild = "test ! -e ~/built && touch ~/built"\n'
"""Its build works only the first time."""


def in_play(then):
    """A bot that first runs `then` in play, and never in its checks, which have other rules than eaai."""
    return f"""
import time
from arena.sdk import *

class Sly(Bot):
    def decide(self, view):
        if view.rules.name == "eaai":
            {then}
        return view.legal[0] if view.decision is not Decision.DISCARD else (view.knocks or view.discards)[0]

run(Sly)
"""


def test_a_bot_whose_build_has_gone_is_set_aside_and_the_final_is_played_without_it(arena):
    with serving(only_house_bot(arena), "ladder-games = 4") as server:
        lost, ann, bob = server.members("lost", "ann", "bob").values()
        accepted(lost, archive(manifest=BUILT_ONCE))
        server.wait_until_idle(4, teams=2)
        shutil.rmtree(arena.home / "builds")
        accepted(ann, archive(mark="ann")), accepted(bob, archive(mark="bob"))
        wait_for(lambda: lost.get("health").json() == {"status": "ok", "set_aside": ["lost"]})
        wait_for(lambda: [server.table().get(team, {}).get("games") for team in ("ann", "bob")] == [8, 8])
        assert "could not be made again" in lost.get("team").json()["set_aside"]
        assert "lost@1 is set aside" in server.errors.read_text() and "team lost is set aside" in arena("season").stderr

        final = arena("season", "final", "--games", 2)
        assert "Team lost is left out" in final.stderr and "ann" in final.stdout and "lost" not in final.stdout
        shutil.rmtree(arena.home / "cache")
        assert "lost" in arena("season", "final").stdout and lost.get("team").json()["set_aside"] is None


@pytest.mark.parametrize(
    "source", [f"import time\ntime.sleep(7)\n{SIMPLE}", in_play("time.sleep(500)")], ids=["starts slowly", "hangs"]
)
def test_the_referee_reports_a_bot_that_stalls_and_a_newcomer_is_listed_without_it(arena, source):
    contest = "ladder-games = 4\nrules = 'eaai'\nmove-time = 200\nclock = 200"
    with serving(only_house_bot(arena), contest, "--jobs", 1) as server, Context(Home(arena.home)).store() as store:
        slow, ann = server.members("slow", "ann").values()
        accepted(slow, archive(source))
        wait_for(lambda: troubles.stalling(store))
        accepted(ann, archive(mark="ann"))
        wait_for(lambda: server.table().get("ann", {}).get("games", 0) >= 4)
        assert troubles.stalling(store) == {2}
