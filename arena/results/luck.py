"""Win rates from stored games, adjusted for the luck of the cards."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from arena.errors import InputError
from arena.referee.records import GameRecord, unpack_hands
from arena.results.thinkers import Thinkers
from arena.rules.presets import Rules
from arena.statistics import intervals
from arena.statistics.intervals import Sample
from arena.statistics.luck import game_luck
from arena.store import games
from arena.store.database import Store
from arena.store.tournaments import Tournament


def points_of(legs: Sequence[GameRecord]) -> float:
    """The games won by the pairing's first bot."""
    return sum(game.half_points(0) for game in legs) / 2


def luck_of(legs: Sequence[GameRecord], rules: Rules) -> float:
    """The luck of the pairing's first bot over a pair, in games won."""
    if legs[0].packed_hands == legs[1].packed_hands:
        return 0.0  # The same game twice, from each seat: it cancels without being worked out.
    return sum((1 - 2 * game.leg) * game_luck(unpack_hands(game.packed_hands), rules) for game in legs)


def engine_luck_of(pairs: Sequence[Sequence[GameRecord]], rules: Rules, thinkers: Thinkers) -> Iterator[float]:
    """As `luck_of`, for each of these pairs, by the engine's values. It explains more, and costs far more."""
    from arena.results.engine_luck import pair_luck  # Most comparisons never load the engine.

    hands = [{game.leg: game.packed_hands for game in legs} for legs in pairs]
    return thinkers.map(pair_luck, [(by_leg[0], by_leg[1], rules) for by_leg in hands])


def without_luck(pairs: Sequence[tuple[float, float]], lone: Sequence[float] = ()) -> Sample:
    """A pairing's sample, from each pair's points and luck, and the points of games whose other leg is not yet in.

    Cards decide less between unequal bots, so less luck is subtracted. How unequal they are is judged from the other
    pairs only, which keeps the mean of what is subtracted at zero.
    """
    total, others = sum(points for points, _ in pairs), 2 * (len(pairs) - 1)
    adjusted = []
    for points, luck in pairs:
        rate = (total - points) / others if others else 0.5
        adjusted.append((points - 4 * rate * (1 - rate) * luck, 1))
    return intervals.of_pairs(adjusted, len(lone), sum(lone))


def adjusted_samples(store: Store, tournament: Tournament, on_game: Callable[[], None]) -> dict[int, Sample]:
    """By pairing number, the first bot's sample. Reads every game."""
    if tournament.pruned:
        raise InputError(
            f"The ladder has pruned the cards of {tournament.title}, so its luck is unknown. Leave out --luck."
        )
    pairs: dict[int, list[tuple[float, float]]] = defaultdict(list)
    waiting: dict[tuple[int, int], GameRecord] = {}
    for game in games.of_tournament(store, tournament):
        record = game.record
        if other := waiting.pop((record.pairing, record.pair), None):
            pairs[record.pairing].append((points_of([other, record]), luck_of([other, record], tournament.rules)))
        else:
            waiting[record.pairing, record.pair] = record
        on_game()
    lone = defaultdict(list)
    for record in waiting.values():
        lone[record.pairing].append(points_of([record]))
    return {pairing: without_luck(pairs[pairing], lone[pairing]) for pairing in {*pairs, *lone}}
