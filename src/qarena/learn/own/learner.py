"""A user's learner as a `Learner`."""

import functools
import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Space
from qarena.core.field_types import array_type
from qarena.core.links import call
from qarena.core.random import derive
from qarena.core.records import Buffer, Record, as_array, stored_in
from qarena.core.seat import Seat
from qarena.definitions import Nothing, extended, parameters_of
from qarena.errors import CodeError, InputError, unknown
from qarena.learn.bins import binnings
from qarena.learn.exploration import Exploration, Options
from qarena.learn.inputs import encoder_for
from qarena.learn.learner import Learner, Mode, Progress, QTable, exploration_for
from qarena.learn.own.code import FIT_ERRORS, TABLE_VALUES, TABLE_VISITS, LearnerCode, Sizes
from qarena.learn.own.copies import Averaging
from qarena.learn.own.decisions import Brain, Functions, Procedures, Rows, Upkeep, View, end_round, procedures_of
from qarena.learn.procedures import Procedure
from qarena.learn.settings import ExplorationSettings, OwnSettings
from qarena.learn.shards import Merger
from qarena.learn.streams import EXAMPLES_STREAM
from qarena.learn.table_cells import cells_in, centres, table_of

MAX_TABLE_CELLS = 1_000_000
"""Up to this size, a run keeps a table of what `values` gives in each state, from which reports draw their maps."""
MAX_STATES = 2**62
ROWS_A_CALL = 256
"""A user's loops may make only so many passes in one call of compiled code."""


