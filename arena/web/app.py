"""The live site. Each request opens the store afresh, read-only, so it sees a store that has just appeared."""

import re
from collections.abc import Callable

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from arena.errors import ArenaError
from arena.home import Home
from arena.store.read_only import ReadOnlyStore
from arena.web.links import Links
from arena.web.pages import bot, leaderboard, replay, tournament
from arena.web.render import STATIC, compile_templates, policy, render
from arena.web.site import NoSuchPageError, Page, Site

_HEADERS = {
    "Content-Security-Policy": policy("'self'"),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def create_app(home: Home, *, anonymize: bool = False, on_error: Callable[[str], None] = print) -> Flask:
    """`on_error` is told why the store could not be read, which visitors are not: the message names paths."""
    app = Flask(__name__, static_folder=STATIC)
    compile_templates()

    def show(make: Callable[[Site], Page]) -> Response:
        with ReadOnlyStore(home) as store, store.reading():
            site = Site(store, anonymize=anonymize)
            return _respond(make(site), site)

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
    def pairing_page(number: int, pairing: int) -> Response:
        return show(lambda site: tournament.pairing(site, number, pairing, _page_number()))

    @app.get("/bots/<slug>")
    def bot_page(slug: str) -> Response:
        chosen = bot.Filter(request.args.get("opponent", ""), _number("tournament"), request.args.get("result", ""))
        return show(lambda site: bot.page(site, slug, chosen, _page_number()))

    @app.get("/games/<int:number>")
    def game_page(number: int) -> Response:
        return show(lambda site: replay.page(site, number))

    @app.errorhandler(NoSuchPageError)
    def missing(error: NoSuchPageError) -> Response:
        return _problem(404, "Not found", str(error))

    @app.errorhandler(ArenaError)
    def unreadable(error: ArenaError) -> Response:
        on_error(str(error))
        return _problem(503, "The store cannot be read", "The terminal that runs arena web says why.")

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        words = {404: "There is no page at this address.", 405: "This site is read-only."}
        response = _problem(error.code or 500, error.name.capitalize(), words.get(error.code or 0, ""))
        response.headers.extend((key, value) for key, value in error.get_headers() if key == "Allow")
        return response

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


def _number(name: str) -> int | None:
    text = request.args.get(name, "")
    if text and not re.fullmatch("[0-9]{1,18}", text):
        raise NoSuchPageError(f"The {name} in this address must be a whole number.")
    return int(text) if text else None


def _page_number() -> int:
    number = _number("page")
    return 1 if number is None else number


def _problem(status: int, title: str, message: str) -> Response:
    return _respond(Page("problem.html", {"title": title, "message": message}, status), None)


def _respond(page: Page, site: Site | None) -> Response:
    response = Response(render(page, Links(request.path[1:]), site), page.status)
    if page.status == 200:  # A page that polls for changes then mostly hears "not modified".
        response.add_etag()
        response.make_conditional(request)
    return response
