"""What a build can reach and read under `--sandbox require`. Every server here is the test's own, on loopback."""

import base64
import json
import os
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from arena.bots.build.network import credentials
from arena.errors import BuildError
from tests.builds import build
from tests.duel import needs_sandbox
from tests.harness import sdk_bot

TRY = """
import http.client, json, socket, sys, urllib.parse, os
proxy = urllib.parse.urlsplit(os.environ["https_proxy"]).netloc
def attempt(way, place):
    link = http.client.HTTPConnection(place if way == "direct" else proxy, timeout=60)
    if way == "tunnel":
        link.set_tunnel(place)
    try:
        link.request("GET", f"http://{place}/hello" if way == "plain" else "/hello")
        return link.getresponse().read() == b"hello"
    except OSError:
        return False
ways = ("direct", "plain", "tunnel")
json.dump({place: [way for way in ways if attempt(way, place)] for place in sys.argv[1:]}, open("reached", "w"))
"""


class Files(SimpleHTTPRequestHandler):
    """Serves a folder. As a proxy, it grants any tunnel and then answers for the far end itself."""

    def do_CONNECT(self):
        self.send_response(200)
        self.end_headers()
        self.handle_one_request()

    def log_request(self, *_):
        self.server.asked.append((self.path, self.headers["Authorization"] or self.headers["Proxy-Authorization"]))


@pytest.fixture
def serve(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy") or name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    (tmp_path / "site").mkdir()
    (tmp_path / "site/hello").write_text("hello")
    servers = []

    def start():
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path / "site")))
        server.asked, server.place = [], f"127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.02,)).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def confined(tmp_path, command, **conditions):
    return build(tmp_path / "home", command, {"try.py": TRY}, sandboxed=True, builds_confined=True, **conditions)


def reached(tmp_path, *places, **conditions):
    return json.loads((confined(tmp_path, f"python try.py {' '.join(places)}", **conditions) / "reached").read_text())


@needs_sandbox
def test_a_build_reaches_the_mirror_through_the_proxy_and_no_other_service(tmp_path, serve):
    mirror, service = serve(), serve()
    by_name = f"localhost:{service.server_port}"
    found = reached(tmp_path, mirror.place, service.place, by_name, build_mirror=mirror.place)
    assert found == {mirror.place: ["plain", "tunnel"], service.place: [], by_name: []}
    assert not service.asked


@needs_sandbox
def test_a_build_that_fails_says_what_it_was_refused(tmp_path, serve):
    service = serve()
    with pytest.raises(BuildError) as failure:
        confined(tmp_path, f"python try.py {service.place}; exit 1", build_hosts="packages.example")
    assert f"It was refused {service.place}, which --build-hosts does not list." in failure.value.summary


@needs_sandbox
def test_the_organisers_own_proxy_is_used_under_the_same_rule_and_its_password_is_kept(tmp_path, serve, monkeypatch):
    outer, mirror, service = serve(), serve(), serve()
    for name in ("http_proxy", "HTTPS_PROXY"):
        monkeypatch.setenv(name, f"http://ann:s%40me@{outer.place}")
    command = f"env >seen; python try.py {mirror.place} {service.place}"
    folder = confined(tmp_path, command, build_mirror=mirror.place, build_credentials=True)
    assert json.loads((folder / "reached").read_text()) == {mirror.place: ["plain", "tunnel"], service.place: []}
    assert set(outer.asked) == {(mirror.place, f"Basic {base64.b64encode(b'ann:s@me').decode()}"), ("/hello", None)}
    assert "ann:" not in (folder / "seen").read_text() and not mirror.asked


@needs_sandbox
@pytest.mark.parametrize("opted_in", [False, True])
def test_passwords_in_variables_and_files_are_passed_only_on_request(tmp_path, monkeypatch, opted_in):
    (tmp_path / "node/etc").mkdir(parents=True)
    (tmp_path / "node/etc/npmrc").write_text("registry=https://mirror.example/\n//mirror.example/:_authToken=hunter2\n")
    shown = [*credentials.runtime_paths(), tmp_path / "node"]
    for module in ("build.network.credentials", "runtime.sandbox_mounts"):
        monkeypatch.setattr(f"arena.bots.{module}.runtime_paths", lambda: shown)
    monkeypatch.setenv("GOPROXY", "https://ann:p@hunter2@go.example/x,direct")
    folder = confined(tmp_path, f"(env; cat {tmp_path}/node/etc/npmrc) >seen", build_credentials=opted_in)
    seen = (folder / "seen").read_text()
    assert seen.count("hunter2") == (2 if opted_in else 0)
    assert "go.example/x,direct" in seen and "registry=https://mirror.example/" in seen


def test_settings_files_keep_their_mirrors_and_lose_their_passwords(tmp_path):
    files = {
        "etc/pip.conf": "[global]\n# hunter2\nproxy = ann:hunter2@gate\nextra_index_url =\n  https://ann:hunter2@a.example\n",
        "etc/npmrc": "_auth=hunter2\n@team:registry = https://hunter2@a.example\n",
        "etc/maven/settings.xml": """<settings xmlns="urn:settings"><!-- hunter2 -->
            <servers><server><password>hunter2</password></server></servers>
            <profiles><profile><properties><token>hunter2</token></properties></profile></profiles>
            <mirrors><mirror><url>https://ann:hunter2@a.example</url></mirror></mirrors></settings>""",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    copies = credentials.replacements(tmp_path, [tmp_path])
    assert set(copies) == {(tmp_path / name).resolve() for name in files}
    for copy in copies.values():
        assert "https://a.example" in copy.read_text() and "hunter2" not in copy.read_text()


@needs_sandbox
@pytest.mark.slow
def test_pip_installs_from_a_private_mirror_once_the_contest_allows_it(arena, tmp_path, serve):
    mirror = serve()
    (tmp_path / "site/tiny").mkdir()
    with zipfile.ZipFile(tmp_path / "site/tiny/tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    arena.env |= dict.fromkeys(("PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"), f"http://ann:hunter2@{mirror.place}")
    bot = arena.bot("mybot", sdk_bot(prelude="import tiny", tables=2), **{"requirements.txt": "tiny\n"})
    refused = arena("submit", bot, "--sandbox", "require", code=1)
    assert "--build-mirror" in refused.stdout + refused.stderr and not mirror.asked
    (arena.home / "contest.toml").write_text(f'sandbox = "require"\nbuild-mirror = ["http://{mirror.place}/"]\n')
    arena("submit", bot)
    assert {login for _, login in mirror.asked} == {None}
    assert "Building" not in arena("match", "mybot", "simple", "--games", 2, "--rules", "first-to-knock").stderr
