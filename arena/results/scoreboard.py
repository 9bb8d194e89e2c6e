"""Who is ahead in some tournaments, and how sure that is. It is read from the running totals, so no game is read.

The standings, a tournament's page, the gradebook and a season's final are all views of one Scoreboard.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from arena.errors import InputError
from arena.referee.conditions import format_size
from arena.statistics import intervals, leg_order
from arena.statistics.intervals import Sample
from arena.statistics.leg_order import LegOrder
from arena.statistics.ranks import places
from arena.store import participation, rounds, students, tallies, tournaments
from arena.store.database import Store
from arena.store.tallies import Tally
from arena.store.tournaments import RATED_KINDS, Kind, Named, Pairing, Tournament
from arena.store.versions import Version

_LIMITS: dict[str, Callable[[Any], str]] = {
    **dict.fromkeys(("clock", "move_time", "start_time"), "{:g} s".format),
    **dict.fromkeys(("memory", "scratch", "message_size"), format_size),
    **dict.fromkeys(("tables", "processes"), str),
    "sandboxed": lambda on: "yes" if on else "no",
}
"""The limits that can change a result, each with the way to show it."""
_MOST_IDS = 5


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
    """Bots with the same win rate share one. None for a bot that is listed apart, having met only late entries.

    A house bot in a course has none either, unless it was named.
    """
    best_rank: int | None
    worst_rank: int | None
    close_to_next: bool
    """Whether the gap to the next row is too close to call."""
    version: Version
    """In a table by team, the last that played for it."""
    record: Record
    """For a bot with a rank, its games against the teams that have one."""
    against: tuple[Record | None, ...]
    """Its row of the cross-table: an entry for each row of the scoreboard, None where no game was played."""
    withdrawn: str | None
    """Why it forfeited the rest of its games, in words that follow its name."""
    adjusted: Sample | None
    """Its games with the luck taken out, if that was asked for."""
    retired: bool
    suspect_order: LegOrder | None
    """Set if it did better in its later legs than chance allows."""


@dataclass(frozen=True)
class Scoreboard:
    tournaments: tuple[Tournament, ...]
    """Each round robin and then its gauntlets, or tournaments of any kind."""
    rows: tuple[RankedBot, ...]
    """Best first, and then those with no rank."""
    disqualified: tuple[Version, ...]
    """Entrants whose games are left out."""
    void: tuple[Tournament, ...]
    """Those that would be in the table if they were not void."""
    superseded: tuple[Version, ...] = ()
    """Entrants whose games have given way to those of their team's later entry."""
    standing: str = ""
    """For a final, a sentence on whether and when it was published."""

    @property
    def differences(self) -> list[str]:
        """Sentences on the rules and limits that its games do not share. They name no bot."""
        return _differences(self.tournaments)

    @property
    def finished(self) -> bool:
        return all(tournament.finished for tournament in self.tournaments)

    @property
    def even(self) -> bool:
        """Whether every bot has played every other equally often, without which win rates compare poorly."""
        cells = [cell for at, row in enumerate(self.rows) if row.rank for cell in row.against[:at]]
        return len({cell.tally.games if cell else 0 for cell in cells}) <= 1


class Side(NamedTuple):
    """One bot's part in one pairing."""

    part: tuple[int, int]
    """The pairing's id, and the bot's side of it."""
    deals: tuple[bytes, str]
    """The secret and the deal key, which together decide its cards."""
    tally: Tally
    sample: Sample
    order: LegOrder
    adjusted: Sample | None = None


Adjust = Callable[[Tournament], Mapping[int, Sample]]
"""By pairing number, the first bot's sample with the luck taken out."""


class _Entrant(NamedTuple):
    version: Version
    is_copy: bool
    """In self-play, a version's second seat has a row of its own."""


@dataclass
class _Games:
    """What a scoreboard's tournaments hold."""

    met: dict[_Entrant, dict[_Entrant, list[Side]]] = field(default_factory=dict)
    """By entrant and then by opponent."""
    entered: set[_Entrant] = field(default_factory=set)
    """All but those who were only a late entry's opponents."""
    withdrawn: dict[int, str] = field(default_factory=dict)


