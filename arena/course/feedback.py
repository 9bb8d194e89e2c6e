"""What each team is told in its report. A team learns of others only their results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from arena.course.roster import named_after_students
from arena.errors import InputError
from arena.results.export.games import export_games
from arena.results.official import official_result
from arena.results.replays.steps import Forfeit, replay_game
from arena.results.review.choosing import USUAL_GAMES, Played, choose
from arena.results.scoreboard import Scoreboard, scoreboard_of
from arena.results.standings import StandingsRow, described, title_of
from arena.results.visibility import ORGANISER, PRIVATE_REASON
from arena.store import audit, browse, games, rounds, season, students, tallies, teams, versions
from arena.store.audit import AuditEntry
from arena.store.browse import Result
from arena.store.database import Store
from arena.store.students import Student
from arena.store.tallies import PairingSide
from arena.store.teams import Team
from arena.store.tournaments import Named, Tournament
from arena.store.versions import Version

_MOST_FAULTS = 50
_LOSSES = 3


@dataclass(frozen=True)
class ShownFault:
    game: int
    bot: Version
    opponent: Version
    forfeit: Forfeit
    exported: dict[str, Any]


@dataclass(frozen=True)
class Feedback:
    team: Team
    members: list[Student]
    versions: list[Version]
    submissions: list[AuditEntry]
    """Oldest first."""
    row: StandingsRow | None
    by_tournament: dict[str, StandingsRow | None]
    """By title, its row in each tournament alone, if there are several."""
    faults: list[ShownFault]
    losses: dict[int, Version]
    """By game, the opponent."""
    logs: dict[str, Path]
    """By the name to give each."""
    to_review: list[Played]
    """Games of the version that played last."""

    @property
    def graded(self) -> Version | None:
        """The version to grade: the one in the team's row of the standings, or else its entry."""
        if row := self.row:
            return next((bot for bot in self.versions if (bot.name, bot.number) == (row.bot, row.version)), None)
        return None if self.team.disqualified else next((bot for bot in self.versions if not bot.replaced), None)

    @property
    def status(self) -> str:
        if self.row:
            return "played"
        if self.team.disqualified:
            return "disqualified"
        if self.team.entry:
            return "did not play"
        return "failed" if self.submissions else "sent nothing"


