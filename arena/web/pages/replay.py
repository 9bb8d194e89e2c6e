"""A game's replay."""

from dataclasses import dataclass, replace

from arena.results.replays.steps import Replay, mirrored_hands, replay_game
from arena.store import browse, games
from arena.store.tournaments import Tournament
from arena.web.pages.names import ShownBot
from arena.web.pages.reader import NoSuchPageError, Site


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


@dataclass(frozen=True)
class WithheldPage:
    """A game whose cards may not be shown yet."""

    number: int
    tournament: Tournament


def page(site: Site, number: int) -> ReplayPage | WithheldPage:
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
    pairing, out = numbering.shown[record.pairing], site.disqualifications(site.versions[bot] for bot in game.bots)
    return ReplayPage(number, tournament, pairing, bots, names, story, shown_mirror, twins, out)
