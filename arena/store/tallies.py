"""Running totals for each side of each pairing, so that no table has to read the games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import NamedTuple

from arena.referee.records import FAULTS, GameRecord, hands_won
from arena.store.database import Store


@dataclass(slots=True)  # Never changed, but not frozen: a ladder makes thousands, and frozen ones are slow to make.
class Totals:
    """What a bot won and lost in some games. Every table of results is made from these."""

    games: int = 0
    wins: int = 0
    losses: int = 0
    """Forfeits included."""
    draws: int = 0
    forfeits: int = 0
    winnings: int = 0

    @property
    def score(self) -> float:
        """Games won, with a draw as a half."""
        return self.wins + self.draws / 2

    @property
    def win_rate(self) -> float:
        return self.score / self.games

    @property
    def results(self) -> tuple[int, int, int, int, int, int]:
        """In the order that tables give them."""
        return self.games, self.wins, self.losses, self.draws, self.forfeits, self.winnings

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.games + other.games,
            self.wins + other.wins,
            self.losses + other.losses,
            self.draws + other.draws,
            self.forfeits + other.forfeits,
            self.winnings + other.winnings,
        )


@dataclass(slots=True)
class Tally(Totals):
    """Totals, and how the games went. The last six fields count the forfeits by fault."""

    points: int = 0
    """Hand points scored."""
    hands: int = 0
    """Hands played to their end, dead ones included."""
    dead_hands: int = 0
    knocks: int = 0
    """Hands won by a knock that was not gin."""
    undercuts: int = 0
    """Hands won by undercutting the opponent's knock."""
    gins: int = 0
    big_gins: int = 0
    decisions: int = 0
    think_ms: int = 0
    illegal_move: int = 0
    resigned: int = 0
    timeout: int = 0
    crash: int = 0
    protocol_error: int = 0
    resource_limit: int = 0


class PairingSide(NamedTuple):
    """A bot's side of one pairing, and its opponent's. The bots are version ids."""

    tournament: int
    pairing: int
    side: int
    bot: int
    opponent: int
    mine: Tally
    theirs: Tally
    rated_only: bool = False
    """Whether the tallies leave out the pairing's unrated games."""


_FIELDS = [field.name for field in fields(Tally)]
_STORED = [name for name in _FIELDS if name != "forfeits"]  # That one is the sum of the faults.
_values = attrgetter(*_FIELDS)


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(_values, tallies), strict=True)))


def columns(table: str, shape: type[Totals]) -> list[str]:
    """The SQL for each field of `shape`, where `table` is an alias of the tallies table."""
    forfeits = " + ".join(f"{table}.{fault}" for fault in FAULTS)
    return [forfeits if field.name == "forfeits" else f"{table}.{field.name}" for field in fields(shape)]


_SELECT = f"""
    SELECT p.tournament, p.id, p.first, p.second, {", ".join(columns("a", Tally) + columns("b", Tally))}
    FROM pairings p
    CROSS JOIN tallies a ON a.pairing = p.id AND a.side = 0 CROSS JOIN tallies b ON b.pairing = p.id AND b.side = 1
"""
_UPSERT = f"""
    INSERT INTO tallies (pairing, side, {", ".join(_STORED)}) VALUES (?, ?{", ?" * len(_STORED)})
    ON CONFLICT (pairing, side) DO UPDATE SET {", ".join(f"{name} = {name} + excluded.{name}" for name in _STORED)}
"""


def of_tournament(store: Store, tournament: int) -> list[PairingSide]:
    """Both sides of each pairing that has a game, counted or not."""
    return list(_sides(store, "p.tournament = ?", tournament))


def of_version_in(store: Store, version: int, tournament: int) -> list[PairingSide]:
    """Its side of each of the tournament's pairings that has a game, counted or not."""
    found = _sides(store, "p.tournament = ?1 AND ?2 IN (p.first, p.second)", tournament, version)
    return [side for side in found if side.bot == version]


def of_version(store: Store, version: int) -> list[PairingSide]:
    """Its side of each pairing that has a game and is counted, in every tournament."""
    found = _sides(store, "(p.first = ?1 OR p.second = ?1) AND p.counted", version)
    return [side for side in found if side.bot == version]


def of_team(store: Store, team: int) -> Iterator[PairingSide]:
    """Stream both sides of each pairing in which a version of the team's has a game, counted or not. Newest first."""
    played = "SELECT q.id FROM versions v JOIN pairings q ON q.first = v.id OR q.second = v.id WHERE v.team = ?"
    return _sides(store, f"p.id IN ({played})", team, order="DESC")


def sample_of_version(store: Store, version: int, most: int) -> list[PairingSide]:
    """Its side of up to twice `most` recent pairings that have a game. It costs the same however many there are."""
    newest = """SELECT * FROM (
        SELECT id FROM pairings WHERE {} = ?1 AND EXISTS (SELECT 1 FROM tallies WHERE pairing = pairings.id)
        ORDER BY pool DESC, rated_kind DESC, tournament DESC LIMIT ?2
    )"""
    found = _sides(store, f"p.id IN ({newest.format('first')} UNION {newest.format('second')})", version, most)
    return [side for side in found if side.bot == version]


def _sides(store: Store, condition: str, *values: int, order: str = "ASC") -> Iterator[PairingSide]:
    middle = 4 + len(_FIELDS)
    for row in store.rows(f"{_SELECT} WHERE {condition} ORDER BY p.id {order}", values):
        tournament, pairing, first, second = row[:4]
        firsts, seconds = Tally(*row[4:middle]), Tally(*row[middle:])
        yield PairingSide(tournament, pairing, 0, first, second, firsts, seconds)
        yield PairingSide(tournament, pairing, 1, second, first, seconds, firsts)


def count(store: Store, games: Iterable[tuple[int, GameRecord]], sign: int) -> None:
    """Add games, each with its pairing's id, to the tallies; or with a sign of -1, take them out."""
    rows = [(*key, *[sign * getattr(tally, name) for name in _STORED]) for key, tally in summed(games).items()]
    store.execute_many(_UPSERT, rows)


def summed(games: Iterable[tuple[int, GameRecord]]) -> dict[tuple[int, int], Tally]:
    """By pairing id and side."""
    sums: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for pairing, game in games:
        seats = sums[pairing, game.leg], sums[pairing, 1 - game.leg]
        hands = hands_won(game.packed_hands)
        for outcome, winner in hands:
            if outcome == "dead":
                seats[0]["dead_hands"] += 1
                seats[1]["dead_hands"] += 1
            else:
                seats[winner][outcome + "s"] += 1
        for seat, tally in enumerate(seats):
            tally["games"] += 1
            tally["hands"] += len(hands)
            tally["points"] += game.scores[seat]
            tally["decisions"] += game.decisions[seat]
            tally["think_ms"] += game.think_ms[seat]
            if game.winner is None:
                tally["draws"] += 1
            elif game.winner == seat:
                tally["wins"] += 1
                tally["winnings"] += game.payout
            else:
                tally["losses"] += 1
                tally["winnings"] -= game.payout
                if game.ending in FAULTS:
                    tally["forfeits"] += 1
                    tally[game.ending] += 1
    return {key: Tally(*[tally[name] for name in _FIELDS]) for key, tally in sums.items()}
