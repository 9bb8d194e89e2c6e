"""One agent against a fixed opponent, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from arena.encodings import DEFAULT
from arena.env.opponents import Opponent, OpponentGiven
from arena.env.options import RulesGiven, check_action, check_render_mode, new_episodes, reset, table_of
from arena.errors import InputError

Observation = NDArray[np.uint8]
FORFEIT = {"hand": -100.0, "game": -1.0}


class GymEnv(gymnasium.Env[Observation, np.int64]):
    """The opponent is `"quick"`, the built-in policy, a house bot's name, or a class that derives from `Bot`.

    As in the arena, an illegal action forfeits: learners that ignore masks expect an episode to end, not an error.
    """

    def __init__(
        self,
        rules: RulesGiven = "standard",
        *,
        opponent: OpponentGiven = "quick",
        episode: str = "hand",
        encoding: str = DEFAULT,
        render_mode: None = None,
    ) -> None:
        check_render_mode(render_mode)
        self._episodes = episodes = new_episodes(1, rules, episode, encoding)
        episodes.restart = False
        self._opponent = Opponent(opponent, episodes)
        self._forfeit, self._forfeited = FORFEIT[episode], False
        self.observation_space = gymnasium.spaces.Box(0, 255, (episodes.encoding.size,), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(episodes.encoding.actions)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._opponent.reset(seed)
        reset(self._episodes, seed)
        self._forfeited = False
        return self._observation(), {"action_mask": self.action_masks()}

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episodes = self._episodes
        if self._forfeited:
            raise InputError("The episode was forfeited by an illegal action. Call reset() to begin another.")
        if not table_of(episodes).over and self.action_space.contains(action) and not episodes.masks.data[action]:
            self._forfeited = True
            return (
                self._observation(),
                self._forfeit,
                True,
                False,
                {"action_mask": self.action_masks(), "forfeit": True},
            )
        episodes.step(check_action(episodes, action))
        info = {"action_mask": self.action_masks()}
        return self._observation(), float(episodes.rewards[0]), bool(episodes.ended[0]), False, info

    def action_masks(self) -> NDArray[np.int8]:
        """Under the name that sb3-contrib's MaskablePPO looks for."""
        return np.frombuffer(self._episodes.masks.data[:], np.int8)

    def _observation(self) -> Observation:
        return np.frombuffer(self._episodes.observations.data[:], np.uint8)


gymnasium.register("GinArena-v0", entry_point=f"{__name__}:GymEnv")
