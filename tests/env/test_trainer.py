"""The trainer, and the bot that it made."""

import json
import runpy
import subprocess
import sys

import numpy as np
import pytest

from arena.bots.registry import SAMPLES
from arena.env import BatchEnv
from tests.harness import ROOT, Arena, sdk_bot
from trainer import networks


@pytest.mark.slow
def test_master_rates_its_choices_as_the_trainer_does(monkeypatch):
    monkeypatch.syspath_prepend(SAMPLES / "master")
    monkeypatch.setitem(sys.modules, "network", None)  # Another bot has a module of that name.
    del sys.modules["network"]
    rate = runpy.run_path(str(SAMPLES / "master" / "bot.py"))["rate"]
    stored = json.loads((SAMPLES / "master" / "weights.json").read_text())
    weights = {
        name: [(np.array(rows) / 1024, np.array(bias) / 1024) for *rows, bias in stored[name]] for name in stored
    }
    env = BatchEnv(16, episode="game", encoding="choices-1", hidden=True)
    step = env.reset(1)
    for _ in range(12):
        rows, _ = networks.rows(weights["reader"], networks.positions(step.observation, step.hidden))
        expected = np.array(networks.run(weights["player"], rows))[..., 0]
        for observation, count, ratings in zip(step.observation, step.action_mask.sum(1), expected, strict=True):
            assert np.array(rate(observation.tobytes(), count)) / 1024 == pytest.approx(ratings[:count], abs=0.1)
        step = env.step(np.where(step.action_mask, expected, -np.inf).argmax(1))


def test_master_joins_a_home_only_when_named_and_leaves_its_name_free_until_then(tmp_path):
    arena, other = Arena(tmp_path / "one"), Arena(tmp_path / "other")
    other("submit", other.bot("master", sdk_bot()))
    assert [row["house"] for row in other.json("bots") if row["bot"] == "master"] == [False]
    arena("match", "master", "random", "--games", 2, "--seed", 1)
    assert {(game["ending"], game["bots"][game["winner"]]) for game in arena.games()} == {("played", "master@1")}
    assert [row["house"] for row in arena.json("bots") if row["bot"] == "master"] == [True]


@pytest.mark.slow
def test_the_trainer_writes_a_bot_that_can_be_submitted(tmp_path):
    command = [sys.executable, "-m", "trainer", tmp_path / "trained", "--minutes", "0.01"]
    assert "100%" in subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    assert "trained@1" in Arena(tmp_path)("submit", "trained").stdout
