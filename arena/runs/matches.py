"""Playing a match: two bots, stored but not rated. One of them may be attached by hand."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.bots.resolve import resolve
from arena.bots.runtime.endpoint import Endpoint
from arena.context import Context
from arena.errors import InputError, suggest
from arena.results.losses import Forfeits, forfeits_in
from arena.results.scoreboard import side_of
from arena.rules.presets import Rules
from arena.runs import life_cycle
from arena.runs.entrants import enter, find_entrants
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import head_to_head
from arena.settings import Dealing, Settings
from arena.store import tallies, tournaments, versions
from arena.store.database import Store
from arena.store.tournaments import Kind, Tournament


@dataclass(frozen=True)
class MatchSide:
    bot: str
    version: int
    win_rate: float
    games: int
    wins: int
    losses: int
    draws: int
    forfeits: int
    winnings: int
    hands: int
    points: int
    tournament: int
    interval_low: float
    """Of the win rate: 95%, over pairs."""
    interval_high: float


@dataclass(frozen=True)
class MatchResult:
    id: int
    rules: Rules = field(repr=False)
    bots: list[MatchSide]
    game_ids: range
    forfeits: list[Forfeits]


def play_match(
    context: Context,
    first: str,
    second: str,
    settings: Settings,
    attach: str | None = None,
    endpoint: Endpoint | None = None,
) -> MatchResult:
    """Play a match between two bots.

    `attach` names one of the two, which the user will start by hand, and which then connects to `endpoint`.
    """
    texts = [first, second]
    attached = None
    if attach is not None:
        place = _place_of(attach, texts, settings)
        with context.store() as store:
            attached = resolve(store, texts.pop(place)).attached_name()
    machines = Machines(context, settings, endpoint)
    entered = enter(
        context, machines, lambda store, folder: find_entrants(context, store, texts, folder), as_entry=False
    )
    if attached is not None:
        with context.store() as store:
            entered.bots.insert(place, versions.snapshot(store, attached, ""))
        settings = replace(settings, deals=Dealing.INDEPENDENT)  # Nothing can make it forget a deal.
    terms = life_cycle.terms_for(Kind.MATCH, settings, entered.conditions)
    with life_cycle.begin(context, terms, [head_to_head(*entered.bots)]) as (store, begun):
        return match_result(store, life_cycle.play(context, store, begun, machines))


def match_result(store: Store, played: Tournament) -> MatchResult:
    (pairing,) = tournaments.pairings(store, played.id)
    sides = []
    for side in tallies.of_tournament(store, played.id):
        bot, tally = pairing.bots[side.side], side.mine
        counts = *tally.results, tally.hands, tally.points
        interval = side_of(played, pairing, side.side, tally).sample.interval()
        sides.append(MatchSide(bot.name, bot.number, tally.win_rate, *counts, played.id, *interval))
    game_ids = range(played.first_game, played.first_game + played.games)
    return MatchResult(played.id, played.rules, sides, game_ids, forfeits_in(store, played))


def _place_of(attach: str, texts: list[str], settings: Settings) -> int:
    if settings.scheduler:
        raise InputError("A bot cannot be attached to a cluster. Leave out --attach or --scheduler.")
    for spellings in (texts, [Path(text).name for text in texts]):
        if attach in spellings:
            return spellings.index(attach)
    raise InputError(f"--attach must name one of the two bots, {' or '.join(texts)}.{suggest(attach, texts)}")
