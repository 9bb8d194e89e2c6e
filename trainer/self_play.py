"""Plays games with the engine's own code, and works out what each decision turned out to be worth."""

from math import exp
from random import Random
from typing import NamedTuple

from arena.engine.judge import Judge, Weights
from arena.engine.options import FACTS, TRUTHS
from arena.engine.stakes import ending_for, stakes_of
from arena.rules.cards import DECK, WHOLE_DECK, numbers_in
from arena.rules.game import Game
from arena.rules.hand import Hand
from arena.rules.moves import DISCARD
from arena.rules.scoring import HandResult
from trainer.league import LEAGUE, RULES, Style
from trainer.lessons import Lessons

COMPARED = 4
"""The player is taught so many options of a decision: its favourites, and one picked blindly from the rest."""
DRAFTS = 15
"""The sifter learns to pick the true hand from among so many drafts."""
LEAGUE_SHARE = 0.15
HANDS_A_SCORE = 3  # Working out the stakes at a new score costs a tenth as much as playing a hand.
TEMPERATURE = 0.025  # In worths, for choosing a move.
STRAY = 0.025  # The share of moves that are the blind pick, so that the critic sees bad moves of every kind.
FORCED_STRAY = 0.1  # The same where only one move is sensible, as gin is.
FORCED_STUDIED = 0.15  # The share of draws with no sensible alternative that are learnt from.
PLAYER_STUDIED = 0.5  # The share of decisions that the player learns from.
SELF_STUDIED, LEAGUE_STUDIED = 0.08, 0.5  # The share that the reader learns from.
SIFTER_STUDIED = 0.3  # The share of those that the sifter learns from too.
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
            "sifter": Lessons(64),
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
                results = [self._play_hand(game, style) for _ in range(HANDS_A_SCORE)]
                game.score(results[0])

    def _play_hand(self, game: Game, style: Style | None) -> HandResult:
        """With a style, that plays seat 1."""
        hand, options, rng = game.deal(self._rng.sample(DECK, 52)), self._options, self._rng
        decisions = []
        while hand.result is None:
            if style and hand.turn:
                style(options, game, hand, rng)
                continue
            moves = options.moves
            moves.fill(hand)
            if moves.count == 1 and moves.actions[0] < DISCARD and rng.random() > FORCED_STUDIED:
                moves.play(hand, 0)
            else:
                decisions.append(self._decide(game, hand, LEAGUE_STUDIED if style else SELF_STUDIED))
        result = hand.result
        if not style:  # A weak opponent would teach the critic that it is safe to wait.
            stakes = stakes_of(game, 0, game.doubles(hand))
            self._teach_the_critic(decisions, stakes.worth(*ending_for(0, result)))
        self.hands += 1
        return result

    def _teach_the_critic(self, decisions: list[Decision], ahead: float) -> None:
        """Expected Sarsa with a trace, back from the end of a hand. `ahead` is what was to come, for seat 0."""
        for decision in reversed(decisions):
            sign = 1 - 2 * decision.seat
            earned = _bounded(sign * ahead)
            if decision.critic_inputs:
                self.lessons["critic"].add(decision.critic_inputs, [earned])
            ahead = sign * (decision.position_worth + TRACE * (earned - decision.move_worth))

    def _decide(self, game: Game, hand: Hand, hidden_studied: float) -> Decision:
        options, chance = self._options, self._rng.random
        options.look(game, hand, True)
        options.believe()
        options.suppose(hand.other)
        ratings = list(map(options.rate, range(options.sensible)))
        favourites = sorted(range(len(ratings)), key=ratings.__getitem__, reverse=True)[: COMPARED - 1]
        if chance() < PLAYER_STUDIED:
            self._teach_the_player(favourites + self._blind_picks(favourites))
        if chance() < hidden_studied:
            self._study_the_hidden_hand(hand)
        made = best = favourites[0]
        if chance() < (STRAY if len(ratings) > 1 else FORCED_STRAY):
            made = self._rng.choice(self._blind_picks(favourites))
        elif len(ratings) > 1:
            (made,) = self._rng.choices(
                favourites, [exp((ratings[at] - ratings[best]) / TEMPERATURE) for at in favourites]
            )
        move_worth = position_worth = _bounded(options.judge(best))
        if made != best:
            move_worth = _bounded(options.judge(made))
        critic_inputs = None if options.ends_hand(made) else options.critic_inputs.tobytes()
        decision = Decision(hand.turn, critic_inputs, move_worth, position_worth)
        options.moves.play(hand, made)
        return decision

    def _teach_the_player(self, compared: list[int]) -> None:
        options, inputs = self._options, b""
        for option in compared:
            options.rate(option)
            inputs += options.player_inputs.tobytes()
        self.lessons["player"].add(inputs, [_bounded(options.judge(option)) for option in compared])

    def _blind_picks(self, favourites: list[int]) -> list[int]:
        """All but the last are the next best by deadwood, such as the best ways to go on from a poor take."""
        moves = self._options.moves
        rest = [option for option in range(moves.count) if option not in favourites]
        by_deadwood = sorted(rest, key=moves.deadwood.__getitem__)[: COMPARED - len(favourites) - 1]
        return [*by_deadwood, self._rng.choice(rest)]

    def _study_the_hidden_hand(self, hand: Hand) -> None:
        options, sampler, rng = self._options, self._sampler, self._rng
        for card in rng.choices(numbers_in(WHOLE_DECK & ~options.seen.pile), k=10):
            options.weigh(card)
            truths = options.truths[card * FACTS : card * FACTS + TRUTHS]
            self.lessons["reader"].add(options.evidence.tobytes(), [truth > 0 for truth in truths])
        if rng.random() > SIFTER_STUDIED:
            return
        sampler.prepare(rng.getrandbits(31))
        inputs = []
        for theirs in [hand.other, *(sampler.draft() for _ in range(DRAFTS))]:
            sampler.sift(theirs)
            inputs.append(sampler.inputs.tobytes())
        self.lessons["sifter"].add(b"".join(inputs), [0])


def _bounded(worth: float) -> float:
    """Far behind, a rare huge win is worth many typical hands, and would swamp what else there is to learn."""
    return max(-6, min(worth, 6))
