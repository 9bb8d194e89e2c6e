"""The request in hand: who is asking, of which home, and how it is answered."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import msgspec
from flask import Response, current_app, g, redirect, request
from flask_wtf.csrf import generate_csrf
from werkzeug.datastructures import Authorization
from werkzeug.http import parse_cookie
from werkzeug.wrappers import Response as AnyResponse

from arena.context import Context
from arena.ladder import members
from arena.ladder.hosting import Ladder
from arena.ladder.members import Member
from arena.ladder.refusals import NotMemberError
from arena.results.visibility import Viewer
from arena.web.links import Links
from arena.web.pages.reader import Site, open_site
from arena.web.render import render

API = "/api/v1"
COOKIE = "arena_token"


def on_ladder() -> bool:
    return current_app.config["LADDER"] is not None


def ladder() -> Ladder:
    served: Ladder = current_app.config["LADDER"]
    return served


def context() -> Context:
    """The context of the ladder that is being served."""
    return ladder().context


@contextmanager
def opened_site() -> Iterator[Site]:
    """The home's results as this reader may see them. The store is opened afresh, since it may have just appeared."""
    config = current_app.config
    if config["HOME"].database.exists():
        config["HOME_IS_NEW"] = False  # A store that then goes missing is an error, not an empty site.
    viewer = config["VIEWER"]()
    if config["ANONYMIZE"]:
        viewer = replace(viewer, anonymous=True)
    with open_site(Context(config["HOME"], may_be_new=config["HOME_IS_NEW"]), viewer) as site:
        yield site


def is_api(path: str) -> bool:
    return path.startswith("/api/")


def token_in(path: str, authorization: str | None, cookie: str | None) -> str | None:
    """The token that a request carries: its bearer token for the API, and its cookie for a page.

    The API never looks at the cookie, so no other site can have a browser call it as a member.
    """
    if not is_api(path):
        return parse_cookie(cookie).get(COOKIE)
    given = Authorization.from_header(authorization)
    return given.token if given and given.type == "bearer" else None


def visitor() -> Member | None:
    """The member who is asking, or None for anyone else."""
    if "member" not in g:
        token = token_in(request.path, request.headers.get("Authorization"), request.headers.get("Cookie"))
        g.member = members.member_with(context(), token)
    found: Member | None = g.member
    return found


def member() -> Member:
    """The member who is asking. Anyone else is refused."""
    found = visitor()
    if found is None:
        raise NotMemberError(
            "You have not joined this ladder, or your token has been revoked. Run: arena join URL CODE"
        )
    return found


def ladder_viewer() -> Viewer:
    return members.viewer_for(context(), visitor())


def show(page: object, status: int = 200, site: Site | None = None) -> Response:
    """Answer with a page. `site` is the one that it was made from, if any."""
    html = render(page, _links(), site, member=g.get("member"), csrf_token=generate_csrf)
    response = Response(html, status)
    if status == 200:  # A page that polls for changes then mostly hears "not modified".
        response.add_etag()
        response.make_conditional(request)
    return response


def go_to(path: str) -> AnyResponse:
    """Answer a form by sending the browser to another page."""
    return redirect(_links()(path) or "", 303)


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _links() -> Links:
    return Links(request.path[1:], on_ladder=on_ladder())
