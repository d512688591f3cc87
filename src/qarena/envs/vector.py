"""Many worlds as a Gymnasium vector environment. A step, with its resets, is one compiled call."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from qarena.envs import stepping
from qarena.envs.observations import Observations
from qarena.envs.worlds import MAX_WORLDS, RENDER_MODES, Worlds, check_count
from qarena.errors import InputError, unknown

AUTORESETS = {
    AutoresetMode.NEXT_STEP: stepping.NEXT_STEP,
    AutoresetMode.SAME_STEP: stepping.SAME_STEP,
    AutoresetMode.DISABLED: stepping.NEVER,
}
Info = dict[str, Any]


def _entry(name: str, values: Any, present: NDArray[np.bool_]) -> Info:
    """Gymnasium pairs each entry of an info with a mask of the worlds that have it."""
    return {name: values, f"_{name}": present.copy()}


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """This steps many worlds at once. It returns what Gymnasium's SyncVectorEnv would, and takes Env's arguments."""

    def __init__(
        self, num_envs: int, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **arguments: Any
    ) -> None:
        check_count("num_envs", num_envs, MAX_WORLDS)
        try:
            mode = AutoresetMode(autoreset_mode)
        except ValueError:
            raise unknown("autoreset_mode", str(autoreset_mode), [mode.value for mode in AUTORESETS]) from None
        self.worlds = worlds = Worlds(num_envs, 1, AUTORESETS[mode], **arguments)
        self.num_envs, self.render_mode = num_envs, worlds.render_mode
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": worlds.render_fps, "autoreset_mode": mode}
        self.single_observation_space = worlds.for_team(worlds.now.space)
        self.single_action_space = worlds.for_team(worlds.action_space)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._teams, self._all = (slice(None), worlds.team), np.ones(num_envs, bool)

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """World i takes `seed` + i, or the i-th of a list. `options["reset_mask"]` picks some worlds only."""
        count, listed = self.num_envs, isinstance(seed, Sequence | np.ndarray)
        first: Any = None if listed else seed
        super().reset(seed=first)
        seeds: Any = seed if listed else [None if first is None else first + number for number in range(count)]
        if len(seeds) != count or not all(s is None or (isinstance(s, int | np.integer) and s >= 0) for s in seeds):
            raise InputError(f"Expected a seed, or a list of {count} whole numbers from 0, not {seed!r}.")
        only = np.asarray((options or {}).get("reset_mask", self._all))
        if only.shape != (count,) or only.dtype != bool or not (self.worlds.seeded or only.all()):
            raise InputError(f"Expected as reset_mask {count} bools, all True at the first reset, not {only!r}.")
        self.worlds.reset(seeds, self.np_random, only)
        return self.worlds.now.values[self._teams].copy(), self._info(self.worlds.now, only)

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]:
        worlds, ended = self.worlds, self.worlds.ended
        if not worlds.seeded:
            raise InputError("Call reset() before step().")
        worlds.choose(self._teams, actions)
        worlds.step()
        info = self._info(worlds.now, self._all) | (self._endings() if ended.any() else {})
        rewards, terminated = worlds.rewards.sum(axis=1) / worlds.team_size, np.asarray(worlds.terminated.all(axis=1))
        return worlds.now.values[self._teams].copy(), rewards, terminated, ended & ~terminated, info

    def _info(self, seen: Observations, present: NDArray[np.bool_]) -> Info:
        info: Info = {}
        for number, name in enumerate(seen.note_names):
            info |= _entry(name, np.where(present, seen.notes[:, 0, number], 0.0), present)
        if not self.worlds.masked:
            return info
        masks = seen.masks[self._teams].copy()
        masks[~present] = 0
        return info | _entry("action_mask", masks, present)

    def _endings(self) -> Info:
        worlds, ended = self.worlds, self.worlds.ended
        results = _entry("won", ended & (worlds.winners == 0), ended)
        results |= _entry("score", np.where(ended, worlds.scores[:, 0], 0.0), ended)
        if worlds.batch.autoreset != stepping.SAME_STEP:
            return results
        last = np.full(self.num_envs, None, object)
        for number in np.flatnonzero(ended):
            last[number] = worlds.final.values[number, worlds.team].copy()
        return _entry("final_obs", last, ended) | _entry("final_info", results | self._info(worlds.final, ended), ended)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return, for each world, which actions the task allows now."""
        return self.worlds.now.masks.reshape(self.num_envs, -1).astype(bool)

    def render(self) -> tuple[Any, ...]:
        return tuple(self.worlds.render())

    def close_extras(self, **options: Any) -> None:
        self.worlds.close()
