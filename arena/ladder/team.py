"""What a member sees of the team, and going back to an earlier version."""

from dataclasses import dataclass

from arena.bots.registry import choose_entry
from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import InputError
from arena.ladder.games import TeamGame, games_in
from arena.ladder.refusals import ConflictError, NotFoundError
from arena.ladder.season import check_may_change
from arena.ladder.table import is_retired, standing_of
from arena.ladder.uploads import Upload, in_turn, shown
from arena.results.official import awaiting_publication
from arena.results.ratings.leaderboard import Rating, leaderboard
from arena.results.ratings.season import season_rule_set
from arena.results.season_states import running_extensions
from arena.store import season, teams, troubles, uploads, versions
from arena.store.access import Member
from arena.store.browse import Result
from arena.store.database import Store

_MOST_UPLOADS = 10
_MOST_FAULTS = 5


@dataclass(frozen=True)
class TeamVersion:
    version: int
    bot: str
    content_hash: str
    submitted: str
    active: bool
    id: int = 0
    """As in the address of its page."""
    filename: str | None = None
    """The upload that made it. None if the organiser submitted it."""
    standing: Rating | None = None
    """None until it has played. It has no rank unless it is the team's row in the table."""


@dataclass(frozen=True)
class TeamStatus:
    team: str
    standing: Rating | None
    """Its row of the table, which is an older version's until the active one has played enough."""
    ranked: int
    """How many rows the table has."""
    disqualified: str | None
    versions: list[TeamVersion]
    """This and the next two are newest first."""
    submissions: list[Upload]
    faults: list[TeamGame]
    set_aside: str | None = None
    """Why its active version is not playing, if it cannot be built or started."""
    extension: str | None = None
    """The team's own deadline, until that passes."""
    notice: str | None = None
    retired: bool = False
    """Whether the organiser has taken its bot off the ladder."""


def _versions_of(store: Store, team: int) -> list[TeamVersion]:
    own, files = versions.of_team(store, team), uploads.first_filenames(store, team)
    rule_set = season_rule_set(store)
    rated = leaderboard(store, rule_set, only={version.id for version in own}) if rule_set else []
    ratings = {bot.version.id: Rating.of(bot) for bot in rated}
    return [
        TeamVersion(
            version=version.number,
            bot=version.name,
            content_hash=version.digest,
            submitted=version.created_at,
            active=not version.replaced,
            id=version.id,
            filename=files.get(version.id),
            standing=ratings.get(version.id),
        )
        for version in reversed(own)
    ]


def _active_version(store: Store, team: int) -> TeamVersion:
    return next(version for version in _versions_of(store, team) if version.active)


def status(context: Context, member: Member) -> TeamStatus:
    with context.store() as store, store.reading():
        team, queue = teams.get(store, member.team), in_turn(store)
        standing, ranked = standing_of(store, team.id)
        return TeamStatus(
            team=team.name,
            standing=standing,
            ranked=ranked,
            disqualified=team.disqualified,
            versions=_versions_of(store, team.id),
            submissions=[shown(store, upload, queue) for upload in uploads.of_team(store, team.id, _MOST_UPLOADS)],
            faults=games_in(store, team.id, Result.FORFEITED, _MOST_FAULTS),
            set_aside=troubles.reasons(store).get(team.entry or 0),
            extension=running_extensions(store).get(team.id),
            notice=season.get(store).notice,
            retired=is_retired(store, team),
        )


def activate(context: Context, member: Member, number: int) -> TeamVersion:
    """Make one of the team's versions the one that plays. Its games count again."""
    with context.store() as store, store.writing():
        check_may_change(store, member.team)
        found = [version for version in versions.of_team(store, member.team) if version.number == number]
        if not found:
            raise NotFoundError(f"Your team has no version {number}.")
        if any(upload.team == member.team for upload in uploads.pending(store)):
            raise ConflictError("Your team has an upload in the queue, which would replace it. Wait for that to end.")
        choose_entry(store, member.team, found[-1].id)
        return _active_version(store, member.team)


def activate_for(context: Context, name: str, number: int) -> TeamVersion:
    """The organiser's `activate`, which a frozen season does not stop."""
    with context.store() as store, store.writing():
        team = resolve(store, name).team()
        own = versions.of_team(store, team.id)
        found = [version for version in own if version.number == number]
        named = [version for version in found if version.name == name]
        if not found or len(named or found) > 1:
            labels = ", ".join(version.label for version in own) or "none"
            raise InputError(
                f"Version {number} is not one version of team {team.name}, which has {labels}."
                " If several have that number, give the bot's name for --team."
            )
        if any(upload.team == team.id for upload in uploads.pending(store)):
            raise InputError(f"Team {team.name} has an upload in the queue, which would replace it. Wait for that.")
        choose_entry(store, team.id, (named or found)[0].id)
        if awaiting := awaiting_publication(store):
            context.note(awaiting)
        return _active_version(store, team.id)
