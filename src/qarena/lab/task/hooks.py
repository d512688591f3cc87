"""Adapters from a task's functions, which ask for what they need by name, to the one form that a turn calls.

A function that yields is run a turn at a time. Where it waits is kept in a field of the mind that has its name.
"""

import ast
import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any

from qarena.compiler.source import place
from qarena.core.axes import Choice
from qarena.core.named import named, numbers_of
from qarena.core.primitives import clear, copy
from qarena.core.routines import Routine, proceed
from qarena.definitions import Mistakes, arguments_for, generated, parameters_of, place_of_result, returns_in
from qarena.errors import CodeError
from qarena.lab.task.declarations import GIVEN, Declarations
from qarena.lab.task.interface import ON_MESSAGE, ROUND_ENDED
from qarena.lab.task.messages import GIVEN_WITH_MESSAGE, HELPERS, receiving, sending
from qarena.lab.task.turn import Hook, Hooks

WHEN_MISSING = {
    "reward": ["return 0.0"],
    "terminal": ["return False"],
    "due": ["return seat.first or seat.duration >= mind.plan.hold"],
    "allowed": ["return True"],
}


class Adapters:
    """The adapters of one task. A function with a mistake in its parameters or its result is noted, and left out."""

    def __init__(self, declared: Declarations, mistakes: Mistakes) -> None:
        self._declared, self._functions, self._mistakes = declared, declared.functions, mistakes
        self._names: dict[str, Any] = {each.__name__: each for each in (named, numbers_of, proceed, clear, copy)}
        self._names |= declared.functions | HELPERS
        self._on_offer = GIVEN | (GIVEN_WITH_MESSAGE if declared.message else {})
        self._on_offer |= {factor: self._choice(factor) for factor in declared.factors}
        self.fields: dict[str, Any] = {}
        """What the mind needs for the functions that wait."""
        handlers = self._handlers()
        act, steer = self._lines("act", self._act), self._lines("steer", self._steer)
        due = self._lines("due", self._question)
        if "act" in self.fields and act:
            due = self._due_when_act_ends()
        if "interrupted" in self.fields:
            due = ["if mind.interrupted and not seat.first:", "    return False", *due]
            steer = ["if not mind.interrupted:", *(f"    {line}" for line in steer)] if steer else []
        if declared.message:
            handlers = [*receiving(declared.message, self._lines(ON_MESSAGE, self._on_message)), *handlers]
            steer = [*steer, *sending(declared.message)]
        forget = [f"    clear(mind.{name})" for name, kind in self.fields.items() if kind is Routine]
        bodies = {
            "observe": [*(["if seat.new_round:", *forget] if forget else []), *handlers],
            "reward": self._lines("reward", self._reward),
            "terminal": self._lines("terminal", self._question),
            "due": due,
            "state": self._lines("state", self._state),
            "allowed": self._lines("allowed", self._question),
            "act": act,
            "steer": steer,
        }
        bodies["observe"] += self._lines("observe", lambda name: [self._call(name)])
        self.hooks = Hooks(**{name: self._adapter(name, lines) for name, lines in bodies.items()})

    def _choice(self, factor: str) -> str:
        """Return the source of what the current action has chosen for one of its parts."""
        declared = self._declared
        number = list(declared.factors).index(factor)
        index = f"mind.plan.picks[action * {len(declared.factors)} + {number}]"
        if declared.interface == 1:
            return index
        choices = self._names[f"CHOICES_{number}"] = declared.factors[factor]
        if control := declared.controls.get(factor):
            exact = f"{control.low!r} + (seat.controls[{number}] + 1.0) * {(control.high - control.low) / 2!r}"
            # Before a round's first decision, the controls are still those of the round before.
            return f"({exact} if seat.continuous and not seat.first else CHOICES_{number}[{index}])"
        if not all(type(choice) is str for choice in choices):
            return f"CHOICES_{number}[{index}]"
        return f"named({index}, CHOICES_{number}, {declared.has_a_dictionary_of(choices)})"

    def _adapter(self, name: str, lines: list[str]) -> Hook:
        function = self._functions.get(name)
        # It is named after the user's function, so that a wrong kind of result is reported there.
        filename = f"{place(function)}, in the use of {name}()" if function else name
        used = {word: self._names[word] for word in re.findall(r"\w+", " ".join(lines)) if word in self._names}
        return generated(f"task_{name}(body, mind, seat, action)", lines, filename, used)

    def _lines(self, name: str, write: Callable[[str], list[str]]) -> list[str]:
        """Return what `write` makes for a function, or what is done without it if it is missing or faulty."""
        if name in self._functions:
            with self._mistakes.noting():
                return write(name)
        return WHEN_MISSING.get(name, [])

    def _waits(self, name: str) -> bool:
        return inspect.isgeneratorfunction(self._functions.get(name))

    def _call(self, name: str, extra: Mapping[str, str] | None = None, may_wait: bool = False) -> str:
        """Return the source of a call that hands a function what its parameters name."""
        function = self._functions[name]
        robot, *others = parameters_of(function) or [""]
        if not robot or robot in (extra or {}):
            raise CodeError(f"{place(function)}: {name}() needs a first parameter, for the robot.")
        if self._waits(name) and not may_wait:
            raise CodeError(f"{place(function)}: {name}() cannot yield. Only act(), steer() and event handlers wait.")
        on_offer = self._on_offer | dict(extra or {})
        if "ACTIONS" in self._declared.faulty:  # any name may be one of its keys
            on_offer = dict.fromkeys(others, "action") | on_offer
        return f"{name}({', '.join(['body', *arguments_for(function, others, on_offer)])})"

    def _proceed(self, name: str, extra: Mapping[str, str] | None = None) -> str:
        """Return the source that starts a generator, or lets it go on. That is true for as long as it waits."""
        source = f"proceed(mind.{name}, {self._call(name, extra, may_wait=True)})"
        self.fields[name] = Routine
        return source

    def _act(self, name: str) -> list[str]:
        return ["clear(mind.act)", self._proceed(name)] if self._waits(name) else [self._call(name)]

    def _due_when_act_ends(self) -> list[str]:
        """The next decision is made in the very turn in which `act` ends. The task's own `due` can cut it short."""
        early = self._lines("due", lambda name: [f"if {self._call(name)}:", "    return True"])
        cutting_short = early if early is not WHEN_MISSING["due"] else []
        return [*cutting_short, f"return not (mind.act.step != 0 and {self._proceed('act')})"]

    def _steer(self, name: str) -> list[str]:
        """One that has waited and now ends begins again at once."""
        if not self._waits(name):
            return [self._call(name)]
        return [f"if not (mind.steer.step != 0 and {self._proceed(name)}):", f"    {self._proceed(name)}"]

    def _question(self, name: str) -> list[str]:
        call = self._call(name)
        place_of_result(name, self._functions[name])
        return [f"return bool({call})"]

    def _reward(self, name: str) -> list[str]:
        call, where = self._call(name), place_of_result(name, self._functions[name])
        return [f"return finite(float({call}), {f'{where}: reward() gave {{}}, which is not a finite number'!r})"]

    def _state(self, name: str) -> list[str]:
        function, axes = self._functions[name], self._declared.axes
        call, where = self._call(name), place_of_result(name, function)
        if not axes:
            return []
        for value in (node.value for node in returns_in(function)):
            is_spelt_out = isinstance(value, ast.Tuple) and not any(isinstance(v, ast.Starred) for v in value.elts)
            if isinstance(value, ast.Tuple) and is_spelt_out and len(value.elts) != len(axes):
                raise CodeError(
                    f"{place(function, value.lineno)}: state() returns {len(value.elts)} numbers, but STATE has "
                    f"{len(axes)}: {', '.join(axes)}."
                )
        self._names["FEATURES"] = tuple(axes)
        lines = [f"numbers = numbers_of({call}, FEATURES)"]
        for i, (feature, axis) in enumerate(axes.items()):
            problem = f"{where}: state() gave {{}} for {feature!r}, which must be "
            if isinstance(axis, Choice):
                message = f"{problem}a whole number from 0 to {axis.size - 1}"
                lines.append(f"mind.sensed[{i}] = one_of(numbers[{i}], {axis.size}, {message!r})")
            else:
                lines.append(f"mind.sensed[{i}] = finite(numbers[{i}], {f'{problem}a finite number'!r})")
        return lines

    def _handlers(self) -> list[str]:
        """Return the lines that hand each of the turn's events to its handler, in the order in which they come."""
        events = self._declared.events
        quick = [line for name in events if not self._waits(name) for line in self._lines(name, self._handler)]
        slow = [line for name in events if self._waits(name) for line in self._lines(name, self._waiting_handler)]
        lines = ["for index in range(body.event_count):", "    event = body.events[index]", *quick] if quick else []
        lines += ["mind.interrupted = False", *slow] if slow else []
        return lines + self._lines(ROUND_ENDED, self._round_ended)

    def _check_no_result(self, name: str) -> None:
        function = self._functions[name]
        if result := next((node for node in returns_in(function) if ast.unparse(node) != "return None"), None):
            raise CodeError(
                f"{place(function, result.lineno)}: nothing uses what {name}() returns. To pay a reward, add it to a "
                "field of Memory. Then return that field from reward(), and set it to 0."
            )

    def _handler(self, name: str) -> list[str]:
        self._check_no_result(name)
        return [
            f"    if event.kind == {self._declared.events[name]}:",
            f"        {self._call(name, {'event': 'event'})}",
        ]

    def _waiting_handler(self, name: str) -> list[str]:
        """As in Robocode, only a handler of a higher priority cuts into one that waits."""
        self._check_no_result(name)
        go_on = f"mind.interrupted = {self._proceed(name, {'event': f'mind.event_{name}'})}"
        self.fields |= {"interrupted": bool, f"event_{name}": self._declared.event_type}
        return [
            f"if mind.{name}.step != 0 and not mind.interrupted:",
            f"    {go_on}",
            "for index in range(body.event_count):",
            f"    if body.events[index].kind == {self._declared.events[name]} and not mind.interrupted:",
            f"        copy(mind.event_{name}, body.events[index])",
            f"        {go_on}",
        ]

    def _on_message(self, name: str) -> list[str]:
        self._check_no_result(name)
        if self._waits(name):
            where = place(self._functions[name])
            raise CodeError(f"{where}: {name}() cannot yield. Let steer() wait, and read `message` there.")
        return [self._call(name, {"sender": "sender"})]

    def _round_ended(self, name: str) -> list[str]:
        self._check_no_result(name)
        return ["if seat.last:", f"    {self._proceed(name) if self._waits(name) else self._call(name)}"]
