"""A team's review of its own bot. A request only queues it, and a process of the lowest priority does the work."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta
from enum import StrEnum
from time import monotonic

import msgspec

from arena.context import Context
from arena.errors import StoppedError
from arena.ladder.games import own_game
from arena.ladder.members import Member
from arena.ladder.refusals import ConflictError, DiskFullError, ForbiddenError, NotFoundError
from arena.ladder.terms import DAY, check_quota, terms_of
from arena.results.review import cache
from arena.results.review.choosing import USUAL_GAMES, Played, choose
from arena.results.review.findings import Review
from arena.results.review.reviews import review_games
from arena.results.thinkers import Thinkers
from arena.results.visibility import ladder_viewer
from arena.store import games, reviews, season, tallies, teams, versions
from arena.store.database import Store
from arena.store.reviews import AskedReview

_log = logging.getLogger(__name__)
_MOST_MISTAKES, _MOST_LISTED = 20, 5
_RECENT_PAIRINGS = 50
_LOOK_SECONDS = 1.0
_TIDY_SECONDS = 3600
_MARKS_KEPT = timedelta(days=7)


class ReviewStatus(StrEnum):
    QUEUED = "queued"
    FINISHED = "finished"
    FAILED = "failed"


@dataclass(frozen=True)
class TeamReview:
    id: int
    status: ReviewStatus
    asked: str
    version: int
    game: int | None
    """None if it is of the version's latest games."""
    ahead: int
    """How many are before it in the queue."""
    review: Review | None
    problem: str | None


def ask(context: Context, member: Member, game: int | None = None) -> TeamReview:
    """Queue a review of the team's active version, or of its play in one game. One that is waiting is not doubled."""
    with context.store() as store, store.writing():
        most = terms_of(store).quotas.reviews_a_day
        if not most:
            raise ForbiddenError(
                "This ladder makes no reviews. `arena replay GAME --ladder` makes one on your machine."
            )
        if season.get(store).disk_full:
            raise DiskFullError("The ladder's disk is full, so it makes no reviews for now. Tell the organiser.")
        version = teams.get(store, member.team).entry
        if game is not None:
            _, _, version = own_game(store, ladder_viewer(store, member.team), game)
        if version is None:
            raise ConflictError("Your team has no bot on the ladder yet. Upload one first.")
        if own := [asked for asked in reviews.waiting(store) if asked.team == member.team]:
            if (own[0].version, own[0].game) == (version, game):
                return _shown(store, own[0])
            raise ConflictError("Your team has a review in the queue. Wait for that one first.")
        check_quota([asked.asked_at for asked in reviews.of_team(store, member.team, most)], most, DAY, "review")
        _games(store, member.team, version, game, most=1)
        return _shown(store, reviews.add(store, member.team, version, game))


def one_review(context: Context, member: Member, number: int) -> TeamReview:
    with context.store() as store, store.reading():
        asked = reviews.get(store, number)
        if asked is None or asked.team != member.team:
            raise NotFoundError(f"Your team has asked for no review {number}.")
        return _shown(store, asked)


def latest(context: Context, member: Member) -> list[TeamReview]:
    """Newest first."""
    with context.store() as store, store.reading():
        return [_shown(store, asked) for asked in reviews.of_team(store, member.team, _MOST_LISTED)]


def keep(context: Context) -> None:
    """Work through the queue until stopped."""
    tidied = None
    with context.store() as store:
        while not context.stop.is_set():
            if tidied is None or monotonic() - tidied > _TIDY_SECONDS:
                cache.forget_older_than(context.home, _MARKS_KEPT.total_seconds())
                tidied = monotonic()
            work_through(context, store)
            context.stop.wait(_LOOK_SECONDS)


def work_through(context: Context, store: Store) -> None:
    """Answer all that are waiting. One that is cut short by a stop is taken up by the next server."""
    with Thinkers(1, idle=True) as thinkers:
        for asked in reviews.waiting(store):
            answer = problem = None
            try:
                answer = msgspec.json.encode(_review(context, store, asked, thinkers)).decode()
            except StoppedError:
                return
            except (ConflictError, NotFoundError) as refusal:
                problem = str(refusal)
            except Exception:  # Left waiting, it would hold up every other team's.
                _log.exception("Review %d failed.", asked.id)
                problem = "The ladder could not make this review. The server's log says why."
            reviews.settle(store, asked.id, answer, problem)


def _review(context: Context, store: Store, asked: AskedReview, thinkers: Thinkers) -> Review:
    with store.reading():
        chosen = _games(store, asked.team, asked.version, asked.game, USUAL_GAMES)
    review = review_games(context, versions.get(store, asked.version).title, chosen, thinkers)
    for game in chosen:  # For the graph in its replay.
        context.raise_if_stopped()
        list(cache.answers(context.home, [cache.about_flow(game.record, game.rules)], thinkers))
    return replace(review, mistakes=review.mistakes[:_MOST_MISTAKES])


def _games(store: Store, team: int, version: int, game: int | None, most: int) -> list[Played]:
    viewer = ladder_viewer(store, team)
    if game is not None:
        found, run, _ = own_game(store, viewer, game)
        if run.pruned:
            raise NotFoundError(f"The moves of game {game} were deleted to free the disk. Choose a newer game.")
        return [Played(game, games.get(store, game).record, run.rules, found.bots.index(version))]
    if chosen := choose(store, tallies.sample_of_version(store, version, _RECENT_PAIRINGS), most, viewer):
        return chosen
    raise ConflictError("Your active version has no games to review yet. Wait until it has played a round to the end.")


def _shown(store: Store, asked: AskedReview) -> TeamReview:
    status, ahead, review = ReviewStatus.FAILED, 0, None
    if asked.answer:
        status, review = ReviewStatus.FINISHED, msgspec.json.decode(asked.answer, type=Review)
    elif not asked.problem:
        status, ahead = ReviewStatus.QUEUED, sum(other.id < asked.id for other in reviews.waiting(store))
    version = versions.get(store, asked.version).number
    return TeamReview(asked.id, status, asked.asked_at, version, asked.game, ahead, review, asked.problem)
