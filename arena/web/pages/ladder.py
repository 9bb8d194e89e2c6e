"""What each of a ladder's own pages shows."""

from collections.abc import Collection
from dataclasses import dataclass

from arena.context import Context
from arena.ladder import challenges, games, members, public, reviews, table, team, uploads
from arena.ladder.contest import Server
from arena.ladder.members import Member
from arena.ladder.season import Season, current_season, season_in
from arena.ladder.terms import format_size
from arena.results.ratings.leaderboard import Rating
from arena.results.staged_final import is_staged
from arena.store import tournaments, troubles, versions
from arena.store.season import last_table, team_names
from arena.store.teams import Team, name_key
from arena.web.charts import RankChart, Scale, rank_chart
from arena.web.pages.listing import Paging

_ROWS = 50


@dataclass(frozen=True)
class TablePage:
    """The ladder's front page."""

    rows: list[Rating]
    """Those of this page."""
    teams: list[Team]
    """Each row's. Names would not do, since a class list may call a team as a house bot is called."""
    scale: Scale
    season: Season
    left_out: list[str]
    paging: Paging
    search: str
    ranked: int
    own_page: int | None
    """The page of the whole table that has the visitor's team."""
    set_aside: Collection[int]
    """The ids of the entries that are."""
    staged: bool
    """Whether it shows a final that was played in stages."""


def table_page(context: Context, member: Member | None = None, search: str = "", page: int = 1) -> TablePage:
    with context.store() as store, store.reading():
        ranked, now = last_table(store), season_in(store)
        own = set(versions.ids_of_team(store, member.team)) if member else set()
        own_place = next((place for place, row in enumerate(ranked) if row.version in own), None)
        found = ranked
        if wanted := name_key(" ".join(search.split())):
            names = team_names(store, ranked)
            found = [row for row in ranked if wanted in name_key(names[row.version])]
        paging = Paging(page, len(found), _ROWS)
        shown = found[paging.start : paging.stop]
        rows, teams = table.by_team(store, shown), table.teams_of(store, shown)
        set_aside = troubles.reasons(store).keys()
        staged = now.final is not None and is_staged(tournaments.get(store, now.final))
    bar_ends = [row.mu + sigmas * row.sigma for row in rows for sigmas in (-3, 3)]
    return TablePage(
        rows=rows,
        teams=teams,
        scale=Scale.covering(bar_ends or [0, 50]),
        season=now,
        left_out=table.left_out(context, public=True),
        paging=paging,
        search=search,
        ranked=len(ranked),
        own_page=None if own_place is None else own_place // _ROWS + 1,
        set_aside=set_aside,
        staged=staged,
    )


@dataclass(frozen=True)
class TeamSeasonPage:
    """A team, as anyone may see it."""

    shown: public.TeamSeason
    chart: RankChart | None
    season: Season


def team_season_page(context: Context, number: int) -> TeamSeasonPage:
    shown = public.team_season(context, number)
    return TeamSeasonPage(shown, rank_chart(shown.ranks, shown.ranked), current_season(context))


@dataclass(frozen=True)
class QueuePage:
    queue: public.LadderQueue


@dataclass(frozen=True)
class ContestPage:
    season: Season
    server: Server


@dataclass(frozen=True)
class JoinPage:
    problem: str | None = None
    name: str = ""
    """As the visitor typed it last time."""


@dataclass(frozen=True)
class MyTeamPage:
    status: team.TeamStatus
    season: Season
    largest: str
    """The limit on an upload's size, in words."""
    opponents: list[str]
    challenges: list[challenges.Challenge]
    tokens: list[members.TokenRow]
    reviews: list[reviews.TeamReview]


def my_team_page(context: Context, member: Member) -> MyTeamPage:
    season = current_season(context)
    return MyTeamPage(
        status=team.status(context, member),
        season=season,
        largest=format_size(season.quotas.upload_size),
        opponents=[name for name in table.teams_in_order(context) if name != member.team_name],
        challenges=challenges.challenges(context, member),
        tokens=members.tokens(context, member.team),
        reviews=reviews.latest(context, member),
    )


@dataclass(frozen=True)
class ReviewPage:
    asked: reviews.TeamReview


@dataclass(frozen=True)
class UploadPage:
    upload: uploads.Upload
    log: str


def upload_page(context: Context, member: Member, number: int) -> UploadPage:
    return UploadPage(uploads.upload(context, member, number), uploads.upload_log(context, member, number))


@dataclass(frozen=True)
class ChallengePage:
    challenge: challenges.Challenge
    games: list[games.TeamGame]


def challenge_page(context: Context, member: Member, number: int) -> ChallengePage:
    challenge = challenges.one_challenge(context, member, number)
    return ChallengePage(challenge, games.team_games(context, member, None, number))


@dataclass(frozen=True)
class GamesPage:
    games: list[games.TeamGame]
    result: str
    """The result that the list is narrowed to, or empty."""
    results: tuple[str, ...]
    number: int
    has_earlier: bool


def games_page(context: Context, member: Member, result: str, number: int) -> GamesPage:
    number = max(1, number)
    found = games.team_games(context, member, result, page=number)
    has_earlier = len(found) == games.MOST_LISTED and bool(games.team_games(context, member, result, page=number + 1))
    return GamesPage(found, result, tuple(games.RESULTS), number, has_earlier)


@dataclass(frozen=True)
class LogPage:
    number: int
    log: str
    whole: bool
    """Whether it is the log of the game's whole run."""


def log_page(context: Context, member: Member, number: int, *, whole: bool) -> LogPage:
    log = games.run_log(context, member, number) if whole else games.game_log(context, member, number).text
    return LogPage(number, log, whole)
