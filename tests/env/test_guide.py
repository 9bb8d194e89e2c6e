"""The examples in docs/authors/training.md."""

import re

import numpy as np

from arena.env import GymEnv
from tests.harness import ROOT

GUIDE = (ROOT / "docs/authors/training.md").read_text()
SEARCHER, ENVIRONMENTS, TRAINED = re.findall(r"```python\n(.*?)```", GUIDE, re.S)


def run_example(text, name):
    names = {}
    exec(text.replace(f"run({name})", ""), names)
    return names[name]


def points_against(bot, hands):
    """What a player that takes the first legal action scores in each hand."""
    gym, scored = GymEnv(opponent=bot), []
    for seed in range(hands):
        (_, info), over = gym.reset(seed=seed), False
        while not over:
            _, reward, over, _, info = gym.step(info["action_mask"].argmax())
        scored.append(reward)
    return scored


def test_the_environments_step():
    assert run_example(ENVIRONMENTS, "step").observation.shape == (4096, 376)


def test_the_searcher_wins():
    assert sum(points_against(run_example(SEARCHER, "Searcher"), 2)) < 0


def test_a_policy_plays_as_a_bot(tmp_path, monkeypatch):
    weights = np.zeros((376, 108))
    weights[:, 2] = weights[:, 55:] = 1  # Draw, and knock when that is legal.
    weights[:52, 3:55] = np.diag(np.arange(52) % 13 + 1) / 100  # Otherwise discard the highest card.
    np.save(tmp_path / "weights.npy", weights)
    monkeypatch.chdir(tmp_path)
    assert sum(points_against(run_example(TRAINED, "Trained"), 8)) < 0
