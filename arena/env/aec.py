"""Two agents that take turns, as a PettingZoo AEC environment."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from arena.encodings import DEFAULT
from arena.encodings.encoding import Sheet
from arena.env.options import RulesGiven, check_action, check_render_mode, new_episodes, reset, table_of

Observation = dict[str, NDArray[np.integer]]


class TwoPlayerEnv(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {"name": "gin_arena_v1", "render_modes": [], "is_parallelizable": False}

    def __init__(self, rules: RulesGiven, episode: str, encoding: str) -> None:
        super().__init__()
        self._episodes = new_episodes(1, rules, episode, encoding)
        self._episodes.restart = False
        size, actions = self._episodes.encoding.size, self._episodes.encoding.actions
        self.possible_agents, self.render_mode = ["player_0", "player_1"], None
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 255, (size,), np.uint8), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        reset(self._episodes, seed)
        self.agents = self.possible_agents[:]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0), dict.fromkeys(self.agents, 0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._episodes.seats[0]]

    def observe(self, agent: str) -> Observation:
        episodes, seat = self._episodes, self.possible_agents.index(agent)
        table, observation, mask = table_of(episodes), episodes.observations, episodes.masks
        if seat != episodes.seats[0]:
            observation, mask = Sheet(episodes.encoding.size), Sheet(episodes.encoding.actions)
            episodes.encoding.observe(table.game, table.hand, seat, observation)
        return {
            "observation": np.frombuffer(observation.data[:], np.uint8),
            "action_mask": np.frombuffer(mask.data[:], np.int8),
        }

    def step(self, action: int | None) -> None:
        episodes = self._episodes
        if table_of(episodes).over and self.agents:
            self._was_dead_step(action)
            return
        episodes.step(check_action(episodes, action))
        self.agent_selection = self.agents[episodes.seats[0]]
        if episodes.ended[0]:  # There is no reward before this.
            self.rewards = dict(zip(self.agents, (episodes.rewards[0], -episodes.rewards[0]), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()


def env(
    rules: RulesGiven = "standard", *, episode: str = "hand", encoding: str = DEFAULT, render_mode: None = None
) -> TwoPlayerEnv:
    """A PettingZoo AEC environment with action masks."""
    check_render_mode(render_mode)
    return TwoPlayerEnv(rules, episode, encoding)
