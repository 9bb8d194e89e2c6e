"""A ladder's own pages and forms: the public ones, and then a member's."""

from flask import Blueprint, Response, request
from werkzeug.wrappers import Response as AnyResponse

from arena.ladder import challenges, contest, members, public, reviews, team, uploads
from arena.ladder.refusals import NotMemberError, RefusedError
from arena.ladder.season import current_season
from arena.web import links
from arena.web.pages import ladder as pages
from arena.web.visit import COOKIE, context, go_to, member, show

routes = Blueprint("ladder", __name__)
_YEAR = 365 * 24 * 3600


@routes.get("/teams/<int:number>")
def team_season(number: int) -> Response:
    return show(pages.team_season_page(context(), number))


@routes.get("/queue")
def queue() -> Response:
    return show(pages.QueuePage(public.queue(context())))


@routes.get("/contest")
def about_the_contest() -> Response:
    return show(pages.ContestPage(current_season(context()), contest.this_server()))


@routes.get("/contest.toml")
def contest_file() -> Response:
    response = Response(contest.contest_file(context()), mimetype="text/plain")
    response.headers.set("Content-Disposition", "attachment", filename="contest.toml")
    return response


@routes.get("/kits/<language>.zip")
def kit(language: str) -> Response:
    response = Response(contest.kit_archive(language), mimetype="application/zip")
    response.headers.set("Content-Disposition", "attachment", filename=f"mybot-{language}.zip")
    return response


@routes.get("/join")
def join_form() -> Response:
    return show(pages.JoinPage())


@routes.post("/join")
def join() -> AnyResponse:
    name = request.form.get("name", "")
    try:
        joined = members.join(context(), request.form.get("code", ""), name)
    except NotMemberError as error:
        return show(pages.JoinPage(str(error), name), error.status)
    response = go_to(links.MY_TEAM)
    response.set_cookie(COOKIE, joined.token, _YEAR, secure=request.is_secure, httponly=True, samesite="Lax")
    return response


@routes.get("/team")
def my_team() -> Response:
    return show(pages.my_team_page(context(), member()))


@routes.post("/team/submissions")
def submit() -> AnyResponse:
    sender, file = member(), request.files.get("archive")
    if file is None or not file.filename:
        raise RefusedError("Choose a file first: a zip of the bot's folder, or one Python file.")
    upload = uploads.receive(context(), sender, file.stream, file.filename)
    return go_to(links.upload(upload.id))


@routes.get("/team/submissions/<int:number>")
def submission(number: int) -> Response:
    return show(pages.upload_page(context(), member(), number))


@routes.post("/team/versions/<int:number>/activate")
def activate(number: int) -> AnyResponse:
    team.activate(context(), member(), number)
    return go_to(links.MY_TEAM)


@routes.post("/team/challenges")
def challenge() -> AnyResponse:
    made = challenges.challenge(context(), member(), request.form.get("team", ""))
    return go_to(links.challenge(made.id))


@routes.get("/team/challenges/<int:number>")
def own_challenge(number: int) -> Response:
    return show(pages.challenge_page(context(), member(), number))


@routes.post("/team/reviews")
def ask_for_review() -> AnyResponse:
    asked = reviews.ask(context(), member(), request.form.get("game", None, int))
    return go_to(links.review(asked.id))


@routes.get("/team/reviews/<int:number>")
def own_review(number: int) -> Response:
    return show(pages.ReviewPage(reviews.one_review(context(), member(), number)))


@routes.get("/team/games")
def own_games() -> Response:
    return show(pages.games_page(context(), member(), request.args.get("result", ""), request.args.get("page", 1, int)))


@routes.get("/team/games/<int:number>/log")
def game_log(number: int) -> Response:
    return show(pages.log_page(context(), member(), number, whole="whole" in request.args))


@routes.post("/team/tokens/<int:number>/revoke")
def revoke(number: int) -> AnyResponse:
    members.revoke_own(context(), member(), number)
    if number != member().token_id:
        return go_to(links.MY_TEAM)
    response = go_to(links.HOME)
    response.delete_cookie(COOKIE)
    return response
