"""What a build can reach and read in the sandbox. Every server here is the test's own, on loopback."""

import base64
import json
import os
import re
import shutil
import sys
import tarfile
import zipfile
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import pytest

from arena.bots.building import builder
from arena.bots.building.network import credentials
from arena.bots.building.network.settings import machine_settings
from arena.bots.runtime import interpreters
from arena.errors import ArenaError, BuildError
from tests.builds import build
from tests.duel import needs_sandbox
from tests.harness import sdk_bot

LOGIN = f"Basic {base64.b64encode(b'ann:hunter2').decode()}"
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

    def translate_path(self, path):
        return super().translate_path(urlsplit(path).path)

    def do_GET(self):
        if "locked" in self.path and self.headers["Authorization"] != LOGIN:
            self.send_error(401)
        else:
            super().do_GET()

    def log_request(self, *_):
        self.server.asked.append((self.path, self.headers["Authorization"] or self.headers["Proxy-Authorization"]))


@pytest.fixture
def user(tmp_path, monkeypatch):
    """Writes a file in the home of a user who has no other package settings."""
    interpreters.runtime_paths(), interpreters.toolchain_environment()  # They remember the real home's toolchains.
    for name in list(os.environ):
        if re.match("PIP_|UV_|NPM_|CARGO_|XDG_|GOENV|NETRC|.*PROXY$", name.upper()):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    return partial(write, tmp_path / "user")


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return folder / name


@pytest.fixture
def serve(tmp_path, user):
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
    return build(tmp_path / "home", command, {"try.py": TRY}, sandboxed=True, **conditions)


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
    login = f"Basic {base64.b64encode(b'ann:s@me').decode()}"
    assert outer.asked == [(f"http://{mirror.place}/hello", login), (mirror.place, login), ("/hello", None)]
    assert "ann:" not in (folder / "seen").read_text() and not mirror.asked


@needs_sandbox
@pytest.mark.parametrize("opted_in", [False, True])
def test_passwords_in_variables_and_files_are_passed_only_on_request(tmp_path, monkeypatch, opted_in):
    (tmp_path / "node/etc").mkdir(parents=True)
    (tmp_path / "node/etc/npmrc").write_text("registry=https://mirror.example/\n//mirror.example/:_authToken=hunter2\n")
    shown = [*credentials.runtime_paths(), tmp_path / "node"]
    for module in ("building.network.credentials", "runtime.sandbox_mounts"):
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


def publish_wheel(folder):
    (folder / "tiny").mkdir(parents=True)
    with zipfile.ZipFile(folder / "tiny/tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")


def pack(archive, top, files):
    for name, text in files.items():
        write(archive.parent / top, name, text)
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(archive.parent / top, top)
    return archive


def pip_mirror(site, url, user):
    publish_wheel(site)
    user(".config/pip/pip.conf", f"[global]\nindex-url = {url}\n")
    return f"{sys.executable} -m pip download --disable-pip-version-check tiny", {}


def uv_mirror(site, url, user):
    publish_wheel(site)
    user(".config/uv/uv.toml", f'[[index]]\nurl = "{url}"\ndefault = true\n')
    return "python -c 'import tiny'", {"requirements.txt": "tiny\n"}


def npm_mirror(site, url, user):
    package = {"name": "tiny", "version": "1.0.0"}
    pack(site / "tiny.tgz", "package", {"package.json": json.dumps(package)})
    versions = {"1.0.0": package | {"dist": {"tarball": f"{url}/tiny.tgz"}}}
    write(site, "tiny", json.dumps({"name": "tiny", "versions": versions}))
    user(".npmrc", f"registry={url}/\n")
    return "npm install --no-audit --no-update-notifier tiny@1.0.0", {"package.json": "{}"}


def go_mirror(site, url, user):
    write(site, "tiny.example/tiny/@v/v1.0.0.info", '{"Version": "v1.0.0"}')
    module = write(site, "tiny.example/tiny/@v/v1.0.0.mod", "module tiny.example/tiny\n")
    with zipfile.ZipFile(module.with_suffix(".zip"), "w") as archive:
        archive.write(module, "tiny.example/tiny@v1.0.0/go.mod")
    user(".config/go/env", f"GOPROXY={url}\nGOSUMDB=off\n")
    return "go mod download tiny.example/tiny@v1.0.0", {}


