"""`arena web` itself. test_browser.py visits what it serves."""

import socket

import pytest

from arena.cli.commands.web import web
from arena.errors import ArenaError, InputError
from arena.home import Home
from arena.store import migrations
from arena.store.database import Store
from arena.web.app import create_app
from tests.synthetic import fill
from tests.web.contest import NAMES


@pytest.fixture(autouse=True)
def in_the_contest(home, monkeypatch, tmp_path):
    monkeypatch.setenv("ARENA_HOME", str(home.root))
    monkeypatch.chdir(tmp_path)


def test_a_busy_port_is_named_with_the_cure():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ArenaError, match=f"Port {port} on 127.0.0.1 is already in use.*--port"):
            web(port=port)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"port": 65536}, "--port must be from 0"),
        ({"host": "two..dots"}, "--host takes an address of this machine"),
        ({"replays": 5}, "--replays goes with --export"),
        ({"export": "site", "replays": -1}, "--replays must be from 0"),
        ({"export": "site", "port": 0}, "takes no --host or --port"),
        ({"export": ""}, "--export needs a folder"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        web(**options)
    assert not list(tmp_path.iterdir())


def test_an_export_prints_its_address_and_tells_the_operator_who_is_who(capsys, tmp_path):
    web(export="my site", replays=0, anonymize=True)
    out, err = capsys.readouterr()
    assert out == f"{(tmp_path / 'my site' / 'index.html').as_uri()}\n"
    assert "0 replays of 161 games" in err
    alias = next(line.split("  ")[1] for line in err.splitlines() if line.endswith(NAMES[0]))
    assert alias in (tmp_path / "my site" / "index.html").read_text()


@pytest.mark.parametrize("has_store", [False, True])
def test_a_home_with_no_games_never_replaces_an_export(tmp_path, monkeypatch, has_store):
    web(export="pub", replays=0)
    before = {file: file.read_bytes() for file in tmp_path.rglob("*.html")}
    monkeypatch.setenv("ARENA_HOME", str(tmp_path / "elsewhere"))
    if has_store:
        Store(Home(tmp_path / "elsewhere"), create=True).close()
    with pytest.raises(InputError, match=r"no games in .*elsewhere, so pub was left alone"):
        web(export="pub")
    assert {file: file.read_bytes() for file in tmp_path.rglob("*.html")} == before


def test_a_home_of_an_older_format_is_migrated_at_the_start_and_never_by_a_visit(tmp_path, monkeypatch):
    home = Home(tmp_path / "older")
    fill(home, bots=3, games=24)
    monkeypatch.setenv("ARENA_HOME", str(home.root))
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, ("CREATE TABLE added (id INTEGER)",)))
    client = create_app(home).test_client()
    assert client.get("/").status_code == 503
    web(export="site", replays=0)
    assert client.get("/tournaments/1").status_code == 200
    with Store(home, read_only=True) as store:
        assert store.row("SELECT count(*) FROM added") == (0,)
