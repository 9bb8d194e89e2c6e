"""The rule that nobody's bot is rated on deals that its author could have known."""

from collections.abc import Sequence

from arena.errors import InputError
from arena.runs.scheduling.pairings import PlannedPairing
from arena.store import tournaments
from arena.store.database import Store
from arena.store.tournaments import RATED_KINDS, Terms


def check_secret(store: Store, terms: Terms, pairings: Sequence[PlannedPairing]) -> None:
    """Refuse rated play with sent bots on a revealed secret, unless every entrant played before it was revealed.

    Only the first run to reveal it counts, or an unrated match would clear any later version.
    """
    bots = {bot for first, second, _ in pairings for bot in (first, second)}
    if terms.kind not in RATED_KINDS or not any(bot.sent for bot in bots):
        return
    revealer = tournaments.first_to_reveal(store, terms.secret)
    if revealer is None:
        return
    earlier = {(bot.digest, bot.values) for bot in tournaments.entrants(tournaments.pairings(store, revealer.id))}
    newcomers = sorted(bot.title for bot in bots if (bot.digest, bot.values) not in earlier)
    if newcomers:
        who = f"{newcomers[0]} and {len(newcomers) - 1} more" if newcomers[1:] else newcomers[0]
        raise InputError(
            f"This seed's secret was revealed when {revealer.title} ended. {who} did not play there, and so could have"
            " been written to know every deal. Nothing was played.\n"
            "Choose another seed, or give none, as --seed or in the contest file."
        )
