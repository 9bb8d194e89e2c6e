"""How an error is shown: as a page, or as JSON to a caller of the API."""

import logging
from functools import cache

from flask import Flask, Response, request
from flask_limiter import RateLimitExceeded
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from arena.errors import ArenaError
from arena.ladder import uploads
from arena.ladder.refusals import NotMemberError, QuotaError, RefusedError, TooLargeError
from arena.web import visit
from arena.web.guards import UPLOAD_ROUTES
from arena.web.pages.ladder import JoinPage
from arena.web.pages.reader import NoSuchPageError
from arena.web.render import ProblemPage

_log = logging.getLogger(__name__)
_TITLES = {404: "Not found", 500: "Something went wrong", 503: "Out of order"}
_ACCESS_ENDED = (
    "Your access from this browser has ended: a teammate or the organiser revoked it, or the class list changed."
    " Nothing that you sent since was taken. Join again with your code, or ask the organiser for a new one."
)
_MESSAGES = {404: "There is no page at this address.", 500: "The server has failed. Its log says how."}


def explain_errors(app: Flask) -> None:
    log_once = cache(_log.error)  # Pages poll.

    def broken(error: Exception) -> Response:
        log_once("%s", str(error))  # It names paths, so visitors are not told.
        if visit.on_ladder():
            return _problem(503, "The ladder cannot work just now. Tell the organiser, whose log says why.")
        return _problem(503, "The store cannot be read. The terminal that runs arena web says why.")

    app.register_error_handler(ArenaError, broken)
    app.register_error_handler(OSError, broken)
    app.register_error_handler(NoSuchPageError, _missing)
    app.register_error_handler(RefusedError, _refused)
    app.register_error_handler(RequestEntityTooLarge, _too_large)
    app.register_error_handler(RateLimitExceeded, _guessing)
    app.register_error_handler(CSRFError, _forged)
    app.register_error_handler(HTTPException, _other)


def _problem(status: int, message: str) -> Response:
    if visit.on_ladder() and visit.is_api(request.path):
        return visit.as_json({"message": message}, status)
    return visit.show(ProblemPage(_TITLES.get(status, "That was refused"), message), status)


def _missing(error: NoSuchPageError) -> Response:
    return _problem(404, str(error))


def _refused(error: RefusedError) -> Response:
    if isinstance(error, NotMemberError) and not visit.is_api(request.path):
        return visit.show(JoinPage(_ACCESS_ENDED if visit.COOKIE in request.cookies else None), error.status)
    response = _problem(error.status, str(error))
    if isinstance(error, NotMemberError):
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, QuotaError):
        response.headers["Retry-After"] = str(error.seconds)
    return response


def _too_large(error: RequestEntityTooLarge) -> Response:
    if request.endpoint in UPLOAD_ROUTES:
        return _refused(uploads.too_large(visit.ladder().terms.quotas.upload_size))
    return _refused(TooLargeError("This request is too large."))


def _guessing(error: RateLimitExceeded) -> Response:
    return _refused(QuotaError("Too many wrong codes have come from your address. Try again in a minute.", 60))


def _forged(error: CSRFError) -> Response:
    return _problem(400, "This form did not come from a page here, or cookies are off. Load its page again.")


def _other(error: HTTPException) -> Response:
    status = error.code or 500
    message = _MESSAGES.get(status, error.description or error.name)
    if status == 405 and not visit.on_ladder():
        message = "This site is read-only."
    response = _problem(status, message)
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response
