"""The three environments, against their libraries' own checks and against the engine."""

import copy
import pickle
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from arena.encodings import ENCODINGS
from arena.env import BatchEnv, GymEnv, env
from arena.errors import InputError
from arena.rules import PRESETS, Rules
from arena.sdk import Bot, Move
from sample_bots.simple.bot import SimpleBot

# Advice, of which PettingZoo's own card games are excused by name.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo.test.api_test")


@pytest.mark.parametrize("episode", ["hand", "game"])
@pytest.mark.parametrize("rules", PRESETS)
def test_pettingzoo_accepts_every_preset(rules, episode):
    api_test(env(rules, episode=episode), num_cycles=120)
    seed_test(lambda: env(rules, episode=episode), num_cycles=60)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_the_libraries_accept_every_encoding(encoding):
    api_test(env(encoding=encoding), num_cycles=40)
    for opponent in ("quick", SimpleBot):
        check_env(GymEnv(opponent=opponent, encoding=encoding), skip_render_check=True)


def play(aec, seed):
    """Always the first choice, which sheds the most deadwood and knocks at once. Returns each agent's reward."""
    aec.reset(seed=seed)
    rewards = dict.fromkeys(aec.agents, 0)
    for agent in aec.agent_iter():
        _, reward, terminated, _, _ = aec.last()
        rewards[agent] += reward
        aec.step(None if terminated else 0)
    return list(rewards.values())


def test_a_hand_pays_its_points_and_a_game_its_result():
    by_hand, by_game = env(encoding="choices-1"), env("first-to-knock", episode="game", encoding="choices-1")
    for seed in range(8):
        rewards = play(by_hand, seed)
        first, second = by_hand._episodes.tables[0].hand.result.points
        assert rewards == [first - second, second - first]
        assert play(by_game, seed).index(1) == by_game._episodes.tables[0].game.result.winner


def test_the_waiting_agent_sees_its_own_cards_and_has_no_move():
    aec = env()
    aec.reset(seed=1)
    hand = aec._episodes.tables[0].hand
    for seat, agent in enumerate(aec.agents):
        seen = aec.observe(agent)
        assert seen["observation"][:52].tolist() == [hand.hands[seat] >> card & 1 for card in range(1, 53)]
        assert seen["action_mask"].any() == (agent == aec.agent_selection)


def test_a_batch_rewards_the_seat_that_acted_and_begins_again():
    batch = BatchEnv(8, "matchplay", episode="game", encoding="choices-1")
    step, games = batch.reset(2), 0
    while games < 8:
        before = [(table, table.game.scores[:]) for table in batch._episodes.tables]
        seats, step = step.seat, batch.step(np.zeros(8, int))
        for at, ((table, scores), seat) in enumerate(zip(before, seats.tolist(), strict=True)):
            gained = np.subtract(table.game.scores, scores)
            assert step.points[at] == gained[seat] - gained[1 - seat]
            assert step.terminated[at] == table.over == (batch._episodes.tables[at] is not table)
            assert step.reward[at] == ((1 if table.game.result.winner == seat else -1) if table.over else 0)
        games += step.terminated.sum()
        assert step.action_mask.sum(1).min() > 1


def test_a_seed_gives_the_same_deals_and_another_seed_others():
    first, again, other = (BatchEnv(4).reset(seed).observation.tolist() for seed in (1, 1, 2))
    assert first == again != other and len(set(map(tuple, first))) == 4


def test_against_an_opponent_only_seat_0_is_asked():
    batch = BatchEnv(16, opponent="quick", encoding="choices-1")
    batch.reset(3)
    steps = [batch.step(np.zeros(16, int)) for _ in range(20)]
    rewards = np.concatenate([step.reward for step in steps])
    assert not any(step.seat.any() for step in steps) and rewards.min() < 0 < rewards.max()


@pytest.mark.parametrize("bad", [2, -1, 108, 256 + 1])
def test_one_illegal_action_in_a_batch_plays_nothing(bad):
    batch = BatchEnv(3)
    batch.reset(1)
    with pytest.raises(InputError, match=rf"Action {bad} is not legal at table 2\. Its mask allows \[0, 1\]"):
        batch.step([1, 1, bad])
    assert [table.hand.moves for table in batch._episodes.tables] == [0, 0, 0]


def test_an_illegal_action_forfeits_in_gymnasium_and_raises_in_pettingzoo():
    gym, aec = GymEnv(episode="game"), env()
    gym.reset(seed=1)
    aec.reset(seed=1)
    assert gym.step(107)[1:3] == (-1, True)
    with pytest.raises(InputError, match="forfeited"):
        gym.step(0)
    with pytest.raises(InputError, match=r"allows: \[0, 1\]"):
        aec.step(107)


def meet(move):
    class Stubborn(Bot):
        def decide(self, view):
            return move

    gym = GymEnv(opponent=Stubborn, render_mode=None)
    gym.reset(seed=1)
    gym.step(0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: env("standrd"), "standard"),
        (lambda: env(episode="match"), '"hand" or "game"'),
        (lambda: env(encoding="planes"), "planes-1"),
        (lambda: env().step(0), "reset"),
        (lambda: BatchEnv(0), "from 1"),
        (lambda: BatchEnv(2, []), "preset"),
        (lambda: BatchEnv(2).step([0, 0]), "reset"),
        (lambda: GymEnv(opponent="exprt"), "derives from Bot.*expert"),
        (lambda: GymEnv(render_mode="human"), "must be None"),
        (lambda: env(render_mode="human"), "must be None"),
        (lambda: meet(None), "opponent, Stubborn, returned None"),
        (lambda: meet(Move.discard("Ac")), "opponent, Stubborn, played 'discard Ac', but the opening offer"),
    ],
)
def test_bad_arguments_name_the_cure(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_of_a_batch_plays_on_as_the_original_does(duplicate, encoding):
    batch = BatchEnv(np.uint8(3), encoding=encoding, hidden=True)
    step = batch.reset(seed=1)
    twin = duplicate(batch)
    for _ in range(5):
        actions = step.action_mask.argmax(axis=1)
        step = batch.step(actions)
        assert all(map(np.array_equal, step, twin.step(actions)))


def test_rules_that_leave_no_choice_are_refused():
    with pytest.raises(InputError, match="no choice"):
        env(Rules(knock_limit=100, first_knock_wins=True), encoding="choices-1").reset(seed=1)


def test_no_rule_set_is_left_unplayed():
    with pytest.raises(InputError, match="at most 1, not 2"):
        GymEnv(["standard", "oklahoma"])


@pytest.mark.parametrize("name", ["random", "expert", "master"])
def test_a_house_bot_is_an_opponent_by_its_name(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "network", np)  # The caller's own module, named as one of expert's is.

    def points(seed):
        batch = BatchEnv(2, "first-to-knock", opponent=name)
        step, scored = batch.reset(seed), []
        while len(scored) < 3:
            step = batch.step(step.action_mask.argmax(1))
            scored += step.points[step.hand_ended].tolist()
        return scored, step.observation.tolist()

    assert points(1) == points(1) != points(2)
    assert name == "random" or sum(points(1)[0]) < 0
    assert sys.modules["network"] is np


def test_gymnasium_makes_it_by_its_id():
    made = gymnasium.make("arena.env:GinArena-v0", opponent="patient", rules="eaai")
    _, info = made.reset(seed=1)
    assert made.step(info["action_mask"].argmax())[0].shape == (376,)
