"""The site with the ladder's routes added, and what guards them all."""

import logging
from functools import cache
from time import monotonic

from flask import Flask, Response, g, request
from flask_limiter import Limiter, RateLimitExceeded
from flask_limiter.util import get_remote_address
from flask_talisman import Talisman
from flask_wtf.csrf import CSRFError, CSRFProtect
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from arena.errors import ArenaError
from arena.ladder import members, uploads
from arena.ladder.hosting import Ladder
from arena.ladder.refusals import NotMemberError, QuotaError, RefusedError, TooLargeError
from arena.web.app import create_app
from arena.web.ladder import requests
from arena.web.ladder.api import api
from arena.web.ladder.pages import live_table, pages
from arena.web.render import policy

_log = logging.getLogger(__name__)
REQUEST_LOG = logging.getLogger("arena.requests")
_MENU = (("Queue", "queue"), ("Contest", "contest"), ("My team", "team"))
_UPLOADS, _JOINING = ("api.submit", "ladder.submit"), ("api.join", "ladder.join")
_WORDS = {404: "There is nothing at this address.", 500: "The server has failed. Its log says how."}


def create_ladder_app(ladder: Ladder, *, https: bool = False) -> Flask:
    """With `https`, browsers are told to send its cookies over nothing else."""
    app = create_app(ladder.context.home, viewer=lambda: members.viewer_for(ladder.context, requests.visitor()))
    app.config.update(
        LADDER=ladder,
        MENU=_MENU,
        SECRET_KEY=ladder.form_key,
        SESSION_COOKIE_NAME="arena_forms",
        SESSION_COOKIE_SECURE=https,
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_SSL_STRICT=False,  # It wants a Referer, which the site tells browsers not to send.
    )
    app.view_functions["leaderboard_page"] = live_table
    app.register_blueprint(api.blueprint)
    app.register_blueprint(pages)
    app.before_request(_admit)
    app.after_request(_finish)
    CSRFProtect(app).exempt(api.blueprint)
    Talisman(
        app,
        content_security_policy=policy("'self'") + "; frame-ancestors 'none'",
        frame_options="DENY",
        referrer_policy="no-referrer",
        force_https=False,
        strict_transport_security_include_subdomains=False,
        session_cookie_secure=False,
    )
    _limit_guesses(app, ladder.terms.quotas.guesses_a_minute)
    _explain_errors(app)
    return app


def _admit() -> None:
    """Before any of a body is looked at."""
    g.began = monotonic()
    request.max_content_length = largest = requests.largest_body(requests.ladder(), request.path)
    if request.endpoint in _UPLOADS:
        requests.member()
    if (request.content_length or 0) > largest:
        raise RequestEntityTooLarge


def _finish(response: Response) -> Response:
    """The log has the route and its numbers, and nothing else that the sender wrote, so no token can get into it."""
    if g.get("member") or request.endpoint in _JOINING:
        response.headers["Cache-Control"] = "no-store"
    numbers = [value for value in (request.view_args or {}).values() if isinstance(value, int) and value < 1 << 63]
    REQUEST_LOG.info(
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


def _limit_guesses(app: Flask, most: int) -> None:
    """Only wrong codes count, so that a class behind one address can all join at once."""
    limiter = app.extensions["guesses"] = Limiter(get_remote_address, app=app, storage_uri="memory://")
    limit = limiter.shared_limit(f"{most}/minute", "guesses", deduct_when=lambda response: response.status_code == 401)
    for name in _JOINING:
        app.view_functions[name] = limit(app.view_functions[name])  # type: ignore[assignment]


def _problem(status: int, message: str) -> Response:
    if requests.is_api(request.path):
        return requests.as_json({"message": message}, status)
    title = {404: "Not found", 500: "Something went wrong", 503: "Out of order"}.get(status, "That was refused")
    return requests.page("ladder/problem.html", {"title": title, "message": message}, status)


def _explain_errors(app: Flask) -> None:
    log_once = cache(_log.error)  # Pages poll.

    @app.errorhandler(RefusedError)
    def refused(error: RefusedError) -> Response:
        if isinstance(error, NotMemberError) and not requests.is_api(request.path):
            return requests.page("ladder/join.html", {"problem": None, "name": ""}, error.status)
        response = _problem(error.status, str(error))
        if isinstance(error, NotMemberError):
            response.headers["WWW-Authenticate"] = "Bearer"
        if isinstance(error, QuotaError):
            response.headers["Retry-After"] = str(error.seconds)
        return response

    @app.errorhandler(RequestEntityTooLarge)
    def too_large(error: RequestEntityTooLarge) -> Response:
        if request.endpoint in _UPLOADS:
            return refused(uploads.too_large(requests.ladder().terms.quotas.upload_size))
        return refused(TooLargeError("This request is too large."))

    @app.errorhandler(RateLimitExceeded)
    def guessing(error: RateLimitExceeded) -> Response:
        return refused(QuotaError("Too many wrong codes have come from your address. Try again in a minute.", 60))

    @app.errorhandler(CSRFError)
    def forged(error: CSRFError) -> Response:
        return _problem(400, "This form did not come from a page here, or cookies are off. Load its page again.")

    @app.errorhandler(ArenaError)
    @app.errorhandler(OSError)
    def broken(error: Exception) -> Response:
        log_once("%s", str(error))  # It names paths, so visitors are not told.
        return _problem(503, "The ladder cannot work just now. Tell the organiser, whose log says why.")

    @app.errorhandler(HTTPException)
    def other(error: HTTPException) -> Response:
        response = _problem(error.code or 500, _WORDS.get(error.code or 500, error.description or error.name))
        response.headers.extend((key, value) for key, value in error.get_headers() if key == "Allow")
        return response
