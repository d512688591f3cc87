"""One world as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from qarena.envs.stepping import NEVER
from qarena.envs.worlds import RENDER_MODES, Worlds


class Env(gymnasium.Env[Any, Any], EzPickle):
    """An episode is a round, and a step runs from one of the task's decisions to the next.

    The arguments are those of `Worlds`. A team's observations and actions are stacked, and it gets its mean reward.
    """

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, **arguments: Any) -> None:
        EzPickle.__init__(self, **arguments)
        self.worlds = worlds = Worlds(1, 1, NEVER, **arguments)
        self.observation_space = worlds.for_team(worlds.now.space)
        self.action_space = worlds.for_team(worlds.action_space)
        self.render_mode = worlds.render_mode
        self.metadata = {**self.metadata, "render_fps": worlds.render_fps}
        self._team = (0, worlds.team)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self.worlds.reset([seed], self.np_random)
        return self.worlds.now.values[self._team].copy(), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        worlds = self.worlds
        worlds.choose(self._team, action)
        worlds.step()
        reward = worlds.rewards.item() if worlds.team_size == 1 else float(worlds.rewards.mean())
        observation, info = worlds.now.values[self._team].copy(), self._info()
        if not worlds.ended.item():
            return observation, reward, False, False, info
        terminated = bool(worlds.terminated.all())
        info |= {"won": worlds.winners.item() == 0, "score": worlds.scores.item(0)}
        return observation, reward, terminated, not terminated, info

    def _info(self) -> dict[str, Any]:
        return self.worlds.now.info(self._team, 0)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions the task allows now, as sb3-contrib's MaskablePPO asks for them."""
        return self.worlds.now.masks.ravel().astype(bool)

    def render(self) -> Any:
        return self.worlds.render()[0]

    def close(self) -> None:
        self.worlds.close()