def cargo_mirror(site, url, user):
    manifest = '[package]\nname = "{}"\nversion = "1.0.0"\n[lib]\npath = "lib.rs"\n'
    crate = pack(site / "tiny.crate", "tiny-1.0.0", {"Cargo.toml": manifest.format("tiny"), "lib.rs": ""})
    entry = {"name": "tiny", "vers": "1.0.0", "deps": [], "features": {}}
    write(site, "ti/ny/tiny", json.dumps(entry | {"cksum": sha256(crate.read_bytes()).hexdigest()}))
    write(site, "config.json", json.dumps({"dl": url + "/{crate}.crate"}))
    user(".cargo/config.toml", f'[source]\ncrates-io.replace-with = "ours"\nours.registry = "sparse+{url}/"\n')
    return "cargo fetch", {"Cargo.toml": manifest.format("bot") + '[dependencies]\ntiny = "1"\n', "lib.rs": ""}


def mvn_mirror(site, url, user):
    tiny = "<groupId>our</groupId><artifactId>tiny</artifactId><version>1</version>"
    project = "<project><modelVersion>4.0.0</modelVersion>{}<packaging>pom</packaging></project>"
    write(site, "our/tiny/1/tiny-1.pom", project.format(tiny))
    mirror = f"<mirror><id>ours</id><mirrorOf>*</mirrorOf><url>{url}</url></mirror>"
    user(".m2/settings.xml", f'<settings xmlns="urn:settings"><mirrors>{mirror}</mirrors></settings>')
    return "mvn -B validate", {"pom.xml": project.format(f"<parent>{tiny}</parent><artifactId>bot</artifactId>")}


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("publish", [pip_mirror, uv_mirror, npm_mirror, go_mirror, cargo_mirror, mvn_mirror])
def test_each_tool_installs_from_the_mirror_in_the_users_own_file(tmp_path, serve, user, publish):
    tool = publish.__name__.removesuffix("_mirror")
    if tool not in ("pip", "uv") and not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    mirror = serve()
    command, files = publish(tmp_path / "site", f"http://localhost:{mirror.server_port}", user)
    build(tmp_path / "home", command, files, sandboxed=True, build_hosts="packages.example")
    assert any("tiny" in path for path, _ in mirror.asked)


@needs_sandbox
def test_only_the_port_of_a_named_index_is_opened_and_what_was_reached_is_listed(tmp_path, serve, monkeypatch):
    index, allowed, service = serve(), serve(), serve()
    monkeypatch.setenv("PIP_INDEX_URL", f"http://ann:hunter2@{index.place}/simple")
    runs, run_build = [], builder.run_build
    monkeypatch.setattr(builder, "run_build", lambda build, stop, on_run: run_build(build, stop, runs.append))
    found = reached(tmp_path, index.place, allowed.place, service.place, build_mirror=allowed.place)
    assert found == {index.place: ["direct", "plain", "tunnel"], allowed.place: ["plain", "tunnel"], service.place: []}
    assert [(run.indexes, run.others) for run in runs] == [([index.place], [allowed.place])]


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("url", ["ann:hunter2@{}/locked", "{}/k3Jd92LxQ0pZ7mWv"])
def test_a_mirror_that_needs_its_password_or_token_gets_it_on_request(tmp_path, serve, monkeypatch, url):
    mirror = serve()
    publish_wheel(tmp_path / "site" / url.rpartition("/")[2])
    monkeypatch.setenv("PIP_INDEX_URL", f"http://{url.format(mirror.place)}")
    install = partial(build, tmp_path / "home", "env; pip install tiny", sandboxed=True, build_hosts="packages.example")
    with pytest.raises(BuildError, match=f"no password or token for {mirror.place} .*--build-credentials") as failure:
        install()
    assert "hunter2" not in str(failure.value) and "k3Jd92LxQ0pZ7mWv" not in str(failure.value)
    assert list(install(build_credentials=True).rglob("tiny.py"))


