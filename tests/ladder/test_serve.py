"""A real server, with real bots, used from a terminal and over HTTP."""

import os
import re
import socket
import ssl
from contextlib import ExitStack

import httpx
import psutil
import pytest

from arena.api import Arena as Library
from tests.cluster import Cluster
from tests.harness import Arena, sdk_bot, wait_for
from tests.ladder.hosted import accepted, archive, behind_nginx, decided, only_house_bot, serving


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(
        only_house_bot(Arena(tmp_path_factory.mktemp("ladder"))), "ladder-games = 4\nupload-size = '1M'"
    ) as running:
        yield running


def test_a_member_in_a_terminal(server, tmp_path):
    member = Arena(tmp_path)
    (invited,) = Library(server.arena.home).invite("Ann & <co>")
    member("join", f"{server.url}join", invited.code)
    assert (member.home / "membership.json").stat().st_mode & 0o077 == 0
    folder = member.bot("mybot", sdk_bot(prelude="print('warming up')"))
    pushed = member("push", folder)
    assert pushed.stdout.startswith("accepted  Ann & <co>@1") and "Whole games: ok" in pushed.stderr
    server.wait_until_idle(4, teams=2)
    status = member.json("status")
    assert (status["standing"]["games"], [one["active"] for one in status["versions"]]) == (4, [True])

    game = member.json("games")[0]["id"]
    fetched, stored = (who("replay", game, *flag).stdout for who, flag in [(member, ["--ladder"]), (server.arena, [])])
    assert fetched.replace(" --ladder", "") == stored and "Hand 1" in fetched  # Each offers its own commands.


@pytest.mark.slow
def test_a_push_fails_as_a_submit_does_and_a_team_can_go_back(server, tmp_path):
    member = Arena(tmp_path)
    assert "arena join" in member.refuses("status")
    assert "wrong" in member("join", server.url, "AAAA", code=1).stderr
    member("join", server.url, server.invite("bob")["bob"])
    for number in (1, 2):
        member("push", member.bot("bob", sdk_bot(prelude=f"print('version {number}')")))
    broken = member.bot("bob", sdk_bot("raise ValueError('oops')"))
    pushed, submitted = member("push", broken, code=1), member("submit", broken, code=1)
    assert pushed.stdout == submitted.stdout.replace("\n", " bob@2 stays active.\n")
    assert "ValueError: oops" in pushed.stderr
    assert member.refuses("push", "nowhere") == member.refuses("submit", "nowhere")
    (broken / "weights").write_bytes(os.urandom(2 << 20))
    assert "1 MiB at most" in member.refuses("push", broken)

    assert "bob@1" in member("activate", 1).stdout
    assert re.search(r"Version 1 won \d+ and lost \d+ against simple@1", member("challenge", "simple").stdout)
    game = member.json("games", "--result", "lost")[0]["id"]
    assert "add --whole" in member("games", "--log", game).stderr
    assert "version 1" in member("games", "--log", game, "--whole").stdout
    asked = member("replay", game, "--ladder", "--hand", 1, "--move", 1, "--ask", member.bot("new", sdk_bot()))
    assert "legal" in asked.stdout
    assert "It is active again" in member("push", member.bot("two", sdk_bot(prelude="print('version 2')"))).stdout
    assert [(one["version"], one["active"]) for one in member.json("status")["versions"]] == [(2, True), (1, False)]
    server.arena("revoke", "bob")
    assert "revoked" in member("status", code=1).stderr


def test_what_is_not_a_bot_is_explained_without_the_servers_paths(server):
    (member,) = server.members("junk").values()
    upload = decided(member, member.post("submissions?filename=../my bot.zip", content=b"text").json()["id"])
    assert (upload["status"], upload["exit_code"]) == ("failed", 2)
    assert upload["summary"].startswith("_my bot.zip is named like an archive but is not one")


@pytest.mark.parametrize(("known", "status"), [(True, 413), (False, 401)])
def test_a_large_upload_is_refused_from_its_headers(server, known, status):
    (member,) = server.members("large").values()
    token = member.headers["Authorization"] if known else "Bearer wrong"
    size = (1 << 20) + 1 if known else 100_000
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        head = (
            f"POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nAuthorization: {token}\r\nContent-Length: {size}\r\n\r\n"
        )
        connection.sendall(head.encode())
        answer = connection.makefile().read()
    assert f" {status} " in answer.splitlines()[0] and '{"message":' in answer
    for content in (bytes(8 << 20), iter([bytes(1 << 16)] * 40)):  # Sent whole all the same, and in chunks.
        assert member.post("submissions", content=content, headers={"Authorization": token}).status_code == status


def test_the_request_log_holds_no_token(server):
    (member,) = server.members("logged").values()
    token = member.headers["Authorization"].split()[1]
    for path in (f"team?token={token}", token, f"../../bots/{token}", "submissions/99999"):
        member.get(path)
    log = (server.arena.home / "logs/requests.log").read_text()
    assert token not in log and re.search(r"127.0.0.1 GET /api/v1/submissions/<int:number> 99999 team=\d+ 404", log)


