"""How a bot plays: how its hands end, how long it thinks, how it fails, and whom it beats."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from arena.bots import registry
from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import InputError
from arena.referee.records import FAULTS
from arena.results.corrections import left_out
from arena.results.ratings.leaderboard import played_rules
from arena.results.scoreboard import Record, Side, record_of, side_of
from arena.results.standings import WinRate, win_rate_fields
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
    """How a version did in some of its games."""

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
    meetings = []
    with store.reading():
        by_tournament = defaultdict(list)
        for side in self_play_once(tallies.of_version(store, version.id)):
            if side.mine.games and opponent in (None, side.opponent) and (not within or side.tournament in within):
                by_tournament[side.tournament].append(side)
        for number, sides in by_tournament.items():
            tournament = tournaments.get(store, number)
            if rule_set in (None, tournament.rule_set):
                pairings = {pairing.id: pairing for pairing in tournaments.pairings(store, number, version.id)}
                meetings += [SideGames(tournament, pairings[side.pairing], side) for side in sides]
    return style_of(version, meetings)


def self_play_once(sides: Iterable[PairingSide]) -> list[PairingSide]:
    """A game of self-play counts once, from the first copy's side, and wins the bot nothing."""
    kept = []
    for side in sides:
        if side.bot != side.opponent:
            kept.append(side)
        elif side.side == 0:
            kept.append(side._replace(mine=replace(side.mine, winnings=0)))
    return kept


def style_of(version: Version, meetings: Sequence[SideGames]) -> Style:
    sides: dict[Version, list[Side]] = defaultdict(list)
    for tournament, pairing, side in meetings:
        sides[pairing.bots[1 - side.side]].append(side_of(tournament, pairing, side.side, side.mine))
    played_in = {meeting.tournament.id: meeting.tournament for meeting in meetings}
    record = record_of([side for some in sides.values() for side in some])
    opponents = [(other, record_of(some)) for other, some in sides.items()]
    return Style(
        version=version,
        tournaments=tuple(played_in[number] for number in sorted(played_in)),
        record=record,
        mine=Play.of(record.tally),
        theirs=Play.of(tallies.total(meeting.side.theirs for meeting in meetings)),
        opponents=tuple(sorted(opponents, key=lambda entry: (entry[1].sample.rate, entry[0].label))),
    )


@dataclass(frozen=True, kw_only=True)
class BotStats(WinRate):
    """A Style as `arena stats` and the library show it."""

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
        # No rule set has the id 0, so rules that were never played match no game.
        rule_set = None if rules is None else tournaments.rule_set_of(store, played_rules(store, rules)) or 0
        chosen = tournaments.named(store, tournament)
        measure = partial(
            style, store, _version(store, text, chosen), rule_set=rule_set, within={run.id for run in chosen}
        )
        for sentence in left_out(store, rule_set):
            context.note(sentence)
        whole = measure()
        parts = [measure(opponent=other.id) for other, _ in whole.opponents] if by_opponent else []
    return [run.rules for run in whole.tournaments], list(map(_stats, [whole, *parts]))


def _version(store: Store, text: str, chosen: list[Tournament]) -> Version:
    """The version that played last in these tournaments, if any is given, and else the newest."""
    meaning = resolve(store, text)
    meant = meaning.stored_versions(unedited=True)
    if not meant and meaning.name in registry.house_names():
        raise InputError(f"{text} has not played here yet. Try: arena tournament")
    if not meant:
        raise InputError(f"{text} has not played as it is now. Play it with `arena match`, or give a name@version.")
    entrants = [bot for run in chosen for bot in tournaments.entrants(tournaments.pairings(store, run.id))]
    return ([version for version in meant if version in entrants] or meant)[-1]


def _stats(found: Style) -> BotStats:
    return BotStats(
        *win_rate_fields(found.version, found.record),
        hands=found.record.tally.hands,
        dead_hands=found.record.tally.dead_hands,
        dead_hand_rate=found.dead_hand_rate,
        for_=found.mine,
        against=found.theirs,
        opponents=[WinRate(*win_rate_fields(*opponent)) for opponent in found.opponents],
        tournaments=[tournament.id for tournament in found.tournaments],
    )
