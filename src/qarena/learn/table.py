"""The table: one value for each state and action."""

import functools
import math
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from qarena.core.axes import Space
from qarena.core.primitives import fail
from qarena.core.random import uniform
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.errors import DIVERGED, InputError
from qarena.learn.bins import Binning, binnings, state_of
from qarena.learn.cases.settings import NotingSettings
from qarena.learn.eligibility import EligibilityTraces, fade_and_mark
from qarena.learn.exploration import Exploration, Options, choose
from qarena.learn.learner import Learner, Mode, Progress, QTable, exploration_for
from qarena.learn.procedures import Procedure
from qarena.learn.shards import Merger, NoteTaker
from qarena.learn.targets import DOUBLE_Q, UPDATE_RULES, double_q, is_off_policy, next_state_value

MAX_CELLS = 50_000_000
MAX_NUMPY_AXES = 64
LARGEST_VALUE = 1e100

OVERFLOWED = f"{DIVERGED}: the table's values overflowed. Lower learner.alpha, learner.trace_decay or the rewards."


class TableSettings(NotingSettings):
    """These are the settings of a learner that keeps a table."""

    essential: ClassVar = ("trace_decay",)

    alpha: float = Field(0.1, ge=0, le=1, description="The table's learning rate.")
    averaging: bool = Field(False, description="Learn at 1 / visits of a cell until that falls below alpha.")
    trace_decay: float = Field(0.0, ge=0, le=1, description="Lambda of the eligibility traces; 0 turns them off.")
    initial_spread: float = Field(0.0, ge=0, description="Starting values are uniform within this of initial_value.")


class Table(Record):
    """This holds all that a frozen table needs to choose."""

    axes: Buffer[Binning]
    actions: int
    values: Buffer[float]  # by cell: state * actions + action


class TableTraining(Record):
    """This holds what a table needs only while it learns."""

    table: Table
    update_rule: int
    alpha: float
    averaging: bool
    gamma: float
    trace_decay: float
    visits: Buffer[int]
    gaps: Buffer[float]  # Double Q's two estimates are value + gap and value - gap
    # The convergence figure, kept up to date so that the end of a round need not sweep the table.
    change: float
    round: int = 1
    drifts: Buffer[float]  # how far a cell has moved in the round that last touched it
    touched: Buffer[int]  # that round
    uncounted: Buffer[bool]  # averaging would throw away what these cells learned elsewhere. It may be empty


class LastDecision(Record):
    """This holds one seat's last decision, until its reward is known."""

    options: Options
    cell: int
    traces: EligibilityTraces
    selector: Options  # Double Q's two views of the next state
    evaluator: Options


def look_up(table: Table, exploration: Exploration, options: Options, seat: Seat) -> int:
    """Set the seat's action, and return the first cell of its state."""
    row, values = state_of(table.axes, seat) * table.actions, table.values
    options.count = table.actions
    for action in range(table.actions):
        options.values[action] = values[row + action]
    seat.action = choose(exploration, options, seat)
    return row


def play(table: Table, exploration: Exploration, options: Options, seat: Seat) -> None:
    """Choose an action without learning."""
    look_up(table, exploration, options, seat)


def train(training: TableTraining, exploration: Exploration, last: LastDecision, seat: Seat) -> None:
    """Choose the next action, then learn from the last one."""
    row = look_up(training.table, exploration, last.options, seat)
    if not seat.first:
        side = draw_side(training, seat)
        update(training, last.traces, last.cell, target_of(training, last, row, side, seat), side)
    if cuts_traces(training, last.options, seat):
        last.traces.count = 0
    last.cell = row + seat.action


def draw_side(training: TableTraining, seat: Seat) -> float:
    """Return 1 or -1 for the one of Double Q's estimates that learns, and 0 under any other rule."""
    if training.update_rule != DOUBLE_Q:
        return 0.0
    return 1.0 if uniform(seat.learner_rng) < 0.5 else -1.0


