"""The engine's judgement of a position of `arena.rules`. It searches one turn deep, over sampled hands."""

from collections.abc import Iterable, Mapping, Sequence
from math import sqrt
from operator import mul
from random import Random
from typing import NamedTuple

from arena.engine.layers import new_network
from arena.engine.options import FACTS, Options
from arena.engine.sampler import Sampler
from arena.engine.stakes import ending_for, stakes_of
from arena.rules.cards import numbers_in
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import BIG_GIN, DISCARD, DISCARDING, DRAW, OFFER, PASS, TAKE

Weights = Mapping[str, Sequence[Sequence[Sequence[int]]]]

HALF_TRUST_AT = 12
"""So many samples move a worth half of the way from the player's rating to the critic's mean."""
CLOSE_CALL, CLOSE_KNOCK = 0.12, 0.4
"""An option is a close call within this worth of the best. Search says more of whether to knock."""


class Finding(NamedTuple):
    """An option and its first move, with its worth as estimated from each of the sampled hands, and their mean."""

    option: int
    action: int
    card: int
    worth: float
    by_hand: Sequence[float]


class Judge:
    """One object serves one thread. `findings`, `choose` and `beliefs` never read the other hand or the stock."""

    def __init__(self, weights: Weights) -> None:
        self.options = Options(*(new_network(weights[name]) for name in ("reader", "player", "critic")))
        self.sampler = Sampler(self.options, new_network(weights["sifter"]))
        self._shares: list[float] = []

    def findings(self, game: Game, hand: Hand, samples: int, seed: int) -> list[Finding]:
        """For every legal move, best first."""
        options = self.options
        options.look(game, hand, True)
        options.believe()
        return self._search(hand, self._first_impressions(hand, options.moves.count), samples, seed)

    def choose(self, game: Game, hand: Hand, samples: int, seed: int) -> tuple[int, int]:
        """An action and its card. No thought is spent on moves that are plainly worse than another."""
        options = self.options
        options.look(game, hand)
        if options.sensible == 1:
            return self._move(hand, 0)
        options.believe()
        close = self._close_calls(self._first_impressions(hand, options.sensible))
        if not samples or len({self._move(hand, option) for option in close}) == 1:
            return self._move(hand, next(iter(close)))
        found = self._search(hand, close, samples, seed)[0]
        return found.action, found.card

    def error(self, by_hand: Sequence[float]) -> float:
        """The standard error of the mean of figures for the hands of the last search."""
        mean = sum(map(mul, self._shares, by_hand))
        return sqrt(sum((share * (one - mean)) ** 2 for share, one in zip(self._shares, by_hand, strict=True)))

    def beliefs(self, game: Game, hand: Hand) -> dict[int, float]:
        """The reader's odds, all scaled alike so that the chances add up to the number of hidden cards."""
        options = self.options
        options.look(game, hand)
        options.believe()
        hidden = 10 - options.seen.known.bit_count()
        chances = {card: (options.beliefs[card * FACTS] + 0.5) / 256 for card in numbers_in(options.seen.unseen)}
        if hidden in (0, len(chances)):
            return dict.fromkeys(chances, float(hidden > 0))
        for _ in range(30):
            total = sum(chances.values())
            scale = hidden / total * (len(chances) - total) / (len(chances) - hidden)
            chances = {card: scale * chance / (scale * chance + 1 - chance) for card, chance in chances.items()}
        return chances

    def hidden_hand(self, game: Game, hand: Hand, seed: int) -> int:
        """One hand that the opponent might hold, as a mask."""
        self.options.look(game, hand)
        self.options.believe()
        self.sampler.prepare(seed)
        (picked,) = self.sampler.hands(1)
        return picked

    def value(self, game: Game, hand: Hand, seat: int) -> float:
        """A seat's chance of winning the game, given both hands but not the stock's order. `game` is as at the deal."""
        if hand.result is not None:
            return stakes_of(game, seat, game.doubles(hand)).after(*ending_for(seat, hand.result))
        self.options.look(game, hand)
        if self.options.sensible > 1:
            self.options.believe()
        chance = self._chance_of_best(hand)
        return chance if seat == hand.turn else 1 - chance

    def values_of_draws(self, game: Game, hand: Hand, cards: Iterable[int]) -> list[float]:
        """The drawer's chance after each of these cards of the stock. It is the same whichever one really comes.

        `hand` is as it is before the draw, or before the second pass, which forces one.
        """
        self.options.look(game, _after_drawing(hand, min(hand.stock)))
        self.options.believe()  # Once for all the cards, since it is most of the cost.
        chances = []
        for card in cards:
            drawn = _after_drawing(hand, card)
            self.options.look(game, drawn)
            chances.append(self._chance_of_best(drawn))
        return chances

    def _chance_of_best(self, hand: Hand) -> float:
        """The move is chosen without sight of the other hand, and then judged against it."""
        options = self.options
        best = options.best_rated()
        options.suppose(hand.other)
        return options.stakes.chance(options.judge(best))

    def _first_impressions(self, hand: Hand, count: int) -> dict[int, float]:
        """The worths of the first so many options, by the player alone, but for what the rules make certain."""
        options = self.options
        rated = [(options.rate(option), options.level) for option in range(count)]
        best_rating, level = max(rated[: options.sensible])
        worths = {option: level + rating - best_rating for option, (rating, _) in enumerate(rated)}
        for option in filter(options.ends_hand, range(count)):
            action = options.moves.actions[option]
            if action == DISCARD:
                worths[option] = options.stakes.worth(None, None, 0)
            elif options.moves.deadwood[option] == 0 or hand.rules.first_knock_wins:
                bonus = hand.rules.big_gin_bonus if action == BIG_GIN else hand.rules.gin_bonus
                worths[option] = max(worths[option], options.stakes.worth(0, 0, options.stakes.factor * bonus))
        return worths

    def _close_calls(self, worths: Mapping[int, float]) -> dict[int, float]:
        """The best option, and after it those near enough that search might prefer them."""
        ends_hand, best = self.options.ends_hand, max(worths, key=worths.__getitem__)
        close = {best: worths[best]}
        for option, worth in worths.items():
            margin = CLOSE_CALL if ends_hand(option) == ends_hand(best) else CLOSE_KNOCK
            if worth >= worths[best] - margin:
                close[option] = worth
        return close

    def _search(self, hand: Hand, impressions: dict[int, float], samples: int, seed: int) -> list[Finding]:
        """Judges each option against the same sampled hands. Gives the best option of each move, best first."""
        hands = {}
        if samples:
            self.sampler.prepare(Random(seed).getrandbits(31))
            hands = self.sampler.hands(samples)
        return self._best_of_each_move(self._criticised(hand, impressions, hands))

    def _criticised(self, hand: Hand, impressions: dict[int, float], hands: Mapping[int, int]) -> list[Finding]:
        """Moves each impression part of the way to the critic's mean. `hands` says how often each was sampled."""
        options, samples = self.options, sum(hands.values())
        self._shares = [times / samples for times in hands.values()] or [1.0]
        trust = samples / (samples + HALF_TRUST_AT)
        by_hand = {option: [] if hands else [impression] for option, impression in impressions.items()}
        for theirs in hands:
            options.suppose(theirs)
            for option, impression in impressions.items():
                by_hand[option].append(impression + trust * (options.judge(option) - impression))
        return [
            Finding(option, *self._move(hand, option), sum(map(mul, self._shares, worths)), worths)
            for option, worths in by_hand.items()
        ]

    def _best_of_each_move(self, found: list[Finding]) -> list[Finding]:
        """Best first. Each way to go on from a take is an option, and the take is worth the best of them."""
        # The networks know the other options less well, so one that seems better than every sensible one is held level.
        ceiling = max(finding.worth for finding in found if self._is_sensible(finding))
        found = [finding._replace(worth=min(finding.worth, ceiling)) for finding in found]
        best: dict[tuple[int, int], Finding] = {}
        for finding in sorted(found, key=self._merit, reverse=True):
            best.setdefault((finding.action, finding.card), finding)
        return list(best.values())

    def _merit(self, finding: Finding) -> tuple[float, bool, float]:
        """Rounded, so that the last digit of a sum never decides."""
        return round(self.options.stakes.chance(finding.worth), 10), self._is_sensible(finding), round(finding.worth, 9)

    def _is_sensible(self, finding: Finding) -> bool:
        return finding.option < self.options.sensible

    def _move(self, hand: Hand, option: int) -> tuple[int, int]:
        """The first move of an option."""
        moves = self.options.moves
        action = moves.actions[option]
        if hand.phase == DISCARDING:
            return action, moves.cards[option]
        return (TAKE, moves.taken) if action >= DISCARD else (action, 0)


def _after_drawing(hand: Hand, card: int) -> Hand:
    twin = hand.copy()
    twin.stock[0] = twin.stock[-1] = card  # A seat may draw from either end, and of the rest only the number counts.
    twin.play(PASS if hand.phase == OFFER else DRAW)
    return twin
