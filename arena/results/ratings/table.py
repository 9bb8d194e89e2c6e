"""The table of TrueSkill ratings."""

from dataclasses import dataclass

from arena.context import Context
from arena.results.corrections import left_out
from arena.results.ratings import fold
from arena.results.ratings.leaderboard import PROVISIONAL_GAMES as PROVISIONAL_GAMES
from arena.results.ratings.leaderboard import RatedBot, default_pool, leaderboard
from arena.rules.presets import Rules
from arena.settings import load_rules
from arena.store import tournaments
from arena.store.database import Store


@dataclass(frozen=True)
class Rating:
    """docs/reference/results.md explains each field."""

    rank: int | None
    bot: str
    version: int
    mu: float
    sigma: float
    rating: float
    change: float | None
    games: int
    wins: int
    losses: int
    draws: int
    forfeits: int
    winnings: int
    provisional: bool
    retired: bool
    withdrawn: str | None
    team: str | None
    replaced: bool

    @classmethod
    def of(cls, one: RatedBot) -> "Rating":
        bot, now = one.version, one.latest
        results = one.games, now.wins, now.losses, now.draws, now.forfeits, now.winnings
        flags = one.provisional, one.retired, one.withdrawn, bot.team_name, bot.replaced
        return cls(one.rank, bot.name, bot.number, now.mu, now.sigma, one.rating, one.change, *results, *flags)


def ratings(
    context: Context, rules: object = None, *, all_versions: bool = False, rebuild: bool = False
) -> tuple[Rules, list[Rating]]:
    """A pool's rules and its ratings, best first. The default pool is the last one played."""
    with context.store() as store:
        chosen = played_rules(store, rules)
        pool = default_pool(store) if rules is None else tournaments.rule_set_of(store, chosen)
        if pool is None:
            return chosen, []
        if rebuild:
            fold.refresh(store, pool, rebuild=True)
        fold.catch_up(store)
        rows = list(map(Rating.of, leaderboard(store, pool, all_versions=all_versions)))
        return tournaments.rule_sets(store)[pool] if rules is None else chosen, rows


def left_out_of(context: Context, rules: Rules) -> list[str]:
    """A sentence for each decision that keeps games out of this pool's ratings."""
    with context.store() as store:
        return left_out(store, tournaments.rule_set_of(store, rules) or 0)


def played_rules(store: Store, rules: object) -> Rules:
    """Rules as `--rules` takes them, or house rules by the name that they were played under."""
    return (isinstance(rules, str) and tournaments.named_rules(store, rules)) or load_rules(rules)
