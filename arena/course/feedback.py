"""What each team is told at the end of a round, and the gradebook. A team learns of others only their results."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from arena.errors import InputError
from arena.results.export.games import export_games
from arena.results.replays.steps import Forfeit, replay_game
from arena.results.standings import Standings
from arena.results.standings_table import StandingsRow, described, rounds_title, table_of
from arena.store import audit, browse, games, students, tallies, teams, tournaments, versions
from arena.store.audit import AuditEntry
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
    rounds: dict[str, StandingsRow | None]
    """By title, its row in each round alone, if there are several."""
    faults: list[ShownFault]
    losses: dict[int, Version]
    """By game, the opponent."""
    logs: dict[str, Path]
    """By the name to give each."""

    @property
    def status(self) -> str:
        if self.team.disqualified:
            return "disqualified"
        if self.row:
            return "played"
        return "did not play" if self.team.entry else "failed" if self.submissions else "sent nothing"


class Results:
    """The finished tournaments that a report is on. Read it inside `store.reading()`."""

    def __init__(self, store: Store, wanted: Named) -> None:
        table = table_of(store, wanted)
        chosen = table.tournaments if table else ()
        for one in chosen:
            if one.void:
                raise InputError(f"There is nothing to report on {one.title}, which is void ({one.void}).")
            if not one.finished:
                raise InputError(f"There are no results of {one.title} yet. Wait for it, or run: arena resume {one.id}")
        self._store, self._chosen = store, chosen
        self.title = rounds_title(chosen) if table else ""
        self.places = sum(row.rank is not None for row in table.rows) if table else 0
        self.caveats = described(table).caveats if table else []
        self.unlike = table.unlike if table else []
        self._rows = _by_team(table)
        firsts = [one for one in chosen if one.extends not in {other.id for other in chosen}]
        self._rounds = {one.name or one.title: _by_team(table_of(store, one.id)) for one in firsts if firsts[1:]}
        self._versions = versions.by_id(store)
        counted = {pairing.id for one in chosen for pairing in tournaments.pairings(store, one.id) if pairing.counted}
        sides = [side for one in reversed(chosen) if not one.pruned for side in tallies.of_tournament(store, one.id)]
        self._sides = [side for side in sides if side.pairing in counted]

    def teams(self) -> Iterator[Feedback]:
        """Those on the roster, and any other that has a bot or has tried to send one."""
        store, listed = self._store, students.every(self._store)
        for team in teams.every(store):
            members, own = [one for one in listed if one.team == team.id], versions.of_team(store, team.id)
            sent = audit.submissions(store, team.id)
            if team.house or not (members or own or (sent and not listed)):
                continue
            sides = [side for side in self._sides if self._versions[side.bot].row_key == (team.id, "")]
            rounds = {title: rows.get(team.id) for title, rows in self._rounds.items()}
            logs = {
                f"tournament-{one.id}-{version.digest[:12]}.log": path
                for one in self._chosen
                for version in own
                if (path := store.home.log(one.id, version.id)).is_file() and path.stat().st_size
            }
            row = self._rows.get(team.id)
            yield Feedback(team, members, own, sent, row, rounds, self._faults(sides), self._losses(sides), logs)

    def _faults(self, sides: Sequence[PairingSide]) -> list[ShownFault]:
        """Taken from each pairing in turn, so that one opponent does not fill the list."""
        store, found = self._store, []
        each = [
            [(game.id, side) for game in browse.stretch(store, side, "forfeited", 0, _MOST_FAULTS)] for side in sides
        ]
        for number, side in sorted(islice(filter(None, chain(*zip_longest(*each))), _MOST_FAULTS)):
            tournament = self._tournament(side)
            with games.replaying(store, number):
                forfeit = replay_game(games.get(store, number).record, tournament.rules).forfeit
            assert forfeit is not None
            (exported,) = export_games(store, tournament, withheld=False, game_id=number)
            found.append(ShownFault(number, self._versions[side.bot], self._versions[side.opponent], forfeit, exported))
        return found

    def _losses(self, sides: Sequence[PairingSide]) -> dict[int, Version]:
        """One to each of its hardest opponents, in the latest round."""
        beaten = [side for side in sides if browse.count(side, "lost")]
        hardest = sorted(beaten, key=lambda side: (-side.tournament, side.mine.win_rate))[:_LOSSES]
        each = [[(game.id, side) for game in browse.stretch(self._store, side, "lost", 0, _LOSSES)] for side in hardest]
        chosen = islice(filter(None, chain(*zip_longest(*each))), _LOSSES)
        return {number: self._versions[side.opponent] for number, side in chosen}

    def _tournament(self, side: PairingSide) -> Tournament:
        return next(one for one in self._chosen if one.id == side.tournament)


def _by_team(table: Standings | None) -> dict[int | None, StandingsRow]:
    """If two versions of a team's have rows, the one with a rank, then as it was sent, then the newer."""
    if table is None:
        return {}
    rows = sorted(
        zip(table.rows, described(table).rows, strict=True),
        key=lambda r: (bool(r[0].rank), not r[0].version.base, r[0].version.id),
    )
    return {ranked.version.team: row for ranked, row in rows}
