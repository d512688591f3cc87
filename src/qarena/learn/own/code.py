"""The file of a user's learner: what it must define, and what each of its functions may ask for."""

import ast
import contextlib
import functools
import keyword
import math
import random
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager
from types import FunctionType
from typing import Annotated, Any, Literal, NamedTuple, Protocol

import numpy as np
import pydantic
from numpy.typing import NDArray

from qarena.compiler.source import place
from qarena.core.records import Record, fields
from qarena.core.settings import Settings
from qarena.definitions import (
    Mistakes,
    Nothing,
    arguments_for,
    check_settings,
    missing,
    parameters_of,
    place_of_result,
    record_from,
    returns_in,
    setting_values,
    unused_functions,
)
from qarena.errors import CodeError, InputError, most_similar
from qarena.learn.settings import OWN_KIND, LearnerSettings, OwnSettings

FUNCTIONS = ("arrays", "values", "choose", "learn", "fit")
DECLARATIONS = ("Settings", *FUNCTIONS)
MAX_NUMBERS = 25_000_000
MAX_ARRAYS, MAX_DIMENSIONS = 64, 8

_STATE = ("state", "inputs", "features")
_TRANSITION = ("action", "reward", "next_values", "next_action", "terminated", "truncated", "duration")
_IN_A_GAME = ("stored", "settings", "task_memory", *_STATE)
ON_OFFER = {
    "values": _IN_A_GAME,
    "choose": (*_IN_A_GAME, "values", "rounds", "rng"),
    "learn": (*_IN_A_GAME, *_TRANSITION, *(f"next_{form}" for form in _STATE), "rounds", "rng"),
    "fit": ("stored", "settings", *_STATE, "action", "target", "rng"),
}
"""What each compiled function may ask for by name, besides the learner's arrays."""
TABLE_VALUES, TABLE_VISITS, FIT_ERRORS = "table_values", "table_visits", "fit_errors"
"""The arrays that qarena stores beside the learner's own."""
RESERVED = {*(name for names in ON_OFFER.values() for name in names), TABLE_VALUES, TABLE_VISITS, FIT_ERRORS}
RESERVED |= {"checkpoint", "snapshot", "progress", "qarena"}  # these stand beside the arrays

_GLOBAL_RANDOM = threading.Lock()


class Source(Protocol):
    """The files of a learner."""

    @property
    def main(self) -> str: ...

    @property
    def texts(self) -> dict[str, str]: ...

    def run(self) -> dict[str, Any]: ...

    def place_of(self, name: str) -> str: ...

    def explaining_errors(self) -> AbstractContextManager[None]: ...


class Sizes(NamedTuple):
    """These are the sizes of a task, from which a learner makes its arrays."""

    states: int
    inputs: int
    features: int
    actions: int


class ArrayOutline(Settings):
    """This says what one of a learner's arrays is like."""

    shape: tuple[pydantic.PositiveInt, ...] = pydantic.Field(min_length=1, max_length=MAX_DIMENSIONS)
    kind: Literal["float", "int"]


class Outline(Settings):
    """A run stores this, so that a learner's arrays and figures can be read without running its code."""

    arrays: dict[Annotated[str, pydantic.Field(pattern=r"^\w+$")], ArrayOutline] = pydantic.Field(max_length=MAX_ARRAYS)
    has_loss: bool
    reads_bins: bool
    values_need_task: bool = False  # a state alone has no values, since `values` reads the task's memory

    @pydantic.model_validator(mode="after")
    def _fits(self) -> "Outline":
        if (count := sum(math.prod(array.shape) for array in self.arrays.values())) > MAX_NUMBERS:
            raise ValueError(f"the arrays hold {count:,} numbers, and the limit is {MAX_NUMBERS:,}")
        return self


