"""Who won a tournament, and how sure that is. Read from the running totals, so no game is read."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.results.combining import chosen_tournaments as chosen_tournaments
from arena.results.combining import differences
from arena.statistics import intervals, leg_order
from arena.statistics.intervals import Sample
from arena.statistics.leg_order import LegOrder
from arena.statistics.ranks import places
from arena.store import participation, tallies, tournaments
from arena.store.database import Store
from arena.store.tallies import Tally
from arena.store.tournaments import RATED_KINDS, Pairing, Tournament
from arena.store.versions import Version


@dataclass(frozen=True)
class Record:
    """Some of a bot's games. The win rate counts a draw as a half, and is None with no games."""

    tally: Tally
    sample: Sample
    parts: tuple[tuple[int, int], ...] = ()
    """The id of each pairing that it counts, with the bot's side of it."""

    @property
    def win_rate(self) -> float | None:
        return self.sample.rate if self.sample.games else None

    @property
    def interval(self) -> tuple[float, float]:
        """95%, over pairs."""
        return self.sample.interval()


@dataclass(frozen=True)
class RankedBot:
    rank: int | None
    """Bots with the same win rate share one. None for a bot that is listed apart, having met only late entries."""
    best_rank: int | None
    worst_rank: int | None
    close_to_next: bool
    """Whether the gap to the next row is too close to call."""
    version: Version
    """In a table by team, the last that played for it."""
    record: Record
    """For a bot with a rank, its games against the teams that have one."""
    against: tuple[Record | None, ...]
    """Its row of the cross-table: an entry for each row of the standings, None where no game was played."""
    withdrawn: str | None
    """Why it forfeited the rest of its games, in words that follow its name."""
    adjusted: Sample | None
    """Its games with the luck taken out, if that was asked for."""
    retired: bool
    suspect_order: LegOrder | None
    """Set if it did better in its later legs than chance allows."""


@dataclass(frozen=True)
class Standings:
    tournaments: tuple[Tournament, ...]
    """Each round robin and then its gauntlets, or tournaments of any kind."""
    rows: tuple[RankedBot, ...]
    """Best first, and then those with no rank."""
    disqualified: tuple[Version, ...]
    """Entrants whose games are left out."""
    void: tuple[Tournament, ...]
    """Those that would be in the table if they were not void."""

    @property
    def unlike(self) -> list[str]:
        """Sentences on the rules and limits that its games do not share. They name no bot."""
        return differences(self.tournaments)

    @property
    def finished(self) -> bool:
        return all(one.finished for one in self.tournaments)

    @property
    def even(self) -> bool:
        """Whether every bot has played every other equally often, without which win rates compare poorly."""
        cells = [cell for at, row in enumerate(self.rows) if row.rank for cell in row.against[:at]]
        return len({cell.tally.games if cell else 0 for cell in cells}) <= 1


class Side(NamedTuple):
    """One bot's part in one pairing."""

    part: tuple[int, int]
    deals: tuple[bytes, str]
    tally: Tally
    sample: Sample
    order: LegOrder
    adjusted: Sample | None = None


Adjust = Callable[[Tournament], Mapping[int, Sample]]
"""By pairing number, the first bot's sample with the luck taken out."""

_Entrant = tuple[Version, bool]  # In self-play, a version's second seat has a row of its own.


@dataclass
class _Games:
    """What a table's tournaments hold."""

    met: dict[_Entrant, dict[_Entrant, list[Side]]] = field(default_factory=dict)
    entered: set[_Entrant] = field(default_factory=set)
    """All but those who were only a late entry's opponents."""
    withdrawn: dict[int, str] = field(default_factory=dict)


def standings(
    store: Store, chosen: Sequence[Tournament], adjust: Adjust | None = None, *, by_team: bool = False
) -> Standings:
    """One table over these tournaments, finished or not. With `by_team`, a team's versions share a row."""
    games = _Games()
    with store.reading():
        chosen = [tournaments.get(store, one.id) for one in chosen]
        pairings = {one.id: tournaments.pairings(store, one.id) for one in chosen}
        bots = [bot for one in sorted(pairings) for pairing in pairings[one] for bot in pairing.bots]
        last = {bot.row_key: bot for bot in bots if by_team and bot.team}
        row_of = {bot: last.get(bot.row_key, bot) for bot in bots}
        disqualified: dict[Version, None] = {}
        for one in chosen:
            out = [bot for bot in tournaments.entrants(pairings[one.id]) if bot.disqualified]
            out = out if one.kind in RATED_KINDS else []
            disqualified |= dict.fromkeys(out)
            late = _late_entry(pairings[one.id], games) if one.extends in pairings else None
            counted = [pairing for pairing in pairings[one.id] if not any(bot in out for bot in pairing.bots)]
            _gather(store, one, counted, row_of, adjust(one) if adjust else {}, late, games)
        void = [late for one in chosen if not one.void for late in tournaments.gauntlets(store, one.id) if late.void]
        retired = participation.retired_names(store)
    return Standings(tuple(chosen), _rows(games, retired), tuple(disqualified), tuple(void))


