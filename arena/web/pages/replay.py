"""A game's replay."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from threading import Lock

from arena.bots.runtime.game_log import PrintedLine, of_game
from arena.home import Home
from arena.ladder.terms import terms_of
from arena.referee.records import GameRecord
from arena.results.replays.steps import Replay, mirrored_hands, replay_game
from arena.results.review.cache import kept_review
from arena.results.review.findings import GameReview
from arena.results.review.reviews import review_game
from arena.rules.presets import Rules
from arena.store import browse, games
from arena.store.tournaments import Tournament
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import NoSuchPageError, Site

GAME_IN_A_REPORT = "replays/games/{}.jsonl"
_ONE_AT_A_TIME = Lock()


class Place(StrEnum):
    """Where a page is read, which decides what its reader has at hand."""

    HOME = "home"
    LADDER = "ladder"
    REPORT = "report"
    EXPORT = "export"


@dataclass(frozen=True)
class ReplayPage:
    number: int
    tournament: Tournament
    pairing: int
    bots: list[ShownBot]
    names: list[str]
    story: Replay
    mirror: int | None
    twins: dict[int, int]
    disqualified: dict[str, str]
    printed: dict[int, list[PrintedLine]]
    """By seat, for the reader's own bots."""
    command: str | None
    """The start of an `arena replay` that finds this game for this reader, if there is one."""
    place: Place
    record: GameRecord
    review: GameReview | None
    """At home, the script fetches one that is not yet made."""
    may_ask_for_review: bool


@dataclass(frozen=True)
class WithheldPage:
    """A game whose cards may not be shown yet."""

    number: int
    tournament: Tournament


def page(site: Site, number: int, place: Place = Place.HOME) -> ReplayPage | WithheldPage:
    if (found := browse.tournament_of(site.store, number)) is None:
        raise NoSuchPageError(f"There is no game {number}.")
    tournament = site.tournament(found.id)
    if not site.viewer.sees_cards(tournament):
        return WithheldPage(number, tournament)
    if tournament.pruned:
        raise NoSuchPageError(f"The moves of game {number} were deleted to free the disk. Its result still counts.")
    numbering = site.numbering(tournament)
    game = browse.game(site.store, numbering.stored_game(number), hands=True)
    if game is None:
        raise NoSuchPageError(f"There is no game {number}.")
    record = game.record
    with games.replaying(site.store, game.id):
        story = replay_game(record, tournament.rules)
    if forfeit := story.forfeit:
        reason = site.viewer.fault_words(tournament, game.bots[forfeit.seat], forfeit.ending, forfeit.reason)
        story = replace(story, forfeit=replace(forfeit, reason=reason))
    bots = [site.bots[version] for version in game.bots]
    other_leg = record.pairing, record.pair, 1 - record.leg
    mirror = browse.game(site.store, tournament.game_id(*other_leg), hands=True) if tournament.mirrored else None
    alike = bots[0].title == bots[1].title
    names = [f"{bot.title} (seat {seat})" if alike else bot.title for seat, bot in enumerate(bots)]
    shown_mirror = numbering.shown_game(*other_leg) if mirror else None
    twins = mirrored_hands(record, mirror.record) if mirror else {}
    pairing = numbering.shown[record.pairing]
    disqualified = site.disqualifications(site.versions[bot] for bot in game.bots)
    printed = {
        seat: of_game(site.store.home.log(tournament.id, version), (record.pairing, record.pair, record.leg)).lines
        for seat, version in enumerate(game.bots)
        if _is_the_readers(site, tournament, version, place)
    }
    command = _command(site, number, game.bots, place)
    own_seats = [seat for seat, version in enumerate(game.bots) if site.viewer.owns(version)]
    review = _review(site.store.home, record, tournament.rules, own_seats, place)
    may_ask = place is Place.LADDER and own_seats and not review and terms_of(site.store).quotas.reviews_a_day
    return ReplayPage(
        number,
        tournament,
        pairing,
        bots,
        names,
        story,
        shown_mirror,
        twins,
        disqualified,
        printed,
        command,
        place,
        record,
        review,
        bool(may_ask),
    )


def reviewed_page(site: Site, number: int) -> ReplayPage:
    """A game's page with its review, which the engine makes now.

    It is for `arena web`, which reviews a game when the game's page asks, and writes nothing to the home.
    """
    shown = page(site, number)
    if isinstance(shown, WithheldPage):
        raise NoSuchPageError(f"Game {number} has no review until its cards are shown.")
    with _ONE_AT_A_TIME:
        return replace(shown, review=_remembered_review(site.store.home, shown.record, shown.tournament.rules))


@lru_cache(maxsize=200)
def _remembered_review(home: Home, record: GameRecord, rules: Rules) -> GameReview:
    return review_game(home, record, rules, keep=False)


def _review(home: Home, record: GameRecord, rules: Rules, own_seats: list[int], place: Place) -> GameReview | None:
    """The review to put in the page, if there is one.

    Only a report waits for the engine to make it. A team is shown the mistakes of its own bot alone.
    """
    if place is Place.REPORT:
        return review_game(home, record, rules, own_seats)
    review = kept_review(home, record, rules, own_seats)
    return None if place is Place.HOME and review and len(review.seats) < 2 else review


def _is_the_readers(site: Site, tournament: Tournament, version: int, place: Place) -> bool:
    """Whether the reader may see what this version printed.

    `arena web` may be shown to a class, so it shows that only for the user's own bots. A public export never does.
    """
    if place is Place.EXPORT or (place is Place.HOME and site.versions[version].sent):
        return False
    return site.viewer.sees_private(tournament, version)


def _command(site: Site, number: int, bots: tuple[int, int], place: Place) -> str | None:
    if place is Place.REPORT and not site.viewer.renames(bots):
        return f"arena replay {number} --from {GAME_IN_A_REPORT.format(number)}"
    if place is Place.LADDER and any(map(site.viewer.owns, bots)):
        return f"arena replay {number} --ladder"
    if place is Place.HOME and not site.anonymize:
        return f"arena replay {number}"
    return None
