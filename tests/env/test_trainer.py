"""The trainer, and the bot that it made."""

import json
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest

from arena import engine
from arena.engine.judge import Judge
from arena.sdk.position import position_of
from tests.harness import ROOT, Arena, sdk_bot
from tests.sdk.positions import views
from trainer import networks


@pytest.mark.slow
def test_the_engine_runs_its_networks_as_the_trainer_does():
    stored = json.loads(engine.WEIGHTS.read_text())
    weights, judge = networks.from_stored(stored, 1), Judge(stored)
    assert networks.to_stored(weights) == stored
    options = judge.options
    for view, hand in islice(views(1, 1), 3, 12, 4):
        options.look(*position_of(view))
        options.believe()
        options.suppose(hand.other)
        found = {
            "player": (options.rate(1), options.player_inputs),
            "critic": (options.judge(1), options.critic_inputs),
        }
        for name, (worth, inputs) in found.items():
            assert worth == pytest.approx(float(networks.run(weights[name], np.array(inputs))[0]) / 10, abs=0.01)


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