def target_of(training: TableTraining, last: LastDecision, next_row: int, side: float, seat: Seat) -> float:
    """Return the reward for the last action, plus the discounted value of the state that it led to."""
    if training.update_rule == DOUBLE_Q:
        split(training, last, next_row, side)
        next_value = double_q(last.selector, last.evaluator)
    else:
        next_value = next_state_value(training.update_rule, last.options, seat.action)
    discount = 0.0 if seat.terminated else training.gamma
    return seat.reward + discount * next_value


def cuts_traces(training: TableTraining, options: Options, seat: Seat) -> bool:
    """Say whether what follows this choice says nothing about the earlier actions (Watkins)."""
    explored = options.values[seat.action] < options.best
    return seat.first or seat.terminated or (explored and is_off_policy(training.update_rule))


def update(training: TableTraining, traces: EligibilityTraces, cell: int, target: float, side: float) -> None:
    """Move the value of a cell, and of those on its eligibility traces, towards the target."""
    estimate = training.table.values[cell]
    if side != 0.0:
        estimate += side * training.gaps[cell]
    error = target - estimate
    if not abs(error) < LARGEST_VALUE:
        fail(OVERFLOWED)

    training.visits[cell] += 1
    fade_and_mark(traces, training.gamma * training.trace_decay, cell)
    for trace in range(traces.count):
        move_value(training, traces.cells[trace], error * traces.strengths[trace], side)


def split(training: TableTraining, last: LastDecision, row: int, side: float) -> None:
    """Split the next state's values into the estimate that is being updated and the other one."""
    last.selector.count = last.options.count
    for action in range(last.options.count):
        gap = side * training.gaps[row + action]
        last.selector.values[action] = last.options.values[action] + gap
        last.evaluator.values[action] = last.options.values[action] - gap


def move_value(training: TableTraining, cell: int, error: float, side: float) -> None:
    """Move a cell by the learning rate's share of `error`."""
    alpha = training.alpha
    if training.averaging and not (len(training.uncounted) > 0 and training.uncounted[cell]):
        alpha = max(alpha, 1.0 / training.visits[cell])
    step = alpha * error
    if side != 0.0:  # one of two estimates moves, so their mean moves half as far
        step *= 0.5
        training.gaps[cell] += side * step
    training.table.values[cell] += step

    drift = training.drifts[cell] if training.touched[cell] == training.round else 0.0
    training.change += step * (2.0 * drift + step)
    training.drifts[cell], training.touched[cell] = drift + step, training.round


def end_round(training: TableTraining, progress: Progress) -> None:
    """Report how far the values moved in this round."""
    progress.change = max(training.change, 0.0)
    training.change = 0.0
    training.round += 1


class Note(Record):
    """In a shard, this keeps an update until the merge."""

    cell: int
    target: float
    side: float
    cuts_traces: bool


class Notebook(LastDecision):
    """This holds one seat's updates since the last merge."""

    _scratch = ("notes",)

    count: int
    notes: Buffer[Note]


def act(training: TableTraining, exploration: Exploration, book: Notebook, seat: Seat) -> None:
    """Choose the next action, and note what the last one teaches."""
    row = look_up(training.table, exploration, book.options, seat)
    if not seat.first:
        note = book.notes[book.count]
        book.count += 1
        note.cell, note.side = book.cell, draw_side(training, seat)
        note.target = target_of(training, book, row, note.side, seat)
        note.cuts_traces = seat.last or cuts_traces(training, book.options, seat)
    book.cell = row + seat.action


def learn_from_notes(training: TableTraining, book: Notebook) -> None:
    """Make the updates that a seat has noted."""
    for number in range(book.count):
        note = book.notes[number]
        update(training, book.traces, note.cell, note.target, note.side)
        if note.cuts_traces:
            book.traces.count = 0
    book.count = 0


