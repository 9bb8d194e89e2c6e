"""How a game went for a bot, and who forfeited in a run. A forfeit is a loss, wherever losses are counted or listed."""

from dataclasses import dataclass

from arena.referee.records import FAULTS, GameRecord
from arena.results.visibility import FAULT_WORDS, Viewer
from arena.store import browse, tallies, tournaments
from arena.store.browse import Result
from arena.store.database import Store
from arena.store.games import StoredGame
from arena.store.tournaments import Tournament


def result_of(record: GameRecord, seat: int) -> Result:
    """The most exact word for it: FORFEITED, and not LOST, for a game that was both."""
    if record.winner is None:
        return Result.DRAWN
    if record.winner == seat:
        return Result.WON
    return Result.FORFEITED if record.ending in FAULTS else Result.LOST


def fault_in(game: StoredGame, seat: int, tournament: Tournament, viewer: Viewer) -> str | None:
    """If the game ended in a forfeit, a sentence on that from this seat's side."""
    record = game.record
    if record.ending not in FAULTS:
        return None
    if record.winner == seat:
        return f"Its opponent {FAULT_WORDS[record.ending]}"
    return f"It {viewer.fault_words(tournament, game.bots[seat], record.ending, record.reason)}"


@dataclass(frozen=True)
class Forfeits:
    bot: str
    faults: dict[str, int]
    """Games lost to each kind of fault that it had."""
    game: int
    reason: str
    """What it did in that game, in words that follow its name."""


def forfeits_in(store: Store, tournament: Tournament) -> list[Forfeits]:
    """Each bot that forfeited in this finished run, with one example."""
    found, sides = [], tallies.of_tournament(store, tournament.id)
    for bot in tournaments.entrants(tournaments.pairings(store, tournament.id)):
        if faulty := [side for side in sides if side.bot == bot.id and side.mine.forfeits]:
            tally = tallies.total(side.mine for side in faulty)
            (game,) = browse.games_with(store, faulty[0], Result.FORFEITED, 0, 1)
            faults = {fault: count for fault in FAULTS if (count := getattr(tally, fault))}
            found.append(Forfeits(bot.title, faults, game.id, game.record.reason))
    return found
