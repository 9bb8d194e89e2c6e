"""Thousands of tables, stepped in one call on numpy arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.encodings import DEFAULT
from arena.encodings.encoding import Sheet
from arena.env import options
from arena.env.opponents import Opponent, OpponentGiven
from arena.errors import InputError

MOST_TABLES = 1_000_000


class Step(NamedTuple):
    """A row for each table. The next call writes over `observation`, `action_mask` and `hidden`: copy what you keep."""

    observation: NDArray[np.uint8]
    action_mask: NDArray[np.bool_]
    seat: NDArray[np.uint8]
    """Whose observation it is, and whose turn."""
    reward: NDArray[np.float32]
    """For the seat that made the last action. The other's is its negative."""
    terminated: NDArray[np.bool_]
    """Whether that action ended an episode. If so, the observation is the first of the next."""
    points: NDArray[np.int64]
    """What that seat scored by the action, less what the other did."""
    hand_ended: NDArray[np.bool_]
    hidden: NDArray[np.uint8]
    """What the seat to move may not know, for a critic. It has no columns unless it was asked for."""


class BatchEnv:
    """Both seats of every table are yours, unless `opponent` is given seat 1, as in `GymEnv`."""

    def __init__(
        self,
        tables: int,
        rules: options.RulesGiven = "standard",
        *,
        episode: str = "hand",
        encoding: str = DEFAULT,
        opponent: OpponentGiven | None = None,
        hidden: bool = False,
    ) -> None:
        if not isinstance(tables, int | np.integer) or not 1 <= tables <= MOST_TABLES:
            raise InputError(f"tables must be a whole number from 1 to {MOST_TABLES:,}, not {tables!r}.")
        self._episodes = episodes = options.new_episodes(int(tables), rules, episode, encoding, hidden=hidden)
        self._opponent = None if opponent is None else Opponent(opponent, episodes)
        self._rows = np.arange(tables)

    def reset(self, seed: int | None = None) -> Step:
        if self._opponent:
            self._opponent.reset(seed)
        options.reset(self._episodes, seed)
        return self._result(np.zeros(len(self._rows), np.int64))

    def step(self, actions: ArrayLike) -> Step:
        """An action for each table. If one is illegal, nothing is played."""
        options.table_of(self._episodes)
        chosen = np.asarray(actions)
        if chosen.shape != self._rows.shape or chosen.dtype.kind not in "iu":
            given = f"{chosen.dtype} of shape {chosen.shape}"
            raise InputError(f"Give {len(self._rows)} whole numbers, an action for each table, not {given}.")
        mask = self._mask()
        in_range = chosen.clip(0, mask.shape[1] - 1)
        if not (legal := mask[self._rows, in_range] & (in_range == chosen)).all():
            table = legal.argmin()
            allowed = mask[table].nonzero()[0].tolist()
            raise InputError(f"Action {chosen[table]} is not legal at table {table}. Its mask allows {allowed}.")
        sign = 1 - 2 * np.frombuffer(self._episodes.seats, np.uint8).astype(np.int64)
        self._episodes.step(chosen.astype(np.uint8).tobytes())
        if self._opponent:
            self._opponent.forget_ended_episodes()
        return self._result(sign)

    def _by_table(self, sheet: Sheet) -> NDArray[np.uint8]:
        """Made afresh each time, since in a copy of the environment a kept array would no longer follow its sheet."""
        return np.frombuffer(sheet.data, np.uint8).reshape(len(self._rows), -1)

    def _mask(self) -> NDArray[np.bool_]:
        mask = self._by_table(self._episodes.masks).view(np.bool_)
        mask.flags.writeable = False
        return mask

    def _result(self, sign: NDArray[np.int64]) -> Step:
        episodes = self._episodes
        return Step(
            observation=self._by_table(episodes.observations),
            action_mask=self._mask(),
            seat=np.frombuffer(episodes.seats, np.uint8).copy(),
            reward=(sign * np.frombuffer(episodes.rewards, np.int64)).astype(np.float32),
            terminated=np.frombuffer(episodes.ended, np.bool_).copy(),
            points=sign * np.frombuffer(episodes.points, np.int64),
            hand_ended=np.frombuffer(episodes.hands_ended, np.bool_).copy(),
            hidden=self._by_table(episodes.hidden),
        )