class TableLearner(Learner):
    """This learner keeps a table. Its arrays are `values` and `visits`, and for Double Q also `gaps`.

    A table that came without visit counts also has `uncounted`, which marks the cells that were not 0.
    """

    settings: TableSettings
    figures = ("change",)
    optional_arrays = ("uncounted",)
    reads_bins = True
    learns_when_exported = True

    def __init__(self, space: Space, settings: TableSettings, seed: int) -> None:
        super().__init__(space, settings, seed)
        if (cells := math.prod(space.shape)) > MAX_CELLS:
            raise InputError(
                f"A table of {' x '.join(map(str, space.shape))} has {cells:,} cells, and the limit is "
                f"{MAX_CELLS:,}. Use fewer axes in task.state, or fewer bins in task.bins."
            )
        has_too_many_axes = len(space.shape) > MAX_NUMPY_AXES
        self.shape = (cells // len(space.actions), len(space.actions)) if has_too_many_axes else space.shape
        values = self._first_values()
        self.arrays = {"values": values, "visits": np.zeros(self.shape, np.int64)}
        if settings.rule == "double-q":
            self.arrays["gaps"] = np.zeros(self.shape)
        self.table = Table(axes=binnings(space.axes.values()), actions=len(space.actions), values=Buffer[float](values))

    def _first_values(self) -> NDArray[np.float64]:
        settings, values = self.settings, np.zeros(self.shape)  # which takes no memory until it is written
        if settings.initial_value:
            values.fill(settings.initial_value)
        if settings.initial_spread:
            values += np.random.default_rng(self.seed).uniform(-1, 1, values.shape) * settings.initial_spread
        return values

    def restore(self, stored: dict[str, NDArray[Any]]) -> None:
        if "uncounted" in stored:
            self.arrays.setdefault("uncounted", np.zeros(self.shape, bool))
        super().restore(stored)
        values = self.arrays["values"]
        if not self.arrays["visits"].any() and not np.array_equal(values, self._first_values()):
            self.arrays["uncounted"] = values != 0

    @functools.cached_property
    def training(self) -> TableTraining:
        settings, cells = self.settings, len(self.table.values)
        return TableTraining(
            table=self.table,
            update_rule=UPDATE_RULES.index(settings.rule),
            alpha=settings.alpha,
            averaging=settings.averaging,
            gamma=settings.gamma,
            trace_decay=settings.trace_decay,
            visits=Buffer[int](self.arrays["visits"]),
            gaps=Buffer[float](self.arrays.get("gaps", np.zeros(0))),
            drifts=Buffer[float].of(cells),
            touched=Buffer[int].of(cells),
            uncounted=Buffer[bool](self.arrays.get("uncounted", np.zeros(0, bool))),
        )

    def q_table(self) -> QTable | None:
        if self.shape != self.space.shape:  # its arrays have a row for each state, and no axis for each feature
            return None
        return QTable(self.arrays["values"], self.arrays["visits"], self.arrays.get("uncounted"))

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        if mode is Mode.LEARN:
            return Procedure(train, (self.training, exploration_for(self.settings, mode), LastDecision(), seat))
        return Procedure(play, (self.table, exploration_for(self.settings, mode), Options(), seat))

    def report(self, progress: Progress) -> Procedure:
        return Procedure(end_round, (self.training, progress))

    def merger(self, shards: int, worlds: int) -> Merger | None:
        return _TableMerger(self) if shards > 1 else None


class _TableMerger(NoteTaker):
    def __init__(self, learner: TableLearner) -> None:
        super().__init__(learner.settings.merge_every)
        self.training, self.exploration = learner.training, exploration_for(learner.settings, Mode.LEARN)

    def decision(self, shard: int, seat: Seat) -> Procedure:
        book = Notebook(notes=Buffer[Note](np.zeros(self.most_decisions, Note)))
        self.lessons.append(Procedure(learn_from_notes, (self.training, book)))
        return Procedure(act, (self.training, self.exploration, book, seat))
