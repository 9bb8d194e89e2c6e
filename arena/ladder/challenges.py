"""Challenges: a short match against another team, asked for by a member and never rated."""

from dataclasses import dataclass
from enum import StrEnum

from arena.bots.manifest import normal_name
from arena.context import Context
from arena.errors import suggest
from arena.ladder import playing
from arena.ladder.members import Member
from arena.ladder.refusals import ConflictError, DiskFullError, ForbiddenError, NotFoundError
from arena.ladder.season import check_not_disqualified
from arena.ladder.terms import DAY, check_quota, terms_of
from arena.results.ratings.season import entries
from arena.runs.scheduling.pairings import head_to_head
from arena.store import rounds, season, tallies, tournaments
from arena.store.database import LARGEST_ID, Store
from arena.store.rounds import Purpose
from arena.store.season import SeasonState
from arena.store.teams import name_key
from arena.store.tournaments import RunState, Tournament
from arena.text import one_line

_GAMES = 20
_MOST_LISTED = 20


class ChallengeStatus(StrEnum):
    QUEUED = "queued"
    PLAYING = "playing"
    FINISHED = "finished"


_STATUS = {
    RunState.INTERRUPTED: ChallengeStatus.QUEUED,
    RunState.RUNNING: ChallengeStatus.PLAYING,
    RunState.FINISHED: ChallengeStatus.FINISHED,
}


@dataclass(frozen=True)
class Challenge:
    id: int
    """The id of its run."""
    status: ChallengeStatus
    made: str
    version: int
    opponent: str
    games: int
    wins: int
    losses: int


def challenge(context: Context, member: Member, opponent: str) -> Challenge:
    """Queue a match between the two teams' active versions."""
    with context.store() as store, store.writing():
        check_not_disqualified(store, member.team)
        stored, most = season.get(store), terms_of(store).quotas.challenges_a_day
        if not most:
            raise ForbiddenError("This ladder takes no challenges.")
        if stored.state == SeasonState.FINAL:
            raise ForbiddenError("This ladder takes no challenges until the final is published.")
        if stored.disk_full:
            raise DiskFullError("The ladder's disk is full, so it takes no challenges for now. Tell the organiser.")
        field = entries(store)
        own = next((entry for entry in field if entry.team == member.team), None)
        wanted = name_key(normal_name(opponent))
        other = next((entry for entry in field if name_key(entry.team_name or "") == wanted), None)
        if own is None:
            raise ConflictError("Your team has no bot on the ladder yet. Upload one first.")
        if other is None:
            near = suggest(opponent[:100], [entry.team_name or "" for entry in field])
            raise NotFoundError(f"No team called '{one_line(opponent, 60)}' has a bot on the ladder.{near}")
        if other == own:
            raise ConflictError("That is your own team. To try one version against another, use: arena compare")
        made_at = [earlier.created_at for earlier in rounds.challenges(store, member.team, most)]
        check_quota(made_at, most, DAY, "challenge")
        match = playing.create(store, Purpose.CHALLENGE, member.team, [head_to_head(own, other)], _GAMES, mirrored=True)
        return _shown(store, match)


def challenges(context: Context, member: Member) -> list[Challenge]:
    """The team's latest challenges, newest first."""
    with context.store() as store, store.reading():
        return [_shown(store, match) for match in rounds.challenges(store, member.team, _MOST_LISTED)]


def one_challenge(context: Context, member: Member, number: int) -> Challenge:
    with context.store() as store, store.reading():
        if number > LARGEST_ID or rounds.get(store, number) != (number, Purpose.CHALLENGE, member.team):
            raise NotFoundError(f"Your team has made no challenge {number}.")
        return _shown(store, tournaments.get(store, number))


def _shown(store: Store, match: Tournament) -> Challenge:
    own, other = tournaments.pairings(store, match.id)[0].bots
    total = tallies.total(side.mine for side in tallies.of_tournament(store, match.id) if side.side == 0)
    status = _STATUS[tournaments.status(store, match)]
    return Challenge(match.id, status, match.created_at, own.number, other.title, match.games, total.wins, total.losses)
