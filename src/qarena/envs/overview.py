"""The global state of each world, for a critic that may know more than any one agent does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.core.records import offset_of
from qarena.envs import stepping
from qarena.envs.observations import Observations
from qarena.envs.rows import Rows
from qarena.games.game import Game
from qarena.lab.arena.arena import Stage
from qarena.lab.task.task import Task
from qarena.learn.inputs import FURTHEST

FLOAT_BYTES = 8


class _Reader:
    """This reads the movers of one world through views of their memory, since a field at a time would be slow."""

    def __init__(self, game: Game, stage: Stage) -> None:
        movers: Sequence[Any] = game.movers.find(stage.state, stage.bodies) if game.movers else ()
        sizes = game.movers.sizes if game.movers else {}
        self._places = [offset_of(type(movers[0]), name) // FLOAT_BYTES for name in sizes]
        self._views = [np.frombuffer(mover, float, max(self._places) + 1) for mover in movers]
        self._sizes, self.width = np.array(list(sizes.values())), len(movers) * len(sizes)

    def read(self) -> NDArray[np.float64]:
        return np.ravel(np.array(self._views, ndmin=2)[:, self._places] / self._sizes)


class Overview:
    """The scaled observations of all agents, and then where everything in the game truly is and how it moves."""

    def __init__(self, task: Task, noted: int, rows: Rows, batch: stepping.Batch, stages: list[Stage]) -> None:
        self._seen = Observations(task.space, "scaled", noted, rows)
        shard = stepping.Shard(end=rows.worlds, scratch=self._seen.scratch())
        self._survey = library_kernel(stepping.survey).bind(batch, self._seen.record, shard)
        self._readers = [_Reader(task.game, stage) for stage in stages]
        self._observed = self._seen.values[0].size
        self._width = self._observed + max(reader.width for reader in self._readers)
        self.space = spaces.Box(-FURTHEST, FURTHEST, (self._width,))

    def states(self) -> NDArray[np.float32]:
        """Return a row for each world. One that has fewer robots than another ends in zeros."""
        call(self._survey)
        states, first = np.zeros((len(self._readers), self._width), np.float32), self._observed
        states[:, :first] = self._seen.values.reshape(len(states), -1)
        for state, reader in zip(states, self._readers, strict=True):
            state[first : first + reader.width] = reader.read()
        return states.clip(-FURTHEST, FURTHEST)
