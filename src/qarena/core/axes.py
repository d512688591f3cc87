"""How a task describes the numbers that it senses. Tables bin by it, networks scale by it, reports label by it."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from qarena.errors import InputError

MAX_BINS = 10_000


def _plain(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if not isinstance(value, list | tuple | range):
        return value
    _check_count(len(value) or 1)
    return tuple(map(_plain, value))


def _make_plain(axis: "Axis") -> None:
    """Users give NumPy's numbers and arrays too, but an axis is stored as JSON and as source."""
    for name, value in vars(axis).items():
        object.__setattr__(axis, name, _plain(value))


def _check_count(count: int) -> None:
    if not isinstance(count, int) or not 1 <= count <= MAX_BINS:
        raise InputError(f"an axis has from 1 to {MAX_BINS:,} bins, not {count!r}")


@dataclass(frozen=True)
class Range:
    """This axis is for a number that usually lies between `low` and `high`, as in `Range(0, 800, bins=[150, 400])`.

    `bins` is a count of equal bins, or the rising edges between bins. A value on an edge belongs to the bin
    above it. The first and the last bin also take all values outside the range.

    In `ACTIONS`, it stands for a continuous control. A Q-learner then chooses among its `levels`.
    """

    low: float
    high: float
    bins: int | Sequence[float] = 4
    unit: str = ""

    def __post_init__(self) -> None:
        _make_plain(self)
        _check_count(self.size)
        if not -math.inf < self.low < self.high < math.inf:
            raise InputError(f"a Range needs a finite low below its high, not {self.low} and {self.high}")
        if not all(a < b for a, b in itertools.pairwise((-math.inf, *self.edges, math.inf))):
            raise InputError(f"bin edges must be finite and rise, and {list(self.edges)} do not")

    @property
    def size(self) -> int:
        return len(self.bins) + 1 if isinstance(self.bins, Sequence) else self.bins

    @property
    def edges(self) -> tuple[float, ...]:
        if isinstance(self.bins, Sequence):
            return tuple(map(float, self.bins))
        return tuple(self.low + (self.high - self.low) * i / self.bins for i in range(1, self.bins))

    @property
    def levels(self) -> tuple[float, ...]:
        """These are as many evenly spaced numbers as it has bins, from `low` to `high`. One alone is in the middle."""
        if self.size == 1:
            return ((self.low + self.high) / 2,)
        return tuple(np.linspace(self.low, self.high, self.size).tolist())

    @property
    def labels(self) -> list[str]:
        edges = [f"{edge:.4g}" for edge in self.edges]
        between = [f"{a} to {b}" for a, b in itertools.pairwise(edges)]
        return [f"under {edges[0]}", *between, f"{edges[-1]} or more"] if edges else ["any"]

    @property
    def centres(self) -> list[float]:
        """This is a typical value of each bin."""
        bounds = (min((self.low, *self.edges)), *self.edges, max((self.high, *self.edges)))
        middles = [(a + b) / 2 for a, b in itertools.pairwise(bounds)]
        if self.edges and middles[0] == self.edges[0]:
            middles[0] = math.nextafter(middles[0], -math.inf)
        return middles


@dataclass(frozen=True)
class Angle:
    """This axis is for a direction in radians. It cuts the circle into `bins` equal sectors.

    The first sector is centred on 0. With `centred=False`, it starts at 0.
    """

    bins: int = 4
    centred: bool = True
    unit = "degrees"  # of the labels

    def __post_init__(self) -> None:
        _make_plain(self)
        _check_count(self.bins)

    @property
    def size(self) -> int:
        return self.bins

    @property
    def start(self) -> float:
        """This is the angle at which the first sector starts."""
        return -math.pi / self.bins if self.centred else 0.0

    @property
    def labels(self) -> list[str]:
        edges = [math.degrees(self.start) + 360 * i / self.bins for i in range(self.bins + 1)]
        return [f"{a:.4g} to {b:.4g}" for a, b in itertools.pairwise(edges)]

    @property
    def centres(self) -> list[float]:
        return [self.start + math.tau * (i + 0.5) / self.bins for i in range(self.bins)]


@dataclass(frozen=True)
class Choice:
    """This axis is for a whole number from 0 that picks one of several cases. Give their names, or their count."""

    cases: int | Sequence[str]
    unit = ""

    def __post_init__(self) -> None:
        _make_plain(self)
        _check_count(self.size)

    @property
    def size(self) -> int:
        return len(self.cases) if isinstance(self.cases, list | tuple) else self.cases  # type: ignore[return-value]

    @property
    def labels(self) -> list[str]:
        return [str(case) for case in (range(self.cases) if isinstance(self.cases, int) else self.cases)]

    @property
    def centres(self) -> list[float]:
        return [float(case) for case in range(self.size)]


Flag = Choice(("no", "yes"))
"""This axis is for a bool. It has the two bins "no" and "yes"."""

Axis = Range | Angle | Choice
KINDS: dict[str, type[Axis]] = {kind.__name__: kind for kind in (Range, Angle, Choice)}


@dataclass(frozen=True)
class Space:
    """This is what a learner knows of a task: the axes of its features and its actions, by name."""

    axes: dict[str, Axis]
    actions: tuple[str, ...]
    controls: dict[str, Range] = dataclasses.field(default_factory=dict)
    """The parts of a continuous action, if the task has one. `actions` are then the combinations of their levels."""

    @property
    def shape(self) -> tuple[int, ...]:
        """This is the shape of a table: the bins of each axis, and then the actions."""
        return (*(axis.size for axis in self.axes.values()), len(self.actions))

    def typical_observation(self, state: int) -> list[float]:
        """Return an observation that falls in the state with this number."""
        states = math.prod(self.shape[:-1])
        if not 0 <= state < states:
            raise InputError(f"A state is a number from 0 to {states - 1}, not {state}.")
        bins = np.unravel_index(state, self.shape[:-1])
        return [axis.centres[index] for axis, index in zip(self.axes.values(), bins, strict=True)]

    def to_json(self) -> dict[str, object]:
        controls = {"controls": _described(self.controls)} if self.controls else {}
        return {"axes": _described(self.axes), "actions": list(self.actions), **controls}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Space":
        axes, actions = _read(stored["axes"], KINDS), tuple(stored["actions"])
        controls = _read(stored.get("controls", ()), {"Range": Range})
        texts = (*axes, *controls, *(axis.unit for axis in (*axes.values(), *controls.values())), *actions)
        if not (axes and actions and all(isinstance(text, str) for text in texts)):
            raise InputError("its space needs axes and actions, with texts for their names and units.")
        return cls(axes, actions, controls)


def _described(axes: Mapping[str, Axis]) -> list[dict[str, Any]]:
    return [{"name": name, "kind": type(axis).__name__, **dataclasses.asdict(axis)} for name, axis in axes.items()]


def _read(described: Iterable[Any], kinds: Mapping[str, type[Axis]]) -> dict[str, Any]:
    return {axis.pop("name"): kinds[axis.pop("kind")](**axis) for axis in map(dict, described)}
