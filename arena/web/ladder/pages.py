"""The ladder's pages: the public ones, and a member's."""

from flask import Blueprint, Response, redirect, request
from werkzeug.wrappers import Response as AnyResponse

from arena.ladder import challenges, games, members, public, season, table, team, uploads
from arena.ladder.refusals import NotMemberError, RefusedError
from arena.ladder.terms import format_size
from arena.web.app import request_links
from arena.web.ladder.chart import rank_chart
from arena.web.ladder.requests import COOKIE, context, member, page
from arena.web.scale import Scale

pages = Blueprint("ladder", __name__)
_YEAR = 365 * 24 * 3600


def _go(path: str) -> AnyResponse:
    return redirect(request_links()(path) or "", 303)


def live_table(pool: int | None = None) -> Response:
    """In place of the site's leaderboard, which also counts versions that have been replaced."""
    rows, teams = table.leaderboard(context()), public.teams_with_bots(context())
    scale = Scale.covering([row.mu + reach * row.sigma for row in rows for reach in (-3, 3)] or [0, 50])
    values = {"rows": rows, "teams": teams, "scale": scale, "season": season.current_season(context())}
    return page("ladder/table.html", values | {"left_out": table.left_out(context())})


@pages.get("/teams/<int:number>")
def team_season(number: int) -> Response:
    shown = public.team_season(context(), number)
    return page("ladder/season.html", {"shown": shown, "chart": rank_chart(shown.ranks, shown.ranked)})


@pages.get("/queue")
def queue() -> Response:
    return page("ladder/queue.html", {"queue": public.queue(context())})


@pages.get("/contest")
def contest() -> Response:
    values = {"season": season.current_season(context()), "languages": public.LANGUAGES, "size": format_size}
    return page("ladder/contest.html", values | {"address": request.url_root})


@pages.get("/kits/<language>.zip")
def kit(language: str) -> Response:
    response = Response(public.kit_archive(language), mimetype="application/zip")
    response.headers.set("Content-Disposition", "attachment", filename=f"mybot-{language}.zip")
    return response


@pages.get("/join")
def join_form() -> Response:
    return page("ladder/join.html", {"problem": None, "name": ""})


@pages.post("/join")
def join() -> AnyResponse:
    name = request.form.get("name", "")
    try:
        joined = members.join(context(), request.form.get("code", ""), name)
    except NotMemberError as error:
        return page("ladder/join.html", {"problem": str(error), "name": name}, error.status)
    response = _go("team")
    response.set_cookie(COOKIE, joined.token, _YEAR, secure=request.is_secure, httponly=True, samesite="Lax")
    return response


@pages.get("/team")
def own_team() -> Response:
    who, now = member(), season.current_season(context())
    values = {
        "status": team.status(context(), who),
        "season": now,
        "largest": format_size(now.quotas.upload_size),
        "opponents": [row.bot for row in table.leaderboard(context()) if row.team != who.team_name],
        "challenges": challenges.challenges(context(), who),
        "tokens": members.tokens(context(), who.team),
    }
    return page("ladder/team.html", values)


@pages.post("/team/submissions")
def submit() -> AnyResponse:
    who, file = member(), request.files.get("archive")
    if file is None or not file.filename:
        raise RefusedError("Choose a file first: a zip of the bot's folder, or one Python file.")
    return _go(f"team/submissions/{uploads.receive(context(), who, file.stream, file.filename).id}")


@pages.get("/team/submissions/<int:number>")
def submission(number: int) -> Response:
    upload = uploads.upload(context(), member(), number)
    return page("ladder/submission.html", {"upload": upload, "log": uploads.upload_log(context(), member(), number)})


@pages.post("/team/versions/<int:number>/activate")
def activate(number: int) -> AnyResponse:
    team.activate(context(), member(), number)
    return _go("team")


@pages.post("/team/challenges")
def challenge() -> AnyResponse:
    return _go(f"team/challenges/{challenges.challenge(context(), member(), request.form.get('team', '')).id}")


@pages.get("/team/challenges/<int:number>")
def own_challenge(number: int) -> Response:
    found = challenges.one_challenge(context(), member(), number)
    return page(
        "ladder/challenge.html", {"challenge": found, "games": games.team_games(context(), member(), None, number)}
    )


@pages.get("/team/games")
def own_games() -> Response:
    result = request.args.get("result", "")
    rows = games.team_games(context(), member(), result)
    return page("ladder/games.html", {"games": rows, "result": result, "results": games.RESULTS})


@pages.get("/team/games/<int:number>/log")
def game_log(number: int) -> Response:
    return page("ladder/log.html", {"number": number, "log": games.game_log(context(), member(), number)})


@pages.post("/team/tokens/<int:number>/revoke")
def revoke(number: int) -> AnyResponse:
    members.revoke_own(context(), member(), number)
    if number != member().token_id:
        return _go("team")
    response = _go("")
    response.delete_cookie(COOKIE)
    return response
