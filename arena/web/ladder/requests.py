"""Who is asking, and how a request of the ladder's is answered."""

from collections.abc import Mapping
from typing import Any

import msgspec
from flask import Response, current_app, g, request
from flask_wtf.csrf import generate_csrf
from werkzeug.datastructures import Authorization
from werkzeug.http import parse_cookie

from arena.context import Context
from arena.ladder import members
from arena.ladder.hosting import Ladder
from arena.ladder.members import Member
from arena.ladder.refusals import NotMemberError
from arena.web.app import request_links
from arena.web.render import render_template

API = "/api/v1"
COOKIE = "arena_token"
SMALL_BODY = 64 * 1024
"""The most that any request but a member's upload may send."""


def ladder() -> Ladder:
    served: Ladder = current_app.config["LADDER"]
    return served


def context() -> Context:
    return ladder().context


def is_api(path: str) -> bool:
    return path.startswith("/api/")


def token_in(path: str, authorization: str | None, cookie: str | None) -> str | None:
    """The API never looks at the cookie, so no other site can have a browser call it as a member."""
    if not is_api(path):
        return parse_cookie(cookie).get(COOKIE)
    given = Authorization.from_header(authorization)
    return given.token if given and given.type == "bearer" else None


def visitor() -> Member | None:
    if "member" not in g:
        token = token_in(request.path, request.headers.get("Authorization"), request.headers.get("Cookie"))
        g.member = members.member_with(context(), token)
    member: Member | None = g.member
    return member


def member() -> Member:
    if (found := visitor()) is None:
        raise NotMemberError(
            "You have not joined this ladder, or your token has been revoked. Run: arena join URL CODE"
        )
    return found


def largest_body(served: Ladder, path: str) -> int:
    """For a member. A form wraps its file in a little more."""
    size = served.terms.quotas.upload_size
    return {f"{API}/submissions": size, "/team/submissions": size + SMALL_BODY}.get(path, SMALL_BODY)


def as_json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def page(template: str, values: Mapping[str, Any], status: int = 200) -> Response:
    shared = {"csrf_token": generate_csrf, "member": g.get("member")}
    return Response(render_template(template, request_links(), {**shared, **values}), status)
