"""What guards every request: security headers, and on a ladder limits on size and guesses, form tokens and a log."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic

from flask import Flask, Response, g, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_wtf.csrf import CSRFProtect
from werkzeug.exceptions import RequestEntityTooLarge

from arena.errors import ArenaError
from arena.ladder import members
from arena.ladder.hosting import Ladder
from arena.web import links, visit
from arena.web.render import policy

SMALL_BODY = 64 * 1024
"""The most that any request but a member's upload may send."""
UPLOAD_ROUTES = ("api.submit", "ladder.submit")
_JOIN_ROUTES = ("api.join", "ladder.join")
_REQUEST_LOG = logging.getLogger("arena.requests")

_HEADERS = {
    "Content-Security-Policy": policy("'self'"),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# A ladder has forms, so no other site may put it in a frame.
_LADDER_HEADERS = _HEADERS | {
    "Content-Security-Policy": policy("'self'") + "; frame-ancestors 'none'",
    "X-Frame-Options": "DENY",
    "Permissions-Policy": "browsing-topics=()",
}
_HTTPS_FOR_A_YEAR = "max-age=31556926"


def set_headers(response: Response) -> Response:
    headers = _LADDER_HEADERS if visit.on_ladder() else _HEADERS
    for name, value in headers.items():
        response.headers.setdefault(name, value)
    if visit.on_ladder() and request.is_secure:
        response.headers["Strict-Transport-Security"] = _HTTPS_FOR_A_YEAR
    if g.get("member") or request.endpoint in _JOIN_ROUTES:
        response.headers["Cache-Control"] = "no-store"
    response.headers.pop("Date", None)  # The server adds its own, and a proxy complains of two.
    return response


def guard_ladder(app: Flask, ladder: Ladder, https: bool) -> None:
    app.config.update(
        SECRET_KEY=ladder.form_key,
        SESSION_COOKIE_NAME="arena_forms",
        SESSION_COOKIE_SECURE=https,
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,  # It wants a Referer, which the site tells browsers not to send.
    )
    app.before_request(_admit)  # First, since checking a form's token reads the body.
    app.after_request(_log_request)
    CSRFProtect(app).exempt(app.blueprints["api"])
    _limit_guesses(app, ladder.terms.quotas.guesses_a_minute)


def body_allowance(ladder: Ladder | None, path: str, headers: Mapping[str, str]) -> tuple[int, int | None]:
    """How many bytes of a request's body to take in, and for an upload its team. Header names are in lower case."""
    if ladder is None:
        return SMALL_BODY, None
    largest = _largest_body(ladder, path)
    token = visit.token_in(path, headers.get("authorization"), headers.get("cookie"))
    with suppress(ArenaError):  # The application meets it again, and explains it.
        if largest > SMALL_BODY and (member := members.member_with(ladder.context, token)):
            return largest, member.team
    return min(largest, SMALL_BODY), None


def _largest_body(ladder: Ladder, path: str) -> int:
    """The most that a member may send to this path."""
    upload_size = ladder.terms.quotas.upload_size
    if path == f"{visit.API}/submissions":
        return upload_size
    if path == f"/{links.UPLOADS}":
        return upload_size + SMALL_BODY  # A form wraps its file in a little more.
    return SMALL_BODY


def _admit() -> None:
    """Refuse a stranger's upload, or a body that is too large, from the headers alone."""
    g.began = monotonic()
    largest = _largest_body(visit.ladder(), request.path)
    request.max_content_length = largest
    if request.endpoint in UPLOAD_ROUTES:
        visit.member()
    if (request.content_length or 0) > largest:
        raise RequestEntityTooLarge


def _log_request(response: Response) -> Response:
    """Log the request's route and its numbers, but nothing else that the sender wrote, so that no token gets in."""
    numbers = [value for value in (request.view_args or {}).values() if isinstance(value, int) and value < 1 << 63]
    _REQUEST_LOG.info(
        "%s %s %s %s team=%s %d %.0fms",
        request.remote_addr,
        request.method if request.url_rule else "-",
        request.url_rule or "-",
        ",".join(map(str, numbers)) or "-",
        g.member.team if g.get("member") else "-",
        response.status_code,
        1000 * (monotonic() - g.get("began", monotonic())),
    )
    return response


def _visitors_address() -> str:
    """The visitor's IP address. A proxy on IPv6 writes 1.2.3.4 as ::ffff:1.2.3.4, which is the same visitor."""
    return get_remote_address().lower().removeprefix("::ffff:")


def _limit_guesses(app: Flask, most: int) -> None:
    """Limit the wrong codes that one address may try. Right ones are free, so a whole class can join at once."""
    limiter = app.extensions["guesses"] = Limiter(_visitors_address, app=app, storage_uri="memory://")
    limit = limiter.shared_limit(f"{most}/minute", "guesses", deduct_when=lambda response: response.status_code == 401)
    for name in _JOIN_ROUTES:
        app.view_functions[name] = limit(app.view_functions[name])  # type: ignore[assignment]
