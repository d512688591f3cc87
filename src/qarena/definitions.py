"""What tasks and users' learners share: functions that ask for things by name, Settings, and reports of mistakes."""

import ast
import contextlib
import inspect
import math
import re
import types
import typing
from collections.abc import Collection, Iterator, Mapping, Sequence
from types import FunctionType
from typing import Annotated, Any, Literal, TypeVar

import pydantic

from qarena.compiler.source import definition, place, run_source
from qarena.compiler.syntax import parse
from qarena.core.codings import TextCoding, text_of, words_of
from qarena.core.primitives import fail
from qarena.core.records import SCALARS, Record, fields, record_of
from qarena.core.settings import validated
from qarena.errors import CodeError, most_similar, unknown

R = TypeVar("R", bound=Record)

SETTING_TYPES = {
    SCALARS[bool]: bool,
    SCALARS[int]: Annotated[int, pydantic.Field(gt=-(2**63), lt=2**63)],
    SCALARS[float]: float,
}
Text = Annotated[str, pydantic.AfterValidator(lambda text: text_of(words_of(text)))]
"""A text that fits in a field."""
_PLACE = re.compile(r"(.*?\.\w+)(?::(\d+))?[:,]")


class Nothing(Record):
    """It stands in for a record that a file does not declare."""

    unused: bool


class Mistakes:
    """The mistakes of a file, gathered so that the user hears of them all at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, message: str) -> None:
        self.found += re.split(r"\n(?! )", message)  # an indented line goes on with the mistake above it

    @contextlib.contextmanager
    def noting(self) -> Iterator[None]:
        """Note a CodeError, and go on after the block."""
        try:
            yield
        except CodeError as error:
            self.add(str(error))

    def report(self) -> None:
        """Raise one CodeError with all that was found, in the order of the lines."""
        if self.found:
            raise CodeError("\n".join(sorted(dict.fromkeys(self.found), key=_file_and_line)))


def _file_and_line(message: str) -> tuple[str, int]:
    start = _PLACE.match(message)
    return (start[1], int(start[2] or 0)) if start else ("", 0)


def missing(name: str, names: Mapping[str, Any], meaningful: Collection[str], owner: str) -> str:
    """Say that `owner`, such as "mine.py: the task", has no `name`, and which of its other names may be meant."""
    near = most_similar(name.removesuffix("()"), (other for other in names if other not in meaningful), 0.7)
    return f"{owner} has no {name}." + (f" Is {near} misspelt?" if near else "")


def unused_functions(text: str) -> Iterator[tuple[str, int]]:
    """Yield the name and the line of each function in a file that nothing else in it names."""
    tree = parse(text)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name not in used:
            yield node.name, node.lineno


def parameters_of(function: FunctionType) -> tuple[str, ...]:
    return function.__code__.co_varnames[: function.__code__.co_argcount]


def arguments_for(function: FunctionType, parameters: Sequence[str], on_offer: Mapping[str, Any]) -> list[Any]:
    """Return what is on offer for each of these parameters of `function`."""
    strange = [parameter for parameter in parameters if parameter not in on_offer]
    if strange:
        raise CodeError("\n".join(f"{place(function)}: {unknown('parameter', name, on_offer)}" for name in strange))
    return [on_offer[parameter] for parameter in parameters]


def returns_in(function: FunctionType) -> list[ast.Return]:
    """Return the statements by which `function` gives a value, without those of functions inside it."""
    found, pending = [], list[ast.AST](definition(function).body)
    for node in pending:
        if isinstance(node, ast.Return) and node.value:
            found.append(node)
        elif not isinstance(node, ast.FunctionDef):
            pending += ast.iter_child_nodes(node)
    return found


def place_of_result(name: str, function: FunctionType) -> str:
    """Return the file and line to blame for the result of a function that must have one."""
    if not (returns := returns_in(function)):
        raise CodeError(f"{place(function)}: {name}() must return a value.")
    return place(function, returns[0].lineno if len(returns) == 1 else None)


def generated(heading: str, lines: Sequence[str], filename: str, names: Mapping[str, Any]) -> FunctionType:
    """Make a function of qarena's own that calls a user's. `heading` is as in `run(a, b)`."""
    text = "\n    ".join([f"def {heading}:", *(lines or ["pass"])])
    namespace = {"__name__": __name__, "finite": finite, "one_of": one_of, **names}
    function: FunctionType = run_source(text, filename, namespace)[heading.partition("(")[0]]
    return function


def finite(value: float, message: str) -> float:
    if not math.isfinite(value):
        fail(message, value)
    return value


def one_of(value: float, count: int, message: str) -> float:
    if not (0.0 <= value < count and value == int(value)):
        fail(message, value)
    return value


def extended(base: type[R], annotations: dict[str, Any], name: str) -> type[R]:
    """Return a record with the fields that `base` declares, and these further ones.

    It is no subclass, since ctypes would let a subclass's field free the memory behind a buffer of the base.
    """
    inherited = inspect.get_annotations(base) if fields(base) else {}
    body = {"__module__": __name__, "__annotations__": inherited | annotations}
    return types.new_class(name, (Record,), {}, lambda namespace: namespace.update(body))


def record_from(name: str, declared: Any, where: str, names: Mapping[str, Any]) -> type[Record]:
    """Return the record for the class that a file with these `names` declares as `name`."""
    if not isinstance(declared, type):
        raise CodeError(f"{where}: {name} must be a class, such as a dataclass or `class {name}(Record):`.")
    try:
        return record_of(declared, names)
    except TypeError as error:
        raise CodeError(f"{where}: {error}.") from None


def _setting_type(record: type[Record], name: str) -> Any:
    """Return what a recipe's value for a field must be, or None if no recipe could give one."""
    kind, annotation = fields(record)[name], record._declared[name][0]
    if not isinstance(getattr(kind, "_coding", None), TextCoding):
        return SETTING_TYPES.get(kind)
    return annotation if typing.get_origin(annotation) is Literal else Text


def check_settings(record: type[Record], taken: Collection[str], where: str) -> None:
    """Refuse the fields of a Settings that no recipe could set."""
    mistakes = Mistakes()
    for name in fields(record):
        if _setting_type(record, name) is None:
            mistakes.add(f"{where}: Settings.{name} must be an int, a float, a bool or a text.")
        elif name in taken:
            mistakes.add(f"{where}: Settings.{name} needs another name, since qarena uses {', '.join(taken)}.")
    mistakes.report()


def setting_values(
    record: type[Record], given: Mapping[str, Any], section: str, others: Collection[str]
) -> dict[str, Any]:
    """Return each field of a Settings as a recipe's `section` gives it, or else its default.

    `others` are the settings of that section that are not the file's own.
    """
    declared, defaults = {} if record is Nothing else fields(record), record()
    values = {name: getattr(defaults, name) for name in declared}
    for name, value in given.items():
        if name not in declared:
            raise unknown("setting", f"{section}.{name}", [f"{section}.{known}" for known in (*declared, *others)])
        values[name] = validated(_setting_type(record, name), value, f"{section}.{name}")
    return values
