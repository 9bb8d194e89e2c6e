"""A team's own games: listing them, and handing one over to be replayed elsewhere."""

from dataclasses import dataclass, replace
from itertools import islice

from arena.context import Context
from arena.ladder.refusals import NotFoundError, RefusedError
from arena.ladder.terms import public_limits
from arena.ladder.uploads import log_text
from arena.referee.conditions import Conditions
from arena.referee.records import FAULTS
from arena.results.export.games import ExportedGame, export_games
from arena.results.visibility import FAULT_WORDS
from arena.store import browse, rounds, tournaments, versions
from arena.store.access import Member
from arena.store.database import LARGEST_ID, Store
from arena.store.games import StoredGame
from arena.store.tournaments import Tournament
from arena.text import one_line

RESULTS = tuple(rounds.RESULTS)
MOST_LISTED = 50


@dataclass(frozen=True)
class TeamGame:
    id: int
    tournament: int
    version: int
    opponent: str
    result: str
    """`won`, `lost`, `forfeited` or `drawn`."""
    score: int
    opponent_score: int
    fault: str | None


@dataclass(frozen=True)
class FetchedGame:
    game: ExportedGame
    """As a line of `arena export`, without the wording of another team's fault."""
    limits: Conditions


def games_in(store: Store, team: int, result: str | None, most: int, tournament: int | None = None) -> list[TeamGame]:
    found = list(islice(rounds.games_of_team(store, team, result, tournament), most))
    known = versions.by_id(store, {bot for game in found for bot in game.bots})
    rows = []
    for game in found:
        record, seat = game.record, int(known[game.bots[0]].team != team)
        own, other = known[game.bots[seat]], known[game.bots[1 - seat]]
        outcome, fault = "drawn" if record.winner is None else "won" if record.winner == seat else "lost", None
        if record.ending in FAULTS and outcome == "lost":
            outcome, fault = "forfeited", f"It {one_line(record.reason, 600)}"
        elif record.ending in FAULTS:
            fault = f"Its opponent {FAULT_WORDS[record.ending]}"
        scores = record.totals[seat], record.totals[1 - seat]
        rows.append(TeamGame(game.id, game.tournament, own.number, other.title, outcome, *scores, fault))
    return rows


def team_games(context: Context, member: Member, result: str | None, tournament: int | None = None) -> list[TeamGame]:
    """The newest, of all or of one tournament. Those `lost` include those `forfeited`."""
    if result and result not in RESULTS:
        raise RefusedError(f"A result is one of {', '.join(RESULTS)}.")
    with context.store() as store, store.reading():
        return games_in(store, member.team, result, MOST_LISTED, tournament and min(tournament, LARGEST_ID))


def _own_game(store: Store, member: Member, number: int) -> tuple[StoredGame, Tournament, int]:
    """With the team's seat. A game that may not be shown yet is not there, since even its length could tell."""
    game = browse.game(store, number, hands=False) if number <= LARGEST_ID else None
    if game and game.tournament not in rounds.withheld(store):
        tournament = tournaments.get(store, game.tournament)
        for seat, bot in enumerate(game.bots):
            if tournament.finished and versions.get(store, bot).team == member.team:
                return game, tournament, seat
    raise NotFoundError(f"Your team has no game {number} in a tournament that is finished and published.")


def fetch_game(context: Context, member: Member, number: int) -> FetchedGame:
    with context.store() as store, store.reading():
        game, tournament, seat = _own_game(store, member, number)
        if tournament.pruned:
            raise NotFoundError(f"The moves of game {number} were deleted to free the disk. Choose a newer game.")
        (line,) = export_games(store, tournament, withheld=False, game_id=number)
    exported = ExportedGame(**line)
    if exported.reason and game.record.winner == seat:
        exported = replace(exported, reason=FAULT_WORDS[exported.ending])
    return FetchedGame(exported, public_limits(tournament.conditions))


def game_log(context: Context, member: Member, number: int) -> str:
    """What the team's bot printed in the tournament that this game was part of."""
    with context.store() as store:
        game, tournament, seat = _own_game(store, member, number)
    return log_text(context.home.log(tournament.id, game.bots[seat]))
