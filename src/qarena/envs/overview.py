"""The global state of each world, for a critic that may know more than any one agent does."""

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.axes import Space
from qarena.core.links import call
from qarena.envs import stepping
from qarena.envs.observations import Observations
from qarena.envs.rows import Rows


class Overview:
    """The scaled observations of all agents, one after another."""

    def __init__(self, space: Space, noted: int, rows: Rows, batch: stepping.Batch) -> None:
        seats = rows.agents * rows.seats
        self._seen = Observations(space, "scaled", noted, Rows(rows.worlds, 1, seats, seats))
        shard = stepping.Shard(end=rows.worlds, scratch=self._seen.scratch())
        self._survey = library_kernel(stepping.survey).bind(batch, self._seen.record, shard)
        self.space = self._seen.space

    def states(self) -> NDArray[np.float32]:
        """Return a row for each world."""
        call(self._survey)
        return self._seen.values[:, 0].copy()
