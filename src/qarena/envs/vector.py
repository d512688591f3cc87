"""Many worlds as a Gymnasium vector environment. A step, with its resets, is one compiled call on all cores."""

from collections.abc import Iterable, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from qarena.envs import stepping
from qarena.envs.arguments import MAX_WORLDS, RENDER_MODES, Arguments, check_count
from qarena.envs.observations import Observations
from qarena.envs.worlds import Worlds
from qarena.errors import InputError, unknown

AUTORESETS = {
    AutoresetMode.NEXT_STEP: stepping.NEXT_STEP,
    AutoresetMode.SAME_STEP: stepping.SAME_STEP,
    AutoresetMode.DISABLED: stepping.NEVER,
}
OF_ONE_ROW = {"observation_space": "single_observation_space", "action_space": "single_action_space"}
Info = dict[str, Any]
Flags = NDArray[np.bool_]


def _entry(name: str, values: Any, present: Flags) -> Info:
    """Gymnasium pairs each entry of an info with a mask of the rows that have it."""
    return {name: values, f"_{name}": present.copy()}


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """This steps many worlds at once. It returns what Gymnasium's SyncVectorEnv would, and takes Env's arguments.

    It has a row for each agent of each world. The rows of a world begin and end their episodes together.
    """

    def __init__(
        self, num_envs: int, autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP, **arguments: Any
    ) -> None:
        check_count("num_envs", num_envs, MAX_WORLDS)
        try:
            mode = AutoresetMode(autoreset_mode)
        except ValueError:
            raise unknown("autoreset_mode", str(autoreset_mode), [mode.value for mode in AUTORESETS]) from None
        self.worlds = worlds = Worlds(num_envs, AUTORESETS[mode], Arguments.of(arguments))
        self.num_worlds, self.agents_per_world = num_envs, worlds.rows.agents
        self.num_envs, self.render_mode = num_envs * worlds.rows.agents, worlds.arguments.render_mode
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": worlds.render_fps, "autoreset_mode": mode}
        self.single_observation_space, self.single_action_space = worlds.now.space, worlds.actions.space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._all = np.ones(self.num_envs, bool)
        self._attributes: dict[str, dict[int, Any]] = {}

    def _rows(self, by_agent: NDArray[Any]) -> NDArray[Any]:
        return by_agent.copy().reshape(self.num_envs, *by_agent.shape[2:])

    def _spread(self, by_world: NDArray[Any]) -> NDArray[Any]:
        return by_world.repeat(self.agents_per_world, axis=0)

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """World i takes `seed` + i, or the i-th of a list. `options["reset_mask"]` picks the worlds of some rows only.

        Other options change the `opponent` or settings of the game in those worlds, from this episode on.
        """
        count, listed = self.num_worlds, isinstance(seed, Sequence | np.ndarray)
        first: Any = None if listed else seed
        super().reset(seed=first)
        seeds: Any = seed if listed else [None if first is None else first + number for number in range(count)]
        if len(seeds) != count or not all(s is None or (isinstance(s, int | np.integer) and s >= 0) for s in seeds):
            raise InputError(f"Expected a seed, or a list of {count} whole numbers from 0, not {seed!r}.")
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", self._all))
        if mask.shape != self._all.shape or mask.dtype != bool or not (self.worlds.seeded or mask.all()):
            raise InputError(
                f"Expected as reset_mask {self.num_envs} bools, all True at the first reset, not {mask!r}."
            )
        only = np.asarray(mask.reshape(count, -1).any(axis=1))
        self.worlds.reset(seeds, self.np_random, options or None, only)
        return self._rows(self.worlds.now.values), self._info(self.worlds.now, self._spread(only)) | self._due()

    def step(self, actions: Any) -> tuple[Any, NDArray[np.float64], Flags, Flags, Info]:
        worlds = self.worlds
        if not worlds.seeded:
            raise InputError("Call reset() before step().")
        worlds.actions.choose_all(actions)
        worlds.step()
        observations, ended = self._rows(worlds.now.values), self._spread(worlds.ended)
        if worlds.rows.seats == 1:  # reducing an axis of one would take longer than all the rest
            rewards, terminated = worlds.rewards.flatten(), worlds.terminated.ravel() & ended
        else:
            rewards, terminated = worlds.rewards.mean(axis=2).ravel(), worlds.terminated.all(axis=2).ravel() & ended
        if self.agents_per_world > 1:  # a robot that is out sees nothing until its round is over
            observations[~(worlds.playing.any(axis=2).ravel() | ended)] = 0
        info = self._info(worlds.now, self._all) | self._due() | (self._endings(ended) if ended.any() else {})
        return observations, rewards, terminated, ended & ~terminated | self._spread(worlds.timed_out), info

    def _due(self) -> Info:
        return _entry("due", self.worlds.due.any(axis=2).ravel(), self._all) if self.agents_per_world > 1 else {}

    def _info(self, seen: Observations, present: Flags) -> Info:
        info: Info = {}
        for number, name in enumerate(seen.note_names):
            info |= _entry(name, np.where(present, seen.notes[..., number].ravel(), 0.0), present)
        if not seen.masks.size:
            return info
        masks = self._rows(seen.masks)
        masks[~present] = 0
        return info | _entry("action_mask", masks, present)

    def _endings(self, ended: Flags) -> Info:
        worlds, results = self.worlds, {}
        if (decided := self._spread(worlds.decided)).any():
            results = _entry("won", decided & worlds.won[..., 0].ravel(), decided)
            results |= _entry("score", np.where(decided, worlds.scores[..., 0].ravel(), 0.0), decided)
        if worlds.batch.autoreset != stepping.SAME_STEP:
            return results
        last = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended).tolist():
            last[row] = worlds.final.values[divmod(row, self.agents_per_world)].copy()
        return _entry("final_obs", last, ended) | _entry("final_info", results | self._info(worlds.final, ended), ended)

    @property
    def single_state_space(self) -> gymnasium.Space[Any]:
        """The space of one row of `state()`."""
        return self.worlds.overview.space

    def state(self) -> NDArray[np.float32]:
        """Return, for each row, one array for its whole world, as a central critic needs it."""
        return self._spread(self.worlds.overview.states())

    def action_masks(self) -> Flags:
        """Return, for each row, which actions the task allows now."""
        return self.worlds.action_masks()

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return, for each row, an option of `reset`, or an attribute as a single environment would have it."""
        worlds, rows, own = self.worlds, range(self.num_envs), self._attributes.get(name, {})
        if name in worlds.first_staging.option_names:
            return tuple(worlds.next_staging(row // self.agents_per_world).option(name) for row in rows)
        return tuple(own[row] if row in own else getattr(self, OF_ONE_ROW.get(name, name)) for row in rows)

    def set_attr(self, name: str, values: Any) -> None:
        """Set an attribute to one value, or to a list with one for each row.

        An option of `reset`, such as "opponent", takes effect when each world next begins an episode.
        """
        if not isinstance(values, list | tuple):
            self.set_in_rows(name, values, range(self.num_envs))
        elif len(values) != self.num_envs:
            raise InputError(f"Expected one value for {name}, or a list of {self.num_envs}, not of {len(values)}.")
        else:
            for key, value in {id(value): value for value in values}.items():
                self.set_in_rows(name, value, [row for row, each in enumerate(values) if id(each) == key])

    def set_in_rows(self, name: str, value: Any, rows: Iterable[int]) -> None:
        """Set an attribute, or an option of `reset`, to the same value in some rows."""
        if name in self.worlds.first_staging.option_names:
            self.worlds.change({name: value}, {row // self.agents_per_world for row in rows})
        else:
            self._attributes.setdefault(name, {}).update(dict.fromkeys(rows, value))

    def call(self, name: str, *arguments: Any, **options: Any) -> tuple[Any, ...]:
        """Return, for each row, what `render`, `action_masks` or `state` gives, or else an attribute."""
        if name in ("render", "action_masks", "state"):
            return tuple(getattr(self, name)(*arguments, **options))
        if name in ("reset", "step", "close"):
            raise InputError(f"All worlds go together. Call {name}() on the vector environment itself.")
        return tuple(each(*arguments, **options) if callable(each) else each for each in self.get_attr(name))

    def render(self) -> tuple[Any, ...]:
        return tuple(image for image in self.worlds.render() for _ in range(self.agents_per_world))

    def close_extras(self, **options: Any) -> None:
        self.worlds.close()
