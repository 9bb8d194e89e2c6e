"""Every address of the release's site still answers, with `arena web` as the first command on the release's home."""

import html
import re
import subprocess
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urldefrag, urljoin, urlsplit

import pytest
from werkzeug.routing import Map, Rule

pytestmark = pytest.mark.release

LIST_ROUTES = """
from arena.home import Home
from arena.web.app import create_app
print(*(rule.rule for rule in create_app(Home.from_environment()).url_map.iter_rules()), sep="\\n")
"""  # Only the release runs this, and its modules never move.


@contextmanager
def served(arena):
    """Yields a function that gets a path's status, media type and text."""
    with arena.start("web", "--port", 0) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, process.stderr.read()

            def get(path):
                with closing(HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
                    connection.request("GET", path)
                    response = connection.getresponse()
                    return response.status, response.headers.get_content_type(), response.read().decode()

            yield get
        finally:
            process.kill()


def crawl(get, *starts):
    """The status and media type of each address that links lead to."""
    found, waiting = {}, list(starts)
    while waiting:
        if (path := waiting.pop()) not in found:
            status, kind, text = get(path)
            found[path] = [status, kind]
            links = re.findall(r'(?:href|src)="([^":]*)"', text) if kind == "text/html" else []
            waiting += [urldefrag(urljoin(path, html.unescape(link))).url for link in links]
    return found


def test_every_address_answers_as_it_did(release_python, released, today):
    withheld = released.games()[-1]["id"]
    with served(released) as get:
        old = crawl(get, "/", f"/games/{withheld}", "/games/99999")
    assert {status for status, _ in old.values()} == {200, 403, 404}

    routes = subprocess.check_output([release_python, "-I", "-c", LIST_ROUTES], text=True).splitlines()
    router = Map([Rule(route, endpoint=route) for route in routes]).bind("")
    assert {router.match(urlsplit(path).path)[0] for path in old} == set(routes), "the crawl missed a route"

    with served(today) as get:
        assert {path: list(get(path)[:2]) for path in old} == old
        assert "built" in get("/tournaments/1")[2]


def test_an_export_holds_every_file_that_it_did(released, today, tmp_path):
    def files():
        return {str(path.relative_to(site)) for path in site.rglob("*") if path.is_file()}

    site = tmp_path / "site"
    released("web", "--export", site)
    old = files()
    for name in old - {".arena-export"}:
        (site / name).write_text("stale")

    today("web", "--export", site)  # Over the release's export, as someone who publishes each week would.
    assert "games/1.html" in old and old - files() == set()
    assert [name for name in old if (site / name).read_bytes() == b"stale"] == []