class OwnLearner(Learner):
    """This learner runs a user's code. Until it has to decide, a stored one is only its arrays."""

    settings: OwnSettings
    learns_when_exported = True
    runs_users_code = True
    _copies: Sequence[Brain] = ()  # of the shards after the first

    def __init__(self, space: Space, settings: OwnSettings, seed: int, code: LearnerCode) -> None:
        super().__init__(space, settings, seed)
        self.code, self.encoder = code, encoder_for(space, "scaled")
        self.sizes = Sizes(math.prod(space.shape[:-1]), self.encoder.width, len(space.axes), len(space.actions))
        self._outline, first = (code.outline, {}) if code.outline else code.start(self.sizes, settings, seed)
        self.figures = ("loss",) if self._outline.has_loss else ()
        self.reads_bins = self._outline.reads_bins
        self.arrays = {name: np.zeros(array.shape, array.kind) for name, array in self._outline.arrays.items()}
        for name, array in first.items():
            self.arrays[name][...] = array
        if math.prod(space.shape) <= MAX_TABLE_CELLS and not self._outline.values_need_task:
            self.arrays |= {TABLE_VALUES: np.zeros(space.shape), TABLE_VISITS: np.zeros(space.shape, np.int64)}
        if settings.from_table:
            self.arrays[FIT_ERRORS] = np.zeros(settings.epochs)

    def outline(self) -> dict[str, Any]:
        return self._outline.model_dump(mode="json")

    def _procedures_of(self, functions: Functions) -> Procedures:
        if self.sizes.states > MAX_STATES and self.code.asks_for("state", "next_state"):
            raise CodeError(f"{self.settings.source}: the task has too many states to number. Use `inputs` instead.")
        counts_visits = TABLE_VISITS in self.arrays
        return procedures_of(self.code, functions, self._outline.arrays, self.sizes.actions, counts_visits)

    @functools.cached_property
    def _procedures(self) -> Procedures:
        return self._procedures_of(self.code.functions)

    @functools.cached_property
    def _procedures_to_debug(self) -> Procedures:
        return self._procedures_of(self.code.functions_to_debug())

    def _procedure(self, name: str, *records: Record) -> Procedure:
        function = getattr(self._procedures, name)
        return Procedure(function, records, to_debug=lambda: getattr(self._procedures_to_debug, name))

    def _brain_type(self, arrays: Collection[str]) -> type[Brain]:
        held = {name: array_type(self.arrays[name].shape, type(self.arrays[name].item(0))) for name in arrays}
        return extended(Brain, {"settings": self.code.settings_record, **held}, "Brain")

    def _new_brain(self, kind: type[Brain], arrays: Collection[str]) -> Brain:
        upkeep = Upkeep(axes=binnings(self.space.axes.values()), encoder=self.encoder)
        brain = kind(qarena=upkeep, settings=self.code.new_settings(self.settings))
        for name in arrays:
            getattr(brain, name)[...] = self.arrays[name]
        return brain

    @functools.cached_property
    def _brain(self) -> Brain:
        """The record that learns. From now on the learner's arrays live in it."""
        own = self._outline.arrays
        brain = self._new_brain(self._brain_type(own), own)
        brain.qarena.visits = Buffer[int](self.arrays.get(TABLE_VISITS, np.zeros(0, np.int64)))
        self.arrays |= {name: getattr(brain, name) for name in own}
        return brain

    @functools.cached_property
    def _new_frozen_brain(self) -> Callable[[], Brain]:
        """`values` may write to an array, such as a hidden layer. So whatever does not learn works on a copy."""
        asked = parameters_of(self.code.functions["values"])
        used = [name for name in self._outline.arrays if name in asked or "stored" in asked]
        return functools.partial(self._new_brain, self._brain_type(used), used)

    @functools.cached_property
    def _view(self) -> type[View]:
        lengths = {"inputs": self.sizes.inputs, "features": self.sizes.features, "values": self.sizes.actions}
        return extended(View, {name: array_type((length,)) for name, length in lengths.items()}, "View")

    @functools.cached_property
    def _playing(self) -> type[Record]:
        return extended(Record, {"view": self._view, "options": Options, "exploration": Exploration}, "Playing")

    @functools.cached_property
    def _training(self) -> type[Record]:
        return extended(Record, {"before": self._view, "now": self._view}, "Training")

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        if self.code.asks_for("task_memory") if mode is Mode.LEARN else self._outline.values_need_task:
            raise InputError(
                f"{self.settings.source} reads its task's memory, so it decides only in a game, and not under cases."
            )
        return self.decision_beside(Nothing(), seat, mode)

    def decision_beside(self, mind: Record, seat: Seat, mode: Mode) -> Procedure:
        if mode is Mode.LEARN:
            return self._train(self._brain, mind, seat)
        playing = self._playing(exploration=exploration_for(ExplorationSettings(), mode))
        return self._procedure("play", self._new_frozen_brain(), playing, self._needed(mind), seat)

    def _train(self, brain: Brain, mind: Record, seat: Seat) -> Procedure:
        return self._procedure("train", brain, self._training(), self._needed(mind), seat)

    def _needed(self, mind: Record) -> Record:
        return mind if self.code.asks_for("task_memory") else Nothing()  # or each task would compile it again

    def merger(self, shards: int, worlds: int) -> Merger | None:
        names, own = self.settings.averaged, self._outline.arrays
        floats = [name for name, array in own.items() if array.kind == "float"]
        if strange := [name for name in names if name not in floats]:
            raise InputError(f"learner.averaged: {unknown('array of floats', strange[0], floats)}")
        if shards == 1 or not names:
            return None
        self._gather_visits()
        self._copies = [self._new_brain(type(self._brain), own) for _ in range(shards - 1)]
        for copy in self._copies:
            copy.qarena.visits = Buffer[int].of(len(self._brain.qarena.visits))
        brains = [self._brain, *self._copies]
        arrays = [[getattr(brain, name) for brain in brains] for name in names]
        return Averaging(self.settings.merge_every, lambda shard, *rest: self._train(brains[shard], *rest), arrays)

    def _gather_visits(self) -> None:
        for counts in (as_array(copy.qarena.visits) for copy in self._copies):
            as_array(self._brain.qarena.visits)[:] += counts
            counts[:] = 0

    def report(self, progress: Progress) -> Procedure:
        return Procedure(end_round, (self._brain.qarena.losses, progress))

    def changing_arrays(self) -> dict[str, Any]:
        return {name: stored_in(self._brain, name) for name in self._outline.arrays}

    def _over_rows(self, procedure: str, brain: Brain, rows: Rows, count: int, seat: Seat) -> None:
        link = self._procedure(procedure, brain, self._view(), rows, seat).link(self.debug)
        for start in range(0, count, ROWS_A_CALL):
            rows.start, rows.stop = start, min(start + ROWS_A_CALL, count)
            call(link)

    def _values_at(self, observations: NDArray[np.float64]) -> NDArray[np.float64]:
        values = np.zeros((len(observations), self.sizes.actions))
        rows = Rows(observations=Buffer[float](observations), values=Buffer[float](values))
        self._over_rows("evaluate", self._new_frozen_brain(), rows, len(values), Seat())
        return values

    def prepare_to_store(self) -> None:
        self._gather_visits()
        if TABLE_VALUES in self.arrays:
            values = self._values_at(centres(self.space, np.arange(self.sizes.states)))
            self.arrays[TABLE_VALUES][...] = values.reshape(self.space.shape)

    def q_table(self) -> QTable | None:
        return QTable(self.arrays[TABLE_VALUES], self.arrays[TABLE_VISITS]) if TABLE_VALUES in self.arrays else None

    def start_from(self, other: Learner) -> None:
        """Give `fit` each cell that another learner's table has learned, once in each epoch."""
        cells, seat = cells_in(*table_of(other, self.space)), Seat()
        order, shuffler = np.arange(len(cells.values)), np.random.default_rng(self.seed)
        seat.learner_rng.state = derive(self.seed, EXAMPLES_STREAM)
        rows = Rows(
            observations=Buffer[float](cells.observations),
            order=Buffer[int](order),
            rows=Buffer[int](cells.rows),
            actions=Buffer[int](cells.actions),
            targets=Buffer[float](cells.values),
        )
        for epoch in range(self.settings.epochs):
            shuffler.shuffle(order)
            self._over_rows("fit", self._brain, rows, len(order), seat)
            errors = self._values_at(cells.observations)[cells.rows, cells.actions] - cells.values
            self.arrays[FIT_ERRORS][epoch] = math.sqrt(np.mean(errors**2))

    def take_over(self, other: Learner) -> None:
        """Copy the arrays of the same names. A learner may have gained arrays since, or lost some."""
        if not self._outline.arrays.keys() & other.member(0).arrays.keys():
            raise InputError(f"it has none of this learner's arrays ({', '.join(self._outline.arrays)})")
        super().take_over(other)

    def restore(self, stored: dict[str, NDArray[Any]]) -> None:
        """Take over stored arrays. Unlike other learners' arrays, they may hold infinities."""
        for name, array in self.arrays.items():
            if stored[name].shape != array.shape or stored[name].dtype.kind != array.dtype.kind:
                raise InputError(f"{name!r} should be an array of shape {array.shape} and of type {array.dtype}")
            array[...] = stored[name]
