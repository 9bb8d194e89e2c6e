"""The live site. Each request opens the store afresh, read-only, so it sees a store that has just appeared."""

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Literal

from flask import Flask, Response, current_app, request
from werkzeug.exceptions import HTTPException

from arena.context import Context
from arena.errors import ArenaError
from arena.home import Home
from arena.results.visibility import ORGANISER, Viewer
from arena.web.links import Links
from arena.web.pages import bot, leaderboard, replay, tournament
from arena.web.pages.reader import NoSuchPageError, Site, open_site
from arena.web.pages.selection import Scope
from arena.web.render import STATIC, ProblemPage, compile_templates, policy, render

_log = logging.getLogger(__name__)
_HEADERS = {
    "Content-Security-Policy": policy("'self'"),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def create_app(home: Home, *, anonymize: bool = False, viewer: Callable[[], Viewer] | None = None) -> Flask:
    """`viewer` is asked in each request who is reading. Without it, that is the organiser."""
    app = Flask(__name__, static_folder=STATIC)
    app.config["MENU"] = ()  # As Links.menu.
    compile_templates()
    log_once = cache(_log.error)  # Pages poll.
    new_home = not home.database.exists()

    def show(make: Callable[[Site], object]) -> Response:
        nonlocal new_home
        new_home = new_home and not home.database.exists()  # A store that goes missing is an error, not an empty site.
        reader = viewer() if viewer else ORGANISER
        reader = replace(reader, anonymous=True) if anonymize else reader
        with open_site(Context(home, may_be_new=new_home), reader) as site:
            page = make(site)
            return _respond(page, site, 403 if isinstance(page, replay.WithheldPage) else 200)

    @app.get("/")
    @app.get("/leaderboards/<int:pool>")
    def leaderboard_page(pool: int | None = None) -> Response:
        return show(lambda site: leaderboard.page(site, pool))

    @app.get("/tournaments")
    def tournaments_page() -> Response:
        return show(lambda site: tournament.index(site, _page_number()))

    @app.get("/tournaments/<int:number>")
    def tournament_page(number: int) -> Response:
        return show(lambda site: tournament.page(site, number))

    @app.get("/tournaments/<int:number>/pairings/<int:pairing>")
    @app.get("/tournaments/<int:number>/pairings/<int:pairing>/reversed", defaults={"reverse": True})
    def pairing_page(number: int, pairing: int, reverse: bool = False) -> Response:
        address = tournament.PairingAddress(number, pairing, reverse)
        return show(lambda site: tournament.pairing(site, address, request.args.get("result", ""), _page_number()))

    @app.get("/bots/<slug>")
    @app.get("/bots/<slug>/<any(rated, unrated, tournaments):kind>/<int:number>")
    def bot_page(
        slug: str, kind: Literal["rated", "unrated", "tournaments"] | None = None, number: int = 0
    ) -> Response:
        opponent, result = request.args.get("opponent", ""), request.args.get("result", "")
        chosen = bot.GameFilter(opponent, _number("tournament"), result, _number("before"))
        return show(lambda site: bot.page(site, slug, kind and Scope(kind, number), chosen, _page_number()))

    @app.get("/games/<int:number>")
    def game_page(number: int) -> Response:
        return show(lambda site: replay.page(site, number))

    @app.errorhandler(NoSuchPageError)
    def missing(error: NoSuchPageError) -> Response:
        return _problem(404, "Not found", str(error))

    @app.errorhandler(ArenaError)
    def unreadable(error: ArenaError) -> Response:
        log_once("%s", str(error))  # It names paths, so visitors are not told.
        return _problem(503, "The store cannot be read", "The terminal that runs arena web says why.")

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        words = {404: "There is no page at this address.", 405: "This site is read-only."}
        response = _problem(error.code or 500, error.name.capitalize(), words.get(error.code or 0, ""))
        response.headers.extend((key, value) for key, value in error.get_headers() if key == "Allow")
        return response

    @app.after_request
    def protect(response: Response) -> Response:
        for name, value in _HEADERS.items():
            response.headers.setdefault(name, value)
        return response

    return app


def request_links() -> Links:
    return Links(request.path[1:], menu=current_app.config["MENU"])


def _number(name: str) -> int | None:
    text = request.args.get(name, "")
    if text and not re.fullmatch("[0-9]{1,18}", text):
        raise NoSuchPageError(f"The {name} in this address must be a whole number.")
    return int(text) if text else None


def _page_number() -> int:
    return 1 if (number := _number("page")) is None else number


def _problem(status: int, title: str, message: str) -> Response:
    return _respond(ProblemPage(title, message), None, status)


def _respond(page: object, site: Site | None, status: int) -> Response:
    response = Response(render(page, request_links(), site), status)
    if status == 200:  # A page that polls for changes then mostly hears "not modified".
        response.add_etag()
        response.make_conditional(request)
    return response
