"""Plays games with the engine's own code, and works out what each decision turned out to be worth."""

from math import exp
from operator import mul
from random import Random
from typing import NamedTuple

from arena.engine.judge import Judge, Weights
from arena.engine.options import TRUTHS
from arena.engine.stakes import stakes_of
from arena.rules.cards import DECK, WHOLE_DECK, numbers_in
from arena.rules.game import Game
from arena.rules.hand import Hand
from trainer.league import LEAGUE, RULES, Style
from trainer.lessons import Lessons

COMPARED = 4
"""The player is taught so many options of a decision: its favourites, and one picked blindly from the rest."""
DRAFTS = 15
"""The sifter learns to pick the true hand from among so many drafts."""
LEAGUE_SHARE = 0.2
PLAYED, VALUED = 0.025, 0.01  # Temperatures, in worths: for choosing a move, and for valuing a position.
STRAY = 0.025  # The share of moves that are the blind pick, so that the critic sees bad moves of every kind.
FORCED_STRAY = 0.1  # The same where only one move is sensible, as gin is.
FORCED_STUDIED = 0.2  # The share of positions with one sensible move that are learnt from.
SELF_STUDIED, LEAGUE_STUDIED = 0.07, 0.45  # The share of decisions that the reader and the sifter learn from.
TRACE = 0.5  # How much of a later surprise is put down to the decision before it.


class Decision(NamedTuple):
    """Worths are the critic's, for the seat that moved."""

    seat: int
    critic_inputs: bytes | None
    """None if the move ended the hand, which the rules score."""
    move_worth: float
    position_worth: float


class SelfPlay:
    def __init__(self, seed: int) -> None:
        self.hands = 0
        self.lessons = {
            "reader": Lessons(1024),
            "player": Lessons(384),
            "critic": Lessons(2048),
            "sifter": Lessons(128),
        }
        self._rng = Random(seed)

    def play(self, weights: Weights, hands: int) -> None:
        """Whole games, until there have been so many more hands."""
        judge, rng, goal = Judge(weights), self._rng, self.hands + hands
        self._options, self._sampler = judge.options, judge.sampler
        while self.hands < goal:
            game = Game(rng.choice(RULES))
            game.dealer = rng.randrange(2)
            style = rng.choice(LEAGUE) if rng.random() < LEAGUE_SHARE else None
            while game.result is None:
                self._play_hand(game, style)

    def _play_hand(self, game: Game, style: Style | None) -> None:
        """With a style, that plays seat 1."""
        hand, options, rng = game.deal(self._rng.sample(DECK, 52)), self._options, self._rng
        decisions = []
        while hand.result is None:
            if style and hand.turn:
                style(options, game, hand, rng)
                continue
            options.look(game, hand)
            if options.sensible == 1 and not options.ends_hand(0) and rng.random() > FORCED_STUDIED:
                options.moves.play(hand, 0)
            else:
                decisions.append(self._decide(hand, LEAGUE_STUDIED if style else SELF_STUDIED))
        result = hand.result
        if not style:  # A weak opponent would teach the critic that it is safe to wait.
            stakes = stakes_of(game, 0, game.doubles(hand))
            self._teach_the_critic(decisions, stakes.worth(result.knocker, result.winner, sum(result.points)))
        game.score(result)
        self.hands += 1

    def _teach_the_critic(self, decisions: list[Decision], ahead: float) -> None:
        """Expected Sarsa with a trace, back from the end of a hand. `ahead` is what was to come, for seat 0."""
        for decision in reversed(decisions):
            sign = 1 - 2 * decision.seat
            earned = _bounded(sign * ahead)
            if decision.critic_inputs:
                self.lessons["critic"].add(decision.critic_inputs, [earned])
            ahead = sign * (decision.position_worth + TRACE * (earned - decision.move_worth))

    def _decide(self, hand: Hand, hidden_studied: float) -> Decision:
        options, rng = self._options, self._rng
        options.believe()
        options.suppose(hand.other)
        ratings, inputs = {}, {}
        for option in range(options.sensible):
            ratings[option], inputs[option] = options.rate(option), options.player_inputs.tobytes()
        favourites = sorted(ratings, key=ratings.__getitem__, reverse=True)[: COMPARED - 1]
        rest = [option for option in range(options.moves.count) if option not in favourites]
        compared = favourites + self._blind_picks(rest, COMPARED - len(favourites))
        worths, critic_inputs = [], []
        for option in compared:
            if option not in inputs:
                options.rate(option)
                inputs[option] = options.player_inputs.tobytes()
            worths.append(_bounded(options.judge(option)))
            critic_inputs.append(None if options.ends_hand(option) else options.critic_inputs.tobytes())
        sensible = [option < options.sensible for option in compared]
        self.lessons["player"].add(b"".join([inputs[option] for option in compared]), worths + sensible)
        if rng.random() < hidden_studied:
            self._study_the_hidden_hand(hand)
        behind = [ratings[option] - ratings[favourites[0]] for option in favourites]
        (made,) = rng.choices(range(len(favourites)), [exp(gap / PLAYED) for gap in behind])
        if rng.random() < (STRAY if options.sensible > 1 else FORCED_STRAY):
            made = rng.randrange(len(favourites), COMPARED)
        shares = [exp(gap / VALUED) for gap in behind]
        decision = Decision(hand.turn, critic_inputs[made], worths[made], sum(map(mul, shares, worths)) / sum(shares))
        options.moves.play(hand, compared[made])
        return decision

    def _blind_picks(self, rest: list[int], count: int) -> list[int]:
        """All but the last are the next best by deadwood, such as the best ways to go on from a poor take."""
        by_deadwood = sorted(rest, key=self._options.moves.deadwood.__getitem__)[: count - 1]
        return [*by_deadwood, self._rng.choice(rest)]

    def _study_the_hidden_hand(self, hand: Hand) -> None:
        options, sampler, rng = self._options, self._sampler, self._rng
        for card in rng.choices(numbers_in(WHOLE_DECK & ~options.seen.pile), k=10):
            options.weigh(card)
            truths = options.truths[card * TRUTHS : (card + 1) * TRUTHS]
            self.lessons["reader"].add(options.evidence.tobytes(), [truth > 0 for truth in truths])
        sampler.prepare(rng.getrandbits(31))
        inputs = []
        for theirs in [hand.other, *(sampler.draft() for _ in range(DRAFTS))]:
            sampler.sift(theirs)
            inputs.append(sampler.inputs.tobytes())
        self.lessons["sifter"].add(b"".join(inputs), [0])


def _bounded(worth: float) -> float:
    """Far behind, a rare huge win is worth many typical hands, and would swamp what else there is to learn."""
    return max(-6, min(worth, 6))