def _late_entry(pairings: Sequence[Pairing], games: _Games) -> set[Version]:
    """The bot that is in all of a gauntlet's pairings, provided that it met a team of the field."""
    teams = {bot.row_key for bot, _ in games.entered}
    in_all = set.intersection(*(set(pairing.bots) for pairing in pairings))
    return {
        late for late in in_all if any(bot != late and bot.row_key in teams for bot in tournaments.entrants(pairings))
    }


def _gather(
    store: Store,
    tournament: Tournament,
    pairings: Sequence[Pairing],
    row_of: Mapping[Version, Version],
    adjusted: Mapping[int, Sample],
    late: set[Version] | None,
    games: _Games,
) -> None:
    games.withdrawn |= {bot: fault.reason for bot, fault in tournaments.withdrawals(store, tournament.id).items()}
    played = {(one.pairing, one.side): one.mine for one in tallies.of_tournament(store, tournament.id)}
    for pairing in pairings:
        first, second = (row_of[bot] for bot in pairing.bots)
        if first == second and pairing.bots[0] != pairing.bots[1]:
            continue  # Two versions of a team that has one row.
        entrants = (first, False), (second, first == second)
        for side, entrant in enumerate(entrants):
            if late is None or pairing.bots[side] in late:
                games.entered.add(entrant)
            opponents = games.met.setdefault(entrant, defaultdict(list))
            if (tally := played.get((pairing.id, side))) and tally.games:
                fair = adjusted.get(pairing.number)
                part = side_of(tournament, pairing, side, tally)
                opponents[entrants[1 - side]].append(part._replace(adjusted=fair.reversed() if fair and side else fair))


def side_of(tournament: Tournament, pairing: Pairing, side: int, tally: Tally) -> Side:
    counts = [(half_points / 2, count) for half_points, count in enumerate(pairing.pair_counts[:: 1 - 2 * side])]
    lone_games = tally.games - 2 * sum(pairing.pair_counts)
    lone_points = tally.wins + tally.draws / 2 - sum(points * count for points, count in counts)
    sample = intervals.of_pairs(counts, lone_games, lone_points)
    # Until a pairing is complete, its later legs may be mostly in one seat.
    order = LegOrder(*pairing.leg_order) if tally.games == 2 * tournament.pairs else LegOrder()
    deals = tournament.secret, pairing.deal_key
    return Side((pairing.id, side), deals, tally, sample, order.reversed() if side else order)


def record_of(sides: Sequence[Side]) -> Record:
    if len(sides) == 1:  # As nearly every cell of a cross-table is.
        return Record(sides[0].tally, sides[0].sample, (sides[0].part,))
    tally = tallies.total(side.tally for side in sides)
    return Record(tally, _sum([(side.deals, side.sample) for side in sides]), tuple(side.part for side in sides))


def _sum(samples: Sequence[tuple[object, Sample]]) -> Sample:
    """A seed that is used twice deals the same cards twice, and those games are not independent."""
    by_deals = defaultdict(list)
    for deals, sample in samples:
        by_deals[deals].append(sample)
    return intervals.combined([intervals.combined(same, same_deals=True) for same in by_deals.values()])


def _suspect_order(sides: Iterable[Side], bots: int) -> LegOrder | None:
    """Deals that were played in several tournaments count once, in the one that has most to say."""
    by_deals = {side.deals: side.order for side in sorted(sides, key=lambda side: sum(side.order))}
    order = leg_order.total(by_deals.values())
    return order if order.suspect(bots) else None


def _rows(games: _Games, retired: set[str]) -> tuple[RankedBot, ...]:
    met, teams = games.met, {bot.row_key for bot, _ in games.entered}
    in_field = {bot: [some for other, some in met[bot].items() if other[0].row_key in teams] for bot in games.entered}
    ranked = {bot for bot in games.entered if in_field[bot] or not met[bot]}
    sides = {
        bot: [side for some in (in_field[bot] if bot in ranked else met[bot].values()) for side in some] for bot in met
    }
    records = {bot: record_of(sides[bot]) for bot in met}
    order = sorted(
        met, key=lambda bot: (bot not in ranked, not records[bot].sample.games, -records[bot].sample.rate, bot[0].label)
    )
    cross = [[record_of(some) if (some := met[bot].get(other)) else None for other in order] for bot in order]
    shared = {(a, b): cell.sample for a, row in enumerate(cross) for b, cell in enumerate(row) if cell}
    rates = [records[bot].win_rate for bot in order]
    placed = dict(zip(order, places([records[bot].sample for bot in order if bot in ranked], shared), strict=False))
    rows = []
    for bot, cells in zip(order, cross, strict=True):
        adjusted, place = [(side.deals, side.adjusted) for side in sides[bot] if side.adjusted], placed.get(bot)
        rows.append(
            RankedBot(
                rank=rates.index(records[bot].win_rate) + 1 if place else None,
                best_rank=place.best if place else None,
                worst_rank=place.worst if place else None,
                close_to_next=place.close_to_next if place else False,
                version=bot[0],
                record=records[bot],
                against=tuple(cells),
                withdrawn=games.withdrawn.get(bot[0].id),
                adjusted=_sum(adjusted) if adjusted else None,
                retired=bot[0].name in retired,
                suspect_order=_suspect_order((side for some in met[bot].values() for side in some), len(met)),
            )
        )
    return tuple(rows)
