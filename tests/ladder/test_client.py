"""The member's commands under the settings that real machines have. Every proxy here is the test's own."""

import socket
from threading import Thread

import pytest

from arena.context import Context
from arena.errors import InputError
from arena.home import Home
from arena.ladder import connection
from arena.ladder.client import Membership, Remote, UnreachableError

NAMES = ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "ssl_cert_file")
LADDER = "https://ladder.invalid"


@pytest.fixture(autouse=True)
def plain_machine(monkeypatch):
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize(("scheme", "greeting"), [("socks5", b"\x05"), ("socks", b"\x05"), ("http", b"C")])
def test_it_speaks_to_the_proxy_whatever_else_no_proxy_lists(monkeypatch, scheme, greeting):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "localhost,::1/128,fd00::/8")
        heard = []

        def hang_up():
            with proxy.accept()[0] as caller:
                heard.append(caller.recv(1))

        Thread(target=hang_up, daemon=True).start()
        with pytest.raises(UnreachableError):
            Remote(None, Membership(LADDER)).season()
    assert heard == [greeting]


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "socks4://ann:hunter2@127.0.0.1:1")
    with pytest.raises(InputError, match=r"HTTPS_PROXY.*put ladder\.invalid in NO_PROXY") as refused:
        connection.client_for(LADDER, "")
    assert "hunter2" not in str(refused.value)


def test_a_missing_certificate_file_is_not_taken_for_a_missing_membership(arena):
    arena.home.mkdir()
    (arena.home / "membership.json").write_text(f'{{"url": "{LADDER}", "token": "x"}}')
    arena.env["SSL_CERT_FILE"] = "gone.pem"
    assert "SSL_CERT_FILE names gone.pem" in arena.refuses("status")


def test_a_large_file_goes_in_pieces_that_each_have_the_whole_timeout_and_its_progress_is_told(monkeypatch, tmp_path):
    monkeypatch.setattr("arena.ladder.client._PROGRESS_SECONDS", -1)
    said, archive = [], bytes(range(256)) * 4096
    pieces = list(Remote(Context(Home(tmp_path), said.append), Membership("http://127.0.0.1:1"))._chunks(archive))
    assert b"".join(pieces) == archive and max(map(len, pieces)) <= 64 * 1024
    assert said and all(note.text.endswith("of 1 MiB...") for note in said)
