"""Playing a comparison until it is clear which of two bots is better, and wording its verdict."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from arena.bots.registry import Entrant
from arena.context import Context
from arena.errors import InputError
from arena.results.losses import Forfeits, forfeits_in
from arena.results.thinkers import Thinkers
from arena.rules.presets import Rules
from arena.runs import life_cycle
from arena.runs.entrants import check_opponents, enter, find_entrants
from arena.runs.machines import Machines
from arena.runs.verdict import Comparison, ComparisonSettings, Outcome, luck_method, plan_pairings
from arena.settings import Settings
from arena.store import tallies, tournaments
from arena.store.database import Store
from arena.store.tallies import Tally
from arena.store.tournaments import Kind, Tournament
from arena.text import plural


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """docs/authors/tuning.md explains each field."""

    verdict: str
    new: str
    old: str
    against: list[str]
    games: int
    games_needed: int | None
    win_rate: float
    old_win_rate: float
    difference: float | None
    measure: str
    adjusted: float | None
    interval_low: float
    interval_high: float
    confidence: float
    forfeits: int
    old_forfeits: int
    margin: float
    alpha: float
    beta: float
    rules: str
    tournament: int
    summary: str = ""


@dataclass(frozen=True)
class ComparisonResult:
    verdict: Verdict
    passed: bool
    """Whether the verdict is `better`, or `equal` where that was allowed."""
    rules: Rules = field(repr=False)
    sides: list[tuple[str, str, Tally]]
    """A bot, its opponent and its totals there. NEW's and OLD's alternate."""
    forfeits: list[Forfeits]
    path: list[Outcome] = field(repr=False)
    """How the interval narrowed, if that was traced. The last is the verdict's."""


def compare(
    context: Context, new: str, old: str, against: Sequence[str], settings: Settings, *, traced: bool = False
) -> ComparisonResult:
    """Play `new` and `old` until there is a verdict, or the games run out.

    With `against`, both play those bots on the same deals, and do not play each other.
    """

    def find(store: Store, workspace: Path) -> list[Entrant]:
        bots = find_entrants(context, store, [new, old, *against], workspace)
        check_opponents(bots[2:])
        return bots

    test = ComparisonSettings(**settings.chosen("alpha", "beta", "luck", "allow_equal"), opponents=len(against))
    if settings.margin is not None:
        test = replace(test, margin=settings.margin / 100)
    pairs = settings.value("max_games") // test.round_games
    if not pairs:
        raise InputError(f"--max-games must be at least {test.round_games}: a pair for each bot and opponent.")
    machines = Machines(context, settings)
    entered = enter(context, machines, find, as_entry=False)
    pairings = plan_pairings(entered.bots[0], entered.bots[1], entered.bots[2:])
    test = replace(test, luck_by=luck_method(settings.value("luck_by"), seeded=settings.seed is not None))
    terms = replace(life_cycle.terms_for(Kind.COMPARE, settings, entered.conditions), pairs=pairs, options=asdict(test))
    with life_cycle.begin(context, terms, pairings) as (store, begun):
        return play_to_verdict(context, store, begun, machines, traced=traced)


def play_to_verdict(
    context: Context, store: Store, tournament: Tournament, machines: Machines, *, traced: bool = False
) -> ComparisonResult:
    with Thinkers(machines.cores) as thinkers:
        comparison = Comparison(tournament, traced=traced, thinkers=thinkers)
        tournament = life_cycle.play(context, store, tournament, machines, comparison)
    if comparison.would_gain_by_engine():
        context.note("These bots think for long enough that --luck-by engine may reach a verdict sooner.")
    test, outcome = comparison.settings, comparison.outcome()
    pairings = tournaments.pairings(store, tournament.id)
    totals = {(tally.pairing, tally.side): tally.mine for tally in tallies.of_tournament(store, tournament.id)}
    # NEW and OLD alternate: as the first bot of each pairing against a field, or else as the two sides of the one.
    seats = [(pairing, 0) for pairing in pairings] if test.opponents else [(pairings[0], 0), (pairings[0], 1)]
    sides = [
        (pairing.bots[side].title, pairing.bots[1 - side].title, totals[pairing.id, side]) for pairing, side in seats
    ]
    new_bot, old_bot = (pairing.bots[side] for pairing, side in seats[:2])
    new = tallies.total(tally for _, _, tally in sides[0::2])
    old = tallies.total(tally for _, _, tally in sides[1::2])
    verdict = Verdict(
        verdict=outcome.verdict,
        new=new_bot.label,
        old=old_bot.label,
        against=[pairing.bots[1].label for pairing in pairings[::2]] if test.opponents else [],
        games=outcome.games,
        games_needed=outcome.games_needed,
        win_rate=new.win_rate,
        old_win_rate=old.win_rate,
        difference=outcome.raw if test.opponents else None,
        measure="difference" if test.opponents else "win_rate",
        adjusted=outcome.adjusted,
        interval_low=outcome.interval[0],
        interval_high=outcome.interval[1],
        confidence=outcome.confidence,
        forfeits=new.forfeits,
        old_forfeits=old.forfeits,
        margin=round(100 * test.margin, 9),
        alpha=test.alpha,
        beta=test.beta,
        rules=tournament.rules.name,
        tournament=tournament.id,
    )
    passed = outcome.verdict == "better" or (outcome.verdict == "equal" and test.allow_equal)
    verdict = replace(verdict, summary=_summary(replace(verdict, new=new_bot.title, old=old_bot.title)))
    path = [*(look for look in comparison.path if look.games < outcome.games), outcome]
    return ComparisonResult(verdict, passed, tournament.rules, sides, forfeits_in(store, tournament), path)


def _summary(verdict: Verdict) -> str:
    unit = "point" if verdict.margin == 1 else "points"
    claim = {
        "better": f"{verdict.new} is better than {verdict.old}",
        "worse": f"{verdict.new} is worse than {verdict.old}",
        "equal": f"{verdict.new} is equal to {verdict.old}, to within {verdict.margin:g} {unit}",
        "undecided": f"Whether {verdict.new} is better than {verdict.old} is undecided",
    }[verdict.verdict]

    def show(figure: float) -> str:
        return f"{100 * figure:+.1f}" if verdict.against else f"{figure:.1%}"

    games, raw = plural(verdict.games, "game"), show(getattr(verdict, verdict.measure))
    found = f"it won {verdict.win_rate:.1%} of {games}"
    if verdict.against:
        rates = f"{verdict.win_rate:.1%} to {verdict.old_win_rate:.1%}"
        found = f"over {games} against the field it won {rates}, a difference of {raw} points"
    if verdict.adjusted is not None and show(verdict.adjusted) != raw:
        found += f", or {show(verdict.adjusted)} with luck taken out"
    found += (
        f" ({100 * verdict.confidence:.10g}% interval {show(verdict.interval_low)} to {show(verdict.interval_high)})"
    )
    if forfeits := verdict.forfeits + verdict.old_forfeits:
        found += f", counting {plural(forfeits, 'forfeit')}"
    if verdict.games_needed:
        to_two_figures = int(float(f"{verdict.games_needed:.2g}"))
        found += f"; deciding would take about {plural(to_two_figures, 'more game')}"
    return f"{claim}: {found}."