class Results:
    """The finished tournaments that a report is on. Read it inside `store.reading()`."""

    def __init__(self, store: Store, wanted: Named) -> None:
        board = official_result(store, wanted)
        chosen = board.tournaments if board else ()
        for run in chosen:
            if run.void:
                raise InputError(f"There is nothing to report on {run.title}, which is void ({run.void}).")
            if run.id in rounds.withheld(store):
                raise InputError(f"There is no report on {run.title} until it is published: arena season publish")
            if not run.finished:
                raise InputError(f"There are no results of {run.title} yet. Wait for it, or run: arena resume {run.id}")
        self._store, self._chosen = store, chosen
        self.title = title_of(chosen) if board else ""
        self.places = sum(row.rank is not None for row in board.rows) if board else 0
        self.caveats = described(board).caveats if board else []
        self.differences = board.differences if board else []
        self.standing = board.standing if board else ""
        self.rules = chosen[-1].rules if chosen else season.rules(store)
        self.aliases = named_after_students(store)
        self._rows = _by_team(board)
        ids = {run.id for run in chosen}
        round_robins = [run for run in chosen if run.extends not in ids]
        self._rows_by_tournament = {}
        if len(round_robins) > 1 and not self.standing:
            for run in round_robins:
                self._rows_by_tournament[run.name or run.title] = _by_team(scoreboard_of(store, run.id))
        self._versions = versions.by_id(store)
        self._aliases_by_label = {self._versions[number].label: name for number, name in self.aliases.items()}
        cells = [cell for row in board.rows for cell in row.against] if board else []
        counted = {pairing for cell in cells if cell for pairing, _ in cell.parts}
        sides = [side for run in reversed(chosen) if not run.pruned for side in tallies.of_tournament(store, run.id)]
        self._sides = [side for side in sides if side.pairing in counted]

    def shown(self, bot: str, number: int) -> str | None:
        """The team's name, to show in place of a bot that is called after a student. None for any other bot.

        Other teams are not told a student's name.
        """
        return self._aliases_by_label.get(f"{bot}@{number}")

    def teams(self) -> Iterator[Feedback]:
        """Yield the feedback for each team on the class list, and for any other that has a bot or tried to send one."""
        store, listed = self._store, students.every(self._store)
        for team in teams.every(store):
            members = [student for student in listed if student.team == team.id]
            own = versions.of_team(store, team.id)
            sent = audit.submissions(store, team.id)
            if team.house or not (members or own or (sent and not listed)):
                continue
            sides = [side for side in self._sides if self._versions[side.bot].row_key == (team.id, "")]
            each = {title: rows.get(team.id) for title, rows in self._rows_by_tournament.items()}
            logs = {
                f"tournament-{run.id}-{version.digest[:12]}.log": path
                for run in self._chosen
                for version in own
                if (path := store.home.log(run.id, version.id)).is_file() and path.stat().st_size
            }
            row = self._rows.get(team.id)
            to_review = choose(store, [side for side in sides if side.bot == sides[0].bot], USUAL_GAMES, ORGANISER)
            yield Feedback(
                team, members, own, sent, row, each, self._faults(sides), self._losses(sides), logs, to_review
            )

    def _faults(self, sides: Sequence[PairingSide]) -> list[ShownFault]:
        store, found = self._store, []
        for number, side in sorted(self._from_each_in_turn(sides, Result.FORFEITED, _MOST_FAULTS)):
            tournament = self._tournament(side)
            with games.replaying(store, number):
                forfeit = replay_game(games.get(store, number).record, tournament.rules).forfeit
            assert forfeit is not None
            (exported,) = export_games(store, tournament, withheld=False, game_id=number)
            if (opponent := self._versions[side.opponent]).disqualified:
                exported["disqualified"][exported["bots"].index(opponent.label)] = PRIVATE_REASON
            found.append(ShownFault(number, self._versions[side.bot], self._versions[side.opponent], forfeit, exported))
        return found

    def _losses(self, sides: Sequence[PairingSide]) -> dict[int, Version]:
        """A loss to each of its hardest opponents, in the latest tournament."""
        beaten = [side for side in sides if side.mine.losses]
        hardest = sorted(beaten, key=lambda side: (-side.tournament, side.mine.win_rate))[:_LOSSES]
        chosen = self._from_each_in_turn(hardest, Result.LOST, _LOSSES)
        return {number: self._versions[side.opponent] for number, side in chosen}

    def _from_each_in_turn(
        self, sides: Sequence[PairingSide], result: Result, most: int
    ) -> list[tuple[int, PairingSide]]:
        """The ids of up to `most` games with this result, each with its side.

        It takes every pairing's first such game, then every second, so that no one opponent fills the list.
        """
        found = []
        for side in sides:
            for turn, game in enumerate(browse.games_with(self._store, side, result, 0, most)):
                found.append((turn, game.id, side))
        found.sort(key=itemgetter(0))
        return [(number, side) for _, number, side in found[:most]]

    def _tournament(self, side: PairingSide) -> Tournament:
        return next(tournament for tournament in self._chosen if tournament.id == side.tournament)


def _by_team(board: Scoreboard | None) -> dict[int | None, StandingsRow]:
    """One row of the standings for each team id.

    Of a team's several rows it prefers one with a rank, then one that is no variant, then the newest.
    """
    if board is None:
        return {}
    shown = dict(zip((row.version for row in board.rows), described(board).rows, strict=True))
    preferred_last = sorted(board.rows, key=lambda row: (row.rank is not None, not row.version.base, row.version.id))
    return {row.version.team: shown[row.version] for row in preferred_last}
