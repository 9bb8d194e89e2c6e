"""One agent against a fixed opponent, as a Gymnasium environment."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from arena.encodings import DEFAULT
from arena.env.episodes import Episode
from arena.env.options import RulesGiven, check_action, check_render_mode, new_episodes, reset, table_of
from arena.errors import InputError
from arena.rules import IllegalMoveError
from arena.sdk import Bot, Move
from arena.sdk.position import view_of

Observation = NDArray[np.uint8]
FORFEIT = {"hand": -100.0, "game": -1.0}


class GymEnv(gymnasium.Env[Observation, np.int64]):
    """The opponent is `"quick"`, the built-in policy, or a class that derives from `Bot`.

    As in the arena, an illegal action forfeits: learners that ignore masks expect an episode to end, not an error.
    """

    def __init__(
        self,
        rules: RulesGiven = "standard",
        *,
        opponent: Callable[[], Bot] | str = "quick",
        episode: str = "hand",
        encoding: str = DEFAULT,
        render_mode: None = None,
    ) -> None:
        check_render_mode(render_mode)
        if opponent != "quick" and not callable(opponent):
            raise InputError(f'opponent must be "quick" or a class that derives from Bot, not {opponent!r}.')
        self._episodes = episodes = new_episodes(1, rules, episode, encoding)
        episodes.alone, episodes.restart = True, False
        if callable(opponent):
            self._new_bot, episodes.opponent = opponent, self._opponent_moves
        self._seated: tuple[Episode, Bot] | None = None
        self._forfeit, self._forfeited = FORFEIT[episode], False
        self.observation_space = gymnasium.spaces.Box(0, 255, (episodes.encoding.size,), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(episodes.encoding.actions)

    def reset(self, *, seed: int | None = None, options: object = None) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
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

    def _opponent_moves(self, table: Episode) -> None:
        if self._seated is None or self._seated[0] is not table:
            self._seated = table, self._new_bot()
        bot = self._seated[1]
        move: object = bot.decide(view_of(table.game, table.hand, 1, int(self.np_random.integers(2**32))))
        who = f"The opponent, {type(bot).__name__},"
        if not isinstance(move, Move):
            raise InputError(f"{who} returned {move!r}. It must return a Move, such as one of view.legal.")
        try:
            table.hand.play(move.action, move.card or 0, move.melds)
        except IllegalMoveError as error:
            raise InputError(f"{who} played '{move}', but {error}. It must choose from view.legal.") from None
