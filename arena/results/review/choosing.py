"""Which of a bot's games are reviewed."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from arena.referee.records import FAULTS, GameRecord
from arena.results.visibility import Viewer
from arena.rules.presets import Rules
from arena.store import browse, games, tournaments
from arena.store.database import Store
from arena.store.tallies import PairingSide

USUAL_GAMES = 20


@dataclass(frozen=True)
class Played:
    """A game, and the seat in it that is to be reviewed."""

    id: int
    record: GameRecord
    rules: Rules
    seat: int


def choose(store: Store, sides: Iterable[PairingSide], most: int, viewer: Viewer) -> list[Played]:
    """From the newest runs, a pair against each opponent in turn, whoever won.

    A game that a forfeit cut short is left out, since it had fewer moves to lose by. So is one under other rules than
    the newest run's.
    """
    chosen: list[Played] = []
    newest_first = sorted(sides, key=lambda side: (-side.tournament, side.pairing, side.side))
    for number, of_run in groupby(newest_first, key=lambda side: side.tournament):
        run = tournaments.get(store, number)
        if run.pruned or not viewer.sees_cards(run) or (chosen and run.rules != chosen[0].rules):
            continue
        found = [game for side in of_run for game in _first_games(store, side, most - len(chosen))]
        for *_, game_id, seat in sorted(found)[: most - len(chosen)]:
            chosen.append(Played(game_id, games.get(store, game_id).record, run.rules, seat))
        if len(chosen) == most:
            break
    return chosen


def _first_games(store: Store, side: PairingSide, most: int) -> list[tuple[int, int, int, int]]:
    """Each one's pair, side, id and seat."""
    forfeits = side.mine.forfeits + side.theirs.forfeits
    if forfeits == side.mine.games:
        return []
    listed = browse.games_with(store, side, None, 0, most + forfeits)
    whole = [game for game in listed if game.record.ending not in FAULTS]
    return [(game.record.pair, side.side, game.id, side.side ^ game.record.leg) for game in whole]
