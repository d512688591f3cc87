"""What the rest of qarena needs from any learner."""

import abc
import enum
import functools
import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Choice, Space
from qarena.core.links import call
from qarena.core.random import derive
from qarena.core.records import Buffer, Record, as_array
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.learn.exploration import FORBIDDEN, NEVER, Exploration, Options
from qarena.learn.procedures import Procedure
from qarena.learn.settings import ExplorationSettings, LearnerSettings
from qarena.learn.shards import Merger

if TYPE_CHECKING:
    from qarena.learn.network.layers import Network


class Mode(enum.Enum):
    """A mode says how a learner's seat chooses, and whether it learns."""

    LEARN = "explores and learns"
    GREEDY = "takes the best action, breaking ties at random"
    UNIFORM = "the untrained control: any allowed action, with equal chances"


def exploration_for(settings: ExplorationSettings, mode: Mode) -> Exploration:
    """Return the record by which `choose` explores in a mode."""
    if mode is not Mode.LEARN:
        return Exploration(start=1.0 if mode is Mode.UNIFORM else 0.0)
    boltzmann = settings.exploration == "boltzmann"
    return Exploration(
        boltzmann=boltzmann,
        start=settings.temperature if boltzmann else settings.epsilon,
        decay_rounds=settings.decay_rounds,
        decay_to=settings.decay_to,
        exponential=settings.schedule == "exponential",
        cutoff_round=NEVER if settings.cutoff_round is None else settings.cutoff_round,
    )


class Progress(Record):
    """This holds a learner's own figures for the round that has just ended. A learner fills those that it has."""

    change: float  # the sum of squared changes of the values
    loss: float
    cases: float


def report_nothing(progress: Progress) -> None:
    """End a round for a learner that has no figures."""


class QTable(NamedTuple):
    """These arrays describe a table's cells, with an axis for each feature and a last one for the action."""

    values: NDArray[np.float64]
    visits: NDArray[np.int64]
    uncounted: NDArray[np.bool_] | None = None  # the cells that were learned elsewhere, where nobody counted visits

    def learned(self) -> NDArray[np.bool_]:
        """Mark the cells whose values say something."""
        return self.visits > 0 if self.uncounted is None else (self.visits > 0) | self.uncounted


class Learner(abc.ABC):
    """A learner holds trained values, and makes the decisions of any number of seats with them.

    A new kind fills `arrays` in its constructor and writes `decision`. Everything else has a default.
    """

    figures: tuple[str, ...] = ()
    """The fields of `Progress` that its `report` fills."""
    arrays: dict[str, NDArray[Any]]
    """All that it has learned, as a run stores it. Compiled code shares this memory: change it in place."""
    optional_arrays: tuple[str, ...] = ()
    """The names of arrays that only some runs have. `restore` is given those that are there, and they never change."""
    reads_bins = False
    """Whether it sees only the bin of each feature. A replay then shows the bins."""
    sets_controls = False
    """Whether it gives the numbers of a continuous action itself, in place of choosing among their levels."""
    learns_when_exported = False
    """Whether it can go on learning in a real game, and save its `changing_arrays` there."""
    runs_users_code = False
    """Whether its decisions run code that a user wrote. A report then does not ask it for any."""
    debug = False
    """Whether a user's code stays uncompiled when the learner runs it outside any seat."""

    def __init__(self, space: Space, settings: LearnerSettings, seed: int) -> None:
        self.space, self.settings, self.seed = space, settings, seed
        self.arrays = {}

    @abc.abstractmethod
    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        """Return the procedure that sets `seat.action` at each decision. Its last record must be the seat.

        Only in `Mode.LEARN` may it write to anything that seats share.
        """

    def member(self, number: int) -> "Learner":
        """Return the learner of a team's member with this number. Unless each has its own, that is this one."""
        return self

    def decision_beside(self, mind: Record, seat: Seat, mode: Mode) -> Procedure:
        """Return the decision for a robot whose task keeps its notes in `mind`. Most learners do without them."""
        return self.decision(seat, mode)

    def merger(self, shards: int, worlds: int) -> Merger | None:
        """Return its way of learning from so many worlds in so many shards.

        With None it learns by its `decision`, one step after another, which rules out more than one shard.
        """
        return None

    def report(self, progress: Progress) -> Procedure:
        """Return the procedure that runs at the end of each training round."""
        return Procedure(report_nothing, (progress,))

    def options(self, decision: Procedure) -> Options:
        """Return the values and chances behind the latest choice of one of its decisions.

        They are the `Options` that is one of the decision's records, or the field `options` of one.
        """
        for record in decision.records:
            if isinstance(options := getattr(record, "options", record), Options):
                return options
        raise InputError(f"The decision of {type(self).__name__} needs an Options among its records.")

    def explain(self, decision: Procedure) -> dict[str, Any]:
        """Say why one of its decisions made its latest choice, in a form that JSON can hold.

        `options` has each action's `value` (None if it was not `allowed`) and `chance`, and where cases had a say
        the `recalled` and `blended` values. `rules` are the rule cases that applied, and `cases` the nearest ones.
        A kind may add texts for a replay: the `cause` of the choice, what its `values_are`, or a `remark` on its cases.
        """
        seat, options, actions = cast(Seat, decision.records[-1]), self.options(decision), self.space.actions
        allowed = [value > FORBIDDEN for value in options.values[: len(actions)]]
        return {
            "observation": dict(zip(self.space.axes, seat.observation, strict=False)),
            "action": actions[seat.action],
            "options": [
                {
                    "action": name,
                    "allowed": allowed[number],
                    "value": options.values[number] if allowed[number] else None,
                    "chance": options.weights[number] / options.total,
                }
                for number, name in enumerate(actions)
            ],
            "rules": [],
            "cases": [],
            "followed_case": False,
        }

    def experience(self) -> dict[str, NDArray[Any]]:
        """Return views of what training has gathered besides `arrays`, such as a replay memory.

        Playing needs none of it. A run stores it by these names, so they are part of the stored format.
        """
        return {}

    def changing_arrays(self) -> dict[str, Any]:
        """Return the arrays that a robot saves if it learns in a real game, as its `Mode.LEARN` records hold them."""
        saved = {name: array for name, array in self.arrays.items() if name not in self.optional_arrays}
        return {name: (Buffer[float] if a.dtype.kind == "f" else Buffer[int])(a) for name, a in saved.items()}

    def prepare_to_store(self) -> None:  # noqa: B027
        """Bring any of its `arrays` that are worked out from the others up to date."""

    def outline(self) -> dict[str, Any]:
        """Return what a run must store, besides the settings, to make this learner again without its code."""
        return {}

    def q_table(self) -> QTable | None:
        """Return the table that holds its values, if any. `restore` takes them as `values` and `visits`."""
        return None

    def as_network(self) -> "Network | None":
        """Return the network that gives its values, if there is one."""
        return None

    def start_from(self, other: "Learner") -> None:
        """Take its first values from the learner of the run that `settings.source_run` names."""
        raise InputError(f"a {self.settings.values} learner cannot start from another run.")

    def take_over(self, other: "Learner") -> None:
        """Copy the arrays that it shares by name with a learner of its kind. Its others stay as they are."""
        names = {*self.arrays, *self.optional_arrays}
        self.restore(self.arrays | {name: array for name, array in other.member(0).arrays.items() if name in names})

    def fit_errors(self) -> NDArray[np.float64]:
        """Return the RMS error after each epoch of the fit that `start_from` made."""
        return self.arrays.get("fit_errors", np.zeros(0))

    def cases(self) -> list[dict[str, Any]]:
        """Return its rule cases, then its learned cases."""
        return []

    def restore(self, stored: dict[str, NDArray[Any]]) -> None:
        """Take over stored values, or raise InputError if they do not fit."""
        restore_arrays(self.arrays, stored)


