"""The arguments that every environment takes, checked."""

from collections.abc import Sequence
from operator import index
from typing import Any

from arena.env.episodes import Episode, Episodes
from arena.errors import InputError
from arena.referee.dealing import new_secret
from arena.rules.presets import Rules, preset

RulesGiven = Rules | str | Sequence[Rules | str]


def new_episodes(count: int, rules: RulesGiven, episode: str, encoding: str, *, hidden: bool = False) -> Episodes:
    if episode not in ("hand", "game"):
        raise InputError(f'episode must be "hand" or "game", not {episode!r}.')
    given: Sequence[Any] = rules if isinstance(rules, list | tuple) else [rules]
    if not given or not all(isinstance(one, Rules | str) for one in given):
        raise InputError(f"rules must be a preset's name, a Rules, or a list of those, not {rules!r}.")
    if len(given) > count:
        raise InputError(f"Each table plays one rule set, so give at most {count}, not {len(given)}.")
    listed = [preset(one) if isinstance(one, str) else one for one in given]
    episodes = Episodes(count, listed, encoding, episode == "game", hidden)
    episodes.seed(new_secret())
    return episodes


def check_render_mode(render_mode: object) -> None:
    if render_mode is not None:
        raise InputError(f"These environments draw nothing, so render_mode must be None, not {render_mode!r}.")


def reset(episodes: Episodes, seed: int | None) -> None:
    """Without a seed, deals carry on from the last one given, or are random."""
    if seed is not None:
        episodes.seed(new_secret(str(seed)))
    episodes.reset()


def table_of(episodes: Episodes) -> Episode:
    if not episodes.tables:
        raise InputError("No episode has begun. Call reset() first.")
    return episodes.tables[0]


def check_action(episodes: Episodes, action: object) -> bytes:
    """One table's action, as `Episodes.step` takes it."""
    mask = episodes.masks.data
    if table_of(episodes).over:
        raise InputError("The episode is over. Call reset() to begin another.")
    if not hasattr(action, "__index__") or not 0 <= (number := index(action)) < len(mask) or not mask[number]:
        allowed = [number for number, is_allowed in enumerate(mask) if is_allowed]
        raise InputError(f"Action {action!r} is not legal here. Choose one that the action mask allows: {allowed}.")
    return bytes([number])