def scoreboard_of(
    store: Store, wanted: Named, *, alone: bool = False, adjust: Adjust | None = None
) -> Scoreboard | None:
    """Of the tournaments that a user names, by default the newest round robin. None if nothing has been played.

    Several are combined by team, without any that is void. With `alone`, their gauntlets are not counted with them.
    """
    named = tournaments.named(store, wanted)
    several = len(named) > 1
    void = [tournament for tournament in named if several and tournament.void]
    if void and void == named:
        raise InputError("All of those tournaments are void. Name one alone to see what its table was.")
    if not named:
        chosen = counted_together(store)[: 1 if alone else None]
    else:
        chosen = [tournament for tournament in named if tournament not in void]
        if not alone:
            chosen = _each_once(part for tournament in chosen for part in counted_together(store, tournament.id))
    if not chosen:
        return None
    board = scoreboard(store, chosen, adjust, by_team=several)
    return replace(board, void=tuple(_each_once([*void, *board.void])))


def _each_once(some: Iterable[Tournament]) -> list[Tournament]:
    return list({tournament.id: tournament for tournament in some}.values())


def counted_together(store: Store, number: int | str | None = None) -> list[Tournament]:
    """The tournaments that share a scoreboard with this one: a round robin, and then the gauntlets that extend it.

    The default is the newest round robin, or else the newest of any kind. One that is void stands alone, and no
    gauntlet joins a final.
    """
    if number is not None:
        chosen = tournaments.get(store, number)
    elif newest := tournaments.newest(store, Kind.TOURNAMENT) or tournaments.newest(store):
        chosen = newest
    else:
        return []
    first = tournaments.get(store, chosen.extends) if chosen.extends else chosen
    if chosen.void or first.void or rounds.is_final(store, first.id):
        return [chosen]
    return [first, *(gauntlet for gauntlet in tournaments.gauntlets(store, first.id) if not gauntlet.void)]


def scoreboard(
    store: Store,
    chosen: Sequence[Tournament],
    adjust: Adjust | None = None,
    *,
    by_team: bool = False,
    among: Collection[int] | None = None,
) -> Scoreboard:
    """Of just these tournaments, finished or not. With `by_team`, a team's versions share a row.

    `among` gives the ids of the versions whose games count. By default those are all but the disqualified and the
    superseded.
    """
    games = _Games()
    left_out: dict[Version, None] = {}
    void: list[Tournament] = []
    with store.reading():
        chosen = [tournaments.get(store, tournament.id) for tournament in chosen]
        pairings = {tournament.id: tournaments.pairings(store, tournament.id) for tournament in chosen}
        fields = {number: set(tournaments.entrants(some)) for number, some in pairings.items()}
        retired = participation.retired_names(store)
        for tournament in chosen:
            if among is not None:
                out = [bot for bot in tournaments.entrants(pairings[tournament.id]) if bot.id not in among]
                left_out |= dict.fromkeys(out)
                _leave_out(pairings, [tournament], out)
            elif tournament.kind in RATED_KINDS and tournament.extends not in pairings:
                family = [tournament, *(run for run in chosen if run.extends == tournament.id)]
                out = [bot for run in family for bot in tournaments.entrants(pairings[run.id]) if bot.disqualified]
                out += _superseded(family, pairings, retired)
                left_out |= dict.fromkeys(out)
                _leave_out(pairings, family, out)
        bots = [bot for number in sorted(pairings) for pairing in pairings[number] for bot in pairing.bots]
        last_of_team = {bot.row_key: bot for bot in bots if by_team and bot.team}
        row_of = {bot: last_of_team.get(bot.row_key, bot) for bot in bots}
        for tournament in chosen:
            counted = pairings[tournament.id]
            late = None
            if tournament.extends in pairings:
                late = _late_entry(counted, fields[tournament.extends], games)
            _gather(store, tournament, counted, row_of, adjust(tournament) if adjust else {}, late, games)
            if not tournament.void:
                void += [gauntlet for gauntlet in tournaments.gauntlets(store, tournament.id) if gauntlet.void]
        if among is None and students.is_course(store):
            _unplace_house_bots(chosen, pairings, games)
    disqualified = tuple(bot for bot in left_out if bot.disqualified)
    superseded = tuple(bot for bot in left_out if not bot.disqualified)
    return Scoreboard(tuple(chosen), _rows(games, retired), disqualified, tuple(void), superseded)


