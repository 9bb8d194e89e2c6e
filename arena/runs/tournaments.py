"""Playing a rated round robin."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path

from arena.bots import registry
from arena.bots.intake import Submission
from arena.bots.registry import Entrant
from arena.bots.resolve import resolve
from arena.context import Context
from arena.errors import InputError
from arena.results.forfeits import Forfeits, forfeits_in
from arena.results.ratings.leaderboard import leaderboard
from arena.results.ratings.table import Rating
from arena.rules.presets import Rules
from arena.runs import life_cycle
from arena.runs.entrants import enter, find_entrants
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import round_robin
from arena.settings import Dealing, Settings
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import Kind, Tournament
from arena.store.versions import Version


@dataclass(frozen=True)
class TournamentResult:
    id: int
    rules: Rules = field(repr=False)
    ratings: list[Rating]
    repeated: int
    """Games on deals that these bots were already rated on, which are stored but not rated again."""
    forfeits: list[Forfeits]
    left_out: dict[str, str]
    """With `keep_going`, by name, why each bot that could not be built did not play."""


def play_tournament(
    context: Context, texts: Sequence[str], settings: Settings, name: str | None = None
) -> TournamentResult:
    """Every one of these bots, or with none every active one, plays every other. A path is submitted."""

    def find(store: Store, workspace: Path) -> list[Entrant]:
        if name is not None:
            tournaments.check_name(store, name)
        if texts:
            return checked_field(store, find_entrants(context, store, texts, workspace))
        return checked_field(store, [resolve(store, one).entrant(workspace) for one in registry.active_names(store)])

    machines = Machines(context, settings)
    entered = enter(context, machines, find, as_entry=True, needed=0 if settings.keep_going else None)
    terms = life_cycle.terms_for(Kind.TOURNAMENT, settings, entered.conditions, name)
    with life_cycle.begin(context, terms, round_robin(entered.bots)) as (store, begun):
        return tournament_result(store, life_cycle.play(context, store, begun, machines), entered.left_out)


def checked_field(store: Store, bots: list[Entrant]) -> list[Entrant]:
    for bot in bots:
        if team := registry.disqualified_team(store, bot):
            raise InputError(
                f"{bot.name} cannot play: team {team.name} is disqualified ({team.disqualified})."
                " Leave it out, or use `arena disqualify --undo`."
            )
        if isinstance(bot, Submission):
            registry.check_entry_name(store, bot)
        elif not bot.number:
            raise InputError(f"{bot.name} has only played as a snapshot. Give its path, or `arena submit` it.")
    for first, second in combinations(bots, 2):
        if same_bot(first, second):
            raise InputError(f"{first.name} is entered twice. For self-play use: arena match BOT BOT")
        if (
            isinstance(first, Submission)
            and isinstance(second, Submission)
            and first.name == second.name
            and first.digest != second.digest
        ):
            raise InputError(f"Two of the bots are called '{first.name}'. Set another name in one's bot.toml.")
    if len(bots) < 2:
        raise InputError("A tournament needs at least two bots. Add one, such as the house bot 'simple'.")
    return bots


def same_bot(first: Entrant, second: Entrant) -> bool:
    if isinstance(first, Version) and isinstance(second, Version):
        return first == second
    return (first.name, first.digest, first.values) == (second.name, second.digest, second.values)


def tournament_result(store: Store, played: Tournament, left_out: dict[str, str]) -> TournamentResult:
    """A round robin's ratings are its own bots'. A gauntlet's are the whole pool's, to show where the entry stands."""
    entrants = {bot.id for bot in tournaments.entrants(tournaments.pairings(store, played.id))}
    rated = leaderboard(store, played.rule_set, only=None if played.kind == Kind.GAUNTLET else entrants)
    ratings, repeated = list(map(Rating.of, rated)), played.stored - played.rated
    return TournamentResult(played.id, played.rules, ratings, repeated, forfeits_in(store, played), left_out)


def play_gauntlet(
    context: Context, text: str, opponents: Sequence[str], settings: Settings, name: str | None = None
) -> TournamentResult:
    """The bot `text` plays these opponents, or with none every active bot of another name."""

    def find(store: Store, workspace: Path) -> list[Entrant]:
        if name is not None:
            tournaments.check_name(store, name)
        late, *others = find_entrants(context, store, [text, *opponents], workspace)
        if not opponents:
            names = [one for one in registry.active_names(store) if one != late.name or late.values]
            others = [resolve(store, one).entrant(workspace) for one in names]
        return checked_field(store, [late, *(bot for bot in others if not same_bot(bot, late))])

    machines = Machines(context, settings)
    entered = enter(context, machines, find, as_entry=True, needed=1 if settings.keep_going else None)
    settings, extends = _like_the_round_robin(context, settings)
    terms = replace(life_cycle.terms_for(Kind.GAUNTLET, settings, entered.conditions, name), extends=extends)
    with life_cycle.begin(context, terms, round_robin(entered.bots, gauntlet=entered.bots[0])) as (store, begun):
        return tournament_result(store, life_cycle.play(context, store, begun, machines), entered.left_out)


def _like_the_round_robin(context: Context, settings: Settings) -> tuple[Settings, int | None]:
    """It extends the last round robin under its rules, with its deals and as many games unless told otherwise."""
    with context.store() as store:
        pool = None if settings.rules is None else tournaments.rule_set_of(store, settings.rules) or 0
        last = tournaments.newest(store, Kind.TOURNAMENT, pool)
    if last is None:
        return settings, None
    games = None if settings.games_from_file else settings.games
    deals = settings.deals or (Dealing.MIRRORED if last.mirrored else Dealing.INDEPENDENT)
    return replace(settings, rules=settings.rules or last.rules, games=games or 2 * last.pairs, deals=deals), last.id
