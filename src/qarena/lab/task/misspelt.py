"""A hook that is misspelt, or that qarena does not have, would never be called. The robot would train without it."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from types import FunctionType
from typing import Any

from qarena.compiler.source import place
from qarena.compiler.syntax import parse
from qarena.definitions import parameters_of, unused_functions
from qarena.errors import most_similar
from qarena.lab.task.declarations import Declarations, reached_from
from qarena.lab.task.files import TaskFiles
from qarena.lab.task.interface import ROUND_ENDED
from qarena.lab.task.turn import Hooks

_OWN_LEARNER = 'Learning goes in a file of its own, which the recipe names: learner.source = "mine.py".'
ADVICE = {
    "run": "Call it steer(). It may wait for a move, as in: yield from tanks.ahead(robot, 100)",
    "ontick": "Call it observe(), which runs first in each turn.",
    "onstatus": "Call it observe(), which runs first in each turn.",
    "onroundstarted": "Do that in observe(), when robot.time is 0.",
    **dict.fromkeys(("onmessagereceived", "onteammessage"), "Call it on_message(robot, message)."),
    "oncustomevent": "Test its condition in observe(), which runs first in each turn.",
    **dict.fromkeys(("update", "updateq", "learn", "choose", "chooseaction", "selectaction"), _OWN_LEARNER),
}
"""For functions that people know from elsewhere, by their letters alone."""
TURNS = ("set_turn", "set_gun_turn", "set_radar_turn", "turn", "turn_gun", "turn_radar")
LIKELY_DEGREES = {str(angle) for angle in range(10, 361, 5)}


def never_called(declared: Declarations, files: TaskFiles, names: Mapping[str, Any]) -> Iterator[str]:
    """Yield a message for each function that looks like a hook and is not one.

    This is for a new task. A stored one has passed it once, and a hook that is added later must not fail it.
    """
    handlers = (*declared.events, ROUND_ENDED)
    unused = _unused_in_file(files) if files.texts else _unused_in_script(declared, names)
    for function, where in unused:
        if function not in declared.values and (advice := _advice(function, handlers, declared.values)):
            yield f"{where}: nothing calls {function}(). {advice}"


def warn_of_degrees(files: TaskFiles) -> None:
    """Robocode's Java turns by degrees. A round number of radians past a whole circle is most likely that mistake."""
    for name, text in files.texts.items():
        for node in ast.walk(parse(text)):
            match node:
                case ast.Call(ast.Attribute(_, turn) | ast.Name(turn), [_, angle]) if turn in TURNS:
                    written = ast.unparse(angle)
                    if written.removeprefix("-").removesuffix(".0") in LIKELY_DEGREES:
                        advice = f"{turn}() takes radians. For {written} degrees, write math.radians({written})."
                        warnings.warn(f"{name}:{node.lineno}: {advice}", stacklevel=2)


def _letters(name: str) -> str:
    return name.replace("_", "").lower()


def _advice(function: str, handlers: Collection[str], taken: Collection[str]) -> str:
    letters = _letters(function)
    if letters in ADVICE:
        return ADVICE[letters]
    is_handler = bool(re.match(r"[Oo]n[_A-Z]", function))
    free = {_letters(name): name for name in (*Hooks._fields, *handlers) if is_handler or name not in taken}
    if near := most_similar(letters.removeprefix("get"), free, 0.75):
        return f"Did you mean {free[near]}()?"
    return f"The handlers of this game are: {', '.join(handlers)}." if is_handler else ""


def _unused_in_file(files: TaskFiles) -> Iterator[tuple[str, str]]:
    return ((name, f"{files.main}:{line}") for name, line in unused_functions(files.texts[files.main]))


def _unused_in_script(declared: Declarations, names: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A notebook has many other functions. Those meant for the task call the robot what its hooks do."""
    reached = reached_from(list(declared.functions), names)
    robots = {parameters_of(function)[:1] for function in declared.functions.values()}
    for name, value in names.items():
        if isinstance(value, FunctionType) and name not in reached and parameters_of(value)[:1] in robots:
            yield name, place(value)