def _leave_out(pairings: dict[int, list[Pairing]], runs: Sequence[Tournament], bots: Iterable[Version]) -> None:
    out = set(bots)
    for run in runs:
        pairings[run.id] = [pairing for pairing in pairings[run.id] if out.isdisjoint(pairing.bots)]


def _superseded(
    family: Sequence[Tournament], pairings: Mapping[int, Sequence[Pairing]], retired: set[str]
) -> list[Version]:
    """Of a round robin and its gauntlets, the entries whose team has since had another meet all its rivals.

    Two versions that have met each other are being compared, and both stay.
    """
    field = tournaments.entrants(pairings[family[0].id])
    met: dict[Version, set[Version]] = defaultdict(set)
    for run in family:
        for first, second in (pairing.bots for pairing in pairings[run.id] if run.finished):
            met[first].add(second)
            met[second].add(first)
    entered, out = list(field), list[Version]()
    for gauntlet in family[1:]:
        in_every_pairing = set.intersection(*(set(pairing.bots) for pairing in pairings[gauntlet.id]))
        for late in sorted(in_every_pairing, key=lambda bot: bot.id):
            rivals = [bot for bot in field if not (bot.house or bot.disqualified or bot.name in retired)]
            to_meet = {bot.row_key for bot in rivals} - {late.row_key}
            if gauntlet.finished and to_meet <= {bot.row_key for bot in met[late]}:
                own = [bot for bot in entered if bot.row_key == late.row_key and bot not in met[late]]
                out = [bot for bot in [*out, *own] if bot != late]
            entered.append(late)
    return out


def _unplace_house_bots(chosen: Sequence[Tournament], pairings: Mapping[int, Sequence[Pairing]], games: _Games) -> None:
    """A course's places and win rates are among its teams, and any house bot that was named for a round robin."""
    named = set()
    for run in chosen:
        if run.kind not in RATED_KINDS or run.options.get("named"):
            named |= {bot.row_key for bot in tournaments.entrants(pairings[run.id])}
    placed = {bot for bot in games.entered if not bot.version.house or bot.version.row_key in named}
    if len(placed) > 1:
        games.entered = placed


def _late_entry(pairings: Sequence[Pairing], first_field: set[Version], games: _Games) -> set[Version]:
    """The bot that is in all of a gauntlet's pairings, provided that it met a team of the field.

    With it, its opponents from the round robin, which may have no other games left.
    """
    if not pairings:
        return set()
    teams = {bot.row_key for bot in first_field} | {entrant.version.row_key for entrant in games.entered}
    of_the_field = {bot for bot in tournaments.entrants(pairings) if bot.row_key in teams}
    in_every_pairing = set.intersection(*(set(pairing.bots) for pairing in pairings))
    return {late for late in in_every_pairing if of_the_field - {late}} | first_field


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
    played = {(side.pairing, side.side): side.mine for side in tallies.of_tournament(store, tournament.id)}
    for pairing in pairings:
        first, second = (row_of[bot] for bot in pairing.bots)
        if first == second and pairing.bots[0] != pairing.bots[1]:
            continue  # Two versions of a team that has one row.
        entrants = _Entrant(first, False), _Entrant(second, first == second)
        for side, entrant in enumerate(entrants):
            if late is None or pairing.bots[side] in late:
                games.entered.add(entrant)
            opponents = games.met.setdefault(entrant, defaultdict(list))
            if (tally := played.get((pairing.id, side))) and tally.games:
                part = side_of(tournament, pairing, side, tally)
                if without_luck := adjusted.get(pairing.number):
                    part = part._replace(adjusted=without_luck.reversed() if side else without_luck)
                opponents[entrants[1 - side]].append(part)


