"""Who forfeited in a run, with one example each."""

from dataclasses import dataclass

from arena.referee.records import FAULTS
from arena.store import games, tallies, tournaments
from arena.store.database import Store
from arena.store.tournaments import Tournament


@dataclass(frozen=True)
class Forfeits:
    bot: str
    faults: dict[str, int]
    """Games lost to each kind of fault that it had."""
    game: int
    reason: str
    """What it did in that game, in words that follow its name."""


def forfeits_in(store: Store, tournament: Tournament) -> list[Forfeits]:
    """For a finished tournament."""
    found, sides = [], tallies.of_tournament(store, tournament.id)
    for bot in tournaments.entrants(tournaments.pairings(store, tournament.id)):
        if faulty := [side for side in sides if side.bot == bot.id and side.mine.forfeits]:
            tally = tallies.total(side.mine for side in faulty)
            game = games.first_forfeit(store, faulty[0].pairing, bot.id)
            faults = {fault: count for fault in FAULTS if (count := getattr(tally, fault))}
            found.append(Forfeits(bot.title, faults, game.id, game.record.reason))
    return found
