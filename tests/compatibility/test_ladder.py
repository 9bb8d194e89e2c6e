"""A ladder that the release served goes on under today's code, with its members, builds, routes and keys."""

import httpx
import pytest

from tests.compatibility.contest import RELEASE, TODAY
from tests.compatibility.kept import keys_of
from tests.harness import Arena, wait_for
from tests.ladder.hosted import SIMPLE, accepted, archive, serving

pytestmark = pytest.mark.release

CONTEST = "ladder-games = 4\nrules = 'first-to-knock'"
BUILT = 'build = "cp bot.py made.py; od -N16 /dev/urandom >mark"\nrun = "python made.py"\n'
PAGES = ("", "queue", "contest", "join", "kits/python.zip", "teams/1")
ROUTES = ("team", "tokens", "challenges", "games", "leaderboard", "queue", "season", "health", "submissions/1")


def answers(server, token):
    """The operations in its OpenAPI document, and the keys that each route gives."""
    with server.api(token) as member:
        paths = member.get("openapi.json").json()["paths"]
        found = {f"{method} {path}" for path in paths for method in paths[path]}
        for route in ROUTES:
            found |= keys_of(member.get(route).raise_for_status().json(), route)
    assert {httpx.get(server.url + page, trust_env=False, timeout=60).status_code for page in PAGES} == {200}
    return found


def test_codes_tokens_builds_and_routes_all_still_work(release_python, tmp_path):
    arena = Arena(tmp_path, program=RELEASE)
    arena("retire", "expert", "patient", "random")
    (code,) = [row["code"] for row in arena.json("invite", "Red")]
    with serving(arena, CONTEST) as server, server.api() as visitor:
        token = visitor.post("join", json={"code": code, "name": "ann"}).json()["token"]
        with server.api(token) as member:
            accepted(member, archive(SIMPLE, manifest=BUILT))
        server.wait_until_idle(4, teams=2)
        old = answers(server, token)
    marks = [path.read_text() for path in arena.home.glob("builds/*/mark")]

    with serving(Arena(tmp_path, program=TODAY), CONTEST) as server, server.api() as visitor:
        assert old - answers(server, token) == set()
        assert visitor.post("join", json={"code": code, "name": "bo"}).json()["team"] == "Red"
        accepted(server.members("Blue")["Blue"], archive(mark="blue"))
        wait_for(lambda: server.table()["Red"]["games"] == 8)
    assert len(marks) == 1 and [path.read_text() for path in arena.home.glob("builds/*/mark")] == marks
