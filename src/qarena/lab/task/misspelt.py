"""An optional hook that is misspelt would never be called, and the robot would train without it."""

import ast
import difflib
from collections.abc import Iterator, Mapping
from types import FunctionType
from typing import Any

from qarena.compiler.source import place
from qarena.compiler.syntax import parse
from qarena.errors import CodeError
from qarena.lab.task.task import Task
from qarena.lab.task.turn import Hooks


def check_for_misspelt_hooks(task: Task, names: Mapping[str, Any]) -> None:
    """For a new task. A stored one has passed this once, and a hook that is added later must not fail it."""
    missing = [name for name in Hooks._fields if name not in names]
    for function, where in _unused_in_file(task) if task.files.texts else _unused_in_script(task, names):
        near = difflib.get_close_matches(function.lower(), missing, n=1, cutoff=0.75)
        if near and function not in Hooks._fields:
            raise CodeError(f"{where}: nothing calls {function}(). Did you mean {near[0]}()?")


def _unused_in_file(task: Task) -> Iterator[tuple[str, str]]:
    tree = parse(task.files.texts[task.files.main])
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name not in used:
            yield node.name, f"{task.files.main}:{node.lineno}"


def _unused_in_script(task: Task, names: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A notebook has many other functions. Those meant for the task call the robot what its hooks do."""
    functions = {name: value.__code__ for name, value in names.items() if isinstance(value, FunctionType)}
    reached = [name for name in functions if name in task.declarations]
    robots = {functions[name].co_varnames[:1] for name in reached}
    for name in reached:
        reached += [other for other in functions[name].co_names if other in functions and other not in reached]
    for name, code in functions.items():
        if name not in reached and code.co_varnames[:1] in robots:
            yield name, place(names[name])