def side_of(tournament: Tournament, pairing: Pairing, side: int, tally: Tally) -> Side:
    pair_counts = pairing.pair_counts[::-1] if side else pairing.pair_counts
    counts = [(half_points / 2, count) for half_points, count in enumerate(pair_counts)]
    lone_games = tally.games - 2 * sum(pair_counts)  # Those whose other leg is not in yet.
    lone_points = tally.score - sum(points * count for points, count in counts)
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
    """Deals that were played in several tournaments count once, in the one with the most unequal pairs."""
    by_deals = {side.deals: side.order for side in sorted(sides, key=lambda side: sum(side.order))}
    order = leg_order.total(by_deals.values())
    return order if order.suspect(bots) else None


def _rows(games: _Games, retired: set[str]) -> tuple[RankedBot, ...]:
    met = games.met
    teams = {entrant.version.row_key for entrant in games.entered}
    every_side = {bot: [side for sides in met[bot].values() for side in sides] for bot in met}
    against_field = {
        bot: [side for other, sides in met[bot].items() if other.version.row_key in teams for side in sides]
        for bot in games.entered
    }
    ranked = {bot for bot in games.entered if against_field[bot] or not met[bot]}
    counted = {bot: against_field[bot] if bot in ranked else every_side[bot] for bot in met}
    records = {bot: record_of(counted[bot]) for bot in met}

    def best_first(bot: _Entrant) -> tuple[bool, bool, float, str]:
        sample = records[bot].sample
        return bot not in ranked, not sample.games, -sample.rate, bot.version.label

    order = sorted(met, key=best_first)
    cross_table = [[record_of(sides) if (sides := met[bot].get(other)) else None for other in order] for bot in order]
    shared = {(a, b): cell.sample for a, row in enumerate(cross_table) for b, cell in enumerate(row) if cell}
    rates = [records[bot].win_rate for bot in order]
    placed = dict(zip(order, places([records[bot].sample for bot in order if bot in ranked], shared), strict=False))
    rows = []
    for bot, cells in zip(order, cross_table, strict=True):
        adjusted = [(side.deals, side.adjusted) for side in counted[bot] if side.adjusted]
        place = placed.get(bot)
        rows.append(
            RankedBot(
                rank=rates.index(records[bot].win_rate) + 1 if place else None,
                best_rank=place.best if place else None,
                worst_rank=place.worst if place else None,
                close_to_next=place.close_to_next if place else False,
                version=bot.version,
                record=records[bot],
                against=tuple(cells),
                withdrawn=games.withdrawn.get(bot.version.id),
                adjusted=_sum(adjusted) if adjusted else None,
                retired=bot.version.name in retired,
                suspect_order=_suspect_order(every_side[bot], len(met)),
            )
        )
    return tuple(rows)


def _differences(merged: Sequence[Tournament]) -> list[str]:
    """A sentence if their rules differ, and one if their limits do."""
    sentences = []
    by_rule_set = defaultdict(list)
    for tournament in merged:
        by_rule_set[tournament.rule_set].append(tournament)
    if len(by_rule_set) > 1:
        each = [f"{some[-1].rules.name} in {_ids(some)}" for some in by_rule_set.values()]
        sentences.append(f"These games were played under different rules: {'; '.join(each)}.")
    limits = []
    for name, show in _LIMITS.items():
        by_value = defaultdict(list)
        for tournament in merged:
            by_value[getattr(tournament.conditions, name)].append(tournament)
        if len(by_value) > 1:
            each = [f"{show(value)} in {_ids(some)}" for value, some in by_value.items()]
            limits.append(f"{name.replace('_', '-')} {' but '.join(each)}")
    if limits:
        sentences.append(f"These games were played under different limits: {'; '.join(limits)}.")
    return sentences


def _ids(some: Sequence[Tournament]) -> str:
    if len(some) == 1:
        return some[0].title
    more = f" and {len(some) - _MOST_IDS:,} more" if len(some) > _MOST_IDS else ""
    return f"tournaments {', '.join(str(tournament.id) for tournament in some[:_MOST_IDS])}{more}"
