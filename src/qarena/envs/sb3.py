"""Our batched worlds as a VecEnv of Stable-Baselines3, which has an interface of its own."""

import time
from typing import Any

import numpy as np
from stable_baselines3.common import vec_env
from stable_baselines3.common.monitor import Monitor

from qarena.envs.vector import VectorEnv


class VecEnv(vec_env.VecEnv):  # type: ignore[misc]
    """It keeps the figures of each episode as `Monitor` does. Only the last step of an episode has an `info`."""

    def __init__(self, vector: VectorEnv) -> None:
        self.vector = vector
        """The Gymnasium vector environment, which resets in the same step."""
        super().__init__(vector.num_envs, vector.single_observation_space, vector.single_action_space)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)
        self._started = time.time()

    def reset(self) -> Any:
        vector, agents = self.vector, self.vector.agents_per_world
        for key, options in {id(options): options for options in self._options if options}.items():
            vector.worlds.change(options, {row // agents for row, each in enumerate(self._options) if id(each) == key})
        observations, _ = vector.reset(seed=self._seeds[: vector.num_worlds])
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        return observations

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.vector.step(self._actions)
        self._returns += rewards
        self._lengths += 1
        ended, infos = terminated | truncated, [{} for _ in range(self.num_envs)]  # type: ignore[var-annotated]
        for row in np.flatnonzero(ended).tolist():
            final = info["final_info"]
            last = {name: final[name][row] for name in final if name[0] != "_" and final[f"_{name}"][row]}
            episode = {"r": self._returns.item(row), "l": self._lengths.item(row), "t": time.time() - self._started}
            infos[row] = last | {
                "terminal_observation": info["final_obs"][row],
                "TimeLimit.truncated": not terminated[row],
                "is_success": bool(last.get("won")),
                "episode": episode,
            }
            self._returns[row] = self._lengths[row] = 0
        return observations, rewards.astype(np.float32), ended, infos

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        values = self.vector.get_attr(attr_name)
        return [values[row] for row in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        self.vector.set_in_rows(attr_name, value, self._get_indices(indices))

    def env_method(self, method_name: str, *method_args: Any, indices: Any = None, **method_kwargs: Any) -> list[Any]:
        results = self.vector.call(method_name, *method_args, **method_kwargs)
        return [results[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]

    def get_images(self) -> Any:
        return self.vector.render()

    def close(self) -> None:
        self.vector.close()
