"""What the verbs share: checks of their arguments."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pydantic import PositiveInt

from qarena import engines
from qarena.core.settings import validated
from qarena.errors import InputError, unknown
from qarena.lab.opponents.lookup import Who, is_function
from qarena.lab.sweeps.sweep import Sweep

Settings = Mapping[str, Any]
"""Settings by their dotted names, such as {"learner.alpha": 0.05}."""
FUNCTIONS_PLACE = (
    "A function plays only single matches in the simulator, and the environments, since nothing can store it. "
    "For anything else, write its network as ONNX, and use qarena.import_policy."
)


def checked_count(name: str, value: int | None) -> Any:
    return None if value is None else validated(PositiveInt, value, name)


def check_apart(verb: str, given: Sequence[Any]) -> None:
    if strange := [each for each in given if not isinstance(each, str | os.PathLike | Sweep)]:
        raise InputError(
            f"{verb}() takes each name, path or run as an argument of its own, as in {verb}(*a_list), "
            f"and options by their names. It was given {reprlib.repr(strange[0])}."
        )


def with_functions(verb: str, given: Sequence[Any], is_plain_match: bool) -> tuple[Any, ...]:
    """Return the players, with each function made into one that plays the default recipe's task."""
    check_apart(verb, [each for each in given if not is_function(each)])
    if not any(map(is_function, given)):
        return tuple(given)
    if not is_plain_match:
        raise InputError(FUNCTIONS_PLACE)
    from qarena.envs import player

    return tuple(player(each) if callable(each) else each for each in given)


def listed_opponents(vs: Who | Sequence[Who] | None) -> list[Who]:
    listed = [] if vs is None else list(vs) if isinstance(vs, Iterable) and not isinstance(vs, str) else [vs]
    if is_function(vs) or any(map(is_function, listed)):
        raise InputError(FUNCTIONS_PLACE)
    if strange := [each for each in listed if not isinstance(each, Who)]:
        raise InputError(f"vs takes names, paths and runs. It was given {reprlib.repr(strange[0])}.")
    return listed


def checked_engine(engine: str, debug: bool = False) -> str:
    if engine not in (known := (engines.SIMULATOR, *engines.MODULES)):
        raise unknown("engine", engine, known)
    if debug and engine != engines.SIMULATOR:
        raise InputError(f"--debug is for the simulator, not for --engine {engine}.")
    return engine
