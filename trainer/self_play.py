"""Plays the networks against themselves, and works out what each decision turned out to be worth."""

import jax
import numpy as np
from numpy.typing import NDArray

from arena.env import BatchEnv, Step
from arena.rules import PRESETS
from trainer.learning import Learner, choose_and_learn
from trainer.networks import SHAPES

Floats = NDArray[np.floating]
TABLES, STEPS = 512, 32
LESSONS, REMEMBERED = 1024, 32_768  # At each step the critic learns from so many, picked among so many past choices.
RULES = ["eaai"] * 27 + ["standard", "standard", "oklahoma", "matchplay", "first-to-knock"]
TRACE = 0.5  # How much of a later surprise is put down to the decision before it.


def standing(needs: Floats) -> Floats:
    """Seat 0's chance of winning less seat 1's, from the points that each needs: a lead counts for more late on."""
    estimate = np.tanh(0.145 * (needs[1] - needs[0]) / np.sqrt(needs.clip(0).sum(0) + 30))
    return np.where(needs[0] <= 0, 1, np.where(needs[1] <= 0, -1, estimate))


class SelfPlay:
    def __init__(self, learner: Learner, seed: int) -> None:
        self.learner, self.hands = learner, 0
        self._env = BatchEnv(TABLES, RULES, episode="game", encoding="choices-1", hidden=True)
        self._step = self._env.reset(seed)
        self._rng = np.random.default_rng(seed)
        rules = [PRESETS[RULES[table % len(RULES)]] for table in range(TABLES)]
        self._targets = np.array([one.target for one in rules], float)
        self._one_hand = np.array([one.first_knock_wins for one in rules])
        self._needs = np.stack([self._targets] * 2)
        self._rows = np.zeros((1, SHAPES["critic"][0]), np.float32)
        self._returns = np.zeros(1, np.float32)

    def play(self, rate: float) -> Floats:
        """Plays and learns for a few steps at every table. Returns the mean losses."""
        rows, steps, losses = [], [], []
        for _ in range(STEPS):
            step, some = self._step, self._rng.integers(len(self._returns), size=LESSONS)
            self.learner, chosen, loss = choose_and_learn(
                self.learner,
                step.observation,
                step.action_mask,
                step.hidden,
                (self._rows[some], self._returns[some]),
                rate,
            )
            (choice, row, choice_worth, worth), sign = jax.device_get(chosen), 1 - 2.0 * step.seat
            losses.append(np.array(loss))
            self._step = step = self._env.step(choice)
            rows.append(row)
            steps.append((sign, sign * worth, sign * choice_worth, self._reward(step, sign), step.hand_ended))
        ahead, returns = steps.pop()[1], []  # The last step only says how the others turned out.
        for sign, worth, choice_worth, reward, hand_ended in reversed(steps):  # All of these are for seat 0.
            earned = np.where(hand_ended, reward, ahead)
            ahead = worth + TRACE * (earned - choice_worth)
            returns.append(sign * earned)
        self._rows = np.concatenate([self._rows[-REMEMBERED:], *rows[:-1]])
        self._returns = np.concatenate([self._returns[-REMEMBERED:], *returns[::-1]], dtype=np.float32)
        return np.asarray(np.mean(losses, axis=0))

    def _reward(self, step: Step, sign: Floats) -> Floats:
        """How a hand changed seat 0's chance of winning the game, scaled so that every hand matters about equally."""
        before, points = self._needs, sign * step.points
        after = before - np.stack([points.clip(0), (-points).clip(0)])
        change = np.where(step.terminated, sign * step.reward, standing(after)) - standing(before)
        swings = [standing(before - [[won], [0]]) - standing(before - [[0], [won]]) for won in (10, 25, 45)]
        self._needs = np.where(step.terminated, self._targets, after)
        self.hands += int(step.hand_ended.sum())
        reward: Floats = (change / np.where(self._one_hand, 1, np.mean(swings, 0) / 2)).clip(-5, 5)
        return reward
