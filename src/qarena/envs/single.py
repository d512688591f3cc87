"""One world as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from qarena.envs.arguments import RENDER_MODES, Arguments
from qarena.envs.stepping import NEVER
from qarena.envs.worlds import Worlds
from qarena.errors import InputError


class Env(gymnasium.Env[Any, Any]):
    """An episode is a round, and a step runs from one decision to the next. A team gets its mean reward."""

    metadata = {"render_modes": RENDER_MODES}  # noqa: RUF012

    def __init__(self, **arguments: Any) -> None:
        self.worlds = worlds = Worlds(1, NEVER, Arguments.of(arguments))
        if worlds.rows.agents > 1:
            raise InputError(
                f"That makes {worlds.rows.agents} agents. Use make_vec or qarena.envs.parallel_env for them."
            )
        self.observation_space, self.action_space = worlds.now.space, worlds.actions.space
        self.render_mode = worlds.arguments.render_mode
        self.metadata = {**self.metadata, "render_fps": worlds.render_fps}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """`options` may change the `opponent` and any setting of the game, for this episode and all later ones."""
        super().reset(seed=seed)
        self.worlds.reset([seed], self.np_random, options)
        return self.worlds.now.values[0, 0].copy(), self.worlds.now.info(0)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        worlds = self.worlds
        worlds.actions.choose(0, action)
        worlds.step()
        reward = worlds.rewards.item() if worlds.rows.seats == 1 else float(worlds.rewards.mean())
        observation, info = worlds.now.values[0, 0].copy(), worlds.now.info(0)
        if not worlds.ended.item():
            return observation, reward, False, False, info
        terminated = bool(worlds.terminated.all())
        return observation, reward, terminated, not terminated, info | worlds.result(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions the task allows now, as sb3-contrib's MaskablePPO asks for them."""
        return self.worlds.action_masks().ravel()

    def render(self) -> Any:
        return self.worlds.render()[0]

    def close(self) -> None:
        self.worlds.close()