def restore_arrays(arrays: dict[str, NDArray[Any]], stored: dict[str, NDArray[Any]]) -> None:
    """Copy into each of `arrays` the stored one of its name, once that is known to fit."""
    for name, array in arrays.items():
        if name not in stored or stored[name].shape != array.shape:
            raise InputError(f"{name!r} should be an array of shape {array.shape}")
        if stored[name].dtype.kind != array.dtype.kind or not np.isfinite(stored[name]).all():
            raise InputError(f"{name!r} should hold finite numbers of type {array.dtype}")
        # Memory that is never written takes no room, so the empty part of an array is left alone.
        new, bits = np.asarray(stored[name], array.dtype), f"u{array.itemsize}"
        np.copyto(array, new, where=array.view(bits) != new.view(bits))


class Agent:
    """An agent drives a learner from Python, in an environment that is not one of qarena's games."""

    def __init__(self, learner: Learner, mode: Mode = Mode.LEARN) -> None:
        self.learner, self.seat = learner, Seat()
        self.seat.learner_rng.state = derive(learner.seed, 0)
        self.decision = learner.decision(self.seat, mode)
        self._decide = functools.partial(call, self.decision.link())

    def start(self, observation: Sequence[float]) -> int:
        """Begin an episode, and return its first action."""
        self.seat.first = True
        return self._choose(observation)

    def step(self, observation: Sequence[float], reward: float, terminated: bool, truncated: bool) -> int:
        """Learn from what the last action led to, and return the next action."""
        if not np.isfinite(reward):
            raise InputError(f"A reward must be finite, not {reward}.")
        seat = self.seat
        seat.first, seat.reward, seat.duration = False, reward, 1
        seat.terminated, seat.last = terminated, terminated or truncated
        action = self._choose(observation)
        if seat.last:
            seat.rounds_done += 1
        seat.terminated = seat.last = False
        return action

    def _choose(self, observation: Sequence[float]) -> int:
        axes = self.learner.space.axes
        try:
            numbers = np.asarray(observation, float).ravel()
        except (TypeError, ValueError):
            raise InputError(f"Expected numbers for {', '.join(axes)}, but got {reprlib.repr(observation)}.") from None
        if len(numbers) != len(axes):
            raise InputError(f"Expected {len(axes)} numbers ({', '.join(axes)}), but got {len(numbers)}.")
        for (name, axis), number in zip(axes.items(), numbers.tolist(), strict=True):
            if not np.isfinite(number) or (isinstance(axis, Choice) and number not in range(axis.size)):
                expected = f"a whole number from 0 to {axis.size - 1}" if isinstance(axis, Choice) else "finite"
                raise InputError(f"{name} must be {expected}, not {number:g}.")
        as_array(self.seat.observation)[: len(numbers)] = numbers
        self._decide()
        return self.seat.action
