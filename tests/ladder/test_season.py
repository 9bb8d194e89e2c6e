"""A whole season, from invitation to published final, while the server keeps being killed."""

import json
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import httpx
import psutil
import pytest

from tests.harness import wait_for
from tests.ladder.hosted import Server, archive, only_house_bot

KILLS = 20


def until_answered(request):
    def attempt():
        with suppress(httpx.TransportError):
            return request().raise_for_status()

    return wait_for(attempt, 600).json()


def take_part(server, team, code, rng):
    """Join, and upload once or twice. A request whose answer was lost is sent again. Returns each upload's id."""
    time.sleep(rng.uniform(0, 30))
    with server.api() as api:
        api.headers["Authorization"] = (
            f"Bearer {until_answered(lambda: api.post('join', json={'code': code}))['token']}"
        )
        ids = []
        for number in range(1 + (rng.random() < 0.25)):
            time.sleep(rng.uniform(0, 3))
            content = archive(mark=f"{team} {number}")
            ids.append(until_answered(lambda content=content: api.post("submissions", content=content))["id"])
        return api.headers["Authorization"].split()[1], ids


@pytest.mark.parametrize("size", [pytest.param(8, marks=pytest.mark.slow), pytest.param(30, marks=pytest.mark.soak)])
def test_a_season_with_twenty_kills(arena, size):
    teams = [f"team {number:02}" for number in range(size)]
    rng, server, seen = Random(17), Server(only_house_bot(arena), "ladder-games = 2\nmemory = '256M'"), set()

    def kill_and_restart():
        time.sleep(rng.uniform(0.05, 1.5))
        seen.update(psutil.Process(server.process.pid).children(recursive=True))
        server.kill()
        server.start()

    server.start()
    try:
        codes = {row["team"]: row["code"] for row in arena.json("invite", *teams)}
        with ThreadPoolExecutor(len(teams)) as pool:
            taking_part = {team: pool.submit(take_part, server, team, codes[team], Random(team)) for team in teams}
            for number in range(KILLS - 3):  # Spread over the season, however slow the machine.
                wait_for(lambda done=number: len(server.table()) >= len(teams) * done // KILLS, 600)
                kill_and_restart()
            sent = {team: future.result() for team, future in taking_part.items()}
        with arena.start("season", "final", "--format", "json") as final:  # The queue need not be empty.
            for _ in range(3):
                kill_and_restart()
            out, err = final.communicate(timeout=900)
        assert final.returncode == 0, err
        result = json.loads(out)
        with server.api() as api:
            assert (api.get("season").json()["state"], api.get("season").json()["final"]) == ("final", None)
            assert api.get("leaderboard").json() != result
            arena("season", "publish")
            assert api.get("leaderboard").json() == result
            wait_for(lambda: not api.get("queue").json()["play"], 300)

        for team, (token, ids) in sent.items():
            with server.api(token) as api:
                uploads = [api.get(f"submissions/{number}").json() for number in ids]
                if f"{ids[-1]} took its place" in uploads[0]["summary"]:
                    del uploads[0]
                numbers = list(range(1, len(uploads) + 1))
                assert [(one["status"], one["version"]) for one in uploads] == [("accepted", n) for n in numbers]
                assert [one["version"] for one in api.get("team").json()["versions"]] == numbers[::-1]
            assert [(row["version"], row["games"]) for row in result if row["bot"] == team] == [
                (len(uploads), 2 * (len(teams) - 1))
            ]
        seen.update(psutil.Process(server.process.pid).children(recursive=True))
    finally:
        code = server.stop()
    assert code == 0 and "Traceback" not in server.errors.read_text(), server.errors.read_text()

    games = arena.games()
    met = Counter((game["kind"], frozenset(game["bots"])) for game in games)
    assert set(met.values()) == {2} and Counter(kind for kind, _ in met)["gauntlet"] > len(teams) // 2
    assert {game["ending"] for game in games} <= {"played", "capped"}  # No bot was blamed for a kill.
    assert all(row["checked"] == "all" and row["games"] == row["planned"] for row in arena.json("verify"))
    assert len(seen) > KILLS
    wait_for(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in seen))
