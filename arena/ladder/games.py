"""A team's own games: listing them, and handing one over to be replayed elsewhere."""

from dataclasses import dataclass, replace
from pathlib import Path

from arena.bots.runtime.game_log import GameLog as GameLog
from arena.bots.runtime.game_log import of_game, whole_log
from arena.context import Context
from arena.ladder.refusals import NotFoundError, RefusedError
from arena.ladder.terms import public_limits
from arena.referee.conditions import Conditions
from arena.results.export.games import ExportedGame, export_games
from arena.results.losses import fault_in, result_of
from arena.results.visibility import FAULT_WORDS, Viewer, ladder_viewer
from arena.store import browse, games, tallies, tournaments, versions
from arena.store.access import Member
from arena.store.browse import Result
from arena.store.database import LARGEST_ID, Store
from arena.store.games import StoredGame
from arena.store.tournaments import Tournament

RESULTS = browse.RESULTS
MOST_LISTED = 50


@dataclass(frozen=True)
class TeamGame:
    id: int
    tournament: int
    version: int
    opponent: str
    result: Result
    score: int
    opponent_score: int
    fault: str | None
    purpose: str = ""
    """`round`, `challenge` or `final`. Only a round counts for the rating."""


@dataclass(frozen=True)
class FetchedGame:
    game: ExportedGame
    """As a line of `arena export`, without the wording of another team's fault."""
    limits: Conditions


def games_in(
    store: Store, team: int, result: Result | None, most: int, only: int | None = None, skip: int = 0
) -> list[TeamGame]:
    """The games that its members may open, newest pairing first. With `only`, those of that tournament."""
    viewer = ladder_viewer(store, team)
    rows: list[TeamGame] = []
    for side in tallies.of_tournament(store, only) if only else tallies.of_team(store, team):
        second_copy = side.bot == side.opponent and side.side == 1
        if second_copy or not viewer.owns(side.bot) or not browse.count(side, result):
            continue
        tournament = tournaments.get(store, side.tournament)
        if not viewer.sees_cards(tournament):
            continue
        if skip >= browse.count(side, result):
            skip -= browse.count(side, result)
            continue
        own, opponent = versions.get(store, side.bot), versions.get(store, side.opponent)
        for game in browse.games_with(store, side, result, skip, skip + most - len(rows)):
            record = game.record
            seat = side.side ^ record.leg
            rows.append(
                TeamGame(
                    id=game.id,
                    tournament=tournament.id,
                    version=own.number,
                    opponent=opponent.title,
                    result=result_of(record, seat),
                    score=record.totals[seat],
                    opponent_score=record.totals[1 - seat],
                    fault=fault_in(game, seat, tournament, viewer),
                    purpose=tournament.purpose or tournament.kind,
                )
            )
        skip = 0
        if len(rows) == most:
            break
    return rows


def team_games(
    context: Context, member: Member, result: str | None, tournament: int | None = None, page: int = 1
) -> list[TeamGame]:
    """A page of them, newest first, of all or of one tournament. Those `lost` include those `forfeited`."""
    if result and result not in RESULTS:
        raise RefusedError(f"A result is one of {', '.join(RESULTS)}.")
    only = min(tournament, LARGEST_ID) if tournament else None
    with context.store() as store, store.reading():
        return games_in(
            store, member.team, Result(result) if result else None, MOST_LISTED, only, MOST_LISTED * max(0, page - 1)
        )


def own_game(store: Store, viewer: Viewer, number: int) -> tuple[StoredGame, Tournament, int]:
    """With the id of the team's version. A game that may not be shown yet is not there: even its length could tell."""
    game = browse.game(store, number, hands=False) if 0 < number <= LARGEST_ID else None
    if game:
        tournament = tournaments.get(store, game.tournament)
        for version in game.bots:
            if viewer.sees_private(tournament, version):
                return game, tournament, version
    raise NotFoundError(f"Your team has no game {number} in a tournament that is finished and published.")


def fetch_game(context: Context, member: Member, number: int) -> FetchedGame:
    with context.store() as store, store.reading():
        viewer = ladder_viewer(store, member.team)
        game, tournament, _ = own_game(store, viewer, number)
        if tournament.pruned:
            raise NotFoundError(f"The moves of game {number} were deleted to free the disk. Choose a newer game.")
        return FetchedGame(shown_game(store, viewer, game.id), public_limits(tournament.conditions))


def shown_game(store: Store, viewer: Viewer, number: int) -> ExportedGame:
    """A game whose cards `viewer` may see, as it is exported, without the wording of another team's fault."""
    game = games.get(store, number)
    tournament = tournaments.get(store, game.tournament)
    (line,) = export_games(store, tournament, withheld=False, game_id=number)
    reasons = [viewer.disqualification(versions.get(store, bot)) for bot in game.bots]
    exported = replace(ExportedGame(**line), disqualified=reasons)
    loser = game.bots[0 if game.record.winner == 1 else 1]
    if exported.reason and not viewer.sees_private(tournament, loser):
        return replace(exported, reason=FAULT_WORDS[exported.ending])
    return exported


def game_log(context: Context, member: Member, number: int) -> GameLog:
    """What the team's bot printed in this game."""
    game, path = _log_file(context, member, number)
    return of_game(path, (game.record.pairing, game.record.pair, game.record.leg))


def run_log(context: Context, member: Member, number: int) -> str:
    """All that the team's bot printed in the run that this game was part of."""
    return whole_log(_log_file(context, member, number)[1])


def _log_file(context: Context, member: Member, number: int) -> tuple[StoredGame, Path]:
    with context.store() as store:
        game, tournament, version = own_game(store, ladder_viewer(store, member.team), number)
    return game, context.home.log(tournament.id, version)