class LearnerCode:
    """The definitions of a user's learner. Its file is run when they are first needed.

    A learner that a run has stored comes with its `outline`.
    """

    def __init__(self, open_source: Callable[[], Source], outline: Outline | None = None) -> None:
        self._open_source, self.outline = open_source, outline

    @functools.cached_property
    def source(self) -> Source:
        return self._open_source()

    @functools.cached_property
    def _names(self) -> dict[str, Any]:
        return self.source.run()

    @property
    def declarations(self) -> dict[str, Any]:
        return {name: self._names[name] for name in DECLARATIONS if name in self._names}

    @functools.cached_property
    def functions(self) -> dict[str, FunctionType]:
        return {name: value for name in FUNCTIONS if isinstance(value := self._names.get(name), FunctionType)}

    @functools.cached_property
    def settings_record(self) -> type[Record]:
        if "Settings" not in self._names:
            return Nothing
        where = self.source.place_of("Settings")
        record = record_from("Settings", self._names["Settings"], where, self._names)
        check_settings(record, OwnSettings.model_fields, where)
        return record

    def functions_to_debug(self) -> dict[str, FunctionType]:
        """Return a second copy of its functions, which as ordinary Python draw the numbers that they draw compiled."""
        from qarena.compiler.debugging import use_stand_ins

        use_stand_ins(names := self.source.run())
        return {name: names[name] for name in self.functions}

    def asks_for(self, *parameters: str) -> bool:
        """Return whether any of its compiled functions has one of these parameters."""
        functions = (self.functions[name] for name in ON_OFFER if name in self.functions)
        return any(name in parameters for function in functions for name in parameters_of(function))

    @property
    def _values_need_task(self) -> bool:
        return "task_memory" in parameters_of(self.functions["values"])

    def filled(self, settings: LearnerSettings, spare: Collection[str]) -> dict[str, Any]:
        """Return the whole `[learner]` section. Settings in `spare` are left out unless the learner has them."""
        assert isinstance(settings, OwnSettings)
        if settings.values != OWN_KIND and "values" not in spare:
            raise InputError("Set learner.values or learner.source, but not both.")
        declared = fields(self.settings_record)
        given = {name: value for name, value in settings.own.items() if name in declared or name not in spare}
        values = setting_values(self.settings_record, given, "learner", OwnSettings.model_fields)
        common = settings.model_dump(include=set(OwnSettings.model_fields))
        return common | {"values": OWN_KIND, "source": self.source.main} | values

    def new_settings(self, settings: OwnSettings) -> Record:
        """Return the record that its functions are given as `settings`."""
        return self.settings_record(**setting_values(self.settings_record, settings.own, "learner", ()))

    def start(self, sizes: Sizes, settings: OwnSettings, seed: int) -> tuple[Outline, dict[str, NDArray[Any]]]:
        """Check a new learner, and return its outline and its first arrays. All mistakes are raised at once."""
        mistakes, arrays = Mistakes(), None
        for message in (*self._lacking(settings), *self._never_called()):
            mistakes.add(message)
        if "arrays" in self.functions:
            with mistakes.noting():
                arrays = self._first_arrays(sizes, settings, seed)
        for name in ON_OFFER.keys() & self.functions.keys():
            with mistakes.noting():
                self._check_function(name, arrays)
        mistakes.report()
        assert arrays is not None
        outline = Outline(
            arrays={name: ArrayOutline(shape=array.shape, kind=_kind_of(array)) for name, array in arrays.items()},
            has_loss=gives_a_result(self.functions["learn"]),
            reads_bins=not self.asks_for("inputs", "features"),
            values_need_task=self._values_need_task,
        )
        return outline, arrays

    def _lacking(self, settings: OwnSettings) -> Iterator[str]:
        owner = f"{self.source.main}: the learner"
        for name in FUNCTIONS:
            if name in self._names and name not in self.functions:
                yield f"{self.source.place_of(name)}: {name} must be a plain function, since qarena calls it."
            elif name not in self._names and name != "fit":
                yield missing(f"{name}()", self._names, DECLARATIONS, owner)
        if settings.from_table and "fit" not in self._names:
            yield f"{owner} has no fit(), which learner.from_table needs."
        elif settings.from_table and "values" in self.functions and self._values_need_task:
            yield f"{owner} asks for task_memory in values(), so it cannot be fitted to learner.from_table."

    def _never_called(self) -> Iterator[str]:
        for function, line in unused_functions(self.source.texts[self.source.main]):
            if function not in FUNCTIONS and (near := most_similar(function, FUNCTIONS - self._names.keys(), 0.75)):
                yield f"{self.source.main}:{line}: nothing calls {function}(). Did you mean {near}()?"

    def _check_function(self, name: str, arrays: Collection[str] | None) -> None:
        function = self.functions[name]
        if arrays is not None:
            arguments_for(function, parameters_of(function), dict.fromkeys([*arrays, *ON_OFFER[name]]))
        if name in ("values", "choose"):
            place_of_result(name, function)

    def _first_arrays(self, sizes: Sizes, settings: OwnSettings, seed: int) -> dict[str, NDArray[Any]]:
        function = self.functions["arrays"]
        on_offer = {"sizes": sizes, "settings": self.new_settings(settings), "seed": seed}
        arguments = arguments_for(function, parameters_of(function), on_offer)
        with self.source.explaining_errors(), _seeded(seed):
            made = function(*arguments)
        where = place(function)
        if not (isinstance(made, Mapping) and 1 <= len(made) <= MAX_ARRAYS):
            raise CodeError(f"{where}: arrays() must return a dictionary of 1 to {MAX_ARRAYS} NumPy arrays, by name.")
        arrays = {name: _as_array(name, value, where) for name, value in made.items()}
        if (count := sum(array.size for array in arrays.values())) > MAX_NUMBERS:
            raise CodeError(f"{where}: the arrays hold {count:,} numbers, and the limit is {MAX_NUMBERS:,}.")
        return arrays


def gives_a_result(function: FunctionType) -> bool:
    return any(ast.unparse(node) != "return None" for node in returns_in(function))


def _kind_of(array: NDArray[Any]) -> Literal["float", "int"]:
    return "float" if array.dtype.kind == "f" else "int"


def _as_array(name: Any, value: Any, where: str) -> NDArray[Any]:
    if not (isinstance(name, str) and name.isidentifier() and name[0] != "_" and not keyword.iskeyword(name)):
        raise CodeError(f"{where}: the array {name!r} needs a name that starts with a letter, as a parameter has.")
    if name in RESERVED:
        raise CodeError(f"{where}: the array {name!r} needs another name, since qarena uses that one.")
    with contextlib.suppress(ValueError):
        array = np.asarray(value)
        if array.dtype.kind in "biuf" and array.size and 1 <= array.ndim <= MAX_DIMENSIONS:
            return array
    raise CodeError(f"{where}: {name!r} must be an array of numbers. For a single number, use np.zeros(1).")


@contextlib.contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Let `random` and `numpy.random` follow the run's seed for a while. The runs of a sweep share those two."""
    with _GLOBAL_RANDOM:
        states = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(divmod(seed, 2**32))
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])
