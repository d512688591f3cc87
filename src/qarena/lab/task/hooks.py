"""Adapters from a task's functions, which ask for what they need by name, to the one form that a turn calls."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

from qarena.compiler.source import place
from qarena.core.axes import Choice
from qarena.definitions import Mistakes, arguments_for, generated, parameters_of, place_of_result, returns_in
from qarena.errors import CodeError
from qarena.lab.task.declarations import GIVEN, Declarations
from qarena.lab.task.interface import ROUND_ENDED
from qarena.lab.task.turn import Hook, Hooks

WHEN_MISSING = {
    "reward": ["return 0.0"],
    "terminal": ["return False"],
    "due": ["return seat.first or seat.duration >= mind.plan.hold"],
    "allowed": ["return True"],
}


class _Adapters:
    """Each method gives the lines of the adapter with its name."""

    def __init__(self, declared: Declarations, mistakes: Mistakes) -> None:
        self.declared, self.functions, self.mistakes = declared, declared.functions, mistakes
        count = len(declared.factors)
        picks = {factor: f"mind.plan.picks[action * {count} + {i}]" for i, factor in enumerate(declared.factors)}
        self.on_offer = GIVEN | picks

    def call(self, name: str, extra: Mapping[str, str] | None = None) -> str:
        """Return the source of a call that hands a function what its parameters name."""
        function = self.functions[name]
        robot, *others = parameters_of(function) or [""]
        if not robot or robot in (extra or {}):
            raise CodeError(f"{place(function)}: {name}() needs a first parameter, for the robot.")
        on_offer = self.on_offer | dict(extra or {})
        if "ACTIONS" in self.declared.faulty:  # any name may be one of its keys
            on_offer = dict.fromkeys(others, "action") | on_offer
        return f"{name}({', '.join(['body', *arguments_for(function, others, on_offer)])})"

    def lines(self, name: str, write: Callable[[str], list[str]]) -> list[str]:
        """Return what `write` makes for a function, or what is done without it if it is missing or faulty."""
        if name in self.functions:
            with self.mistakes.noting():
                return write(name)
        return WHEN_MISSING.get(name, [])

    def command(self, name: str) -> list[str]:
        return [self.call(name)]

    def question(self, name: str) -> list[str]:
        call = self.call(name)
        place_of_result(name, self.functions[name])
        return [f"return bool({call})"]

    def reward(self, name: str) -> list[str]:
        call, where = self.call(name), place_of_result(name, self.functions[name])
        return [f"return finite(float({call}), {f'{where}: reward() gave {{}}, which is not a finite number'!r})"]

    def state(self, name: str) -> list[str]:
        function, axes = self.functions[name], self.declared.axes
        call, where = self.call(name), place_of_result(name, function)
        if not axes:
            return []
        returned = [node.value for node in returns_in(function)]
        for value in returned:
            if isinstance(value, ast.Tuple) and len(value.elts) != len(axes):
                raise CodeError(
                    f"{place(function, value.lineno)}: state() returns {len(value.elts)} numbers, but STATE has "
                    f"{len(axes)}: {', '.join(axes)}."
                )
        bare = len(axes) == 1 and not any(isinstance(value, ast.Tuple) for value in returned)
        lines = [f"{''.join(f'value{i}, ' for i in range(len(axes))) if not bare else 'value0 '}= {call}"]
        for i, (feature, axis) in enumerate(axes.items()):
            problem = f"{where}: state() gave {{}} for {feature!r}, which must be "
            if isinstance(axis, Choice):
                message = f"{problem}a whole number from 0 to {axis.size - 1}"
                lines.append(f"mind.sensed[{i}] = one_of(float(value{i}), {axis.size}, {message!r})")
            else:
                lines.append(f"mind.sensed[{i}] = finite(float(value{i}), {f'{problem}a finite number'!r})")
        return lines

    def handler_call(self, name: str, extra: Mapping[str, str] | None = None) -> str:
        call, function = self.call(name, extra), self.functions[name]
        given = (node for node in returns_in(function) if ast.unparse(node) != "return None")
        if result := next(given, None):
            raise CodeError(
                f"{place(function, result.lineno)}: nothing uses what {name}() returns. To pay a reward, add it to a "
                "field of Memory. Then return that field from reward(), and set it to 0."
            )
        return call

    def handler(self, name: str) -> list[str]:
        call = self.handler_call(name, {"event": "event"})
        return [f"    if event.kind == {self.declared.events[name]}:", f"        {call}"]

    def round_ended(self, name: str) -> list[str]:
        return ["if seat.last:", f"    {self.handler_call(name)}"]

    def handlers(self) -> list[str]:
        """Return the lines that hand each of the turn's events to its handler, in the order in which they come."""
        each = [line for name in self.declared.events for line in self.lines(name, self.handler)]
        loop = ["for index in range(body.event_count):", "    event = body.events[index]", *each] if each else []
        return loop + self.lines(ROUND_ENDED, self.round_ended)

    def adapter(self, name: str, lines: list[str]) -> Hook:
        function = self.functions.get(name)
        # It is named after the user's function, so that a wrong kind of result is reported there.
        filename = f"{place(function)}, in the use of {name}()" if function else name
        names: dict[str, Any] = {used: self.functions[used] for used in self.functions if f"{used}(" in "".join(lines)}
        return generated(f"task_{name}(body, mind, seat, action)", lines, filename, names)


def hooks_of(declared: Declarations, mistakes: Mistakes) -> Hooks:
    """Return an adapter for each hook. A function with a mistake in its parameters or its result is left out."""
    write = _Adapters(declared, mistakes)
    bodies = {
        "observe": write.handlers() + write.lines("observe", write.command),
        "reward": write.lines("reward", write.reward),
        "terminal": write.lines("terminal", write.question),
        "due": write.lines("due", write.question),
        "state": write.lines("state", write.state),
        "allowed": write.lines("allowed", write.question),
        "act": write.lines("act", write.command),
        "steer": write.lines("steer", write.command),
    }
    return Hooks(**{name: write.adapter(name, lines) for name, lines in bodies.items()})
