"""A real `arena serve` on loopback, and its members."""

import io
import os
import re
import shutil
import socket
import ssl
import subprocess
import zipfile
from contextlib import contextmanager

import httpx
import pytest

from arena.api import Arena as Library
from arena.bots.listing import retire
from arena.context import Context
from arena.home import Home
from tests.harness import ROOT, Arena, wait_for

SIMPLE = (ROOT / "sample_bots/simple/bot.py").read_text()
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # Loading the usual certificates takes longer than a request.


def archive(source=SIMPLE, mark="", manifest='run = "python bot.py"\n'):
    """A bot as a zip. `mark` gives it content of its own."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as zipped:
        for name, text in {"bot.py": f"{source}# {mark}\n", "bot.toml": manifest}.items():
            zipped.writestr(zipfile.ZipInfo(f"mybot/{name}"), text)
    return packed.getvalue()


def only_house_bot(arena, name="simple"):
    retire(Context(Home(arena.home), may_be_new=True), sorted({"expert", "patient", "random", "simple"} - {name}))
    return arena


class Server:
    def __init__(self, arena: Arena, contest="", *flags):
        self.arena, self.flags, self.port = arena, flags, 0
        self.errors = arena.folder / "serve.err"
        arena.home.mkdir(parents=True, exist_ok=True)
        (arena.home / "contest.toml").write_text(contest)

    def start(self):
        """On the port that it had before, if any."""
        with open(self.errors, "a") as errors:
            self.process = self.arena.start("serve", "--port", self.port, *self.flags, stderr=errors)
        with self.process.stdout:
            self.url = self.process.stdout.readline().strip()
        assert self.url, self.errors.read_text()
        self.port = httpx.URL(self.url).port

    def stop(self):
        self.process.terminate()
        try:
            return self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def kill(self):
        self.process.kill()
        self.process.wait()

    def api(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=f"{self.url}api/v1", headers=headers, trust_env=False, timeout=60, verify=_NO_TLS)

    def invite(self, *teams):
        return {one.team: one.code for one in Library(self.arena.home).invite(teams)}

    def members(self, *teams):
        """An API client for each team."""
        with self.api() as api:
            answers = [api.post("join", json={"code": code, "name": "ann"}) for code in self.invite(*teams).values()]
        return {answer.json()["team"]: self.api(answer.json()["token"]) for answer in answers}

    def table(self):
        with self.api() as api:
            return {row["bot"]: row for row in api.get("leaderboard").json()}

    def wait_until_idle(self, games, teams, seconds=120):
        """Until the table has `teams` rows, each of an active version with `games` against each of the others."""

        def settled():
            rows = self.table().values()
            return len(rows) == teams and all(
                row["games"] == games * (len(rows) - 1) and not row["replaced"] for row in rows
            )

        with self.api() as api:
            wait_for(lambda: settled() and not any(api.get("queue").json().values()), seconds)


@contextmanager
def serving(arena, contest="", *flags):
    server = Server(arena, contest, *flags)
    server.start()
    try:
        yield server
    finally:
        code = server.stop()
    assert code == 0 and "Traceback" not in server.errors.read_text(), server.errors.read_text()


@contextmanager
def behind_nginx(server, prefix="/"):
    """nginx with the settings in the manual, and `prefix` as it says. Yields its address and its certificate."""
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("nginx is not installed")
    folder = server.arena.folder / "nginx"
    folder.mkdir()
    certificate, key = folder / "ladder.crt", folder / "ladder.key"
    subject = "-subj", "/CN=ladder", "-addext", "subjectAltName=IP:127.0.0.1"
    made = "openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-out", certificate, "-keyout", key, *subject
    subprocess.run(made, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/organisers/ladder.md").read_text(), re.DOTALL)[1]
    block = block.replace("listen 443", f"listen {address}").replace(":8000", f":{server.port}")
    block = re.sub("/etc/ssl(/private)?", str(folder), block).replace("location / ", f"location {prefix} ")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    settings = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {temporary} {block} }}"
    (folder / "nginx.conf").write_text(settings)
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            wait_for((folder / "pid").exists)
            yield f"https://{address}", certificate
        finally:
            proxy.terminate()


def decided(member, number, seconds=120):
    return wait_for(
        lambda: (one := member.get(f"submissions/{number}").json())["exit_code"] is not None and one, seconds
    )


def accepted(member, content):
    upload = decided(member, member.post("submissions", content=content).raise_for_status().json()["id"])
    assert upload["status"] == "accepted", upload
    return upload
