"""How a bot plays: how its hands end, how long it thinks, how it fails, and whom it beats."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import InputError
from arena.referee.records import FAULTS
from arena.results.corrections import left_out
from arena.results.ratings.table import played_rules
from arena.results.standings import Record, Side, record_of, side_of
from arena.results.standings_table import WinRate, win_rate_fields
from arena.rules.presets import Rules
from arena.store import tallies, tournaments
from arena.store.database import Store
from arena.store.tallies import PairingSide, Tally
from arena.store.tournaments import Named, Pairing, Tournament
from arena.store.versions import Version


@dataclass(frozen=True)
class Play:
    """One side's play. Rates are shares of all finished hands, so both sides' and the dead hands' add up to 1."""

    knock_rate: float
    """Hands won by a knock that was not gin."""
    gin_rate: float
    """Hands won by gin or Big Gin."""
    undercut_rate: float
    """Hands won by undercutting the other side's knock."""
    points_per_hand: float
    think_ms_per_move: float
    think_ms_per_game: float
    faults: Mapping[str, int]
    """Games forfeited, for each of the six faults."""

    @classmethod
    def of(cls, tally: Tally) -> "Play":
        hands = max(1, tally.hands)
        return cls(
            knock_rate=tally.knocks / hands,
            gin_rate=(tally.gins + tally.big_gins) / hands,
            undercut_rate=tally.undercuts / hands,
            points_per_hand=tally.points / hands,
            think_ms_per_move=tally.think_ms / max(1, tally.decisions),
            think_ms_per_game=tally.think_ms / max(1, tally.games),
            faults={fault: getattr(tally, fault) for fault in FAULTS},
        )


@dataclass(frozen=True)
class Style:
    version: Version
    tournaments: tuple[Tournament, ...]
    """Those whose games are counted, oldest first."""
    record: Record
    mine: Play
    theirs: Play
    """Its opponents' play against it."""
    opponents: tuple[tuple[Version, Record], ...]
    """The hardest first."""

    @property
    def dead_hand_rate(self) -> float:
        return self.record.tally.dead_hands / max(1, self.record.tally.hands)


class SideGames(NamedTuple):
    """A bot's side of a pairing, with what it is part of."""

    tournament: Tournament
    pairing: Pairing
    side: PairingSide


def style(
    store: Store,
    version: Version,
    *,
    rule_set: int | None = None,
    within: Collection[int] = (),
    opponent: int | None = None,
) -> Style:
    """Over its games of every kind, rated or not, or those under one rule set, in some tournaments or with one bot."""
    with store.reading():
        sides = once(tallies.of_version(store, version.id))
        sides = [side for side in sides if side.mine.games and opponent in (None, side.opponent)]
        wanted = {side.tournament for side in sides if not within or side.tournament in within}
        chosen = [one for number in wanted if rule_set in (None, (one := tournaments.get(store, number)).rule_set)]
        pairings = {
            pairing.id: (one, pairing) for one in chosen for pairing in tournaments.pairings(store, one.id, version.id)
        }
    return style_of(version, [SideGames(*pairings[side.pairing], side) for side in sides if side.pairing in pairings])


def once(sides: Sequence[PairingSide]) -> list[PairingSide]:
    """A game of self-play counts once, from the first copy's side, and wins the bot nothing."""
    return [
        side._replace(mine=side.mine._replace(winnings=0)) if side.bot == side.opponent else side
        for side in sides
        if side.bot != side.opponent or not side.side
    ]


def style_of(version: Version, meetings: Sequence[SideGames]) -> Style:
    sides: dict[Version, list[Side]] = defaultdict(list)
    for tournament, pairing, side in meetings:
        sides[pairing.bots[1 - side.side]].append(side_of(tournament, pairing, side.side, side.mine))
    played_in = {one.tournament.id: one.tournament for one in meetings}
    record = record_of([side for some in sides.values() for side in some])
    opponents = [(other, record_of(some)) for other, some in sides.items()]
    return Style(
        version=version,
        tournaments=tuple(played_in[number] for number in sorted(played_in)),
        record=record,
        mine=Play.of(record.tally),
        theirs=Play.of(tallies.total(one.side.theirs for one in meetings)),
        opponents=tuple(sorted(opponents, key=lambda entry: (entry[1].sample.rate, entry[0].label))),
    )


@dataclass(frozen=True, kw_only=True)
class BotStats(WinRate):
    hands: int
    dead_hands: int
    dead_hand_rate: float
    for_: Play
    against: Play
    opponents: list[WinRate]
    tournaments: list[int]


def stats(
    context: Context, text: str, tournament: Named = None, rules: object = None, *, by_opponent: bool = False
) -> tuple[list[Rules], list[BotStats]]:
    """The rules that it played under, and its figures: over all those games, and `by_opponent` against each."""
    with context.store() as store, store.reading():
        # There is no pool 0, so rules that were never played match no game.
        pool = None if rules is None else tournaments.rule_set_of(store, played_rules(store, rules)) or 0
        chosen = tournaments.named(store, tournament)
        measure = partial(style, store, _version(store, text, chosen), rule_set=pool, within={one.id for one in chosen})
        for sentence in left_out(store, pool):
            context.note(sentence)
        whole = measure()
        parts = [measure(opponent=other.id) for other, _ in whole.opponents] if by_opponent else []
    return [one.rules for one in whole.tournaments], list(map(_stats, [whole, *parts]))


def _version(store: Store, text: str, chosen: list[Tournament]) -> Version:
    """The version that played last in these tournaments, if any is given, and else the newest."""
    meaning = resolve(store, text)
    meant = meaning.stored_versions(unedited=True)
    if not meant and meaning.name in registry.house_names():
        raise InputError(f"{text} has not played here yet. Try: arena tournament")
    if not meant:
        raise InputError(f"{text} has not played as it is now. Play it with `arena match`, or give a name@version.")
    entrants = [bot for one in chosen for bot in tournaments.entrants(tournaments.pairings(store, one.id))]
    return ([one for one in meant if one in entrants] or meant)[-1]


def _stats(found: Style) -> BotStats:
    return BotStats(
        *win_rate_fields(found.version, found.record),
        hands=found.record.tally.hands,
        dead_hands=found.record.tally.dead_hands,
        dead_hand_rate=found.dead_hand_rate,
        for_=found.mine,
        against=found.theirs,
        opponents=[WinRate(*win_rate_fields(*opponent)) for opponent in found.opponents],
        tournaments=[one.id for one in found.tournaments],
    )
