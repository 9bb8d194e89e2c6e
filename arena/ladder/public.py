"""What anyone may see beside the table: the queue, and each team's season."""

from dataclasses import dataclass

from arena.context import Context
from arena.ladder.refusals import NotFoundError
from arena.ladder.table import is_retired, standing_of
from arena.ladder.uploads import in_turn
from arena.results.ratings.leaderboard import Rating
from arena.store import rounds, season, teams, tournaments, versions
from arena.store.season import RankPoint as RankPoint
from arena.store.tournaments import RunState


@dataclass(frozen=True)
class QueuedBuild:
    team: str
    status: str
    received: str


@dataclass(frozen=True)
class QueuedPlay:
    tournament: int
    purpose: str
    """`round` or `challenge`."""
    team: str
    playing: bool
    games: int
    planned: int


@dataclass(frozen=True)
class LadderQueue:
    builds: list[QueuedBuild]
    """In the order in which they will be taken."""
    play: list[QueuedPlay]


@dataclass(frozen=True)
class PublicVersion:
    id: int
    """As in the address of its page."""
    version: int
    submitted: str
    active: bool


@dataclass(frozen=True)
class TeamSeason:
    team: str
    standing: Rating | None
    ranked: int
    ranks: list[RankPoint]
    versions: list[PublicVersion]
    house: bool
    disqualified: bool
    retired: bool


def queue(context: Context) -> LadderQueue:
    with context.store() as store, store.reading():
        names = {team.id: team.name for team in teams.every(store)}
        builds = [QueuedBuild(names[upload.team], upload.status, upload.received) for upload in in_turn(store)]
        play = []
        for work in rounds.unfinished(store):
            stored = tournaments.get(store, work.tournament)
            running = tournaments.status(store, stored) == RunState.RUNNING
            play.append(QueuedPlay(stored.id, work.purpose, names[work.team], running, stored.stored, stored.games))
        return LadderQueue(builds, play)


def team_season(context: Context, number: int) -> TeamSeason:
    with context.store() as store, store.reading():
        team = next((team for team in teams.every(store) if team.id == number), None)
        if team is None or not team.entry or team.id in rounds.organisers_teams(store):
            raise NotFoundError("There is no such team on the ladder.")
        own = [PublicVersion(v.id, v.number, v.created_at, not v.replaced) for v in versions.of_team(store, team.id)]
        standing, ranked = standing_of(store, team.id)
        ranks, retired = season.ranks(store, team.id), is_retired(store, team)
        return TeamSeason(team.name, standing, ranked, ranks, own[::-1], team.house, bool(team.disqualified), retired)
