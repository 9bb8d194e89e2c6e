"""The pages of results, which `arena web` and a ladder both serve."""

import re
from collections.abc import Callable
from typing import Literal

from flask import Blueprint, Response, request

from arena.web import visit
from arena.web.pages import bot, front, ladder, leaderboard, replay, tournament
from arena.web.pages.reader import NoSuchPageError, Site
from arena.web.pages.selection import Scope
from arena.web.replay_script import review_data

routes = Blueprint("results", __name__)


@routes.get("/")
@routes.get("/leaderboards/<int:pool>")
def leaderboard_page(pool: int | None = None) -> Response:
    if visit.on_ladder():
        search = request.args.get("team", "")[:100]
        return visit.show(ladder.table_page(visit.context(), visit.visitor(), search, _page_number()))
    return _show(lambda site: front.page(site) if pool is None else leaderboard.page(site, pool))


@routes.get("/tournaments")
def tournaments_page() -> Response:
    return _show(lambda site: tournament.index(site, _page_number()))


@routes.get("/tournaments/<int:number>")
def tournament_page(number: int) -> Response:
    return _show(lambda site: tournament.page(site, number))


@routes.get("/tournaments/<int:number>/pairings/<int:pairing>")
@routes.get("/tournaments/<int:number>/pairings/<int:pairing>/reversed", defaults={"reverse": True})
def pairing_page(number: int, pairing: int, reverse: bool = False) -> Response:
    address = tournament.PairingAddress(number, pairing, reverse)
    return _show(lambda site: tournament.pairing(site, address, request.args.get("result", ""), _page_number()))


@routes.get("/bots/<slug>")
@routes.get("/bots/<slug>/<any(rated, unrated, tournaments):kind>/<int:number>")
def bot_page(slug: str, kind: Literal["rated", "unrated", "tournaments"] | None = None, number: int = 0) -> Response:
    opponent, result = request.args.get("opponent", ""), request.args.get("result", "")
    chosen = bot.GameFilter(opponent, _number("tournament"), result, _number("before"))
    scope = Scope(kind, number) if kind else None
    return _show(lambda site: bot.page(site, slug, scope, chosen, _page_number()))


@routes.get("/games/<int:number>")
def game_page(number: int) -> Response:
    place = replay.Place.LADDER if visit.on_ladder() else replay.Place.HOME
    return _show(lambda site: replay.page(site, number, place))


@routes.get("/games/<int:number>/review")
def game_review(number: int) -> Response:
    if visit.on_ladder():  # There, no request may put the engine to work.
        raise NoSuchPageError("On a ladder, a member asks for a review on the page of the game, or on My team.")
    with visit.opened_site() as site:
        return visit.as_json(review_data(replay.reviewed_page(site, number)))


def _show(make_page: Callable[[Site], object]) -> Response:
    with visit.opened_site() as site:
        page = make_page(site)
        status = 403 if isinstance(page, replay.WithheldPage) else 200
        return visit.show(page, status, site)


def _number(name: str) -> int | None:
    text = request.args.get(name, "")
    if not text:
        return None
    if not re.fullmatch("[0-9]{1,18}", text):
        raise NoSuchPageError(f"The {name} in this address must be a whole number.")
    return int(text)


def _page_number() -> int:
    number = _number("page")
    return 1 if number is None else number
