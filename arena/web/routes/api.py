"""A ladder's HTTP API."""

from dataclasses import dataclass
from typing import IO, Annotated, Any, Literal

from msgspec import Meta, Struct

from arena.errors import ArenaError
from arena.ladder import challenges, games, members, public, reviews, season, table, team, uploads
from arena.ladder.members import Member
from arena.results.ratings.leaderboard import Rating
from arena.web.openapi import Api
from arena.web.visit import context, ladder

api = Api()
Number = Annotated[int, Meta(ge=0, lt=1 << 53)]


@dataclass(frozen=True)
class JoinRequest:
    code: str
    name: str = ""


@dataclass(frozen=True)
class VersionChoice:
    version: Number


@dataclass(frozen=True)
class ChallengeRequest:
    team: str


@dataclass(frozen=True)
class ReviewRequest:
    game: Number | None = None


class Health(Struct, omit_defaults=True):
    status: str
    set_aside: tuple[str, ...] = ()
    """The teams whose bots cannot be built or started, if there are any."""


@api.route("POST", "/join")
def join(body: JoinRequest) -> members.Joined:
    """Trade a team's code for a token. `name` says whose token it is."""
    return members.join(context(), body.code, body.name)


@api.route("POST", "/submissions", 202)
def submit(member: Member, archive: IO[bytes], filename: str = "") -> uploads.Upload:
    """Queue a zip or a tarball, or with a `filename` that ends in .py a Python file."""
    return uploads.receive(context(), member, archive, filename)


@api.route("GET", "/submissions/{number}")
def submission(member: Member, number: Number) -> uploads.Upload:
    """One of the team's submissions."""
    return uploads.upload(context(), member, number)


@api.route("GET", "/submissions/{number}/log")
def submission_log(member: Member, number: Number) -> str:
    """What its build and its checks have printed so far."""
    return uploads.upload_log(context(), member, number)


@api.route("GET", "/team")
def own_team(member: Member) -> team.TeamStatus:
    """The team's rank, versions, latest submissions and latest faults."""
    return team.status(context(), member)


@api.route("PUT", "/team/active")
def activate(member: Member, body: VersionChoice) -> team.TeamVersion:
    """Make one of the team's versions the one that plays."""
    return team.activate(context(), member, body.version)


@api.route("GET", "/tokens")
def tokens(member: Member) -> list[members.TokenRow]:
    """Who holds the team's tokens."""
    return members.tokens(context(), member.team)


@api.route("DELETE", "/tokens/{number}", 204)
def revoke(member: Member, number: Number) -> None:
    """Revoke one of the team's tokens."""
    members.revoke_own(context(), member, number)


@api.route("POST", "/challenges", 202)
def challenge(member: Member, body: ChallengeRequest) -> challenges.Challenge:
    """Queue an unrated match against another team."""
    return challenges.challenge(context(), member, body.team)


@api.route("GET", "/challenges")
def own_challenges(member: Member) -> list[challenges.Challenge]:
    """The team's latest challenges."""
    return challenges.challenges(context(), member)


@api.route("GET", "/challenges/{number}")
def own_challenge(member: Member, number: Number) -> challenges.Challenge:
    """One challenge that the team made."""
    return challenges.one_challenge(context(), member, number)


@api.route("POST", "/reviews", 202)
def ask_for_review(member: Member, body: ReviewRequest) -> reviews.TeamReview:
    """Queue a review of the team's active version, or with `game` of its play in that game."""
    return reviews.ask(context(), member, body.game)


@api.route("GET", "/reviews/{number}")
def own_review(member: Member, number: Number) -> reviews.TeamReview:
    """One review that the team asked for."""
    return reviews.one_review(context(), member, number)


@api.route("GET", "/games")
def own_games(
    member: Member,
    result: Literal["", "won", "lost", "forfeited", "drawn"] = "",
    tournament: Number = 0,
    page: Number = 1,
) -> list[games.TeamGame]:
    """The team's games, newest first and fifty to a page, or those with one result or of one tournament."""
    return games.team_games(context(), member, result, tournament or None, page)


@api.route("GET", "/games/{number}")
def own_game(member: Member, number: Number) -> games.FetchedGame:
    """One of the team's games, with all that is needed to replay it."""
    return games.fetch_game(context(), member, number)


@api.route("GET", "/games/{number}/log")
def game_log(member: Member, number: Number) -> str:
    """All that the team's bot printed in the run that the game was part of."""
    return games.run_log(context(), member, number)


@api.route("GET", "/games/{number}/printed")
def printed_in_game(member: Member, number: Number) -> games.GameLog:
    """What the team's bot printed in that game, by hand and move."""
    return games.game_log(context(), member, number)


@api.route("GET", "/leaderboard")
def leaderboard() -> list[Rating]:
    """The live table, or the final's once that is published. `bot` is the team's name."""
    return table.leaderboard(context())


@api.route("GET", "/queue")
def queue() -> public.LadderQueue:
    """The builds and the games that are waiting."""
    return public.queue(context())


@api.route("GET", "/season")
def current_season() -> season.Season:
    """The season's state, deadline, rules, limits and quotas."""
    return season.current_season(context())


@api.route("GET", "/health")
def health() -> Health:
    """200 while the store can be read, the disk has room, and the builders and the scheduler work. Otherwise 503."""
    if problem := ladder().problem():
        raise ArenaError(problem)
    return Health("ok", tuple(ladder().set_aside()))


@api.route("GET", "/openapi.json")
def openapi() -> dict[str, Any]:
    """This document."""
    return api.document()