def test_it_never_starts_without_the_sandbox(arena):
    assert "sandbox" in arena.refuses("serve", "--port", 0, "--sandbox", "off")
    arena.env["PATH"] = ""
    assert "needs the whole sandbox" in arena("serve", "--port", 0, code=1).stderr
    assert not arena.home.exists()


@pytest.mark.slow
def test_sigterm_in_a_build_stops_cleanly_and_a_backup_carries_on(arena, tmp_path):
    with serving(only_house_bot(arena), "ladder-games = 2") as server:
        ann, bob = server.members("ann", "bob").values()
        accepted(ann, archive())
        assert "served already" in arena("serve", "--port", 0, code=1).stderr
        number = bob.post("submissions", content=archive(manifest='run = "python bot.py"\nbuild = "sleep 500"')).json()[
            "id"
        ]
        started = psutil.Process(server.process.pid).children
        wait_for(lambda: "Building bob" in bob.get(f"submissions/{number}/log").text)
        arena("backup", tmp_path / "copy/home")
        children = started(recursive=True)
    wait_for(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in children))

    with serving(Arena(tmp_path / "copy"), "ladder-games = 4\nbuild-time = 1") as restored:
        bob.base_url = f"{restored.url}api/v1"
        assert "1 s" in decided(bob, number)["summary"]
        restored.wait_until_idle(4, teams=2)
    restored.arena("verify")


@pytest.mark.slow
def test_four_workers_of_a_cluster_play_one_ladder(arena, tmp_path):
    with Cluster(tmp_path) as cluster:
        workers = cluster.ready(*(cluster.worker(f"worker{number}") for number in range(4)))
        with serving(only_house_bot(arena), "ladder-games = 4", "--scheduler", cluster.address) as server:
            for name, member in server.members("ann", "bob").items():
                accepted(member, archive(mark=name))
            server.wait_until_idle(4, teams=3)
        assert [len(worker.cache("bots")) for worker in workers] == [3] * 4


@pytest.mark.slow
def test_the_manuals_proxy_settings_work(arena, tmp_path):
    contest = "guesses-a-minute = 1\nupload-size = '3M'"
    with serving(only_house_bot(arena), contest, "--proxy", "127.0.0.1") as server, behind_nginx(server) as proxy:
        use_through_tls(server, *proxy)


def use_through_tls(server, url, certificate):
    code, trusted = server.invite("ann")["ann"], ssl.create_default_context(cafile=certificate)
    member = Arena(server.arena.folder / "member", {"SSL_CERT_FILE": str(certificate)})
    member("join", url, code)
    folder = member.bot("mybot", sdk_bot())
    (folder / "weights").write_bytes(os.urandom(2 << 20))  # More than nginx takes by default.
    member("push", folder)

    def client(source):
        return httpx.Client(base_url=url, transport=httpx.HTTPTransport(trusted, local_address=source), trust_env=False)

    with client("127.0.0.2") as browser, client("127.0.0.3") as guesser:
        guesses = [
            guesser.post("/api/v1/join", json={"code": "x"}, headers={"X-Forwarded-For": f"127.0.0.{n}"})
            for n in (8, 9)
        ]
        assert [one.status_code for one in guesses] == [401, 429]
        form = browser.get("/join")
        joined = browser.post(
            "/join", data={"code": code, "csrf_token": re.search('token" value="(.*?)"', form.text)[1]}
        )
        for answer in (form, joined):
            assert all(flag in answer.headers["Set-Cookie"] for flag in ("Secure", "HttpOnly", "SameSite=Lax"))
        assert "max-age" in browser.get("/team").raise_for_status().headers["Strict-Transport-Security"]
        assert browser.post("/team/submissions", files={"archive": bytes(4 << 20)}).status_code == 413


def test_an_upload_in_chunks_arrives_whole_and_one_cut_short_is_not_queued(server):
    (member,) = server.members("chunks").values()
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        head = f"POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nAuthorization: {member.headers['Authorization']}\r\n"
        connection.sendall(f"{head}Content-Length: 1000\r\n\r\nonly the start".encode())
    content = os.urandom(600_000)
    in_chunks = member.post("submissions", content=iter([content[:1000], content[1000:]])).json()
    decided(member, in_chunks["id"])
    assert member.post("submissions", content=content).json()["id"] == in_chunks["id"]  # The same content keeps its id.
    assert [upload["id"] for upload in member.get("team").json()["submissions"]] == [in_chunks["id"]]


def test_slow_senders_do_not_hold_up_other_visitors(server):
    with ExitStack() as senders, server.api() as visitor:
        for _ in range(20):
            connection = senders.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
            connection.sendall(b"POST /api/v1/join HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\n{")
        assert visitor.get("season").status_code == 200