@pytest.mark.parametrize("sandboxed", [False, pytest.param(True, marks=needs_sandbox)])
def test_the_users_files_are_handed_on_without_passwords_and_none_stays_in_the_cache(tmp_path, user, sandboxed):
    user(".pip/pip.conf", "[install]\nextra-index-url =\n  https://ann:hunter2-pip@pip.example\n")
    user(".config/uv/uv.toml", '[[index]]\nurl = "https://uv.example/simple?token=hunter2-uv"\n')
    user(".npmrc", "@team:registry=https://npm.example/\n//npm.example/:_authToken=hunter2-npm\n")
    user(".cargo/config.toml", '[registries.ours]\nindex = "sparse+https://cargo.example/"\ntoken = "hunter2-cargo"\n')
    user(".netrc", "machine pip.example login ann password hunter2-netrc\nmachine bank login ann password hunter2-x\n")
    mirrors = "<mirrors><mirror><url>https://maven.example</url></mirror></mirrors>"
    servers = "<servers><server><password>hunter2-maven</password></server></servers>"
    user(".m2/settings.xml", f"<settings>{servers}{mirrors}</settings>")
    command = "(env; cd; cat .npmrc .netrc .cargo/config.toml .m2/settings.xml) >seen"
    tools = ("pip", "uv", "npm", "cargo", "maven")

    given = (build(tmp_path / "home", command, sandboxed=sandboxed, build_credentials=True) / "seen").read_text()
    assert all(f"hunter2-{tool}" in given for tool in (*tools, "netrc")) and "hunter2-x" not in given
    assert not any("hunter2" in path.read_text() for path in (tmp_path / "home/cache").rglob("*") if path.is_file())
    seen = (build(tmp_path / "home", f"{command} # again", sandboxed=sandboxed) / "seen").read_text()
    assert all(f"https://{tool}.example" in seen for tool in tools) and "hunter2" not in seen


@needs_sandbox
def test_a_folder_of_packages_is_shown_unless_it_holds_a_home(tmp_path, user, monkeypatch):
    wheel, diary = write(tmp_path, "wheels/tiny.whl", ""), user("diary", "")
    monkeypatch.setenv("PIP_FIND_LINKS", f"{wheel.parent.as_uri()} {Path.home()} {tmp_path}")
    confined(tmp_path, f"test -f {wheel} && ! test -e {diary} && ! touch {wheel}")


def test_a_proxy_that_one_tool_names_is_not_used_for_the_index_of_another(user):
    user(".config/pip/pip.conf", "[global]\nproxy = ann:hunter2@gate.example:8080\nindex-url = https://pip.example\n")
    user(".npmrc", "registry=http://npm.example:4873\n")
    settings = machine_settings(with_logins=True)
    assert settings.proxies["https_proxy"] == "http://ann:hunter2@gate.example:8080"
    assert {"npm.example:4873", "pip.example:443"} & set(settings.proxies["no_proxy"].split(",")) == {
        "npm.example:4873"
    }
    assert "hunter2" not in repr((settings.variables, settings.files))


@pytest.mark.parametrize("name", [".config/pip/pip.conf", ".cargo/config.toml", ".m2/settings.xml"])
def test_a_malformed_settings_file_is_named_and_not_quoted(user, name):
    user(name, "hunter2")
    with pytest.raises(ArenaError, match=f"{name}, which is malformed") as failure:
        machine_settings(with_logins=False)
    assert "hunter2" not in str(failure.value) and not isinstance(failure.value, BuildError)


@pytest.mark.parametrize(
    ("part", "is_token"),
    [
        *((name, False) for name in ("simple", "maven2", "pypi-remote-cache-2024", "cs4100-fall2026-python3", "v1")),
        *(
            (token, True)
            for token in ("k3Jd92LxQ0pZ7mWv", "5d41402abc4b2a76b9719d911017c592", "1Xyz2a-bQ9rT4uVw8LmN0pK")
        ),
        ("12345678-1234-1234-1234-123456789012", True),
    ],
)
def test_a_part_of_a_path_is_hidden_if_it_looks_like_a_token(part, is_token):
    url = "https://a.example/{}/simple/,direct"
    assert credentials.without_logins(url.format(part)) == url.format("hidden" if is_token else part)


@needs_sandbox
@pytest.mark.slow
def test_with_no_flag_a_build_installs_from_the_mirror_and_gets_no_password_or_other_service(arena, tmp_path, serve):
    mirror, service = serve(), serve()
    publish_wheel(tmp_path / "site")
    arena.env["PIP_INDEX_URL"] = f"http://ann:hunter2@{mirror.place}"
    bot = arena.bot("mybot", sdk_bot(prelude="import tiny", tables=2), **{"requirements.txt": "tiny\n", "try.py": TRY})
    manifest = 'run = "python bot.py"\nbuild = "python try.py {}; env | grep -e INDEX -e hunter; {}"\n'
    (bot / "bot.toml").write_text(manifest.format(service.place, "exit 1"))
    failed = arena("submit", bot, code=1)
    said = failed.stdout + failed.stderr
    assert "PIP_INDEX_URL=http://127" in said and "hunter2" not in said
    (bot / "bot.toml").write_text(manifest.format(service.place, "true"))
    arena("submit", bot)
    assert {login for _, login in mirror.asked} == {None} and not service.asked
    match = ("match", "mybot", "simple", "--games", 2, "--rules", "first-to-knock", "--sandbox", "require")
    assert "Building" not in arena(*match).stderr
