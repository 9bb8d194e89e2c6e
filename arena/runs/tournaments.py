"""Playing a tournament: a round robin, or a gauntlet that adds a late entrant to one."""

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
from arena.results.losses import Forfeits, forfeits_in
from arena.results.official import pairs_in
from arena.results.ratings.leaderboard import Rating, leaderboard
from arena.results.ratings.season import catch_up, season_rule_set
from arena.results.scoreboard import counted_together
from arena.rules.presets import Rules
from arena.runs import life_cycle
from arena.runs.entrants import enter, find_entrants
from arena.runs.machines import Machines
from arena.runs.scheduling.pairings import round_robin
from arena.settings import Dealing, Settings
from arena.store import rounds, tournaments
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
    in_season: bool = False
    """Whether the ratings are a season's, which only the ladder's own play changes."""


def play_tournament(
    context: Context, texts: Sequence[str], settings: Settings, name: str | None = None
) -> TournamentResult:
    """Play a round robin of these bots, or with none named of every active bot. A path is submitted."""

    def find(store: Store, workspace: Path) -> list[Entrant]:
        _check_name(store, name)
        bots = find_entrants(context, store, texts, workspace) if texts else _active_bots(store, workspace)
        return _checked_field(store, bots)

    machines = Machines(context, settings)
    entered = enter(context, machines, find, as_entry=True, needed=0 if settings.keep_going else None)
    terms = life_cycle.terms_for(Kind.TOURNAMENT, settings, entered.conditions, name)
    if texts:  # In a course, a house bot takes a place only if it was named.
        terms = replace(terms, options={**terms.options, "named": True})
    with life_cycle.begin(context, terms, round_robin(entered.bots)) as (store, begun):
        return tournament_result(store, life_cycle.play(context, store, begun, machines), entered.left_out)


def play_gauntlet(
    context: Context, text: str, opponents: Sequence[str], settings: Settings, name: str | None = None
) -> TournamentResult:
    """The bot `text` plays these opponents, or with none every active bot of another name."""

    def find(store: Store, workspace: Path) -> list[Entrant]:
        _check_name(store, name)
        late, *others = find_entrants(context, store, [text, *opponents], workspace)
        if not opponents:  # A variant also meets the version that it varies.
            others = [bot for bot in _active_bots(store, workspace) if bot.name != late.name or late.values]
        return _checked_field(store, [late, *(bot for bot in others if not _same_bot(bot, late))])

    machines = Machines(context, settings)
    entered = enter(context, machines, find, as_entry=True, needed=1 if settings.keep_going else None)
    extended = _round_robin_to_extend(context, settings)
    if extended:
        settings = _defaulting_to(extended, settings)
    terms = life_cycle.terms_for(Kind.GAUNTLET, settings, entered.conditions, name)
    terms = replace(terms, extends=extended.id if extended else None)
    bots = _yet_to_meet(context, extended, entered.bots) if extended and not opponents else entered.bots
    with life_cycle.begin(context, terms, round_robin(bots, gauntlet=bots[0])) as (store, begun):
        return tournament_result(store, life_cycle.play(context, store, begun, machines), entered.left_out)


def tournament_result(store: Store, played: Tournament, left_out: dict[str, str]) -> TournamentResult:
    """What to show of a finished tournament.

    A round robin shows the ratings of its own bots. A gauntlet shows those of every bot under its rule set, so that it
    is plain where the entry stands.
    """
    entrants = {bot.id for bot in tournaments.entrants(tournaments.pairings(store, played.id))}
    catch_up(store)
    rated = leaderboard(store, played.rule_set, only=None if played.kind == Kind.GAUNTLET else entrants)
    ratings, repeated = list(map(Rating.of, rated)), played.stored - played.rated
    in_season = played.rule_set == season_rule_set(store)
    return TournamentResult(played.id, played.rules, ratings, repeated, forfeits_in(store, played), left_out, in_season)


def _round_robin_to_extend(context: Context, settings: Settings) -> Tournament | None:
    """The round robin that a gauntlet adds to: the newest under the chosen rules, or under any if none were chosen.

    None if there is no such round robin, or if it belongs to a final, which is never extended.
    """
    with context.store() as store:
        if settings.rules is None:
            newest = tournaments.newest(store, Kind.TOURNAMENT)
        else:
            rule_set = tournaments.rule_set_of(store, settings.rules)
            newest = None if rule_set is None else tournaments.newest(store, Kind.TOURNAMENT, rule_set)
        if newest and rounds.is_final(store, newest.id):
            context.note("This gauntlet is no part of the final. To play a changed entry in that: arena season final")
            return None
        return newest


def _yet_to_meet(context: Context, extended: Tournament, bots: list[Version]) -> list[Version]:
    """A gauntlet's field: the late entry, and the bots that it has not met in `extended` or its gauntlets.

    If it has met them all, it plays them all again.
    """
    late, *others = bots
    with context.store() as store:
        played = pairs_in(store, [run.id for run in counted_together(store, extended.id)])
    unmet = [bot for bot in others if frozenset((late.id, bot.id)) not in played]
    return [late, *(unmet or others)]


def _defaulting_to(extended: Tournament, settings: Settings) -> Settings:
    """A gauntlet has its round robin's rules, deals and number of games, unless it is told otherwise."""
    games = None if settings.games_from_file else settings.games
    deals = settings.deals or (Dealing.MIRRORED if extended.mirrored else Dealing.INDEPENDENT)
    return replace(settings, rules=settings.rules or extended.rules, games=games or 2 * extended.pairs, deals=deals)


def _check_name(store: Store, name: str | None) -> None:
    """Refuse a name that the tournament cannot take. This is done before the builds, which may take long."""
    if name is not None:
        tournaments.check_name(store, name)


def _active_bots(store: Store, workspace: Path) -> list[Entrant]:
    return [resolve(store, name).entrant(workspace) for name in registry.active_names(store)]


def _checked_field(store: Store, bots: list[Entrant]) -> list[Entrant]:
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
        if _same_bot(first, second):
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


def _same_bot(first: Entrant, second: Entrant) -> bool:
    if isinstance(first, Version) and isinstance(second, Version):
        return first == second
    return (first.name, first.digest, first.values) == (second.name, second.digest, second.values)
