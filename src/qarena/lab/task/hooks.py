"""Adapters from a task's functions, which ask for what they need by name, to the one form that a turn calls."""

import ast
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from qarena.compiler.source import definition, place, run_source
from qarena.core.axes import Axis, Choice
from qarena.errors import CodeError, unknown
from qarena.lab.task.turn import Hook, Hooks, finite, one_of

GIVEN = {"settings": "mind.settings", "memory": "mind.memory", "battle": "mind.battle", "rng": "seat.rng"}
WHEN_MISSING = {
    "reward": "return 0.0",
    "terminal": "return False",
    "due": "return seat.first or seat.duration >= mind.plan.hold",
    "allowed": "return True",
}


def _call(name: str, function: FunctionType, factors: Sequence[str]) -> str:
    """The source of a call that hands `function` what its parameters name."""
    picks = {factor: f"mind.plan.picks[action * {len(factors)} + {i}]" for i, factor in enumerate(factors)}
    on_offer, code = GIVEN | picks, function.__code__
    parameters = code.co_varnames[: code.co_argcount]
    if not parameters:
        raise CodeError(f"{place(function)}: {name}() needs a first parameter, for the robot.")
    for parameter in parameters[1:]:
        if parameter not in on_offer:
            raise CodeError(f"{place(function)}: {unknown('parameter', parameter, on_offer)}")
    return f"{name}({', '.join(['body', *(on_offer[parameter] for parameter in parameters[1:])])})"


def _returns(function: FunctionType) -> list[ast.Return]:
    return [node for node in ast.walk(definition(function)) if isinstance(node, ast.Return) and node.value]


def _state_lines(function: FunctionType, call: str, axes: Mapping[str, Axis], where: str) -> list[str]:
    returned = [node.value for node in _returns(function)]
    for value in returned:
        if isinstance(value, ast.Tuple) and len(value.elts) != len(axes):
            raise CodeError(
                f"{place(function, value.lineno)}: state() returns {len(value.elts)} numbers, but STATE has "
                f"{len(axes)}: {', '.join(axes)}."
            )
    bare = len(axes) == 1 and not any(isinstance(value, ast.Tuple) for value in returned)
    lines = [f"{''.join(f'value{i}, ' for i in range(len(axes))) if not bare else 'value0 '}= {call}"]
    for i, (name, axis) in enumerate(axes.items()):
        problem = f"{where}: state() gave {{}} for {name!r}, which must be "
        if isinstance(axis, Choice):
            check = f"one_of(float(value{i}), {axis.size}, {f'{problem}a whole number from 0 to {axis.size - 1}'!r})"
        else:
            check = f"finite(float(value{i}), {f'{problem}a finite number'!r})"
        lines.append(f"mind.sensed[{i}] = {check}")
    return lines


def _body(name: str, function: FunctionType, axes: Mapping[str, Axis], factors: Sequence[str]) -> list[str]:
    call = _call(name, function, factors)
    if name not in WHEN_MISSING and name != "state":
        return [call]
    returns = _returns(function)
    if not returns:
        raise CodeError(f"{place(function)}: {name}() must return a value.")
    where = place(function, returns[0].lineno if len(returns) == 1 else None)
    if name == "state":
        return _state_lines(function, call, axes, where)
    if name == "reward":
        return [f"return finite(float({call}), {f'{where}: reward() gave {{}}, which is not a finite number'!r})"]
    return [f"return bool({call})"]


def _adapter(name: str, function: Any, axes: Mapping[str, Axis], factors: Sequence[str]) -> Hook:
    lines = _body(name, function, axes, factors) if function else [WHEN_MISSING.get(name, "pass")]
    text = "\n    ".join([f"def task_{name}(body, mind, seat, action):", *lines])
    # It is named after the user's function, so that a wrong kind of result is reported there.
    filename = f"{place(function)}, in the use of {name}()" if function else name
    names = {"__name__": __name__, name: function, "finite": finite, "one_of": one_of}
    adapter: Hook = run_source(text, filename, names)[f"task_{name}"]
    return adapter


def hooks_of(names: Mapping[str, Any], axes: Mapping[str, Axis], factors: Sequence[str]) -> Hooks:
    return Hooks(*(_adapter(name, names.get(name), axes, factors) for name in Hooks._fields))
