"""What each feature of a task is worked out from. This is read from the text of the task, which is never run."""

import ast
import re

from qarena.compiler.syntax import parse
from qarena.games.game import UnseenDistance
from qarena.lab.task.files import TaskFiles


def senses_of(files: TaskFiles) -> dict[str, str]:
    """Return the sense, such as "enemy.distance", for each feature that `state` takes unchanged from the robot.

    For the result of a call on the robot alone, such as `tanks.wall_distance(robot)`, it is the function's name.
    """
    names: list[str] = []
    senses: list[str] = []
    for statement in parse(files.texts.get(files.main, "")).body:
        match statement:
            case ast.Assign([ast.Name("STATE")], ast.Dict(keys)) | ast.AnnAssign(ast.Name("STATE"), _, ast.Dict(keys)):
                names = [str(key.value) for key in keys if isinstance(key, ast.Constant)]
            case ast.FunctionDef("state", ast.arguments(args=[robot, *_]), [*_, ast.Return(ast.expr() as result)]):
                parts = result.elts if isinstance(result, ast.Tuple) else [result]
                values = _local_values(statement)
                senses = [_sense(part, robot.arg, dict(values)) for part in parts]
    pairs = zip(names, senses, strict=True) if len(names) == len(senses) else ()
    return {name: sense for name, sense in pairs if sense}


def is_distance(name: str, senses: dict[str, str], unseen: UnseenDistance) -> bool:
    """Return whether a feature is the distance to the enemy. Without a known sense, that goes by its name."""
    return senses[name] == unseen.sense if name in senses else bool(re.fullmatch(unseen.names, name))


def is_of_enemy(name: str, senses: dict[str, str], unseen: UnseenDistance) -> bool:
    """Return whether a feature says nothing until the enemy has been seen."""
    return is_distance(name, senses, unseen) or senses.get(name, name).startswith(unseen.sense.partition(".")[0])


def _local_values(function: ast.FunctionDef) -> dict[str, ast.expr]:
    """The value of each local name that is given only one."""
    written = [node.id for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]
    values = {}
    for statement in function.body:
        match statement:
            case ast.Assign([ast.Name(name)], value) if written.count(name) == 1:
                values[name] = value
    return values


def _sense(node: ast.expr, robot: str, values: dict[str, ast.expr]) -> str:
    path: list[str] = []
    while True:
        match node:
            case ast.Attribute(node, name):
                path.insert(0, name)
            case ast.Name(name) if name in values:
                node = values.pop(name)
            case ast.Name(name) if name == robot:
                return ".".join(path)
            case ast.Call(ast.Attribute(_, name), [ast.Name(given)], []) if given == robot and not path:
                return name
            case _:
                return ""
